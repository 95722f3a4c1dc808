-- A quarter of a million readings.
CREATE TEMPORARY VIEW readings AS
SELECT id, pmod(hash(id), 1000000) AS value FROM range(0, 262144, 1, 1);

-- A rolling minimum and average, a count of distinct values and a median. Stock Spark refuses the last two.
SELECT id, value, min(value) OVER w AS least, round(avg(value) OVER w) AS mean,
       count(DISTINCT value % 3) OVER w AS remainders, median(value) OVER w AS median
FROM readings WHERE id < 5
WINDOW w AS (ORDER BY id ROWS 2 PRECEDING);

-- Sash off: Spark rescans 1,001 rows for each row.
SET spark.sash.enabled = false;
SELECT sum(least) FROM (
  SELECT min(value) OVER (ORDER BY id ROWS 1000 PRECEDING) AS least FROM readings);

-- Sash on: the same answer.
SET spark.sash.enabled = true;
SELECT sum(least) FROM (
  SELECT min(value) OVER (ORDER BY id ROWS 1000 PRECEDING) AS least FROM readings);
