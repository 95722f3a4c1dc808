-- Time windows that follow the calendar. See docs/time-windows.md.
SET TIME ZONE 'Europe/Berlin';

-- A sale every hour of the first half of 2024.
CREATE OR REPLACE TEMPORARY VIEW sales AS
SELECT explode(sequence(TIMESTAMP'2024-01-01 00:00', TIMESTAMP'2024-06-30 23:00', INTERVAL 1 HOUR)) AS ts;

-- Calendar months, which stock Spark refuses.
SELECT window.start, window.end, count(*) AS sales
FROM sales
GROUP BY window(ts, '1 month')
ORDER BY window.start;

-- Local days. The clocks go forward on March 31, so that day has 23 hours.
SELECT window.start, window.end, count(*) AS sales
FROM sales
WHERE date(ts) BETWEEN '2024-03-30' AND '2024-04-01'
GROUP BY window(ts, '1 day', timezone => 'Europe/Berlin')
ORDER BY window.start;

-- The quarter so far, month by month.
SELECT window.start, window.end, count(*) AS sales
FROM sales
GROUP BY cumulate_window(ts, '1 quarter', '1 month')
ORDER BY window.end;

-- The fewest and most sales in any week, sliding by the minute. Each sale lies in 10,080 windows
-- and is aggregated once.
SELECT count(*) AS windows, min(sales), max(sales)
FROM (SELECT count(*) AS sales FROM sales GROUP BY window(ts, '7 days', '1 minute'));

SET TIME ZONE LOCAL;
