"""Sash through its Python package. After "pip install ./python": python examples/features.py"""

import sash
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
from sash import functions as S

builder = SparkSession.builder.master("local[2]").config("spark.driver.host", "127.0.0.1")
spark = sash.configure(builder.config("spark.sql.session.timeZone", "UTC")).getOrCreate()

payments = spark.createDataFrame(
    [
        ("a", "2024-01-31 10:00:00", "cafe", 4),
        ("a", "2024-01-31 16:00:00", "books", 20),
        ("a", "2024-03-02 09:00:00", "cafe", 6),
        ("b", "2024-02-10 08:00:00", "fuel", 70),
    ],
    "card STRING, ts STRING, shop STRING, amount INT",
).withColumn("ts", F.to_timestamp("ts"))

# Ordinary PySpark, which Sash takes over.
by_card = Window.partitionBy("card").orderBy("ts")
features = payments.withColumn("previous", F.lag("amount").over(by_card))

# What Spark lacks.
features = features.withColumn("shops", S.count_distinct("shop").over(by_card.rowsBetween(-9, 0)))
features = features.withColumn("trend", S.ewma("amount", alpha=0.5).over(by_card))
features.show()
sash.explain(features)

months = S.window("ts", "1 month", timezone="Asia/Tokyo", fill=True)
payments.groupBy("card", months).count().orderBy("card", "window").show(truncate=False)
