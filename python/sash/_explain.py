"""Who runs each window of a query."""

from __future__ import annotations

import uuid

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sash._session import is_loaded


def explain(query: DataFrame) -> None:
    """Prints :func:`explanation`."""
    print(explanation(query))


def explanation(query: DataFrame) -> str:
    """Each window of the query, whether Sash runs it, and if not, why not. The query is not run."""
    session = query.sparkSession
    if not is_loaded(session):
        return "Sash is not loaded. Start the session with sash.configure(SparkSession.builder)."
    view = f"sash_explain_{uuid.uuid4().hex}"
    # Dropping a view of the very query would take it out of the cache.
    query.where(F.lit(True)).createOrReplaceTempView(view)
    try:
        rows = session.range(1).select(F.call_function("sash_explain", F.lit(view))).collect()
        return str(rows[0][0])
    finally:
        session.catalog.dropTempView(view)
