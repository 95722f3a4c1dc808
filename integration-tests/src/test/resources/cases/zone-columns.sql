-- A zone for each row: timezone => column.

-- case: each row's own local day
SELECT zone, window.start, count(*) FROM VALUES ('Asia/Tokyo', TIMESTAMP'2024-01-01 14:00:00'), ('Asia/Tokyo', TIMESTAMP'2024-01-01 16:00:00'),
  ('America/Chicago', TIMESTAMP'2024-01-01 14:00:00'), ('America/Chicago', TIMESTAMP'2024-01-01 16:00:00') t(zone,ts)
GROUP BY zone, window(ts, '1 day', timezone => zone) ORDER BY 1, 2;
--> America/Chicago | 2024-01-01 06:00:00 | 2
--> Asia/Tokyo | 2023-12-31 15:00:00 | 1
--> Asia/Tokyo | 2024-01-01 15:00:00 | 1

-- case: a null zone drops the row, and a date lies in its own day
-- set: spark.sql.codegen.factoryMode=NO_CODEGEN
-- set: spark.sql.codegen.wholeStage=false
SELECT trim(zone), w.start FROM (SELECT zone, window(day, '1 day', timezone => zone) w
FROM VALUES (' asia/tokyo', DATE'2024-01-02'), (NULL, DATE'2024-01-02'), ('-05:00', DATE'2024-01-02') t(zone, day)) ORDER BY 2;
--> asia/tokyo | 2024-01-01 15:00:00
--> -05:00 | 2024-01-02 05:00:00

-- case: hours start on each zone's hours
SELECT window.start, count(*) FROM range(2)
GROUP BY window(id, '1 hour', timezone => elt(int(id) + 1, 'Asia/Kathmandu', 'UTC')) ORDER BY 1;
--> 1969-12-31 23:15:00 | 1
--> 1970-01-01 00:00:00 | 1

-- case: zones that are no group share the windows that they have in common
-- not in plan: SashCombineSlices
SELECT window.start, count(*) FROM VALUES ('Europe/Paris'), ('Europe/Berlin') t(zone)
GROUP BY window(TIMESTAMP'2024-01-05', '2 days', '1 day', timezone => zone) ORDER BY 1;
--> 2024-01-03 23:00:00 | 2
--> 2024-01-04 23:00:00 | 2

-- case: a zone that the optimiser finds to be constant
-- plan: SashCombineSlices
SELECT window.start, count(*) FROM (SELECT id, 'Asia/Tokyo' zone FROM range(2))
GROUP BY zone, window(id, '2 days', '1 day', timezone => zone, max_gap => '1 second') HAVING count(*) > 0 ORDER BY 1;
--> 1969-12-30 15:00:00 | 2
--> 1969-12-31 15:00:00 | 2

-- case: each zone is filled over its own days
SELECT zone, window.start, count(*) FROM VALUES ('Asia/Tokyo', DATE'2024-01-01'), ('America/Chicago', DATE'2024-01-02') t(zone, day)
GROUP BY zone, window(day, '1 day', timezone => zone, fill_from => '2024-01-01', fill_to => '2024-01-03') ORDER BY 1, 2;
--> America/Chicago | 2024-01-01 06:00:00 | 0
--> America/Chicago | 2024-01-02 06:00:00 | 1
--> Asia/Tokyo | 2023-12-31 15:00:00 | 1
--> Asia/Tokyo | 2024-01-01 15:00:00 | 0

-- case: filling needs the zone among the groups
SELECT count(*) FROM VALUES ('UTC') t(zone) GROUP BY window(now(), '1 day', timezone => zone, fill => true);
-- error: Add the zone's column to the GROUP BY

-- case: an unknown zone in a row is named
-- plan: sash_slice
SELECT count(*) FROM (SELECT id, 'Europe/Berl' || id zone FROM range(1)) GROUP BY zone, window(id, '1 day', timezone => zone);
-- error: 'Europe/Berl0' is not a time zone

-- case: a column that is no string
SELECT window(id, '1 day', timezone => id) FROM range(1);
-- error: `timezone` must be a deterministic string

-- case: a zone for a time that has none
SELECT window(localtimestamp(), '1 day', timezone => zone) FROM VALUES ('UTC') t(zone);
-- error: TIMESTAMP_NTZ is in no zone
