"""Main effects and interactions of the compared keys, each as weights on a group's cells."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from pgsim.study.analysis.cell_labels import setting
from pgsim.study.analysis.contrasts import MOST_CELLS
from pgsim.study.plan import Cell, baseline_first

MAIN_EFFECT, INTERACTION = "main effect", "interaction"
MOST_KEYS_IN_TERM = 3


class Term(NamedTuple):
    """A difference, or a difference of differences, averaged over the keys that it does not name."""

    kind: str
    name: str
    weights: dict[int, float]


def terms(cells: Sequence[Cell], compared: Sequence[str]) -> Iterator[Term]:
    """The terms of a group whose arms are every combination of two or more keys."""
    cells = baseline_first(cells)
    levels = {key: list(dict.fromkeys(cell.keys[key] for cell in cells)) for key in compared}
    factors = [key for key in compared if len(levels[key]) > 1]
    if len(factors) < 2 or len(cells) > MOST_CELLS or len(cells) < prod(map(len, levels.values())):
        return
    for size in range(1, MOST_KEYS_IN_TERM + 1):
        for keys in combinations(factors, size):
            for values in product(*(levels[key][1:] for key in keys)):
                yield _term(cells, dict(zip(keys, values, strict=True)))


def _term(cells: Sequence[Cell], changed: Mapping[str, object]) -> Term:
    baseline = cells[0].keys
    signs = {
        cell.index: prod(
            (cell.keys[key] == value) - (cell.keys[key] == baseline[key]) for key, value in changed.items()
        )
        for cell in cells
    }
    repeats = sum(map(abs, signs.values())) / 2 ** len(changed)
    return Term(
        MAIN_EFFECT if len(changed) == 1 else INTERACTION,
        " × ".join(setting(key, value) for key, value in changed.items()),
        {index: sign / repeats for index, sign in signs.items() if sign},
    )
