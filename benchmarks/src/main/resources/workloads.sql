-- Benchmark workloads. A "floor" is the same job without the window work.
--
-- A view is generated in each job. A table is written to Parquet once, and every engine reads that file.
-- The text of a "check:" comment is added only in the run that compares answers. It breaks ties, or
-- cuts the input down to what Spark can answer.

-- view: sorted_256k
SELECT id, CAST(pmod(hash(id), 1000000) AS INT) v FROM range(0, 262144, 1, 1);
-- view: sorted_2m
SELECT id, CAST(pmod(hash(id), 1000000) AS INT) v, CAST(id AS INT) up, CAST(-id AS INT) down FROM range(0, 2000000, 1, 1);
-- view: keyed_2m
SELECT pmod(id * 1000003, 2000000) id, CAST(pmod(hash(id), 1000000) AS INT) v, CAST(pmod(hash(id, 1), 1000) AS INT) k FROM range(0, 2000000, 1, 2);
-- view: events_2m
SELECT timestamp_seconds(id DIV 4) ts, CAST(id % 20 AS INT) k, CAST(pmod(hash(id), 1000) AS DOUBLE) v FROM range(0, 2000000, 1, 2);

-- table: sorted_256k_file
SELECT * FROM sorted_256k;
-- table: sorted_2m_file
SELECT * FROM sorted_2m;
-- table: keyed_2m_file
SELECT * FROM keyed_2m;

-- workload: min-1001
SELECT min(v) OVER (ORDER BY id ROWS BETWEEN 500 PRECEDING AND 500 FOLLOWING) x FROM sorted_256k;
-- workload: max-1001
SELECT max(v) OVER (ORDER BY id ROWS BETWEEN 500 PRECEDING AND 500 FOLLOWING) x FROM sorted_256k;
-- workload: min-11
SELECT min(v) OVER (ORDER BY id ROWS BETWEEN 5 PRECEDING AND 5 FOLLOWING) x FROM sorted_2m;
-- workload: min-100001
SELECT min(v) OVER (ORDER BY id ROWS BETWEEN 50000 PRECEDING AND 50000 FOLLOWING) x FROM sorted_2m;
-- workload: min-100001-up
SELECT min(up) OVER (ORDER BY id ROWS BETWEEN 50000 PRECEDING AND 50000 FOLLOWING) x FROM sorted_2m;
-- workload: min-100001-down
SELECT min(down) OVER (ORDER BY id ROWS BETWEEN 50000 PRECEDING AND 50000 FOLLOWING) x FROM sorted_2m;
-- workload: sorted-floor
SELECT id, v x FROM sorted_2m;

-- workload: stats-1001
SELECT sum(v) OVER w x, avg(v) OVER w y, stddev(v) OVER w z FROM sorted_2m WINDOW w AS (ORDER BY id ROWS BETWEEN 500 PRECEDING AND 500 FOLLOWING);
-- workload: median-1001
SELECT percentile(v, 0.5) OVER (ORDER BY id ROWS 1000 PRECEDING) x FROM sorted_256k;

-- workload: keyed-101
SELECT min(v) OVER (PARTITION BY k ORDER BY id ROWS 100 PRECEDING) x FROM keyed_2m;
-- workload: keyed-floor
SELECT id, k, v x FROM keyed_2m DISTRIBUTE BY k;
-- workload: flights-max
SELECT max(delay) OVER (PARTITION BY origin ORDER BY date RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND CURRENT ROW) x FROM flights;
-- workload: flights-distinct
SELECT count(DISTINCT destination) OVER (PARTITION BY origin ORDER BY date RANGE BETWEEN INTERVAL 7 DAYS PRECEDING AND CURRENT ROW) x FROM flights;
-- workload: flights-ewma
SELECT ewma(delay, half_life => INTERVAL 1 DAY) OVER (PARTITION BY origin ORDER BY date /* check: , delay */) x FROM flights;
-- workload: flights-interpolate
SELECT interpolate(IF(delay % 3 = 0, NULL, delay)) OVER (PARTITION BY origin ORDER BY date /* check: , delay */) x FROM flights;
-- workload: flights-groups
SELECT max(delay) OVER (PARTITION BY origin ORDER BY date GROUPS 100 PRECEDING) x FROM flights;
-- workload: flights-floor
SELECT origin, date, delay x FROM flights DISTRIBUTE BY origin;

-- workload: tumble-1m
SELECT window, k, avg(v), max(v) x FROM events_2m GROUP BY window(ts, '1 minute'), k;
-- workload: hop-5m
SELECT window, k, avg(v), max(v) x FROM events_2m GROUP BY window(ts, '5 minutes', '1 minute'), k;
-- workload: hop-1h
SELECT window, k, avg(v), max(v) x FROM events_2m GROUP BY window(ts, '1 hour', '1 minute'), k;
-- workload: hop-1d
SELECT window, k, avg(v), max(v) x FROM events_2m GROUP BY window(ts, '1 day', '1 minute'), k;
-- workload: flights-hop
SELECT window, origin, avg(delay), max(delay) x FROM flights GROUP BY window(date, '1 day', '1 hour'), origin;
-- workload: flights-hop-distinct
SELECT window, origin, count(DISTINCT destination) x FROM flights GROUP BY window(date, '1 day', '1 hour'), origin;

-- The everyday suite.

-- table: orders
SELECT id, md5(CAST(pmod(hash(id), 200000) AS STRING)) customer, timestamp_seconds(1700000000 + pmod(xxhash64(id), 31536000)) placed, CAST(pmod(hash(id, 1), 100000) / 100 AS DECIMAL(12, 2)) amount, pmod(xxhash64(id, 2), 1000000007) / 7e0 score, element_at(array('new', 'paid', 'sent', 'returned'), pmod(hash(id, 3), 4) + 1) status, if(id % 5 = 0, NULL, sha1(CAST(id AS STRING))) note, pmod(hash(id, 4), 5000) product FROM range(0, 2000000, 1, 2);

-- workload: flights-scan
SELECT * FROM flights;
-- workload: flights-shuffle
SELECT * FROM flights DISTRIBUTE BY origin;
-- workload: orders-scan
SELECT * FROM orders;
-- workload: orders-shuffle
SELECT * FROM orders DISTRIBUTE BY customer;

-- workload: latest
SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY origin, destination ORDER BY date DESC, delay /* check: , distance */) n FROM flights) WHERE n = 1;
-- workload: dedupe
SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY origin, date ORDER BY delay DESC /* check: , destination, distance */) n FROM flights) WHERE n = 1;
-- workload: lag
SELECT *, lag(delay) OVER (PARTITION BY origin ORDER BY date /* check: , delay, destination, distance */) x FROM flights;
-- workload: rank
SELECT *, rank() OVER (PARTITION BY origin ORDER BY delay) x FROM flights;
-- workload: ntile
SELECT *, ntile(10) OVER w x, percent_rank() OVER w y FROM flights WINDOW w AS (PARTITION BY origin ORDER BY delay /* check: , date, destination, distance */);
-- workload: share
SELECT *, delay - avg(delay) OVER (PARTITION BY origin) x FROM flights;
-- workload: features
SELECT *, avg(delay) OVER a a1, max(delay) OVER a a2, count(*) OVER a a3, avg(delay) OVER b b1, max(delay) OVER b b2, stddev(delay) OVER b b3, avg(delay) OVER c c1, max(delay) OVER c c2, count(*) OVER c c3, avg(delay) OVER d d1, count(*) OVER d d2 FROM flights WINDOW a AS (PARTITION BY origin ORDER BY date RANGE INTERVAL 1 HOUR PRECEDING), b AS (PARTITION BY origin ORDER BY date RANGE INTERVAL 1 DAY PRECEDING), c AS (PARTITION BY destination ORDER BY date RANGE INTERVAL 1 HOUR PRECEDING), d AS (PARTITION BY origin, destination ORDER BY date RANGE INTERVAL 7 DAY PRECEDING);
-- workload: orders-latest
SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY customer ORDER BY placed DESC /* check: , id */) n FROM orders) WHERE n = 1;
-- workload: orders-history
SELECT *, lag(status) OVER w x, sum(amount) OVER w y FROM orders WINDOW w AS (PARTITION BY customer ORDER BY placed /* check: , id */);

-- workload: set-size
SELECT size(collect_set(destination) OVER (PARTITION BY origin ORDER BY date RANGE INTERVAL 7 DAYS PRECEDING)) x FROM flights /* check: WHERE origin IN ('ALB', 'BTV', 'TUL') */;
-- workload: approx-distinct
SELECT approx_count_distinct(destination) OVER (PARTITION BY origin ORDER BY date RANGE INTERVAL 7 DAYS PRECEDING) x FROM flights /* check: WHERE origin IN ('ALB', 'BTV', 'TUL') */;
-- workload: approx-median-1001
SELECT percentile_approx(v, 0.5) OVER (ORDER BY id ROWS 1000 PRECEDING) x FROM sorted_256k /* check: WHERE id < 4000 */;

-- workload: grand-total
SELECT *, distance / sum(distance) OVER () x FROM flights;
-- workload: global-number
SELECT *, row_number() OVER (ORDER BY date, origin, destination /* check: , delay, distance */) x FROM flights;
-- workload: global-running
SELECT *, sum(delay) OVER (ORDER BY date) x FROM flights;
-- workload: global-rolling
SELECT *, avg(delay) OVER (ORDER BY date RANGE INTERVAL 1 HOUR PRECEDING) x FROM flights;

-- The spread suite runs with 16 shuffle partitions and coalescing off. Key 0 holds 80% of the rows.

-- view: ticks_8m
SELECT pmod(id * 1000003, 8000000) t, if(id % 5 > 0, 0, id % 1000) k, CAST(pmod(hash(id), 1000000) AS INT) v FROM range(0, 8000000, 1, 16);
-- view: ticks_800k
SELECT pmod(id * 1000003, 800000) t, if(id % 5 > 0, 0, id % 1000) k, CAST(pmod(hash(id), 1000000) AS INT) v FROM range(0, 800000, 1, 16);
-- view: ticks_8m_160
SELECT pmod(id * 1000003, 8000000) t, if(id % 5 > 0, 0, id % 1000) k, CAST(pmod(hash(id), 1000000) AS INT) v FROM range(0, 8000000, 1, 160);

-- table: random_keys
SELECT id, xxhash64(id) k FROM range(0, 4000000, 1, 2);

-- workload: random-number
SELECT *, row_number() OVER (ORDER BY k) x FROM random_keys;
-- workload: spread-total
SELECT *, v / sum(v) OVER () x FROM ticks_8m;
-- workload: spread-ranks
SELECT *, row_number() OVER w x, ntile(100) OVER w y, sum(v) OVER w z, lag(v) OVER w p FROM ticks_8m WINDOW w AS (ORDER BY t);
-- workload: spread-rolling
SELECT *, max(v) OVER (ORDER BY t ROWS 1000 PRECEDING) x, avg(v) OVER (ORDER BY t RANGE BETWEEN 500 PRECEDING AND 500 FOLLOWING) y FROM ticks_8m;
-- workload: spread-hot-key
SELECT *, sum(v) OVER w x, lag(v) OVER w y FROM ticks_8m WINDOW w AS (PARTITION BY k ORDER BY t);

-- The job suite, which also has lag, rank, share, dedupe, global-running, features and orders-history.
-- A workload named "x.duck" is DuckDB's spelling of x.

-- table: accounts
SELECT pmod(hash(id), 100000) account, timestamp_seconds(1700000000 + pmod(xxhash64(id), 31536000)) changed, pmod(hash(id, 0), 10) n0, pmod(hash(id, 1), 100) n1, pmod(hash(id, 2), 1000) n2, pmod(hash(id, 3), 10000) n3, pmod(hash(id, 4), 100000) n4, pmod(hash(id, 5), 10) n5, pmod(hash(id, 6), 100) n6, pmod(hash(id, 7), 1000) n7, pmod(hash(id, 8), 10000) n8, pmod(hash(id, 9), 100000) n9, pmod(hash(id, 10), 10) n10, pmod(hash(id, 11), 100) n11, pmod(hash(id, 12), 1000) n12, pmod(hash(id, 13), 10000) n13, pmod(hash(id, 14), 100000) n14, pmod(hash(id, 15), 10) n15, pmod(xxhash64(id, 0), 1000003) / 7e0 d0, pmod(xxhash64(id, 1), 1000003) / 7e0 d1, pmod(xxhash64(id, 2), 1000003) / 7e0 d2, pmod(xxhash64(id, 3), 1000003) / 7e0 d3, pmod(xxhash64(id, 4), 1000003) / 7e0 d4, pmod(xxhash64(id, 5), 1000003) / 7e0 d5, pmod(xxhash64(id, 6), 1000003) / 7e0 d6, pmod(xxhash64(id, 7), 1000003) / 7e0 d7, concat('kind-', pmod(hash(id, 20), 5)) s0, concat('kind-', pmod(hash(id, 21), 10)) s1, concat('kind-', pmod(hash(id, 22), 15)) s2, concat('kind-', pmod(hash(id, 23), 20)) s3, concat('kind-', pmod(hash(id, 24), 25)) s4, concat('kind-', pmod(hash(id, 25), 30)) s5, concat('kind-', pmod(hash(id, 26), 35)) s6, concat('kind-', pmod(hash(id, 27), 40)) s7, md5(string(id)) token, CAST(pmod(hash(id, 40), 10000000) / 100 AS DECIMAL(38, 10)) price, named_struct('city', concat('city-', id % 900), 'zip', id % 90000) address, array(id % 7, id % 11, id % 13) tags, map('source', string(id % 5)) labels FROM range(0, 600000, 1, 2);

-- workload: accounts-history
SELECT *, lead(changed) OVER (PARTITION BY account ORDER BY changed /* check: , token */) x FROM accounts;
-- workload: sessions
SELECT origin, destination, session_window, count(*) x, max(delay) y FROM flights GROUP BY origin, destination, session_window(date, '4 hours');
-- workload: sessions.duck
SELECT origin, destination, {'start': min(date), 'end': max(date) + INTERVAL 4 HOUR} AS session_window, count(*) x, max(delay) y FROM (SELECT *, sum(opens) OVER (PARTITION BY origin, destination ORDER BY date) session FROM (SELECT *, coalesce(date > lag(date) OVER (PARTITION BY origin, destination ORDER BY date) + INTERVAL 4 HOUR, true)::INT opens FROM flights)) GROUP BY origin, destination, session;
-- workload: few-rows
SELECT *, row_number() OVER (ORDER BY date, origin /* check: , destination, delay, distance */) x FROM flights WHERE pmod(xxhash64(date, origin), 2000) = 0;
-- workload: islands
SELECT *, sum(CAST(delay > 60 AND previous <= 60 AS INT)) OVER (ORDER BY date, origin, destination) x FROM (SELECT *, lag(delay) OVER (ORDER BY date, origin, destination /* check: , delay, distance */) previous FROM flights);

-- Joins by time.

-- table: labels
SELECT xxhash64(*) id, origin, date + INTERVAL 30 SECONDS moment FROM flights WHERE pmod(xxhash64(*), 300) = 0;
-- table: many_labels
SELECT xxhash64(*) id, origin, date + INTERVAL 30 SECONDS moment FROM flights WHERE pmod(xxhash64(*), 10) = 0;

-- workload: join-week
SELECT id, count(delay) x, avg(delay) y, max(delay) z FROM labels l LEFT JOIN flights f ON l.origin = f.origin AND f.date BETWEEN l.moment - INTERVAL 7 DAYS AND l.moment GROUP BY id;
-- workload: join-week-many
SELECT id, count(delay) x, avg(delay) y, max(delay) z FROM many_labels l LEFT JOIN flights f ON l.origin = f.origin AND f.date BETWEEN l.moment - INTERVAL 7 DAYS AND l.moment GROUP BY id;
-- workload: join-week-floor
SELECT count(delay) OVER w x, avg(delay) OVER w y, max(delay) OVER w z FROM flights WINDOW w AS (PARTITION BY origin ORDER BY date RANGE INTERVAL 7 DAYS PRECEDING);
-- workload: join-as-of
SELECT l.*, f.delay /* check: * 0 */ x FROM many_labels l LEFT ASOF JOIN flights f MATCH_CONDITION (l.moment >= f.date) ON l.origin = f.origin;
-- workload: join-as-of.duck
SELECT l.*, f.delay /* check: * 0 */ x FROM many_labels l ASOF LEFT JOIN flights f ON l.origin = f.origin AND l.moment >= f.date;
-- workload: join-few-matches
SELECT o.id, count(a.n0) x FROM orders o JOIN accounts a ON o.id = a.account AND a.changed BETWEEN o.placed - INTERVAL 90 DAYS AND o.placed GROUP BY o.id;

-- MATCH_RECOGNIZE.

-- workload: pattern-floor
SELECT origin, lag(delay) OVER (PARTITION BY origin ORDER BY date, delay) x FROM flights;
-- workload: pattern-dip
SELECT * FROM flights MATCH_RECOGNIZE (PARTITION BY origin ORDER BY date, delay MEASURES top.date AS began, min(down.delay) AS low, count(*) AS x PATTERN (top down+ up+) DEFINE down AS delay < PREV(delay), up AS delay > PREV(delay));
-- workload: pattern-never
SELECT * FROM flights MATCH_RECOGNIZE (PARTITION BY origin ORDER BY date, delay MEASURES count(*) AS x PATTERN (a+ b+ c) DEFINE c AS delay * delay < 0);
-- workload: pattern-sessions
SELECT * FROM flights MATCH_RECOGNIZE (PARTITION BY origin ORDER BY date, delay MEASURES opening.date AS began, count(*) AS x PATTERN (opening later*) DEFINE later AS date - PREV(date) <= INTERVAL 30 MINUTES AND date - opening.date <= INTERVAL 4 HOURS);
