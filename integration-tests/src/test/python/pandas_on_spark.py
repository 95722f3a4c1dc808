"""pandas-on-Spark's operations on a whole column: each must be spread, and agree with pandas."""

import numpy as np
import pandas as pd
import pyspark.pandas as ps
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.sash.spread.minRows", 100)
spark.conf.set("spark.sql.shuffle.partitions", 4)

values = pd.Series(np.random.default_rng(1).integers(0, 300, 2000).astype(float), name="x")
column = ps.from_pandas(values)

operations = {
    "rolling": lambda series: series.rolling(7).mean(),
    "expanding": lambda series: series.expanding(3).max(),
    "shift": lambda series: series.shift(5),
    "cumsum": lambda series: series.cumsum(),
    "rank": lambda series: series.rank(),
}
for name, operation in operations.items():
    result = operation(column).to_frame().to_spark(index_col="position")
    rows = sorted(result.collect())
    np.testing.assert_allclose(np.array([row.x for row in rows], dtype=float), operation(values))
    plan = result._jdf.queryExecution().executedPlan().executedPlan().toString()
    assert "SashSpread" in plan, plan
    print(f"{name}: spread, and equal to pandas")
