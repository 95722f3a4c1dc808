"""As-of joins give the rows that pandas gives."""

import random
from datetime import timedelta

import pandas as pd
import pytest
import sash


def table(seed, count, value):
    """No two rows of a key have one time, and some keys are missing."""
    draw = random.Random(seed)
    rows = [(t, draw.choice(["a", "b", None]), t * 7) for t in draw.sample(range(60), count)]
    return sorted(rows), ["t", "k", value]


def lines(rows):
    return sorted(repr([None if pd.isna(each) else int(each) for each in row]) for row in rows)


@pytest.mark.parametrize(
    ("direction", "tolerance", "exact", "by"),
    [
        ("backward", None, True, "k"),
        ("backward", 3, False, None),
        ("forward", 4, True, ["k"]),
        ("nearest", None, False, None),
        ("nearest", 2, True, "k"),
    ],
)
def test_asof_join_is_merge_asof(spark, direction, tolerance, exact, by):
    sides = table(1, 30, "v"), table(2, 25, "v")
    options = {"on": "t", "by": by, "direction": direction, "allow_exact_matches": exact}
    frames = [pd.DataFrame(rows, columns=names) for rows, names in sides]
    expected = pd.merge_asof(*frames, tolerance=tolerance, **options)

    numbers = [spark.createDataFrame(rows, names) for rows, names in sides]
    times = [side.selectExpr("timestamp_seconds(t) t", "k", "v") for side in numbers]
    duration = tolerance and timedelta(seconds=tolerance)
    for joined in (
        sash.asof_join(*numbers, tolerance=tolerance, **options),
        sash.asof_join(*times, tolerance=duration, **options),
    ):
        assert joined.columns == list(expected.columns)
        assert lines(joined.select("v_x", "v_y").collect()) == lines(
            expected[["v_x", "v_y"]].values
        )


def test_merge_asof_of_pandas_on_spark_runs_on_sash(spark):
    ps = pytest.importorskip("pyspark.pandas")
    ansi = spark.conf.get("spark.sql.ansi.enabled")
    spark.conf.set("spark.sql.ansi.enabled", "false")
    try:
        frames = [
            pd.DataFrame(rows, columns=names).fillna("c")
            for rows, names in (table(3, 30, "x"), table(4, 25, "y"))
        ]
        joined = ps.merge_asof(*map(ps.from_pandas, frames), on="t", by="k").to_spark()
        assert "of a join by time" in sash.explanation(joined)
        expected = pd.merge_asof(*frames, on="t", by="k")
        assert lines(joined.select("x", "y").collect()) == lines(expected[["x", "y"]].values)
    finally:
        spark.conf.set("spark.sql.ansi.enabled", ansi)
