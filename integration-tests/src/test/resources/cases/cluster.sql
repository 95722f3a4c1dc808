-- One query for each operator that runs on executors, over enough rows to cross a shuffle.

-- case: version
SELECT sash_version() IS NOT NULL;
--> true

-- case: frames over Sash's sort
-- plan: SashWindow
-- plan: SashSort
-- plan: SashExchange
SELECT count(*), count_if(least = greatest(id - 70, id % 7)), sum(present) FROM (
  SELECT id, min(id) OVER w least, count(DISTINCT id) OVER w present FROM range(0, 7000, 1, 4)
  WINDOW w AS (PARTITION BY id % 7 ORDER BY id ROWS 10 PRECEDING));
--> 7000 | 7000 | 76615

-- case: the latest row of each key
-- plan: SashTop
SELECT count(*), min(id) FROM (
  SELECT id, row_number() OVER (PARTITION BY id % 70 ORDER BY id DESC) n FROM range(0, 7000, 1, 4))
WHERE n = 1;
--> 70 | 6930

-- case: decay, interpolation, GROUPS and EXCLUDE
-- plan: decaying mean
CREATE TEMPORARY VIEW series AS
SELECT id, ewma(id, alpha => 1) OVER w latest, interpolate(IF(id % 3 = 0, id, NULL)) OVER w line,
       count(*) OVER (PARTITION BY id % 7 ORDER BY id DIV 14 GROUPS 1 PRECEDING EXCLUDE TIES) present
FROM range(0, 7000, 1, 4) WINDOW w AS (PARTITION BY id % 7 ORDER BY id);
SELECT count_if(latest = id), count_if(line = id), sum(present) FROM series;
--> 7000 | 6988 | 20972

-- case: sliced windows
-- plan: SashCombineSlices
SELECT count(*), sum(n), max(n) FROM (
  SELECT count(*) n FROM range(0, 6000, 1, 4)
  GROUP BY id % 2, window(timestamp_seconds(id), '10 minutes', '1 minute'));
--> 218 | 60000 | 300

-- case: calendar windows
SELECT window.start, count(*) FROM range(0, 1400, 1, 4)
GROUP BY window(timestamp_seconds(id * 3600), '1 month', timezone => 'Asia/Tokyo') ORDER BY 1;
--> 1969-12-31 15:00:00 | 735
--> 1970-01-31 15:00:00 | 665

-- case: filled windows, in each row's zone
-- plan: SashFill
SELECT count(*), count_if(n = 0) FROM (
  SELECT count(*) n FROM (SELECT id, '+0' || id % 2 zone FROM range(0, 2000, 1, 4))
  GROUP BY zone, window(id * 3600, '1 hour', timezone => zone, fill => true));
--> 3998 | 1998

-- case: a window function
-- plan: SashWindowFunction
CREATE TEMPORARY WINDOW FUNCTION ad AS 'dev.sash.examples.AdSumWindowFunction';
SELECT count(*), max(total), max(events) FROM (
  SELECT ad_sum_value total, count(*) events
  FROM (SELECT id % 4 k, timestamp_seconds(id) ts, IF(id < 4, 'start', 'show') event_name, 2 n
        FROM range(0, 2000, 1, 4))
  GROUP BY k, ad('start', n, INTERVAL 1 HOUR));
--> 2000 | 1000 | 500

-- case: a spread window
-- set: spark.sash.spread.minRows=100
-- plan: SashSpread
SELECT count(*), count_if(n = 5000 - id AND total = (id + 4999) * n DIV 2), count_if(later = id + 3) FROM (
  SELECT id, row_number() OVER w n, sum(id) OVER w total, lag(id, 3) OVER w later
  FROM range(0, 5000, 1, 4) WINDOW w AS (ORDER BY id DESC));
--> 5000 | 5000 | 4997

-- case: a spread hot key
-- set: spark.sash.spread.minRows=100
-- set: spark.sql.shuffle.partitions=4
-- plan: SashSpread
SELECT count(*), count_if(n = IF(id < 4900, id + 1, 1)) FROM (
  SELECT id, rank() OVER (PARTITION BY greatest(id, 4899) ORDER BY id) n FROM range(0, 5000, 1, 4));
--> 5000 | 5000

-- case: sessions
-- plan: SashSessions
SELECT count(*), sum(n), max(last) FROM (
  SELECT count(*) n, max(id) last FROM range(0, 5000, 1, 4)
  GROUP BY id % 2, session_window(timestamp_seconds(id + id DIV 100 * 60), '10 seconds'));
--> 100 | 5000 | 4999

-- case: joins by time
-- set: spark.sash.spread.minRows=100
-- plan: sash_match
-- plan: SashSpread
SELECT count(*), count_if(e.id = l.id - l.id % 3), count_if(total = 20 * l.id - 10)
FROM range(10, 5000, 1, 4) l ASOF JOIN range(0, 5000, 3, 4) e MATCH_CONDITION (l.id >= e.id),
LATERAL (SELECT sum(r.id * 10) total FROM range(0, 5000, 1, 4) r WHERE r.id > l.id - 2 AND r.id <= l.id);
--> 4990 | 4990 | 4990

-- case: a pattern
-- plan: SashPattern
SELECT count(*), sum(total) FROM range(0, 5000, 1, 4) MATCH_RECOGNIZE (PARTITION BY id % 2 ORDER BY id
  MEASURES sum(id) AS total PATTERN (a b+) WITHIN 8 DEFINE b AS id > PREV(id));
--> 1000 | 12497500
