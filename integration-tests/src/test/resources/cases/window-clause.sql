-- Windows that extend another, bounds of two kinds, and offsets that are no literals.

-- case: a frame added to a named window
CREATE TEMP VIEW bids AS SELECT id, lot, CAST(d AS DATE) AS d, who, amt FROM VALUES (1,'p','2025-06-01','ann',10),(2,'p','2025-06-01','bo',20),(3,'p','2025-06-04','ann',30),(4,'p','2025-06-09','cy',30),(5,'p','2025-06-09','bo',60),(6,'q','2025-06-02','cy',5) t(id,lot,d,who,amt);
SELECT id, sum(amt) OVER (w ROWS 1 PRECEDING), sum(amt) OVER w FROM bids WHERE id < 4 WINDOW w AS (PARTITION BY lot ORDER BY id) ORDER BY id;
--> 1 | 10 | 10
--> 2 | 30 | 30
--> 3 | 50 | 60
-- plan: SashWindow

-- case: rank, lag and a sum share one named ROWS window
CREATE TEMP VIEW bids AS SELECT id, lot, CAST(d AS DATE) AS d, who, amt FROM VALUES (1,'p','2025-06-01','ann',10),(2,'p','2025-06-01','bo',20),(3,'p','2025-06-04','ann',30),(4,'p','2025-06-09','cy',30),(5,'p','2025-06-09','bo',60),(6,'q','2025-06-02','cy',5) t(id,lot,d,who,amt);
SELECT id, row_number() OVER w, lag(amt) OVER w, sum(amt) OVER w FROM bids WHERE id < 4 WINDOW w AS (ORDER BY id ROWS 1 PRECEDING) ORDER BY id;
--> 1 | 1 | NULL | 10
--> 2 | 2 | 10 | 30
--> 3 | 3 | 20 | 50
-- plan: SashWindow

-- case: a week back and a second short of now, on timestamps
CREATE TEMP VIEW meter AS SELECT dev, CAST(ts AS TIMESTAMP) AS ts, kw FROM VALUES ('a','2025-05-01 00:10:00',2),('a','2025-05-01 00:40:00',4),('a','2025-05-01 02:05:00',NULL),('a','2025-05-01 03:30:00',9),('b','2025-05-01 01:00:00',10),('b','2025-05-01 03:59:59',20) t(dev,ts,kw);
SELECT count(DISTINCT dev) OVER (ORDER BY ts RANGE BETWEEN INTERVAL 7 DAYS PRECEDING AND INTERVAL 1 SECOND PRECEDING) FROM meter ORDER BY ts;
--> 0
--> 1
--> 1
--> 2
--> 2
--> 2
-- plan: SashWindow

-- case: distinct bidders in the last 72 hours of a DATE column
CREATE TEMP VIEW bids AS SELECT id, lot, CAST(d AS DATE) AS d, who, amt FROM VALUES (1,'p','2025-06-01','ann',10),(2,'p','2025-06-01','bo',20),(3,'p','2025-06-04','ann',30),(4,'p','2025-06-09','cy',30),(5,'p','2025-06-09','bo',60),(6,'q','2025-06-02','cy',5) t(id,lot,d,who,amt);
SELECT id, count(DISTINCT who) OVER (ORDER BY d RANGE INTERVAL 72 HOURS PRECEDING) FROM bids ORDER BY id;
--> 1 | 2
--> 2 | 2
--> 3 | 3
--> 4 | 2
--> 5 | 2
--> 6 | 3
-- plan: SashWindow

-- case: a lag whose distance is a column
SELECT lag(v, n) OVER (ORDER BY i) FROM VALUES (1, 5, 0), (2, 6, 1), (3, 7, 2) t(i, v, n) ORDER BY i;
--> 5
--> 5
--> 5
-- plan: SashWindow

-- case: a frame whose width is a column
SELECT sum(v) OVER (ORDER BY i ROWS BETWEEN n PRECEDING AND CURRENT ROW) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2) t(i, v, n) ORDER BY i;
--> 1
--> 2
--> 7
-- plan: SashWindow

-- case: a chain of windows, in any order and any case
SELECT sum(v) OVER framed, sum(v) OVER (Ordered), sum(v) OVER (`by parity` ORDER BY i DESC) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n)
WINDOW framed AS (ORDERED rows current row), Ordered AS (`by parity` order by i), `by parity` AS (PARTITION BY i % 2) ORDER BY i;
--> 1 | 1 | 5
--> 2 | 2 | 10
--> 4 | 5 | 4
--> 8 | 10 | 8
-- plan: SashWindow

-- case: an extension with GROUPS, EXCLUDE, a column and a comment
SELECT sum(v) OVER (w /* ties */ GROUPS 1 PRECEDING EXCLUDE GROUP), sum(v) OVER (w ROWS n PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (ORDER BY i);
--> NULL | 1
--> 1 | 2
--> 2 | 7
--> 4 | 12
-- plan: SashWindow

-- case: windows and columns that are named like units
SELECT sum(v) OVER (groups ORDER BY i ROWS rows - 1 PRECEDING), sum(v) OVER (range ROWS 1 PRECEDING)
FROM (SELECT *, n + 1 AS rows FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n)) WINDOW groups AS (), range AS (ORDER BY i);
--> 1 | 1
--> 2 | 3
--> 7 | 6
--> 12 | 12

-- case: each query has its own named windows
CREATE TEMPORARY VIEW framed AS WITH a AS (SELECT i, sum(v) OVER (w ROWS 1 PRECEDING) s FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (ORDER BY i DESC))
  SELECT i, s, (SELECT max(r) FROM (SELECT count(*) OVER (w ROWS 2 PRECEDING) r FROM a WINDOW w AS (ORDER BY s))) most,
    sum(s) OVER (w ROWS 1 PRECEDING) FROM a WINDOW w AS (ORDER BY i);
SELECT * FROM framed ORDER BY i;
--> 1 | 3 | 3 | 3
--> 2 | 6 | 3 | 9
--> 3 | 12 | 3 | 18
--> 4 | 8 | 3 | 20

-- case: an extension over groups, with HAVING
SELECT n, sum(sum(v)) OVER (w ROWS 1 PRECEDING), rank() OVER r FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) GROUP BY n HAVING n < 2
WINDOW w AS (ORDER BY n), r AS (w ROWS 1 PRECEDING) ORDER BY n;
--> 0 | 3 | 1
--> 1 | 11 | 2

-- case: an extension in QUALIFY
SELECT i FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (ORDER BY i), r AS (w ROWS 1 PRECEDING) QUALIFY sum(v) OVER (w ROWS n PRECEDING) > 2 AND rank() OVER r < 4;
--> 3
-- from Spark 4.2

-- case: an extension in a pipe
FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) |> SELECT sum(v) OVER (w ROWS 1 PRECEDING), lag(v) OVER r WINDOW w AS (ORDER BY i), r AS (w ROWS 2 PRECEDING);
--> 1 | NULL
--> 3 | 1
--> 6 | 2
--> 12 | 4
-- from Spark 4.0

-- case: every rank and offset ignores a named frame, and nth_value keeps it
SELECT rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, ntile(2) OVER w, LEAD(v) OVER w,
  lag(v, n) OVER w, nth_value(v, 1) OVER w FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WHERE i < 4 WINDOW w AS (ORDER BY i RANGE 1 PRECEDING);
--> 1 | 1 | 0.0 | 0.3333333333333333 | 1 | 2 | 1 | 1
--> 2 | 2 | 0.5 | 0.6666666666666666 | 1 | 4 | 2 | 1
--> 3 | 3 | 1.0 | 1.0 | 2 | NULL | 1 | 2

-- case: a rank ignores the frame of an extension too
SELECT row_number() OVER (w ROWS 1 PRECEDING), lag(v) OVER (w ROWS 1 PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WHERE i < 3 WINDOW w AS (ORDER BY i);
--> 1 | NULL
--> 2 | 1

-- case: refused: extending a window that has a frame
SELECT sum(v) OVER (w ROWS 2 PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (ORDER BY i ROWS 1 PRECEDING);
-- error: The window `w` cannot be extended: it has a frame

-- case: refused: extending a window that is ordered
SELECT sum(v) OVER (w ORDER BY v) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (ORDER BY i);
-- error: The window `w` cannot be extended: it has an ORDER BY already

-- case: refused: extending a window that would get keys
SELECT sum(v) OVER (w PARTITION BY v) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (ORDER BY i);
-- error: The window `w` cannot be extended: only its own definition can have a PARTITION BY

-- case: refused: extending a window that is not defined
SELECT sum(v) OVER (w ORDER BY i) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: The window `w` cannot be extended: the WINDOW clause of its query does not define it

-- case: refused: extending a window that extends itself
SELECT sum(v) OVER w FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (w ORDER BY i);
-- error: The window `w` cannot be extended: it is defined by itself

-- case: a month back to a day back
SELECT sum(v) OVER (ORDER BY ts RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND INTERVAL 1 DAY PRECEDING),
  sum(v) OVER (ORDER BY date(ts) RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND 1 PRECEDING),
  sum(v) OVER (ORDER BY ts DESC RANGE BETWEEN INTERVAL 1 YEAR PRECEDING AND make_interval(0, 1, 0, 1) FOLLOWING)
FROM VALUES (TIMESTAMP_NTZ'2025-02-28', 1), (TIMESTAMP_NTZ'2025-03-31', 2), (TIMESTAMP_NTZ'2025-04-01', 4) t(ts, v) ORDER BY ts;
--> NULL | NULL | 7
--> 1 | 1 | 7
--> 2 | 2 | 7
-- plan: SashWindow

-- case: bounds of two kinds need no flag
SELECT count(*) OVER (ORDER BY timestamp_seconds(i) RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND INTERVAL 1 SECOND PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
--> 0
--> 1
--> 2
--> 3
-- set: spark.sash.enabled=false
-- plan: SashWindow

-- case: hours over a DATE count from its midnight, also where a day has 23
SELECT sum(v) OVER (ORDER BY d RANGE INTERVAL 47 HOURS PRECEDING), sum(v) OVER (ORDER BY d RANGE INTERVAL 48 HOURS PRECEDING),
  sum(v) OVER (ORDER BY d RANGE BETWEEN INTERVAL 2 DAYS PRECEDING AND INTERVAL 1 SECOND PRECEDING),
  sum(v) OVER (ORDER BY d DESC RANGE BETWEEN INTERVAL 1 HOUR FOLLOWING AND INTERVAL 36 HOURS FOLLOWING),
  sum(v) OVER (ORDER BY d RANGE BETWEEN INTERVAL 5 HOURS PRECEDING AND INTERVAL 1 HOUR PRECEDING),
  sum(v) OVER (ORDER BY d RANGE make_dt_interval(0, v * 11) PRECEDING)
FROM VALUES (DATE'2025-03-08', 1), (DATE'2025-03-09', 2), (DATE'2025-03-10', 4), (DATE'2025-03-12', 8) t(d, v) ORDER BY d;
--> 1 | 1 | NULL | NULL | NULL | 1
--> 3 | 3 | 1 | 1 | NULL | 2
--> 6 | 7 | 3 | 2 | NULL | 6
--> 8 | 12 | 4 | NULL | NULL | 14
-- set: spark.sql.session.timeZone=America/New_York
-- plan: SashWindow

-- case: refused: bounds of two kinds in the wrong order
SELECT sum(v) OVER (ORDER BY timestamp(d) RANGE BETWEEN INTERVAL 1 SECOND PRECEDING AND INTERVAL 1 MONTH PRECEDING) FROM VALUES (DATE'2025-03-08', 1), (DATE'2025-03-09', 2), (DATE'2025-03-10', 4), (DATE'2025-03-12', 8) t(d, v);
-- error: SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON

-- case: refused: a number beside an interval, over a timestamp
SELECT sum(v) OVER (ORDER BY timestamp(d) RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND 1 PRECEDING) FROM VALUES (DATE'2025-03-08', 1), (DATE'2025-03-09', 2), (DATE'2025-03-10', 4), (DATE'2025-03-12', 8) t(d, v);
-- error: RANGE_FRAME_INVALID_TYPE

-- case: offsets of every unit, on both sides
SELECT sum(v) OVER (ORDER BY i ROWS BETWEEN 1 PRECEDING AND n FOLLOWING), sum(v) OVER (ORDER BY i * 2 RANGE BETWEEN (n + 1) PRECEDING AND n PRECEDING),
  sum(v) OVER (ORDER BY i DIV 2 GROUPS CASE WHEN n > 0 AND i > 0 THEN 1 ELSE 0 END PRECEDING),
  sum(v) OVER (ORDER BY i / 2 DESC RANGE BETWEEN CURRENT ROW AND n / 2 FOLLOWING EXCLUDE CURRENT ROW) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) ORDER BY i;
--> 1 | 1 | 1 | NULL
--> 3 | 2 | 6 | NULL
--> 14 | 2 | 7 | 3
--> 12 | 4 | 14 | 4
-- plan: SashWindow

-- case: an offset beyond an int, and beyond the range of the key
SELECT sum(v) OVER (ORDER BY i ROWS BETWEEN far PRECEDING AND far FOLLOWING), sum(v) OVER (ORDER BY tinyint(i) RANGE BETWEEN CURRENT ROW AND far FOLLOWING),
  lag(v, far, -1) OVER (ORDER BY i) FROM (SELECT *, if(i = 2, 9223372036854775807, 0) far FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n)) ORDER BY i;
--> 1 | 1 | 1
--> 15 | 14 | -1
--> 4 | 4 | 4
--> 8 | 8 | 8

-- case: a call of constants is a constant offset
SELECT sum(v) OVER (ORDER BY i ROWS abs(-1) PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
--> 1
--> 3
--> 6
--> 12
-- plan: exact sum

-- case: a constant beyond the type of the key does not wrap around
SELECT sum(v) OVER (ORDER BY tinyint(i) RANGE abs(200) PRECEDING), sum(v) OVER (ORDER BY i RANGE abs(4294967296) PRECEDING),
  sum(v) OVER (ORDER BY i ROWS abs(4294967296) PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) ORDER BY i;
--> 1 | 1 | 1
--> 3 | 3 | 3
--> 7 | 7 | 7
--> 15 | 15 | 15
-- set: spark.sql.ansi.enabled=false
-- plan: SashWindow

-- case: refused: a constant with more digits than a decimal key, in any mode
SELECT sum(v) OVER (ORDER BY CAST(i AS DECIMAL(2, 1)) RANGE abs(200) PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- set: spark.sql.ansi.enabled=false
-- error: cannot be represented as Decimal(2, 1)
-- plan: SashWindow

-- case: an offset from a subquery
SELECT sum(v) OVER (ORDER BY i ROWS (SELECT max(id) FROM range(2)) PRECEDING), lag(v, (SELECT max(id) FROM range(3))) OVER (ORDER BY i) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
--> 1 | NULL
--> 3 | NULL
--> 6 | 1
--> 12 | 2

-- case: an offset from a variable
DECLARE width = 1;
SELECT sum(v) OVER (ORDER BY i ROWS width PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
--> 1
--> 3
--> 6
--> 12
-- from Spark 4.0

-- case: an offset from an aggregate, a group and an alias
SELECT n + 1 AS k, sum(sum(v)) OVER (ORDER BY n + 1 ROWS count(*) PRECEDING), sum(sum(v)) OVER (ORDER BY n + 1 ROWS n + 1 PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) GROUP BY k ORDER BY k;
--> 1 | 3 | 3
--> 2 | 11 | 11
--> 3 | 12 | 15

-- case: an offset from a group of a rollup
SELECT sum(sum(v)) OVER (ORDER BY n + 1 NULLS LAST ROWS nvl(n + 1, 0) PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) GROUP BY ROLLUP (n + 1) ORDER BY 1;
--> 3
--> 11
--> 15
--> 15

-- case: lag, lead and nth_value read the groups of a rollup
SELECT p, lag(sum(v), nvl(p, 0) % 2) OVER w, lead(p, grouping(p), -1) OVER w, nth_value(p + 1, nvl(p, 1)) OVER w
FROM VALUES (1, 1), (2, 2), (1, 4), (3, 8), (3, 16) t(p, v) GROUP BY ROLLUP (p) WINDOW w AS (ORDER BY p) ORDER BY p;
--> NULL | 31 | 1 | NULL
--> 1 | 31 | 1 | NULL
--> 2 | 2 | 2 | 2
--> 3 | 2 | 3 | 3
-- plan: SashWindow

-- case: lag counts the groups of a cube that HAVING keeps
SELECT lag(sum(v), nvl(p, 0) % 2) OVER (ORDER BY p) FROM VALUES (1, 1), (2, 2), (1, 4), (3, 8), (3, 16) t(p, v) GROUP BY CUBE (p) HAVING count(*) > 1 ORDER BY p;
--> 31
--> 31
--> 5
-- plan: SashWindow

-- case: lag reads a group that a rollup names by its alias
SELECT p + 1 a, lag(p + 1, count(*) - 1) OVER (ORDER BY p + 1) FROM VALUES (1), (2), (1), (3), (3) t(p) GROUP BY ROLLUP (a) ORDER BY a;
--> NULL | NULL
--> 2 | NULL
--> 3 | 3
--> 4 | 3
-- plan: SashWindow
-- from Spark 4.2

-- case: lag over a rollup takes arguments that are not deterministic
SELECT p, lag(p + int(rand(1)), 1 + int(rand(2)), int(rand(3)) - 1) OVER (ORDER BY p) FROM VALUES (1), (2), (1), (3) t(p) GROUP BY ROLLUP (p) ORDER BY p;
--> NULL | -1
--> 1 | NULL
--> 2 | 1
--> 3 | 2
-- plan: SashWindow

-- case: a misspelt group of a rollup in a subquery that has an offset from a column
SELECT (SELECT max(l) FROM (SELECT lag(sum(v), p) OVER (ORDER BY p) l FROM VALUES (1, 1) t(p, v) GROUP BY ROLLUP (q)));
-- error: UNRESOLVED_COLUMN

-- case: a misspelt group of a rollup beside an offset from a column
SELECT lag(sum(v), p) OVER (ORDER BY p) FROM VALUES (1, 1) t(p, v) GROUP BY ROLLUP (q);
-- error: UNRESOLVED_COLUMN

-- case: an offset from another window
SELECT sum(v) OVER (ORDER BY i ROWS rank() OVER (ORDER BY n) PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) ORDER BY i;
-- error: Compute it in a subquery

-- case: offsets from a table function's parameters
CREATE TEMPORARY FUNCTION moving(width INT, span INTERVAL DAY) RETURNS TABLE (s BIGINT, before INT, days BIGINT)
  RETURN SELECT sum(v) OVER (w ROWS width PRECEDING), lag(v, width) OVER w, sum(v) OVER (w RANGE moving.span PRECEDING) FROM VALUES (DATE'2025-03-08', 1), (DATE'2025-03-09', 2), (DATE'2025-03-10', 4), (DATE'2025-03-12', 8) t(d, v) WINDOW w AS (ORDER BY d);
SELECT * FROM moving(2, INTERVAL 1 DAY) ORDER BY s;
--> 1 | NULL | 1
--> 3 | NULL | 3
--> 7 | 1 | 6
--> 14 | 2 | 8
-- from Spark 4.0
-- plan: exact sum

-- case: an offset from a scalar function's parameter
CREATE TEMPORARY FUNCTION best(width INT) RETURNS BIGINT
  RETURN SELECT max(s) FROM (SELECT sum(v) OVER (ORDER BY i ROWS width - 1 PRECEDING) s FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n));
SELECT best(2), best(3);
--> 12 | 14
-- from Spark 4.0

-- case: an offset from the outer query
SELECT k, max(s) FROM VALUES (0), (1), (2) o(k), LATERAL (SELECT sum(v) OVER (ORDER BY i ROWS k PRECEDING) s FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n)) GROUP BY k ORDER BY k;
--> 0 | 8
--> 1 | 12
--> 2 | 14
-- from Spark 4.0

-- case: lag, lead and nth_value with a default, nulls, and offsets that are negative or null
SELECT lag(v, n, -i) OVER w, lead(v, n) IGNORE NULLS OVER w, nth_value(v, abs(n)) IGNORE NULLS OVER w
FROM VALUES (1, 1, 1), (2, NULL, -1), (3, 4, NULL), (4, 8, 2) t(i, v, n) WINDOW w AS (ORDER BY i);
--> -1 | 4 | 1
--> 4 | 1 | 1
--> NULL | NULL | NULL
--> NULL | NULL | 4
-- plan: SashWindow

-- case: a filter on a rank leaves the rows that an offset reaches
SELECT i, ahead, total FROM (SELECT i, row_number() OVER w r, lead(v, 3 - n) OVER w ahead, sum(v) OVER (w ROWS BETWEEN CURRENT ROW AND 2 - n FOLLOWING) total
  FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (ORDER BY i)) WHERE r = 1;
--> 1 | 8 | 7

-- case: functions of Sash over a frame that varies
SELECT median(v) OVER w, count(DISTINCT n) OVER w, round(ewma(v, alpha => 0.5) OVER w, 2) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n) WINDOW w AS (ORDER BY i ROWS n PRECEDING);
--> 1.0 | 1 | 1.0
--> 2.0 | 1 | 2.0
--> 2.0 | 2 | 3.0
--> 6.0 | 2 | 6.67

-- case: a time-weighted mean over a frame that varies
SELECT time_weighted_avg(v) OVER (ORDER BY i ROWS n PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
--> 1.0
--> 2.0
--> 1.5
--> 4.0
-- plan: segment tree

-- case: refused: a negative offset
SELECT sum(v) OVER (ORDER BY i ROWS n - 1 PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: A frame's offset must be zero or more
-- error: is -1
-- plan: SashWindow

-- case: refused: a null offset
SELECT sum(v) OVER (ORDER BY i / 2 RANGE nullif(n, 2) PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: A frame's offset must be zero or more
-- error: is null
-- plan: SashWindow

-- case: refused: a negative constant from a call
SELECT sum(v) OVER (ORDER BY i ROWS least(-2, 0) PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: is -2

-- case: refused: a fraction of rows
SELECT sum(v) OVER (ORDER BY i ROWS n / 2 PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE

-- case: refused: a number of seconds from a column
SELECT sum(v) OVER (ORDER BY timestamp_seconds(i) RANGE n PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: RANGE_FRAME_INVALID_TYPE

-- case: refused: an offset that names no column
SELECT sum(v) OVER (ORDER BY i ROWS nosuch PRECEDING) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: `nosuch` cannot be resolved

-- case: refused: a lag by a date
SELECT lag(v, date_from_unix_date(n)) OVER (ORDER BY i) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: UNEXPECTED_INPUT_TYPE

-- case: refused: the value before the first
SELECT nth_value(v, n) OVER (ORDER BY i) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: nth_value counts from 1
-- plan: SashWindow

-- case: a column's name has EXCLUDE where it was written
DESCRIBE QUERY SELECT sum(id) OVER (ORDER BY id RANGE BETWEEN 2 PRECEDING AND CURRENT ROW EXCLUDE CURRENT ROW) FROM range(1);
--> sum(id) OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN 2 PRECEDING AND CURRENT ROW EXCLUDE CURRENT ROW) | bigint | NULL

-- case: and so has a message
SELECT sum(v) OVER (RANGE BETWEEN 2 PRECEDING AND CURRENT ROW EXCLUDE CURRENT ROW) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: "RANGE BETWEEN 2 PRECEDING AND CURRENT ROW EXCLUDE CURRENT ROW"

-- case: a message has the offsets as they were typed
SELECT sum(v) OVER (RANGE BETWEEN 0.5 PRECEDING AND INTERVAL 1 HOUR FOLLOWING EXCLUDE TIES) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
-- error: "RANGE BETWEEN 0.5 PRECEDING AND INTERVAL 1 HOUR FOLLOWING EXCLUDE TIES"

-- case: a string that looks like a stored mark keeps its text
SELECT 'a /*sash-window:b:sash-window*/', 'c /*sash-window<*/d', ',`sash:frame A B` ROWS/*sash:';
--> a /*sash-window:b:sash-window*/ | c /*sash-window<*/d | ,`sash:frame A B` ROWS/*sash:

-- case: the text that an earlier release stored for a view whose name IDENTIFIER gave
SELECT sum(v) OVER (ORDER BY i ,`sash:frame GROUPS CURRENT_ROW` ROWS/*sash:GROUPS:sash*/ 1 PRECEDING /*sash:EXCLUDE:sash*/ /*sash:CURRENT:sash*/ /*sash:ROW:sash*/) FROM VALUES (1, 1, 0), (2, 2, 0), (3, 4, 2), (4, 8, 1) t(i, v, n);
--> NULL
--> 1
--> 2
--> 4
