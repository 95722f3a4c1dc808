"""Sash from PySpark: a sliding frame, a calendar window and a user-defined window.

spark-submit --jars sash-spark_2.13-VERSION.jar --properties-file conf/sash.properties \
    examples/windows.py
"""

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
print("Sash", spark.sql("SELECT sash_version()").first()[0])

events = spark.createDataFrame(
    [
        (1, "2024-01-31 23:00:00", "start", 4),
        (1, "2024-01-31 23:20:00", "show", 2),
        (1, "2024-02-01 00:30:00", "show", 1),
        (2, "2024-02-10 08:00:00", "show", 7),
    ],
    "ad INT, ts STRING, event_name STRING, clicks INT",
).withColumn("ts", F.to_timestamp("ts"))

# A sliding frame needs no new API: Sash takes it over.
last_two = Window.partitionBy("ad").orderBy("ts").rowsBetween(-1, 0)
peaks = events.withColumn("peak", F.max("clicks").over(last_two))
peaks.show()
peaks.explain()

# window() now takes months. A zone is a named argument, so it goes through expr.
by_month = events.groupBy(F.window("ts", "1 month")).count()
by_month.select("window.start", "count").show()
in_tokyo = events.groupBy(F.expr("window(ts, '1 month', timezone => 'Asia/Tokyo')")).count()
in_tokyo.select("window.start", "count").show()

# A user-defined window is declared in SQL, and called through expr.
spark.sql("CREATE TEMPORARY WINDOW FUNCTION ad_sum AS 'dev.sash.examples.AdSumWindowFunction'")
totals = events.groupBy("ad", F.expr("ad_sum('start', clicks, INTERVAL 1 HOUR)")).count()
totals.select("ad", "ad_sum_current_time", "ad_sum_sum_value").show()
