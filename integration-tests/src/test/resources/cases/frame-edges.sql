-- Frames at the edges of arithmetic. Where stock Spark answers, the rows are its own.

-- case: equal values have no variance, however the frame is grouped
-- plan: two stacks
SELECT max(s), count(k)
FROM (SELECT stddev_pop(v) OVER w s, kurtosis(v) OVER w k FROM (SELECT id, 0.1D + id DIV 99 v FROM range(60))
      WINDOW w AS (ORDER BY id ROWS 6 PRECEDING));
--> 0.0 | 0

-- case: regrouping makes no infinity that Spark's order avoids
-- plan: two stacks
SELECT sum(v) OVER (ORDER BY i ROWS 2 PRECEDING)
FROM VALUES (1,0D),(2,-1.5e308),(3,1.5e308),(4,1.5e308) t(i,v) ORDER BY i LIMIT 1 OFFSET 3;
--> 1.5E308

-- case: only an intermediate sum overflows, and the total is exact
-- set: spark.sql.ansi.enabled=true
-- plan: exact sum
SELECT sum(v) OVER w, try_sum(v) OVER w FROM VALUES (1,9223372036854775807L),(2,1L),(3,-5L) t(i,v)
WINDOW w AS (ORDER BY i ROWS BETWEEN 2 PRECEDING AND 2 FOLLOWING) ORDER BY i LIMIT 1;
--> 9223372036854775803 | 9223372036854775803

-- case: without ANSI a sum wraps around
-- set: spark.sql.ansi.enabled=false
-- plan: exact sum
SELECT sum(v) OVER (ORDER BY i ROWS 1 PRECEDING) FROM VALUES (1,9223372036854775807L),(2,2L),(3,1L) t(i,v) ORDER BY i;
--> 9223372036854775807
--> -9223372036854775807
--> 3

-- case: a sum of intervals overflows in any mode
-- set: spark.sql.ansi.enabled=false
SELECT sum(v) OVER (ORDER BY i ROWS 1 PRECEDING)
FROM VALUES (1,INTERVAL '178956970-7' YEAR TO MONTH),(2,INTERVAL '0-1' YEAR TO MONTH) t(i,v);
-- error: ARITHMETIC_OVERFLOW

-- case: try_avg of intervals is null only while the frame overflows
-- plan: exact sum
SELECT try_avg(v) OVER (ORDER BY i ROWS 1 PRECEDING) IS NULL
FROM VALUES (1,INTERVAL '178956970-7' YEAR TO MONTH),(2,INTERVAL '0-1' YEAR TO MONTH),(3,INTERVAL '0-1' YEAR TO MONTH) t(i,v)
ORDER BY i;
--> false
--> true
--> false

-- case: a decimal overflow is an error under ANSI
-- set: spark.sql.ansi.enabled=true
SELECT sum(CAST(v AS DECIMAL(38,0))) OVER (ORDER BY i ROWS 1 PRECEDING) FROM VALUES (1,'6e37'),(2,'6e37') t(i,v);
-- error: NUMERIC_VALUE_OUT_OF_RANGE

-- case: a LIMIT that stops before an overflow never sees it
-- set: spark.sql.ansi.enabled=true
-- plan: SashWindow
SELECT sum(IF(id < 2, id, 9223372036854775807L)) OVER (ORDER BY id ROWS 1 PRECEDING) FROM range(0, 9, 1, 1) LIMIT 2;
--> 0
--> 1

-- case: a bound that is never compared does not overflow
-- set: spark.sql.ansi.enabled=true
-- plan: SashWindow
SELECT min(k) OVER (ORDER BY k RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING)
FROM VALUES (2147483646),(2147483647) t(k) ORDER BY k;
--> 2147483646
--> 2147483647

-- case: a bound that is compared overflows under ANSI
-- set: spark.sql.ansi.enabled=true
SELECT min(k) OVER (ORDER BY k RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) FROM VALUES (1),(2147483647) t(k);
-- error: ARITHMETIC_OVERFLOW

-- case: without ANSI that bound wraps around and the frame is empty
-- set: spark.sql.ansi.enabled=false
-- plan: SashWindow
SELECT min(k) OVER (ORDER BY k RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) FROM VALUES (1),(2147483647) t(k) ORDER BY k;
--> 1
--> NULL

-- case: a decimal bound may have more digits than its key
-- plan: SashWindow
SELECT max(k) OVER (ORDER BY k RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING) FROM VALUES (7.5BD),(9.5BD) t(k) ORDER BY k;
--> 9.5
--> 9.5

-- case: distinct values are equal as in GROUP BY
-- from Spark 4.0
SELECT count(DISTINCT d) OVER (), count(DISTINCT s COLLATE UTF8_LCASE) OVER (),
       count(DISTINCT array(s COLLATE UTF8_LCASE)) OVER (), count(DISTINCT d, s) OVER ()
FROM VALUES (0D,'a'),(double('-0.0'),'A'),(double('NaN'),'b'),(double('NaN'),'b'),(NULL,'B') t(d,s) LIMIT 1;
--> 2 | 2 | 2 | 3

-- case: a distinct sum of doubles keeps no trace of what left
SELECT sum(DISTINCT v) OVER (ORDER BY i ROWS 1 PRECEDING)
FROM VALUES (1,double('NaN')),(2,1e17),(3,0.1D),(4,0.1D),(5,0D),(6,0D) t(i,v) ORDER BY i;
--> NaN
--> NaN
--> 1.0E17
--> 0.1
--> 0.1
--> 0.0

-- case: discrete and descending percentiles over a frame
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY v) OVER w, percentile_disc(0.5) WITHIN GROUP (ORDER BY v DESC) OVER w,
       percentile_cont(0.25) WITHIN GROUP (ORDER BY v DESC) OVER w
FROM VALUES (1,1),(2,9),(3,NULL),(4,NULL) t(i,v) WINDOW w AS (ORDER BY i ROWS 1 PRECEDING) ORDER BY i;
--> 1.0 | 1.0 | 1.0
--> 1.0 | 9.0 | 7.0
--> 9.0 | 9.0 | 9.0
--> NULL | NULL | NULL

-- case: DISTINCT in a view, a subquery and an expression
CREATE TEMPORARY VIEW seen AS SELECT id, 1 + Count( distinct id % 3 ) over (order by id rows 3 preceding) n FROM range(5);
SELECT sum(n), (SELECT max(c) FROM (SELECT count(DISTINCT id DIV 2) OVER () c FROM range(5))) FROM seen;
--> 17 | 3

-- case: DISTINCT over values that cannot be compared is still Spark's error
SELECT count(DISTINCT map(id, id)) OVER () FROM range(3);
-- error: DISTINCT_WINDOW_FUNCTION_UNSUPPORTED

-- case: a typo beside DISTINCT is reported as the typo
SELECT count(DISTINCT id) OVER (ORDER BY id), nosuch FROM range(3);
-- error: `nosuch` cannot be resolved

-- case: so is one beside a median, in a subquery
SELECT (SELECT max(m) FROM (SELECT median(id) OVER (ORDER BY id) m, nosuch FROM range(3)));
-- error: `nosuch` cannot be resolved

-- case: and an unknown function
SELECT count(DISTINCT id) OVER (ORDER BY id), nosuch(id) FROM range(3);
-- error: UNRESOLVED_ROUTINE

-- case: DISTINCT in the query of a command
-- from Spark 4.0
DROP TABLE IF EXISTS framed_distinct;
CREATE TABLE framed_distinct USING parquet AS SELECT count(DISTINCT id DIV 2) OVER (ORDER BY id) n FROM range(3);
INSERT INTO framed_distinct SELECT median(id * 10) OVER (ORDER BY id) FROM range(2);
DECLARE total BIGINT;
SET VARIABLE total = (SELECT sum(n) FROM framed_distinct);
DROP TABLE framed_distinct;
SELECT total;
--> 9

-- case: collect_list with DISTINCT keeps the order and the spelling of each value's first row in the frame
-- from Spark 4.0
-- plan: distinct rows
SELECT collect_list(DISTINCT v COLLATE UTF8_LCASE) OVER (ORDER BY i ROWS 2 PRECEDING)
FROM VALUES (1,'a'),(2,'b'),(3,'A'),(4,'c') t(i,v) ORDER BY i;
--> [a]
--> [a, b]
--> [a, b]
--> [b, A, c]

-- case: listagg cannot order distinct values by something else
-- from Spark 4.0
SELECT listagg(DISTINCT string(id % 2)) WITHIN GROUP (ORDER BY id) OVER (ORDER BY id) FROM range(3);
-- error: DISTINCT

-- case: a set whose size alone is read is not built
-- plan: distinct set
-- not in plan: collect_set
SELECT size(s) FROM (SELECT id, collect_set(id DIV 2) OVER (ORDER BY id ROWS 2 PRECEDING) s FROM range(4))
WHERE cardinality(s) > 1 ORDER BY id;
--> 2
--> 2

-- case: a set that is also read is built
-- plan: distinct rows
SELECT size(s), array_max(s) FROM (SELECT id, collect_set(id DIV 2) OVER (ORDER BY id ROWS 1 PRECEDING) s FROM range(3)) ORDER BY id;
--> 1 | 0
--> 1 | 0
--> 2 | 1

-- case: percentile_approx loses a lone number among NaNs, as Spark's sketch does
-- plan: SashWindow
SELECT percentile_approx(v, 0) OVER (ORDER BY i ROWS 2 PRECEDING) FROM VALUES (1,1D),(2,double('NaN')),(3,2D) t(i,v) ORDER BY i;
--> 1.0
--> NaN
--> 1.0

-- case: in a wide frame the least of equally frequent values is the mode
-- plan: counted heap
SELECT count_if(m = id - 99) FROM (SELECT id, mode(id) OVER (ORDER BY id ROWS 99 PRECEDING) m FROM range(300));
--> 201
