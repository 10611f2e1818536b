"""A study's cells in words. A phrase stands in a sentence, and a label in a table or a chart."""

import re
from collections.abc import Iterable

from pgsim.report import rule_words
from pgsim.study.analysis.cell_labels import as_one_label, changed_keys, group_keys, setting
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

NAMING_KEYS = ("map", "edition", "promos", "house_rules")


def phrase(cell: Cell, keys: Iterable[str]) -> str:
    """The cell's values of those keys: "with 5 players, on italy". Empty if there are none."""
    return rule_words.combined(_one_key(cell, key) for key in keys)


def _one_key(cell: Cell, key: str) -> str:
    """An arm that is named after its map, or the like, is spoken of as that map."""
    value = cell.keys[key]
    if key == "arm":
        key = next((other for other in NAMING_KEYS if cell.keys.get(other) == value), key)
    return rule_words.phrase(key, value)


def label(words: str) -> str:
    """A phrase as it stands alone."""
    return words.removeprefix("with ").removesuffix(" at the table")


def varied_keys(stored: ResultStore) -> list[str]:
    """The compared keys, then those of the groups."""
    return [*stored.study.compare, *group_keys(stored)]


def group_phrase(stored: ResultStore, cell: Cell) -> str:
    """What sets the cell's group apart from the others."""
    return phrase(cell, group_keys(stored))


def change_phrase(stored: ResultStore, arm: Cell) -> str:
    """What an arm changes."""
    return phrase(arm, changed_keys(stored, arm))


def baseline_phrase(stored: ResultStore, arm: Cell) -> str:
    """What an arm's baseline has in place of its changes."""
    return phrase(stored.cells[arm.baseline], changed_keys(stored, arm))


def comparison_phrase(stored: ResultStore, arm: Cell) -> str:
    """What an arm changes, and in which group."""
    return phrase(arm, [*changed_keys(stored, arm), *group_keys(stored)])


def cell_phrase(stored: ResultStore, cell: Cell) -> str:
    """The cell's arm and group."""
    return phrase(cell, varied_keys(stored))


def group_label(stored: ResultStore, cell: Cell) -> str:
    """Empty if there is only one group."""
    return label(group_phrase(stored, cell))


def arm_label(stored: ResultStore, cell: Cell) -> str:
    """All the cell's compared keys; empty if nothing is compared."""
    return label(phrase(cell, stored.study.compare))


def change_label(stored: ResultStore, arm: Cell) -> str:
    """Empty for a baseline."""
    return label(change_phrase(stored, arm))


def cell_label(stored: ResultStore, cell: Cell) -> str:
    """The cell's group and arm."""
    return as_one_label(group_label(stored, cell), arm_label(stored, cell))


def reworded(stored: ResultStore, text: str) -> str:
    """A name from the analysis, such as an interaction's, with words for each `key = value` in it."""
    words = {
        setting(key, value): label(rule_words.phrase(key, value))
        for cell in stored.cells
        for key, value in cell.keys.items()
    }
    pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(pattern, lambda found: words[found[0]], text) if words else text
