"""The tests use the installed wheel. With SPARK_REMOTE they are a Spark Connect client."""

import os

import pytest
import sash
from pyspark.sql import SparkSession


@pytest.fixture(scope="session")
def spark():
    builder = SparkSession.builder
    if "SPARK_REMOTE" not in os.environ:
        builder.master("local[2]").config("spark.driver.host", "127.0.0.1")
        builder.config("spark.ui.enabled", "false")
        builder.config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1")
    builder.config("spark.sql.shuffle.partitions", "2").config("spark.sql.session.timeZone", "UTC")
    session = sash.configure(builder).getOrCreate()
    yield session
    session.stop()
