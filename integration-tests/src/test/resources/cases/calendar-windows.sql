-- window() calls that stock Spark refuses. The rules are in docs/time-windows.md.

-- case: calendar months
-- set: spark.sql.session.timeZone=Europe/London
SELECT window.start, window.end, count(*)
FROM VALUES (1549715863000),(1560083863000),(1574339863000),(1575981463000),(1576931863000),(1578573463000) t(ms)
GROUP BY window(timestamp_millis(ms), '1 month') ORDER BY 1;
--> 2019-02-01 00:00:00 | 2019-03-01 00:00:00 | 1
--> 2019-06-01 00:00:00 | 2019-07-01 00:00:00 | 1
--> 2019-11-01 00:00:00 | 2019-12-01 00:00:00 | 1
--> 2019-12-01 00:00:00 | 2020-01-01 00:00:00 | 2
--> 2020-01-01 00:00:00 | 2020-02-01 00:00:00 | 1

-- case: calendar years, from an interval literal
SELECT window.start, count(*)
FROM VALUES (1549715863000),(1560083863000),(1574339863000),(1575981463000),(1576931863000),(1578573463000) t(ms)
GROUP BY window(timestamp_millis(ms), INTERVAL 1 YEAR) ORDER BY 1;
--> 2019-01-01 00:00:00 | 5
--> 2020-01-01 00:00:00 | 1

-- case: a fiscal year from April
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-03-31 23:59:59') t(ts)
GROUP BY window(ts, '1 year', '1 year', '3 months');
--> 2023-04-01 00:00:00 | 2024-04-01 00:00:00

-- case: three months sliding by one
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-02-29 23:00:00') t(ts)
GROUP BY window(ts, '3 months', '1 month') ORDER BY 1;
--> 2023-12-01 00:00:00 | 2024-03-01 00:00:00
--> 2024-01-01 00:00:00 | 2024-04-01 00:00:00
--> 2024-02-01 00:00:00 | 2024-05-01 00:00:00

-- case: months from the 31st do not drift
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-03-30 12:00:00'),(TIMESTAMP'2024-04-30 00:00:00') t(ts)
GROUP BY window(ts, '1 month', origin => TIMESTAMP_NTZ'2024-01-31 00:00:00') ORDER BY 1;
--> 2024-02-29 00:00:00 | 2024-03-31 00:00:00
--> 2024-04-30 00:00:00 | 2024-05-31 00:00:00

-- case: local days last 23 and 25 hours
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-03-10 12:00:00'),(TIMESTAMP'2024-11-03 12:00:00') t(ts)
GROUP BY window(ts, '1 day', timezone => 'America/New_York') ORDER BY 1;
--> 2024-03-10 05:00:00 | 2024-03-11 04:00:00
--> 2024-11-03 04:00:00 | 2024-11-04 05:00:00

-- case: a local week starts on Monday
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-07-07 14:59:59') t(ts)
GROUP BY window(ts, '1 week', timezone => 'Asia/Tokyo');
--> 2024-06-30 15:00:00 | 2024-07-07 15:00:00

-- case: the repeated hour is two windows
SELECT window.start, count(*) FROM VALUES (TIMESTAMP'2024-10-27 00:10:00'),(TIMESTAMP'2024-10-27 01:10:00') t(ts)
GROUP BY window(ts, '1 hour', timezone => 'Europe/Berlin') ORDER BY 1;
--> 2024-10-27 00:00:00 | 1
--> 2024-10-27 01:00:00 | 1

-- case: a day that has no midnight
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2018-11-04 12:00:00') t(ts)
GROUP BY window(ts, '1 day', timezone => 'America/Sao_Paulo');
--> 2018-11-04 03:00:00 | 2018-11-05 02:00:00

-- case: a business day from 06:00 stays at 06:00
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-03-31 03:59:59'),(TIMESTAMP'2024-03-31 10:00:00') t(ts)
GROUP BY window(ts, '1 day', '1 day', '6 hours', timezone => 'Europe/Berlin') ORDER BY 1;
--> 2024-03-30 05:00:00 | 2024-03-31 04:00:00
--> 2024-03-31 04:00:00 | 2024-04-01 04:00:00

-- case: a bigint column counts seconds
SELECT window.start, count(*) FROM VALUES (1700000001L),(1700000009L) t(s) GROUP BY window(s, '10 seconds');
--> 2023-11-14 22:13:20 | 2

-- case: a bigint column of milliseconds is refused with the cure
SELECT window.start FROM VALUES (1700000001000L) t(ms) GROUP BY window(ms, '10 seconds');
-- error: timestamp_millis

-- case: an unknown zone is named
SELECT window(ts, '1 day', timezone => 'Europe/Lndon') FROM VALUES (TIMESTAMP'2024-01-01') t(ts);
-- error: Europe/Lndon

-- case: cumulative windows
SELECT window.start, window.end, sum(v) FROM VALUES (TIMESTAMP'2024-01-01 01:00:00', 1),(TIMESTAMP'2024-01-01 17:00:00', 2) t(ts,v)
GROUP BY cumulate_window(ts, '1 day', '8 hours') ORDER BY 2;
--> 2024-01-01 00:00:00 | 2024-01-01 08:00:00 | 1
--> 2024-01-01 00:00:00 | 2024-01-01 16:00:00 | 1
--> 2024-01-01 00:00:00 | 2024-01-02 00:00:00 | 3

-- case: an elapsed period starts at a recent offset too
-- set: spark.sql.session.timeZone=America/Sao_Paulo
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-06-01 04:00:00') t(ts)
GROUP BY cumulate_window(ts, '6 hours', '3 hours', timezone => 'America/Sao_Paulo');
--> 2024-06-01 00:00:00 | 2024-06-01 06:00:00

-- case: months are added before a start time in hours, at both ends
SELECT window.start, window.end FROM VALUES (TIMESTAMP'2023-03-15') t(ts)
GROUP BY window(ts, '2 months', '1 month', '-1 hour') ORDER BY 1;
--> 2023-01-31 23:00:00 | 2023-03-31 23:00:00
--> 2023-02-28 23:00:00 | 2023-04-30 23:00:00
