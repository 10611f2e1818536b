"""A comparison's pairs in words: what they are called, and what differs in them."""

from pgsim.experiments.compare.pairs import Pair, Side
from pgsim.experiments.compare.run import Comparison
from pgsim.report import rule_words
from pgsim.report.study import names
from pgsim.words import count

MOST_KEYS = 4


def where(side: Side) -> str:
    """A side in a sentence: its source, and its cell if that has several."""
    cell = names.cell_phrase(side.stored, side.cell) if len(side.stored.cells) > 1 else ""
    return f"`{side.name}`" + f" ({cell})" * bool(cell)


def label(found: Comparison, pair: Pair) -> str:
    """What tells a pair from the others, for a table or a chart."""
    name, several = pair.other.name, len(found.sources) > 2
    _, stored, cell = (
        pair.other if pair.other.stored.records or not pair.baseline.stored.records else pair.baseline
    )
    if len(stored.cells) == 1:
        return name
    return f"{name}: " * several + names.cell_label(stored, cell)


def what_differs(pair: Pair) -> str:
    """How each side plays, where they are not alike. Empty if they are."""
    told = list(pair.chosen_differences.items())[:MOST_KEYS]
    if not told:
        return ""
    before, after = (
        rule_words.combined(rule_words.phrase(key, values[side]) for key, values in told) for side in (0, 1)
    )
    more = len(pair.differences) - len(told)
    rest = f" The set-ups have {count(more, 'more difference')}." * bool(more)
    return f"`{pair.other.name}` plays {after}; `{pair.baseline.name}` plays {before}.{rest}"
