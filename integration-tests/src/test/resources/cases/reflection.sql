-- Spark's shuffle and its sum of a time and an interval are made by reflection.

-- case: a frame of time over Sash's exchange
-- plan: SashWindow
-- plan: SashExchange
SELECT sum(total) FROM (
  SELECT sum(id) OVER (PARTITION BY id % 2 ORDER BY timestamp_seconds(id) RANGE INTERVAL 2 SECONDS PRECEDING) total
  FROM range(0, 6, 1, 2));
--> 21

-- case: a join by time, whose BETWEEN is taken apart
-- plan: of a join by time
SELECT (SELECT size(collect_list(e.id)) FROM range(6) e WHERE e.id BETWEEN l.id - 2 AND l.id) FROM range(3, 4) l;
--> 3

-- case: an error of syntax at the user's text
SELECT * FROM range(3) MATCH_RECOGNIZE (MEASURES PREV(id) AS n PATTERN (a) DEFINE a AS id > > 1);
-- error: (line 1, pos 92)
