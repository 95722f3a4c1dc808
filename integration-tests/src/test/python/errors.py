"""Prints what Python learns of Sash's errors. PythonIT reads the lines."""

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def show(name, sql, words, place=None):
    try:
        spark.sql(sql).collect()
    except PySparkException as error:
        found = [type(error).__name__]
        if error.getCondition() and len(error.getSqlState()) == 5:
            found.append("a SQLSTATE")
        if words in str(error) and words in error.getMessage():
            found.append("the words")
        if place in [context.fragment() for context in error.getQueryContext()]:
            found.append("the place")
        print(f"{name}: {', '.join(found)}")


zone = "window(now(), '1 day', timezone => 'Europe/Berln')"
show("zone", f"SELECT {zone}", "Europe/Berln", zone)
seconds = "window(id + 1700000000000, '1 day')"
show("seconds", f"SELECT {seconds} FROM range(1)", "timestamp_millis", seconds)
show("class", "CREATE TEMPORARY WINDOW FUNCTION f AS 'no.such.Function'", "no.such.Function")
