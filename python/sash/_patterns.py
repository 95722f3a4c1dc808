"""MATCH_RECOGNIZE over a DataFrame."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def match_recognize(rows: DataFrame, clause: str) -> DataFrame:
    """The ``MATCH_RECOGNIZE (clause)`` of the rows, which may be a table or a stream.

    The clause is SQL, and names the columns of the rows::

        sash.match_recognize(prices, '''
            PARTITION BY symbol ORDER BY ts
            MEASURES top.ts AS began, min(down.price) AS low
            PATTERN (top down+ up+)
            DEFINE down AS price < PREV(price), up AS price > PREV(price)''')
    """
    if not isinstance(clause, str):
        raise TypeError(f"The clause must be a string of SQL, not {type(clause).__name__}.")
    return rows.select(F.call_function("sash_match_recognize", F.lit(clause)))
