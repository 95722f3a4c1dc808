"""Compares ewma and interpolate with pandas. PythonIT submits this with the packaged jar."""

import numpy as np
import pandas as pd
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 2).getOrCreate()

ROWS = 3000
random = np.random.default_rng(15)
table = pd.DataFrame(
    {
        "key": random.integers(0, 3, ROWS),
        "second": random.integers(1, 4000, ROWS).cumsum(),
        "v": np.where(random.random(ROWS) < 0.3, np.nan, random.normal(50, 20, ROWS)),
    }
)
rows = [
    (int(k), int(s), None if np.isnan(v) else float(v)) for k, s, v in table.itertuples(index=False)
]
series = spark.createDataFrame(rows, "key INT, second BIGINT, v DOUBLE")


def ewm(**options):
    return lambda part: part.v.ewm(**options).mean()


def by_time(part):
    return part.v.ewm(halflife="2 hours", times=pd.to_datetime(part.second, unit="s")).mean()


def interpolated(part):
    return part.set_index("second").v.interpolate("index", limit_area="inside").set_axis(part.index)


calls = [
    (F.expr("ewma(v, alpha => 0.3)"), ewm(alpha=0.3)),
    (F.expr("ewma(v, alpha => 1)"), ewm(alpha=1)),
    (F.expr("ewma(v, span => 20)"), ewm(span=20)),
    (F.expr("ewma(v, half_life => 4.5)"), ewm(halflife=4.5)),
    (F.expr("ewma(v, alpha => 0.3, adjust => false)"), ewm(alpha=0.3, adjust=False)),
    (F.expr("ewma(v, half_life => 7, adjust => false)"), ewm(halflife=7, adjust=False)),
    (F.expr("ewma(v, half_life => INTERVAL 2 HOURS)"), by_time),
    (F.call_function("interpolate", "v"), interpolated),
]
window = Window.partitionBy("key").orderBy(F.timestamp_seconds("second"))
results = (
    series.select("second", *[call.over(window) for call, _ in calls]).orderBy("second").collect()
)
for column, (call, model) in enumerate(calls, start=1):
    expected = pd.concat(model(part) for _, part in table.groupby("key")).sort_index()
    actual = np.array([row[column] for row in results], dtype=float)
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-9, err_msg=str(call))
print(len(calls), "columns agree with pandas")


@F.pandas_udf("double")
def python_mean(values: pd.Series) -> float:
    return values.mean()


spark.udf.register("python_mean", python_mean)
try:
    series.selectExpr(
        "python_mean(v) OVER (ORDER BY second ROWS 1 PRECEDING EXCLUDE TIES)"
    ).collect()
except AnalysisException as refusal:
    print(refusal)
