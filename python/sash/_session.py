"""Puts Sash into a session that is about to start."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import Any

import pyspark
from pyspark.sql import SparkSession

EXTENSION = "dev.sash.SashExtensions"
ENABLED = "spark.sash.enabled"


def jar_path() -> str:
    """The jar that suits the installed PySpark, for ``--jars`` or a Spark Connect server."""
    version = pyspark.__version__
    if not version.startswith(("3.5.", "4.0.", "4.1.", "4.2.", "4.3.")):
        raise RuntimeError(f"Sash needs PySpark 3.5 or 4.0 to 4.3, and this is {version}.")
    artifact = "sash-spark-3.5_2.12" if version.startswith("3.") else "sash-spark_2.13"
    for jar in (Path(__file__).parent / "jars").glob(f"{artifact}-*.jar"):
        return str(jar)
    raise RuntimeError(f"This copy of sash has no {artifact} jar. Install the package with pip.")


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Makes ``builder.getOrCreate()`` load Sash and turn it on, and returns the builder.

    It keeps the other jars and extensions, whether they come from the builder (before or after
    this call), from ``spark-submit`` or from ``spark-defaults.conf``. A ``spark.sash.enabled``
    that is set in any of those wins.

    A session that is running, or a Spark Connect server, cannot take an extension. If it lacks
    Sash, this warns.
    """
    running = SparkSession.getActiveSession()
    if running is not None and not is_loaded(running):
        warnings.warn(
            "A Spark session without Sash is already running, and Spark reads extensions only at "
            "its start. Call spark.stop() first, or call sash.configure before any getOrCreate().",
            RuntimeWarning,
            stacklevel=2,
        )
    get_or_create = builder.getOrCreate

    def get_or_create_with_sash() -> SparkSession:
        remote = _is_remote(builder)
        if not remote and SparkSession.getActiveSession() is None:
            _add_sash(builder)
        session = get_or_create()
        if is_loaded(session):
            _turn_on(session)
        elif running is None:
            warnings.warn(_why_not_loaded(remote), RuntimeWarning, stacklevel=2)
        return session

    builder.getOrCreate = get_or_create_with_sash  # type: ignore[method-assign]
    return builder


def is_loaded(session: SparkSession) -> bool:
    return session.catalog.functionExists("sash_version")


def _is_remote(builder: SparkSession.Builder) -> bool:
    return (
        "spark.remote" in builder._options
        or builder._options.get("spark.api.mode") == "connect"
        or "SPARK_REMOTE" in os.environ
        or not hasattr(pyspark, "SparkContext")
    )


def _add_sash(builder: SparkSession.Builder) -> None:
    """Only the JVM knows what spark-submit and spark-defaults.conf say, so this starts it."""
    jar = Path(jar_path())
    options = [(key, str(value)) for key, value in builder._options.items()]
    pyspark.SparkContext._ensure_initialized(conf=pyspark.SparkConf().setAll(options))
    settings = pyspark.SparkConf().setAll(options)

    def listed(key: str) -> list[str]:
        items = (settings.get(key) or "").split(",")
        return [item.strip() for item in items if item.strip()]

    jars = listed("spark.jars")
    if not any("sash-spark" in Path(other).name for other in jars):
        jvm: Any = pyspark.SparkContext._jvm
        loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
        loader.addURL(jvm.java.net.URL(jar.as_uri()))
        builder.config("spark.jars", ",".join([*jars, jar.as_uri()]))
    extensions = listed("spark.sql.extensions")
    if EXTENSION not in extensions:
        builder.config("spark.sql.extensions", ",".join([*extensions, EXTENSION]))
    builder.config(ENABLED, settings.get(ENABLED, "true"))


def _turn_on(session: SparkSession) -> None:
    if session.conf.get(ENABLED, None) is None:
        session.conf.set(ENABLED, "true")


def _why_not_loaded(remote: bool) -> str:
    if remote:
        return (
            "The Spark Connect server has not loaded Sash, and a client cannot add it. Start the "
            f"server with Sash's jar in --jars and with spark.sql.extensions={EXTENSION}."
        )
    return (
        "The session has not loaded Sash. Either its SparkContext was running already, so stop "
        "that first, or Spark's log gives the reason: Sash needs Java 17 or later."
    )
