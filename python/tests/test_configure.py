"""Each test needs a JVM of its own, so it runs a script."""

import os
import subprocess
import sys
import textwrap
import zipfile
from importlib.metadata import version
from pathlib import Path

import pyspark

START = """
import sash
from pyspark.sql import SparkSession
builder = SparkSession.builder.master("local[1]").config("spark.driver.host", "127.0.0.1")
builder.config("spark.ui.enabled", "false")
"""
REPORT = """
print("version", spark.sql("SELECT sash_version()").first()[0])
print("enabled", spark.conf.get("spark.sash.enabled"))
print("extensions", spark.conf.get("spark.sql.extensions"))
print("jars", *[jar.split("/")[-1][:10] for jar in spark.conf.get("spark.jars").split(",")])
"""


def run(folder, script, command=(sys.executable,)):
    (folder / "job.py").write_text(START + textwrap.dedent(script))
    environment = {**os.environ, "SPARK_SUBMIT_OPTS": "-XX:TieredStopAtLevel=1"}
    done = subprocess.run(
        [*command, "job.py"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def other_jar(folder):
    zipfile.ZipFile(folder / "other.jar", "w").close()
    return folder / "other.jar"


def test_keeps_what_spark_submit_gave(tmp_path):
    submit = Path(pyspark.__file__).parent / "bin" / "spark-submit"
    options = ["--jars", other_jar(tmp_path), "--conf", "spark.sql.extensions=other.Extension"]
    script = "spark = sash.configure(builder).getOrCreate()" + REPORT
    assert {
        "version " + version("sash-spark"),
        "enabled true",
        "extensions other.Extension,dev.sash.SashExtensions",
        "jars other.jar sash-spark",
    } <= set(run(tmp_path, script, ["bash", submit, *options]).splitlines())


def test_keeps_what_the_builder_is_given_later(tmp_path):
    script = f"""
    builder = sash.configure(builder).config("spark.jars", "{other_jar(tmp_path)}")
    builder.config("spark.sash.enabled", False).config("spark.driver.memory", "700m")
    spark = builder.getOrCreate()
    print("heap", spark._jvm.java.lang.Runtime.getRuntime().maxMemory() <= 700 << 20)
    """
    lines = run(tmp_path, textwrap.dedent(script) + REPORT).splitlines()
    assert {"enabled false", "jars other.jar sash-spark", "heap True"} <= set(lines)


def test_says_that_a_session_without_sash_is_running(tmp_path):
    script = """
    spark = builder.getOrCreate()
    sash.explain(sash.configure(builder).getOrCreate().range(1))
    spark.stop()
    spark = builder.getOrCreate()
    """
    output = run(tmp_path, textwrap.dedent(script) + REPORT)
    assert output.count("RuntimeWarning: A Spark session without Sash is already running") == 1
    assert "Sash is not loaded" in output
    assert "enabled true" in output
