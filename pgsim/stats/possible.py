"""The least and the most that a figure can be. Every interval is cut to such a range."""

from math import inf

import polars as pl

Range = tuple[float, float]
RangeByRow = tuple[float | pl.Expr, float | pl.Expr]  # an expression depends on the row's keys

ANYTHING, COUNT, SHARE, GAIN = (-inf, inf), (0, inf), (0, 1), (-1, 1)
