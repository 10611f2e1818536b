"""Estimates from the mix's playouts, which advice and reviews share."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pgsim.stats import possible
from pgsim.stats.by_deal import mean_by_deal

Wins = NDArray[np.float64]

DECIMALS = 6  # the last digits of a sum of chances depend on the order in which threads add it up


def key_of(*parts: object) -> int:
    """A random key that depends on these alone, so that no result depends on the workers."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest())


def estimates(samples: Sequence[Wins], gains: bool = False) -> pl.DataFrame:
    """A row of `estimate`, `low` and `high` for each sample. The intervals of `gains` are simultaneous."""
    rows = pl.DataFrame(
        {
            "row": np.repeat(np.arange(len(samples)), list(map(len, samples))),
            "deal": np.concatenate([np.arange(len(sample)) for sample in samples]),
            "value": np.concatenate(samples),
        }
    )
    # Most playouts end in a chance, not a win or a loss, so they vary less than a share's interval assumes.
    within = possible.GAIN if gains else possible.SHARE
    found = mean_by_deal(rows, "value", ["row"], within=within, simultaneous=gains)
    return found.select(pl.col("estimate", "low", "high").round(DECIMALS))
