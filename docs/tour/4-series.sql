-- A sensor that was silent for two hours. See docs/gap-fill.md and docs/series.md.
CREATE OR REPLACE TEMPORARY VIEW levels AS SELECT * FROM VALUES
  (TIMESTAMP'2024-01-01 01:10:00', 10), (TIMESTAMP'2024-01-01 01:40:00', 14),
  (TIMESTAMP'2024-01-01 04:20:00', 30), (TIMESTAMP'2024-01-01 05:05:00', 20) t(ts, level);

-- The empty hours, a straight line across them, and a mean that favours recent hours.
SELECT window.start, avg(level) AS level, interpolate(avg(level)) OVER w AS interpolated,
       round(ewma(avg(level), half_life => INTERVAL 1 HOUR) OVER w, 1) AS trend
FROM levels
GROUP BY window(ts, '1 hour', fill => true)
WINDOW w AS (ORDER BY window.start);

-- Each reading beside the mean of its neighbours.
SELECT ts, level,
       avg(level) OVER (ORDER BY ts GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW) AS neighbours
FROM levels;
