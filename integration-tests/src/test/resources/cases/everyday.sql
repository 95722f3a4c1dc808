-- The windows that most jobs run. "Window [" is Spark's own operator. Where stock Spark accepts the query, the rows are its answer.

-- case: ranks alone
-- plan: Sash
-- not in plan: - Window [
SELECT rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w
FROM VALUES (1,5),(2,NULL),(3,5),(4,7),(5,NULL) t(i,v) WINDOW w AS (ORDER BY v DESC) ORDER BY i;
--> 2 | 2 | 0.25 | 0.6
--> 4 | 3 | 0.75 | 1.0
--> 2 | 2 | 0.25 | 0.6
--> 1 | 1 | 0.0 | 0.2
--> 4 | 3 | 0.75 | 1.0

-- case: ntile with a remainder, and with more tiles than rows
-- plan: Sash
-- not in plan: - Window [
SELECT ntile(3) OVER w, ntile(9) OVER w FROM range(4) WINDOW w AS (PARTITION BY id < 9 ORDER BY id) ORDER BY id;
--> 1 | 1
--> 1 | 2
--> 2 | 3
--> 3 | 4

-- case: a default is for a missing row, not for a null value
-- plan: Sash
-- not in plan: - Window [
SELECT lag(v, 1, -i) OVER w, lead(v) IGNORE NULLS OVER w, nth_value(v, 2) IGNORE NULLS OVER w2
FROM VALUES (1,NULL),(2,4),(3,NULL),(4,8) t(i,v)
WINDOW w AS (ORDER BY i), w2 AS (ORDER BY i ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING) ORDER BY i;
--> -1 | 4 | NULL
--> NULL | 8 | NULL
--> 4 | 8 | 8
--> NULL | NULL | 8

-- case: the top rank keeps its ties and a null key
-- plan: Sash
-- not in plan: - Window [
SELECT k, i FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY v DESC) n
FROM VALUES (1,'a',3),(2,'a',3),(3,'a',1),(4,NULL,NULL),(5,NULL,2) t(i,k,v)) WHERE n = 1 ORDER BY i;
--> a | 1
--> a | 2
--> NULL | 5

-- case: a total beside a top-N still sees every row
-- plan: Sash
-- not in plan: - Window [
SELECT id, total FROM (SELECT id, row_number() OVER (PARTITION BY id % 2 ORDER BY id DESC) n, sum(id) OVER (PARTITION BY id % 2) total
FROM range(6)) WHERE n = 1 ORDER BY id;
--> 4 | 6
--> 5 | 9

-- case: a share of a group whose keys are null, NaN and both zeros
-- plan: Sash
SELECT sum(i) OVER (PARTITION BY k) FROM VALUES (1,0d),(2,-0d),(4,double('NaN')),(8,double('NaN')),(16,NULL),(32,NULL) t(i,k) ORDER BY i;
--> 3
--> 3
--> 12
--> 12
--> 48
--> 48

-- case: a total of random values is the total of the values that are returned
SELECT abs(sum(r / total) - 1) < 1e-9 FROM (SELECT r, sum(r) OVER () total FROM (SELECT double(reflect('java.lang.Math', 'random')) r FROM range(0, 1000, 1, 4)));
--> true

-- case: the usual stand-ins for DISTINCT and median
-- plan: Sash
-- not in plan: - Window [
SELECT size(collect_set(v) OVER w), approx_count_distinct(v) OVER w, percentile_approx(v, 0.5) OVER w, collect_list(v) OVER w
FROM VALUES (1,4),(2,4),(3,NULL),(4,9),(5,1) t(i,v) WINDOW w AS (ORDER BY i ROWS 2 PRECEDING) ORDER BY i;
--> 1 | 1 | 4 | [4]
--> 1 | 1 | 4 | [4, 4]
--> 1 | 1 | 4 | [4, 4]
--> 2 | 2 | 4 | [4, 9]
--> 2 | 2 | 1 | [9, 1]

-- case: DISTINCT with any aggregate
SELECT max(DISTINCT v) OVER w, sort_array(collect_list(DISTINCT v) OVER w), round(var_pop(DISTINCT v) OVER w, 3)
FROM VALUES (1,4),(2,4),(3,8),(4,6) t(i,v) WINDOW w AS (ORDER BY i ROWS 2 PRECEDING) ORDER BY i;
--> 4 | [4] | 0.0
--> 4 | [4] | 0.0
--> 8 | [4, 8] | 4.0
--> 8 | [4, 6, 8] | 2.667

-- case: the one switch turns the deque on
-- plan: SashWindow
RESET spark.sql.window.monotonicDeque.enabled;
SELECT min(id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM range(2) ORDER BY id;
--> 0
--> 0

-- case: a flag that is set wins over the one switch
-- not in plan: monotonic deque
SET spark.sql.window.monotonicDeque.enabled = false;
SELECT min(id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM range(2) ORDER BY id;
--> 0
--> 0
