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
