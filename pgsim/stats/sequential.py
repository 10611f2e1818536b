"""An interval that stays valid however often one looks, and whenever one stops."""

import numpy as np
from numpy.typing import NDArray

from pgsim.stats.intervals import ALPHA

LARGEST_BET = 0.75


def running_interval(values: NDArray[np.float64]) -> tuple[float, float]:
    """For the mean of independent values from 0 to 1, in the order that they came.

    This is the predictable plug-in empirical Bernstein confidence sequence of Waudby-Smith and Ramdas.
    It assumes no distribution, so it also holds where every value is the same.
    """
    count = np.arange(1, len(values) + 1)
    mean = (0.5 + values.cumsum()) / (count + 1)
    variance = (0.25 + ((values - mean) ** 2).cumsum()) / (count + 1)
    mean_before, variance_before = np.append(0.5, mean[:-1]), np.append(0.25, variance[:-1])
    level = np.log(2 / ALPHA)
    bets = np.minimum(np.sqrt(2 * level / (variance_before * count * np.log1p(count))), LARGEST_BET)
    centre = (bets * values).sum() / bets.sum()
    half_width = (level + ((values - mean_before) ** 2 * (-np.log1p(-bets) - bets)).sum()) / bets.sum()
    return max(float(centre - half_width), 0.0), min(float(centre + half_width), 1.0)
