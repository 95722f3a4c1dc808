"""One query of features, on a table and on a stream. Run it as: python examples/stream.py"""

import tempfile

import sash
from pyspark.sql import SparkSession

FEATURES = """
SELECT card, ts, amount, sum(amount) OVER hour AS spent, count(DISTINCT shop) OVER hour AS shops
FROM payments
WINDOW hour AS (PARTITION BY card ORDER BY ts RANGE INTERVAL 1 HOUR PRECEDING)"""

builder = SparkSession.builder.master("local[2]").config("spark.driver.host", "127.0.0.1")
spark = sash.configure(builder.config("spark.sql.shuffle.partitions", 2)).getOrCreate()

table = spark.sql("""
SELECT * FROM VALUES
  ('a', TIMESTAMP'2026-01-01 10:00:00', 'cafe', 4),
  ('a', TIMESTAMP'2026-01-01 10:40:00', 'fuel', 60),
  ('a', TIMESTAMP'2026-01-01 11:20:00', 'fuel', 30),
  ('b', TIMESTAMP'2026-01-01 12:00:00', 'cafe', 5) t(card, ts, shop, amount)""")
table.createOrReplaceTempView("payments")
print("On a table:")
spark.sql(FEATURES).orderBy("ts").show()

with tempfile.TemporaryDirectory() as folder:
    table.write.parquet(f"{folder}/payments")
    stream = spark.readStream.schema(table.schema).parquet(f"{folder}/payments")
    stream.withWatermark("ts", "10 minutes").createOrReplaceTempView("payments")
    writer = spark.sql(FEATURES).writeStream.option("checkpointLocation", f"{folder}/checkpoint")
    writer.trigger(availableNow=True).start(f"{folder}/features").awaitTermination()
    print("On a stream, where the last payment waits for the watermark:")
    spark.read.parquet(f"{folder}/features").orderBy("ts").show()
