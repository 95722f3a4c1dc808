-- User-defined windows, which you write in Java. See docs/window-functions.md.
CREATE OR REPLACE TEMPORARY VIEW event_streams AS SELECT * FROM VALUES
  (1, TIMESTAMP'2024-01-01 09:00:00', 'show', 5),
  (1, TIMESTAMP'2024-01-01 10:00:00', 'start', 0),
  (1, TIMESTAMP'2024-01-01 10:20:00', 'show', 2),
  (1, TIMESTAMP'2024-01-01 12:10:00', 'show', 3),
  (1, TIMESTAMP'2024-01-01 12:30:00', 'purge', 0),
  (1, TIMESTAMP'2024-01-01 15:00:00', 'show', 9),
  (2, TIMESTAMP'2024-01-01 10:05:00', 'start', 4) t(ad_id, ts, event_name, convert_cnt);

CREATE OR REPLACE TEMPORARY WINDOW FUNCTION ad_sum_window AS 'dev.sash.examples.AdSumWindowFunction';

-- An ad's window opens on its start event. It reports on every event, and every hour even when
-- nothing happens, until a purge. The same query runs on a stream.
SELECT ad_id, ad_sum_window_window_start_time, ad_sum_window_current_time,
  ad_sum_window_sum_value AS convert_cnt
FROM event_streams
GROUP BY ad_id, ad_sum_window('start', convert_cnt, INTERVAL '1' HOUR)
ORDER BY ad_id, ad_sum_window_current_time;

CREATE OR REPLACE TEMPORARY WINDOW FUNCTION shift AS 'dev.sash.examples.ShiftWindowFunction';

-- Ordinary aggregates work beside a user-defined window: here, by work shift.
SELECT shift_start_time, shift_end_time, count(*) AS events, sum(convert_cnt) AS conversions
FROM event_streams
GROUP BY shift('06:00, 14:00, 22:00')
ORDER BY shift_start_time;
