-- Window functions in the queries around them, and the errors that calls can meet.

-- case: a window that starts at a marker fires once, after the last row too
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION m AS 'dev.sash.examples.MarkerWindowFunction';
SELECT k, m_start_time, m_end_time, sum(n) FROM events GROUP BY k, m('start', '20 minutes') ORDER BY k;
--> 1 | 2024-01-01 10:00:00 | 2024-01-01 10:20:00 | 3
--> 2 | 2024-01-01 10:05:00 | 2024-01-01 10:25:00 | 48
-- plan: SashWindowFunction

-- case: sliding count windows without a key, with named arguments
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT sum(n) FROM events GROUP BY C(SLIDE => 2, size => 3, event_time => ts) ORDER BY c_last_time;
--> 49
--> 38

-- case: a night shift is an hour short when the clocks go forward
CREATE TEMPORARY WINDOW FUNCTION s AS 'dev.sash.examples.ShiftWindowFunction';
SELECT s_number, s_start_time, s_end_time, count(*) FROM VALUES
  (TIMESTAMP'2024-03-30 21:00:00'), (TIMESTAMP'2024-03-31 03:59:59'), (TIMESTAMP'2024-03-31 04:00:00'), (NULL) t(ts)
GROUP BY s('6:00, 14:00, 22:00', 'Europe/Berlin') ORDER BY 2;
--> 3 | 2024-03-30 21:00:00 | 2024-03-31 04:00:00 | 2
--> 1 | 2024-03-31 04:00:00 | 2024-03-31 12:00:00 | 1

-- case: TIMESTAMP_NTZ is read in the session's zone
-- set: spark.sql.session.timeZone=Asia/Kolkata
CREATE TEMPORARY WINDOW FUNCTION s AS 'dev.sash.examples.ShiftWindowFunction';
SELECT s_start_time, s_end_time FROM VALUES (TIMESTAMP_NTZ'2024-01-01 07:00:00') t(ts) GROUP BY s('06:00');
--> 2024-01-01 06:00:00 | 2024-01-02 06:00:00

-- case: aliases, ordinals, expressions as keys, and an aggregate only in ORDER BY
-- from Spark 4.0
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT k * 10 AS big, upper('x') || (k + 1), sum(n) AS total FROM events
GROUP BY 1, k + 1, big, c(2) HAVING total > 3 ORDER BY max(n) DESC;
--> 20 | X3 | 48
--> 10 | X2 | 12

-- case: an alias used later in the select list, and an aggregate only in HAVING
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT sum(id) AS total, total + 1 FROM range(4) GROUP BY c(2, event_time => timestamp_seconds(id)) HAVING min(id) > 1;
--> 5 | 6

-- case: CTEs, a self-join and subqueries
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
WITH source AS (SELECT * FROM events), pairs AS (SELECT k, c_last_time t, sum(n) total FROM source GROUP BY k, c(2))
SELECT a.k, a.total, b.total, (SELECT max(total) FROM pairs) FROM pairs a JOIN pairs b ON a.k = b.k AND a.t < b.t
WHERE a.k IN (SELECT k FROM events GROUP BY k, c(4));
--> 1 | 3 | 12 | 48

-- case: two calls that differ only in a constant are not taken for one
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT (SELECT count(*) FROM (SELECT k FROM events GROUP BY k, c(1))), (SELECT count(*) FROM (SELECT k FROM events GROUP BY k, c(2)));
--> 6 | 3

-- case: a correlated subquery and an OVER window in the select list
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT k, (SELECT max(n) FROM events e WHERE e.k = events.k), rank() OVER (ORDER BY sum(n) DESC) r
FROM events GROUP BY k, c(2) ORDER BY r;
--> 2 | 32 | 1
--> 1 | 8 | 2
--> 1 | 8 | 3

-- case: one window function over another
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT sum(total) FROM (SELECT c_last_time t, sum(n) total FROM events GROUP BY k, c(2)) GROUP BY c(2);
--> 51

-- case: a time window as a key
-- set: spark.sash.timeWindow.enabled=false
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT window.start, sum(n) FROM events WHERE k = 1 GROUP BY window(ts, '1 hour', '30 minutes'), c(3) ORDER BY 1;
--> 2024-01-01 09:30:00 | 7
--> 2024-01-01 10:00:00 | 7

-- case: SQL functions around and inside aggregates
-- from Spark 4.0
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
CREATE TEMPORARY FUNCTION twice(x BIGINT) RETURNS BIGINT RETURN 2 * x;
SELECT twice(sum(twice(n))) FROM events GROUP BY k, c(4);
--> 60

-- case: the call under a name is a struct
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT w.last_time FROM (SELECT c(4) AS w FROM events GROUP BY k, c(4));
--> 2024-01-01 11:10:00

-- case: null, -0.0 and NaN are keys as in any GROUP BY
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT k, count(*) FROM (SELECT explode(array(0d, -0d, double('nan'), double('nan'), NULL, NULL)) k, now() ts)
GROUP BY k, c(2) ORDER BY k;
--> NULL | 2
--> 0.0 | 2
--> NaN | 2

-- case: a key keeps its collation
-- from Spark 4.0
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT lower(k), count(*) FROM (SELECT s COLLATE UTF8_LCASE k, now() ts FROM VALUES ('a'), ('A') t(s)) GROUP BY k, c(2);
--> a | 2

-- case: rows of equal time go by the values read
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT ad_sum_value FROM VALUES ('show', 7), ('show', 3), ('start', 1), ('show', 0) t(event_name, n)
GROUP BY ad('start', n, '1 hour', event_time => TIMESTAMP'2024-01-01') ORDER BY 1;
--> 1
--> 4
--> 11

-- case: session variables as arguments
-- from Spark 4.0
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
DECLARE k = 3;
SELECT unix_seconds(c_last_time), sum(id) FROM range(6) GROUP BY c(k, slide => k - 1, event_time => timestamp_seconds(id)) ORDER BY 1;
--> 2 | 3
--> 4 | 9
-- plan: SashWindowFunction

-- case: DISTINCT follows the collation
-- from Spark 4.0
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT count(DISTINCT s COLLATE UTF8_LCASE), count(DISTINCT s), count(DISTINCT 1) FROM VALUES ('a'), ('A'), ('b') t(s)
GROUP BY c(3, event_time => now());
--> 2 | 3 | 1
-- plan: SashWindowFunction

-- case: a stored function after a script's USE
-- from Spark 4.0
-- set: spark.sql.scripting.enabled=true
CREATE DATABASE IF NOT EXISTS scripted;
CREATE OR REPLACE WINDOW FUNCTION scripted.c AS 'dev.sash.examples.CountWindowFunction';
BEGIN USE scripted; SELECT count(*) FROM range(3) GROUP BY c(3, event_time => now()); END;
--> 3

-- case: no rows, no firings
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT count(*) FROM (SELECT count(*) FROM events WHERE k < 0 GROUP BY c(1));
--> 0

-- case: too few arguments
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n);
-- error: `ad` needs the argument period
-- error: ad(marker STRING, value BIGINT, period INTERVAL DAY TO SECOND, [event_time => column])

-- case: too many arguments
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, '1 hour', ts);
-- error: too many arguments, from t.ts on

-- case: an unknown argument
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, every => '1 hour');
-- error: no argument named every

-- case: an argument given twice
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, '1 hour', value => n);
-- error: value twice

-- case: swapped arguments
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad(1, 'start', '1 hour');
-- error: needs STRING as marker, but 1 is INT

-- case: an argument that would lose its fraction
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n / 2, '1 hour');
-- error: needs BIGINT as value

-- case: a column for a constant
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad(event_name, n, '1 hour');
-- error: needs a constant as marker, not t.event_name

-- case: a null constant
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad(NULL, n, '1 hour');
-- error: needs a value as marker, not NULL

-- case: a period of zero
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, INTERVAL 0 HOURS);
-- error: `ad` refuses period = PT0S: It must be positive.

-- case: a period in months
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, '1 month');
-- error: needs a fixed length such as '1 hour' as period, not '1 month'

-- case: a missing column
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, now(), 1) t(k, ts, n) GROUP BY k, ad('start', n, '1 hour');
-- error: reads the column event_name, but its input has only k, ts, n

-- case: no time column
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, 'start', 1) t(k, event_name, n) GROUP BY k, ad('start', n, '1 hour');
-- error: no timestamp column among k, event_name, n

-- case: several time columns
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, now(), now(), 'start', 1) t(k, sent, seen, event_name, n) GROUP BY k, ad('start', n, '1 hour');
-- error: several timestamp columns: sent, seen. Pass event_time => column

-- case: an event time that is no timestamp
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, '1 hour', event_time => n);
-- error: needs a TIMESTAMP or TIMESTAMP_NTZ as event_time, but t.n is INT

-- case: a misspelt result column
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT ad_sum FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, '1 hour');
-- error: UNRESOLVED_COLUMN
-- error: `ad_sum_value`

-- case: a misspelt argument
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT ad_sum_value FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', m, '1 hour');
-- error: name `m` cannot be resolved

-- case: a column that is not grouped
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT n FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, '1 hour');
-- error: t.n is not a key

-- case: an aggregate of a result column
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT max(ad_sum_value) FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, '1 hour');
-- error: cannot use ad_sum_value

-- case: an input column with a result's name
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, now(), 'start', 1, 1) t(k, ts, event_name, n, ad_sum_value) GROUP BY k, ad('start', n, '1 hour');
-- error: adds the column ad_sum_value, which its input already has

-- case: two calls
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ad('start', n, '1 hour'), ad('go', n, '1 hour');
-- error: takes one window function

-- case: a call in ROLLUP
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, ROLLUP(ad('start', n, '1 hour'));
-- error: must be a whole item of a plain GROUP BY

-- case: a session window as a key
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, session_window(ts, '1 hour'), ad('start', n, '1 hour');
-- error: cannot be a key of window function `ad`

-- case: a call outside GROUP BY
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT ad('start', n, '1 hour') FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n);
-- error: `ad` must be a whole item of a plain GROUP BY

-- case: arguments that the function refuses together
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT k FROM VALUES (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 1) t(k, ts, event_name, n) GROUP BY k, c(2, 3);
-- error: `c` refuses its arguments: The slide, 3, must not exceed the size, 2.

-- case: an exception in the function
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT ad_sum_value FROM VALUES ('start', 9223372036854775807), ('start', 1) t(event_name, n)
GROUP BY ad('start', n, '1 hour', event_time => now());
-- error: Window function `ad` failed in dev.sash.examples.AdSumWindowFunction.onRow: java.lang.ArithmeticException

-- case: too many open windows
-- set: spark.sash.windowFunction.maxOpenWindows=3
CREATE TEMPORARY VIEW events AS SELECT k, TIMESTAMP'2024-01-01 10:00:00' + make_dt_interval(0, 0, m) ts, event_name, n
  FROM VALUES (1, 0, 'start', 1), (1, 10, 'show', 2), (1, 20, 'show', 4), (1, 70, 'show', 8), (2, 5, 'start', 16), (2, 6, 'show', 32)
  t(k, m, event_name, n);
CREATE TEMPORARY WINDOW FUNCTION c AS 'dev.sash.examples.CountWindowFunction';
SELECT k FROM events GROUP BY k, c(100, 1);
-- error: `c` needs more than 3 open windows for one key. Close finished windows, or raise spark.sash.windowFunction.maxOpenWindows

-- case: a class of another kind
CREATE TEMPORARY WINDOW FUNCTION f AS 'java.lang.String';
-- error: 'java.lang.String'. It does not implement dev.sash.api.WindowFunction

-- case: a column list of other types
CREATE TEMPORARY WINDOW FUNCTION f AS 'dev.sash.examples.CountWindowFunction' (a TIMESTAMP, b INT);
-- error: It returns (first_time TIMESTAMP,last_time TIMESTAMP), but the statement lists (a TIMESTAMP,b INT)

-- case: a column listed twice
CREATE TEMPORARY WINDOW FUNCTION f AS 'dev.sash.examples.CountWindowFunction' (a TIMESTAMP, A TIMESTAMP);
-- error: Two columns are named A
