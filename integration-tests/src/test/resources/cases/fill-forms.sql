-- A fill wherever window() works, days over a DATE, and time_weighted_avg for each window.

-- case: the start of a filled window as the group
-- plan: SashFill
CREATE TEMP VIEW meter AS SELECT dev, CAST(ts AS TIMESTAMP) AS ts, kw FROM VALUES ('a','2025-05-01 00:10:00',2),('a','2025-05-01 00:40:00',4),('a','2025-05-01 02:05:00',NULL),('a','2025-05-01 03:30:00',9),('b','2025-05-01 01:00:00',10),('b','2025-05-01 03:59:59',20) t(dev,ts,kw);
SELECT window(ts, '1 hour', fill => true).start AS hr, count(*) FROM meter WHERE dev = 'b' GROUP BY hr ORDER BY hr;
--> 2025-05-01 01:00:00 | 1
--> 2025-05-01 02:00:00 | 0
--> 2025-05-01 03:00:00 | 1

-- case: the end of a hopping window as the group is still sliced
SELECT bigint(window(s, '4 seconds', '2 seconds', fill => true).end) e, count(*) FROM VALUES (1), (7) r(s)
GROUP BY window(s, '4 seconds', '2 seconds', fill => true).end ORDER BY e;
-- plan: SashCombineSlices
--> 2 | 1
--> 4 | 1
--> 6 | 0
--> 8 | 1
--> 10 | 1

-- case: the date of a filled day as the group
-- set: spark.sql.session.timeZone=America/Los_Angeles
SELECT date(window(d, '1 day', fill => true).start) day, count(*), sum(n) FROM VALUES (DATE'2025-02-01', 5), (DATE'2025-02-03', 2) r(d, n)
GROUP BY ALL ORDER BY day;
--> 2025-02-01 | 1 | 5
--> 2025-02-02 | 0 | NULL
--> 2025-02-03 | 1 | 2

-- case: a group that spans windows gets their rows once
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT k, bigint(window(s, '1 second', fill => true).start) % 3 g, count(*), count(DISTINCT v), array_sort(collect_list(v)) FROM t GROUP BY k, g ORDER BY k, g;
--> a | 0 | 2 | 2 | [1, 2]
--> a | 1 | 0 | 0 | []
--> a | 2 | 0 | 0 | []
--> b | 0 | 0 | 0 | []
--> b | 1 | 1 | 1 | [8]
--> b | 2 | 1 | 1 | [4]

-- case: cumulative windows share their start
SELECT bigint(cumulate_window(s, '2 seconds', '1 second', fill => true).start) g, count(*) FROM VALUES (0), (5) r(s) GROUP BY g ORDER BY g;
--> 0 | 2
--> 2 | 0
--> 4 | 1

-- case: the window is a column of a subquery, and a filter follows it
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT bigint(w.start), sum(v) FROM (SELECT *, window(s, '1 second', fill => true) w FROM t) WHERE k = 'b' GROUP BY w ORDER BY 1;
-- plan: SashFill
--> 5 | 4
--> 6 | NULL
--> 7 | 8

-- case: a view has only the start, and a join follows it
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
CREATE TEMP VIEW starts AS SELECT k, window(s, '1 second', fill => true).start at FROM t;
SELECT name, bigint(at), count(*) FROM starts JOIN VALUES ('b', 'Bo') n(k, name) USING (k) GROUP BY name, at ORDER BY 2;
--> Bo | 5 | 1
--> Bo | 6 | 0
--> Bo | 7 | 1

-- case: each reader of a common table fills for itself
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
WITH c AS (SELECT k, bigint(window(s, '1 second', fill => true).start) at FROM t)
SELECT (SELECT count(*) FROM c), (SELECT count(*) FROM (SELECT at FROM c GROUP BY at)), count(*)
FROM (SELECT k, at FROM c GROUP BY k, at) one JOIN (SELECT at FROM c GROUP BY at) other USING (at);
--> 4 | 8 | 7

-- case: a common table that fills, and asks for another fill
WITH c AS (SELECT n, window(at, '2 seconds', fill => true) w FROM (
  SELECT window.start at, count(*) n FROM VALUES (0), (3) r(s) GROUP BY window(s, '1 second', fill => true)))
SELECT bigint(w.start), count(*), sum(n) FROM c GROUP BY w ORDER BY 1;
--> 0 | 2 | 1
--> 2 | 2 | 1

-- case: a view has the call in a common table, which it reads twice
CREATE TEMP VIEW starts AS WITH c AS (SELECT bigint(window(s, '1 second', fill => true).start) at FROM VALUES (0), (2) r(s))
  SELECT * FROM c WHERE (SELECT count(*) FROM (SELECT at FROM c GROUP BY at)) = 3;
SELECT at, count(*) FROM starts GROUP BY at ORDER BY 1;
--> 0 | 1
--> 1 | 0
--> 2 | 1

-- case: a zone that a view renames
CREATE TEMP VIEW days AS SELECT z AS zone, window(d, '1 day', timezone => z, fill => true) w
FROM VALUES ('Asia/Tokyo', DATE'2024-01-01'), ('Asia/Tokyo', DATE'2024-01-03') r(z, d);
SELECT w.start, count(*) FROM days GROUP BY zone, w ORDER BY 1;
--> 2023-12-31 15:00:00 | 1
--> 2024-01-01 15:00:00 | 0
--> 2024-01-02 15:00:00 | 1

-- case: rows that no GROUP BY takes stay as they are
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT bigint(window(s, '1 second', fill => true).start) FROM t ORDER BY 1;
-- not in plan: fill
--> 0
--> 3
--> 5
--> 7

-- case: only the first GROUP BY fills
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT count(*) FROM (SELECT w FROM (SELECT k, w FROM (SELECT k, window(s, '1 second', fill => true) w FROM t) GROUP BY k, w) GROUP BY w);
--> 7

-- case: the column of a pivot is no key
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT bigint(w.start), a, b FROM (SELECT window(s, '1 second', fill => true) w, k, v FROM t WHERE s > 0) PIVOT (count(v) FOR k IN ('a', 'b')) ORDER BY 1;
--> 3 | 1 | NULL
--> 4 | NULL | NULL
--> 5 | NULL | 1
--> 6 | NULL | NULL
--> 7 | NULL | 1

-- case: a pivot of strings, by the start
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT bigint(at), a, b FROM (SELECT window(s, '1 second', fill => true).start at, k, v FROM t WHERE s IN (3, 5)) PIVOT (max(string(v)) FOR k IN ('a', 'b')) ORDER BY 1;
--> 3 | 2 | NULL
--> 4 | NULL | NULL
--> 5 | NULL | 4

-- case: an empty window has no cell, even for the pivot's null
SELECT * FROM (SELECT bigint(window(s, '1 second', fill => true).start) at, k, s v FROM VALUES ('a', 0), (NULL, 2) r(k, s))
PIVOT (coalesce(sum(v), 0) FOR k IN (NULL, 'a')) ORDER BY 1;
--> 0 | NULL | 0
--> 1 | NULL | NULL
--> 2 | 2 | NULL

-- case: a pivot of two columns
SELECT * FROM (SELECT bigint(window(s, '1 second', fill => true).start) at, * FROM VALUES ('a', 0, 1), ('b', 2, 4) r(k, s, v))
PIVOT (sum(v) FOR (k, s) IN (('a', 0), ('b', 2))) ORDER BY 1;
--> 0 | 1 | NULL
--> 1 | NULL | NULL
--> 2 | NULL | 4

-- case: a pivot by a group that spans windows
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT * FROM (SELECT bigint(window(s, '1 second', fill => true).start) DIV 2 g, k, v FROM t WHERE s <> 3) PIVOT (sum(v) FOR k IN ('a', 'b')) ORDER BY 1;
--> 0 | 1 | NULL
--> 1 | NULL | NULL
--> 2 | NULL | 4
--> 3 | NULL | 8

-- case: each grouping set that has the window is filled by itself
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT k, bigint(w.start), w IS NULL, count(*) FROM (SELECT k, window(s, '1 second', fill => true) w FROM t WHERE s IN (3, 5))
GROUP BY CUBE (k, w) ORDER BY 1, 2;
--> NULL | NULL | true | 2
--> NULL | 3 | false | 1
--> NULL | 4 | false | 0
--> NULL | 5 | false | 1
--> a | NULL | true | 1
--> a | 3 | false | 1
--> b | NULL | true | 1
--> b | 5 | false | 1

-- case: a total has no group, whatever that group makes of a null window
SELECT part, count(*) FROM (
  SELECT if(bigint(window(s, '1 second', fill => true).start) = 1, 'gap', 'other') part FROM VALUES (0), (2) r(s))
GROUP BY ROLLUP (part) ORDER BY 1;
--> NULL | 2
--> gap | 0
--> other | 2

-- case: a key that an outer join leaves without a window keeps its one row
SELECT k, bigint(w.start), at, count(s) FROM VALUES ('a'), ('c') o(k) LEFT JOIN (
  SELECT *, coalesce(bigint(w.start), -1) at FROM (SELECT *, window(s, '1 second', fill => true) w FROM VALUES ('a', 0), ('a', 2) r(k, s))) USING (k)
GROUP BY k, w, at ORDER BY 1, 2;
--> a | 0 | 0 | 1
--> a | 1 | 1 | 0
--> a | 2 | 2 | 1
--> c | NULL | NULL | 0

-- case: the call in a ROLLUP
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT count(*) n FROM t WHERE k = 'b' GROUP BY ROLLUP (k, window(s, '1 second', fill => true)) ORDER BY n;
--> 0
--> 1
--> 1
--> 2
--> 2

-- case: a fill inside a lateral subquery
-- from Spark 4.0
CREATE TEMP VIEW meter AS SELECT dev, CAST(ts AS TIMESTAMP) AS ts, kw FROM VALUES ('a','2025-05-01 00:10:00',2),('a','2025-05-01 00:40:00',4),('a','2025-05-01 02:05:00',NULL),('a','2025-05-01 03:30:00',9),('b','2025-05-01 01:00:00',10),('b','2025-05-01 03:59:59',20) t(dev,ts,kw);
SELECT k.dev, hour(f.hr), f.n FROM VALUES ('b') k(dev),
LATERAL (SELECT window.start AS hr, count(*) AS n FROM meter m WHERE m.dev = k.dev GROUP BY window(ts, '1 hour', fill => true)) f ORDER BY 2;
--> b | 1 | 1
--> b | 2 | 0
--> b | 3 | 1

-- case: a fill inside a correlated scalar subquery
-- from Spark 4.0
CREATE TEMP VIEW meter AS SELECT dev, CAST(ts AS TIMESTAMP) AS ts, kw FROM VALUES ('a','2025-05-01 00:10:00',2),('a','2025-05-01 00:40:00',4),('a','2025-05-01 02:05:00',NULL),('a','2025-05-01 03:30:00',9),('b','2025-05-01 01:00:00',10),('b','2025-05-01 03:59:59',20) t(dev,ts,kw);
SELECT k.dev, (SELECT count(*) FROM (SELECT count(*) AS n FROM meter m WHERE m.dev = k.dev GROUP BY window(ts, '1 hour', fill => true)) WHERE n = 0) AS silent
FROM VALUES ('a'), ('b'), ('c') k(dev) ORDER BY 1;
--> a | 1
--> b | 1
--> c | 0

-- case: a range from the outer row, which one with no rows gets too
-- from Spark 4.0
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT o.k, f.* FROM VALUES ('a', 2), ('c', 8) o(k, since), LATERAL (
  SELECT bigint(window.start) at, count(*), max(v) FROM t WHERE t.k = o.k GROUP BY window(s, '1 second', fill_from => since, fill_to => since + 2)) f
ORDER BY 1, 2;
--> a | 0 | 1 | 1
--> a | 2 | 0 | NULL
--> a | 3 | 1 | 2
--> c | 8 | 0 | NULL
--> c | 9 | 0 | NULL

-- case: keys, a gap and hopping windows in a subquery that is correlated by an inequality
-- from Spark 4.0
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT o.least, f.* FROM VALUES (2), (8), (8) o(least), LATERAL (
  SELECT k, count(*), sum(n) FROM (SELECT k, count(*) n FROM t WHERE v >= o.least GROUP BY k, window(s, '2 seconds', '1 second', max_gap => '1 second')) GROUP BY k) f
ORDER BY 1, 2;
--> 2 | a | 4 | 2
--> 2 | b | 6 | 4
--> 8 | b | 4 | 2
--> 8 | b | 4 | 2

-- case: only a common table reads the outer row
-- from Spark 4.0
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT f.* FROM VALUES ('b') o(k), LATERAL (
  WITH own AS (SELECT * FROM t WHERE t.k = o.k) SELECT bigint(window.start), count(*) FROM own GROUP BY window(s, '1 second', fill => true)) f ORDER BY 1;
--> 5 | 1
--> 6 | 0
--> 7 | 1

-- case: a fill under EXISTS
-- from Spark 4.0
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT k FROM VALUES ('a'), ('b'), ('c') o(k) WHERE EXISTS (
  SELECT 1 FROM (SELECT window, count(*) n FROM t WHERE t.k = o.k GROUP BY window(s, '1 second', fill => true)) WHERE n = 0 AND bigint(window.start) = 6);
--> b

-- case: a fill in a SQL table function, with the range as arguments
-- from Spark 4.0
CREATE TEMP VIEW meter AS SELECT dev, CAST(ts AS TIMESTAMP) AS ts, kw FROM VALUES ('a','2025-05-01 00:10:00',2),('a','2025-05-01 00:40:00',4),('a','2025-05-01 02:05:00',NULL),('a','2025-05-01 03:30:00',9),('b','2025-05-01 01:00:00',10),('b','2025-05-01 03:59:59',20) t(dev,ts,kw);
CREATE TEMPORARY FUNCTION hourly(which STRING, since TIMESTAMP) RETURNS TABLE (h INT, n BIGINT)
  RETURN SELECT hour(window.start), count(*) FROM meter WHERE dev = which GROUP BY window(ts, '1 hour', fill_from => since);
SELECT * FROM hourly('b', TIMESTAMP'2025-05-01 00:00:00') ORDER BY h;
--> 0 | 0
--> 1 | 1
--> 2 | 0
--> 3 | 1

-- case: every constant of a call may be a SQL function's parameter
-- from Spark 4.0
CREATE TEMP VIEW t AS SELECT * FROM VALUES (0, 1), (14400, 2) t(s, v);
CREATE TEMPORARY FUNCTION means(size STRING, zone STRING, gap STRING, how STRING) RETURNS TABLE (at BIGINT, mean DOUBLE)
  RETURN SELECT bigint(window.start), time_weighted_avg(v, s, method => how) FROM t GROUP BY window(s, size, timezone => zone, max_gap => gap);
CREATE TEMPORARY FUNCTION counted(size STRING) RETURNS BIGINT
  RETURN SELECT count(*) FROM (SELECT window FROM t GROUP BY window(s, size));
SELECT *, counted('1 day'), counted('1 hour') FROM means('2 hours', '+01:00', '1 hour', 'linear') ORDER BY at;
--> -3600 | 1.125 | 1 | 2
--> 3600 | 1.5 | 1 | 2
--> 10800 | 1.875 | 1 | 2
--> 18000 | NULL | 1 | 2

-- case: every key filled over the range of the whole table
-- plan: SashFill
CREATE TEMP VIEW sales AS SELECT shop, CAST(d AS DATE) AS d, CAST(amt AS DECIMAL(8,2)) AS amt FROM VALUES ('n','2025-01-15',10.5),('n','2025-01-20',4.5),('n','2025-04-02',30),('s','2025-02-28',7.25),('s','2025-03-01',2.75) t(shop,d,amt);
SELECT shop, month(window.start) AS m, coalesce(sum(amt), 0) FROM sales
GROUP BY shop, window(d, '1 month', fill_from => (SELECT min(d) FROM sales), fill_to => (SELECT max(d) FROM sales))
ORDER BY shop, m;
--> n | 1 | 15.00
--> n | 2 | 0.00
--> n | 3 | 0.00
--> n | 4 | 30.00
--> s | 1 | 0.00
--> s | 2 | 7.25
--> s | 3 | 2.75
--> s | 4 | 0.00

-- case: a range from a common table, in a call that is written twice
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
WITH ends AS (SELECT max(s) last FROM t)
SELECT bigint(window(s, '2 seconds', fill_to => (SELECT last FROM ends) + 2).start), count(*) FROM t WHERE k = 'a'
GROUP BY window(s, '2 seconds', fill_to => (SELECT last FROM ends) + 2) ORDER BY 1;
--> 0 | 1
--> 2 | 1
--> 4 | 0
--> 6 | 0
--> 8 | 0

-- case: a subquery that gives null sets no end, and ends out of order add nothing
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT (SELECT count(*) FROM (SELECT window FROM t GROUP BY window(s, '1 second', fill_from => (SELECT min(s) FROM t WHERE v < 0)))),
  (SELECT count(*) FROM (SELECT window FROM t GROUP BY window(s, '1 second', fill_from => (SELECT max(s) FROM t), fill_to => 2)));
--> 8 | 4

-- case: a subquery that gives no time
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT count(*) FROM t GROUP BY window(s, '1 second', fill_to => (SELECT max(k) FROM t));
-- error: `fill_to` must be a timestamp

-- case: a subquery that reads the row
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT count(*) FROM t o GROUP BY window(s, '1 second', fill_to => (SELECT max(s) FROM t WHERE t.k = o.k));
-- error: a subquery that reads no column of this query

-- case: a union between the call and the GROUP BY
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT count(*) FROM (SELECT window(s, '1 second', fill => true) w FROM t UNION ALL SELECT window(s, '1 second', fill => true) FROM t) GROUP BY w;
-- error: cannot reach its GROUP BY through a UNION

-- case: a DISTINCT of a part of the window
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT count(*) FROM (SELECT DISTINCT k, hour(window(s, '1 second', fill => true).start) h FROM t) GROUP BY h;
-- error: has only a part of it

-- case: a group that a generator makes of the window
CREATE TEMP VIEW f AS SELECT s, window(s, '1 second', fill => true) w FROM VALUES (0), (2) r(s);
SELECT count(*) FROM f LATERAL VIEW explode(array(w.start)) e AS at GROUP BY at;
-- error: makes new columns of it

-- case: a group that an aggregate makes of the window
CREATE TEMP VIEW f AS SELECT s, window(s, '1 second', fill => true) w FROM VALUES (0), (2) r(s);
SELECT count(*) FROM (SELECT first(w) w FROM f GROUP BY s) GROUP BY w;
-- error: makes new columns of it

-- case: a group that OVER makes of the window
CREATE TEMP VIEW f AS SELECT s, window(s, '1 second', fill => true) w FROM VALUES (0), (2) r(s);
SELECT count(*) FROM (SELECT max(w) OVER (PARTITION BY s) w FROM f) GROUP BY w;
-- error: makes new columns of it

-- case: a group that a lateral subquery makes of the window
CREATE TEMP VIEW f AS SELECT s, window(s, '1 second', fill => true) w FROM VALUES (0), (2) r(s);
SELECT count(*) FROM f, LATERAL (SELECT w.start at) GROUP BY at;
-- error: makes new columns of it

-- case: a recursion between the call and the GROUP BY
-- from Spark 4.1
CREATE TEMP VIEW f AS SELECT s, window(s, '1 second', fill => true) w FROM VALUES (0), (2) r(s);
WITH RECURSIVE r(w, n) AS (SELECT w, 0 FROM f UNION ALL SELECT w, n + 1 FROM r WHERE n < 1) SELECT count(*) FROM r GROUP BY w;
-- error: through a UNION

-- case: two windows to fill
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT count(*) FROM (SELECT *, window(s, '1 second', fill => true) one FROM t) GROUP BY one, window(v, '1 second', fill => true);
-- error: can fill only one window

-- case: a call in an aggregate
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT max(window(s, '1 second', fill => true).start) FROM t GROUP BY k;
-- error: must be among the groups

-- case: a call in a filter
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT * FROM t WHERE window(s, '1 second', fill => true).start > now();
-- error: must be among the groups

-- case: 24 hours over a DATE are its day, in summer and across the change
-- set: spark.sql.session.timeZone=America/Los_Angeles
SELECT window.start, window.end, count(*) FROM VALUES (DATE'2025-03-09'), (DATE'2025-03-11') r(d)
GROUP BY window(d, '24 hours', fill => true) ORDER BY 1;
--> 2025-03-09 00:00:00 | 2025-03-10 00:00:00 | 1
--> 2025-03-10 00:00:00 | 2025-03-11 00:00:00 | 0
--> 2025-03-11 00:00:00 | 2025-03-12 00:00:00 | 1

-- case: whole days in any unit, sliding, growing and in a named zone
-- set: spark.sql.session.timeZone=America/Los_Angeles
CREATE TEMP VIEW july AS SELECT DATE'2025-07-07' d;
SELECT (SELECT min(window.start) FROM (SELECT window(d, INTERVAL 48 HOURS, '1 day') FROM july)),
  (SELECT min(window.end) FROM (SELECT cumulate_window(d, '168 hours', '1440 minutes') FROM july)),
  (SELECT min(window.end) FROM (SELECT cumulate_window(d, '24 hours', '12 hours') FROM july)),
  (SELECT min(window.start) FROM (SELECT window(d, '86400 seconds', timezone => 'America/Denver') FROM july));
--> 2025-07-06 00:00:00 | 2025-07-08 00:00:00 | 2025-07-07 12:00:00 | 2025-07-06 23:00:00

-- case: the time-weighted mean of each hour takes the reading that was in force when the hour began
SELECT hour(window.start), time_weighted_avg(kw, ts) FROM VALUES
  (TIMESTAMP'2026-01-01 10:00:00', 10), (TIMESTAMP'2026-01-01 10:45:00', 30), (TIMESTAMP'2026-01-01 11:30:00', 50), (TIMESTAMP'2026-01-01 12:00:00', 0) t(ts, kw)
GROUP BY window(ts, '1 hour') ORDER BY 1;
--> 10 | 15.0
--> 11 | 40.0
--> 12 | NULL

-- case: steps and lines reach across filled windows and null readings
SELECT bigint(window.start), count(*), time_weighted_avg(v, s), time_weighted_avg(v, s, method => 'linear')
FROM VALUES (1, 0), (5, NULL), (9, 16), (13, NULL) r(s, v) GROUP BY window(s, '2 seconds', fill_from => -1) ORDER BY 1;
--> -2 | 0 | NULL | NULL
--> 0 | 1 | 0.0 | 1.0
--> 2 | 0 | 0.0 | 4.0
--> 4 | 1 | 0.0 | 8.0
--> 6 | 0 | 0.0 | 12.0
--> 8 | 1 | 0.0 | 15.0
--> 10 | 0 | NULL | NULL
--> 12 | 1 | NULL | NULL

-- case: of readings at one time the greatest holds
SELECT time_weighted_avg(v, s), time_weighted_avg(-v, s) FROM VALUES (0, 6), (0, 2), (4, 0) r(s, v) GROUP BY window(s, '1 minute');
--> 6.0 | -2.0

-- case: a mean in HAVING and under OVER, with Spark's own window
-- set: spark.sash.enabled=false
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT upper(k), sum(time_weighted_avg(v, ts)) OVER () FROM (SELECT *, timestamp_seconds(s) ts FROM t)
GROUP BY upper(k), window(ts, '1 minute') HAVING time_weighted_avg(v, ts) > 0 ORDER BY 1;
--> A | 5.0
--> B | 5.0

-- case: a mean that only ORDER BY has
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT k FROM t GROUP BY k, window(s, '1 minute') ORDER BY time_weighted_avg(-v, s);
--> b
--> a

-- case: a mean that only HAVING has
SELECT k FROM VALUES ('a', 0, 1), ('a', 3, 9), ('b', 5, 4), ('b', 7, 0) t(k, s, v) GROUP BY k, window(s, '1 minute') HAVING time_weighted_avg(v, s) > 2;
--> b

-- case: months of a DATE, by their start, from a common table
WITH prices AS (SELECT window(d, '1 month').start month, d day, p
  FROM VALUES (DATE'2025-01-20', 1.5), (DATE'2025-02-08', 5.5), (DATE'2025-03-02', 0.0) r(d, p))
SELECT date(month), time_weighted_avg(p, day) FROM prices GROUP BY month ORDER BY 1;
--> 2025-01-01 | 1.5
--> 2025-02-01 | 4.5
--> 2025-03-01 | 5.5

-- case: a mean of a common table's means
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
WITH c AS (SELECT *, window(at, '4 seconds') w FROM (
  SELECT window.start at, time_weighted_avg(v, s) mean FROM t GROUP BY window(s, '2 seconds')))
SELECT bigint(w.start), time_weighted_avg(mean, at) FROM c GROUP BY w ORDER BY 1;
--> 0 | 1.25
--> 4 | 3.0

-- case: a mean in a lateral subquery
-- from Spark 4.0
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT o.k, f.* FROM VALUES ('b') o(k), LATERAL (
  SELECT bigint(window.start), time_weighted_avg(v, s, method => 'linear') FROM t WHERE t.k = o.k GROUP BY window(s, '1 second', fill => true)) f ORDER BY 2;
--> b | 5 | 5.0
--> b | 6 | 7.0
--> b | 7 | NULL

-- case: a mean under a pivot
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT bigint(w.start), a, b FROM (SELECT window(s, '4 seconds') w, * FROM t) PIVOT (time_weighted_avg(v, s) FOR k IN ('a', 'b')) ORDER BY 1;
--> 0 | 1.0 | NULL
--> 4 | NULL | 4.0

-- case: a mean beside a string under a pivot
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT * FROM (SELECT window(s, '4 seconds') w, * FROM t) PIVOT (time_weighted_avg(v, s) mean, max(string(v)) most FOR k IN ('a', 'b'));
-- error: Give that aggregate a pivot of its own

-- case: a mean by a cast of the window's start
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT date(window(s, '4 seconds').start) day, time_weighted_avg(v, s) FROM t GROUP BY day;
-- error: compute that value in the select list

-- case: that cast in the select list
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT date(window.start), time_weighted_avg(v, s) FROM t WHERE k = 'a' GROUP BY window(s, '4 seconds');
--> 1970-01-01 | 1.0

-- case: a mean with no window
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT time_weighted_avg(v, s) FROM t GROUP BY k;
-- error: needs a GROUP BY of window(s, size)

-- case: a mean of windows that overlap
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT time_weighted_avg(v, s) FROM t GROUP BY window(s, '2 seconds', '1 second');
-- error: with no slide

-- case: a mean by another time
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT time_weighted_avg(s, v) FROM t GROUP BY window(s, '2 seconds');
-- error: must take the time of its window

-- case: a mean in a ROLLUP
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT time_weighted_avg(v, s) FROM t GROUP BY ROLLUP (window(s, '2 seconds'));
-- error: needs a window in every group

-- case: a mean whose zone is no key
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT time_weighted_avg(v, s) FROM t GROUP BY window(s, '1 day', timezone => '+0' || v);
-- error: Add the zone's column

-- case: a mean of an aggregate gets Spark's error
SELECT time_weighted_avg(sum(s), s) FROM VALUES (0) r(s) GROUP BY window(s, '2 seconds');
-- error: NESTED_AGGREGATE_FUNCTION

-- case: a mean beside a user-defined window
CREATE TEMPORARY WINDOW FUNCTION counted AS 'dev.sash.examples.CountWindowFunction';
SELECT time_weighted_avg(1, ts) FROM VALUES (now()) r(ts) GROUP BY window(ts, '1 day'), counted(2);
-- error: cannot have the key

-- case: a mean beside a column that is not grouped gets Spark's error
CREATE TEMP VIEW t AS SELECT * FROM VALUES ('a', 0, 1), ('a', 3, 2), ('b', 5, 4), ('b', 7, 8) t(k, s, v);
SELECT v, time_weighted_avg(v, s) FROM t GROUP BY window(s, '2 seconds');
-- error: MISSING_AGGREGATION
