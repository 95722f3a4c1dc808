"""The as-of join."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

_LEFT, _RIGHT = "sash_left", "sash_right"


def asof_join(
    left: DataFrame,
    right: DataFrame,
    on: str,
    by: str | Sequence[str] | None = None,
    direction: str = "backward",
    tolerance: str | timedelta | float | Column | None = None,
    allow_exact_matches: bool = True,
    how: str = "left",
) -> DataFrame:
    """Each left row with the right row that is nearest in time, as in pandas' ``merge_asof``.

    The result has the left columns, and then the right ones that are not joined on. Names that
    both have end in ``_x`` and ``_y``. Neither side needs to be sorted, and both may be streams.

    :param on: the name of the time on both sides: a number, a date or a timestamp
    :param by: columns that must be equal. Null equals null.
    :param direction: "backward", "forward" or "nearest". Of two as near, the earlier wins.
    :param tolerance: the farthest that a match may be, such as ``"5 minutes"`` or a number
    :param allow_exact_matches: whether a row of the very same time matches
    :param how: "left", or "inner" to drop the rows that have no match

    >>> asof_join(trades, quotes, on="time", by="ticker", tolerance="2 seconds")
    """
    if not isinstance(on, str):
        raise TypeError(f"`on` takes the name of a column, not {on!r}.")
    keys = [by] if isinstance(by, str) else list(by or [])
    options = (F.lit(option) for option in (direction, bool(allow_exact_matches), tolerance))
    match = F.call_function("sash_asof", _column(_LEFT, on), _column(_RIGHT, on), *options)
    condition = F.lit(True)
    for key in keys:
        condition &= _column(_LEFT, key).eqNullSafe(_column(_RIGHT, key))

    case_matters = str(left.sparkSession.conf.get("spark.sql.caseSensitive")).lower() == "true"

    def among(name: str, others: Sequence[str]) -> bool:
        return name in others if case_matters else name.lower() in map(str.lower, others)

    first = left.columns
    second = [name for name in right.columns if not among(name, [on, *keys])]
    columns = [
        _column(side, name).alias(name + suffix if among(name, others) else name)
        for side, names, others, suffix in (
            (_LEFT, first, second, "_x"),
            (_RIGHT, second, first, "_y"),
        )
        for name in names
    ]
    joined = left.alias(_LEFT).join(right.alias(_RIGHT), condition, how.strip())
    return joined.where(match).select(*columns)


def _column(side: str, name: str) -> Column:
    return F.col(f"{side}.`{name.replace('`', '``')}`")
