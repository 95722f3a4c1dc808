-- Three million orders of 50,000 customers.
CREATE TEMPORARY VIEW orders AS
SELECT pmod(hash(id), 50000) AS customer, timestamp_seconds(pmod(xxhash64(id), 1000000000000) / 1e4) AS placed,
       pmod(hash(id, 1), 1000) AS amount
FROM range(0, 3000000, 1, 2);

CREATE TEMPORARY VIEW latest AS
SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY customer ORDER BY placed DESC) AS n FROM orders)
WHERE n = 1;

-- Each customer's latest order. The first run also warms up the JVM.
SELECT count(*), sum(amount) FROM latest;

-- Sash off: Spark sorts the orders.
SET spark.sash.enabled = false;
SELECT count(*), sum(amount) FROM latest;

-- Sash on: the same answer, sorting only the best rows. See docs/everyday.md.
SET spark.sash.enabled = true;
SELECT count(*), sum(amount) FROM latest;
