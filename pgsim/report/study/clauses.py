"""A metric's figures as parts of sentences, rounded to what matters. They work for any `Metric`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, log10

from pgsim.report import wording
from pgsim.report.wording import Row
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.course import STEP3_BY_ROUND
from pgsim.study.metrics.metric import SHARE, Metric
from pgsim.study.plan import Cell
from pgsim.words import listed

MOST_PLACES = 4
ROUGH = 0.25  # a difference is told with its interval if that reaches further than this share of it
TABLE_SIZES = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}

# Better words for the common metrics: a level, and the name in running text.
WORDS = {
    "rounds": ("{game} lasts {} rounds", "the length of a game"),
    "step2_round": ("Step 2 comes in round {}", "when Step 2 comes"),
    "step3_round": ("Step 3 comes in round {}", "when Step 3 comes"),
    "step2_reached": ("{} of games reach Step 2", "how often Step 2 is reached"),
    "step3_reached": ("{} of games reach Step 3", "how often Step 3 is reached"),
    "winner_powered": ("the winner powers {} cities", "the winner's cities"),
    "margin": ("the winner is {} cities ahead", "the winning margin"),
    "decided_on_money": ("money breaks a tie in {} of games", "ties broken by money"),
    "lead_changes": ("the lead changes {} times a game", "changes of lead"),
    "ender_won": ("a player who ends the game wins {} of the time", "wins by whoever ends the game"),
    "plants_sold": ("the players buy {} plants", "the number of plants sold"),
    "overbid": ("a plant sells for {} Elektro over its number", "plant prices"),
    "unfinished": ("{} of games stop unfinished", "unfinished games"),
    "step2_leader_wins": ("the leader at Step 2 wins {} of games", "wins by the leader at Step 2"),
    "step2_last_wins": ("the last player at Step 2 wins {} of games", "wins by the last player at Step 2"),
    "city_gini": ("the inequality of cities (Gini) is {}", "the inequality of cities"),
    "sell_outs": ("a fuel sells out in {} of rounds", "how often a fuel sells out"),
    "rounds_without_sale": ("no plant is sold in {} of rounds", "rounds with no sale"),
}
OFTEN = " {} [more|less] often"


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    return f"{text[:1].upper()}{text[1:]}."


def places(metric: Metric, *differing: float) -> int:
    """The decimals that show the smallest effect of interest, and that tell those figures apart."""
    fewest = min(
        max(ceil(-log10(metric.smallest_effect * wording.scale(metric.unit)) - 1e-9), 0), MOST_PLACES
    )
    for count in range(fewest, MOST_PLACES + 1):
        if len({wording.number(value, metric.unit, count) for value in differing}) == len(set(differing)):
            return count
    return fewest


def figure(metric: Metric, value: float | None, decimals: int) -> str:
    """A level, with no unit but a share's % sign."""
    return wording.number(value, metric.unit, decimals) + "%" * (metric.is_share and value is not None)


def level(metric: Metric, text: str, cell: Cell | None = None) -> str:
    """A level as a clause. `cell` is given where the clause should say how many play."""
    if metric.name in WORDS:
        game = f"a {TABLE_SIZES[cell.setup.players]}-player game" if cell else "a game"
        return WORDS[metric.name][0].format(text, game=game)
    if metric.is_share and metric.change.endswith(f" wins{OFTEN}"):
        return f"{metric.change.removesuffix(OFTEN)} {text} of games"
    if metric.name.startswith(STEP3_BY_ROUND) and metric.change.endswith(OFTEN):
        return f"{metric.change.removesuffix(OFTEN)} in {text} of games"
    if metric.strategy:
        return f"a seat played by {metric.strategy} wins {text} of games"
    unit = "" if metric.is_share else wording.difference_unit(metric.unit)
    return f"“{metric.label}” averages {text} {unit}".rstrip()


def before_and_after(metric: Metric, before: float, after: float, cell: Cell | None = None) -> str:
    """As in "a game lasts 10.1 rounds instead of 10.6"."""
    decimals = places(metric, before, after)
    old, new = (figure(metric, value, decimals) for value in (before, after))
    return f"{level(metric, new, cell)} instead of {old}"


def doubt(metric: Metric, effect: Row) -> str:
    """What must follow an effect's rounded figures, after a space: that they are rough, or small."""
    size, remarks = abs(effect["estimate"]), []
    if (effect["high"] - effect["low"]) / 2 > ROUGH * size:
        gap = wording.with_difference_unit(span(metric, effect), metric.unit)
        remarks.append(f"the true gap may be {gap}")
    if size < metric.smallest_effect:
        remarks.append("perhaps too little to matter")
    return f" ({'; '.join(remarks)})" if remarks else ""


def span(metric: Metric, effect: Row, decimals: int | None = None) -> str:
    """The interval of a difference whose direction is told in words."""
    low, high = sorted(effect[end] * (1 if effect["estimate"] > 0 else -1) for end in ("low", "high"))
    decimals = places(metric, 0, low) if decimals is None else decimals
    return " to ".join(wording.number(end, metric.unit, decimals) for end in (low, high))


def change(metric: Metric, difference: float, decimals: int | None = None) -> str:
    """A difference as a clause: "games are 0.5 rounds shorter"."""
    decimals = places(metric, 0, difference) if decimals is None else decimals
    size = wording.number(abs(difference), metric.unit, decimals)
    if metric.unit in (SHARE, "par"):
        size = wording.with_difference_unit(size, metric.unit)
    words = re.sub(r"\[(\w+)\|(\w+)]", r"\1" if difference > 0 else r"\2", metric.change)
    return words.format(size, label=metric.label)


def topic(metric: Metric) -> str:
    """A metric's name in running text."""
    return WORDS[metric.name][1] if metric.name in WORDS else metric.family_label or f"“{metric.label}”"


def topics(summary: Summary, names: Iterable[str], most: int = 4) -> str:
    """Several metrics in running text."""
    return listed(list(dict.fromkeys(topic(summary.metrics[name]) for name in names)), most)


def by_importance(summary: Summary, sizes: Mapping[str, float]) -> list[str]:
    """Metrics that have changed by `sizes`: length, the user's own, then by multiples of what matters.

    One that would much repeat an earlier one, as a Step's round does the length, waits for the others.
    """

    def weight(name: str) -> tuple[bool, bool, float]:
        metric = summary.metrics[name]
        multiple = sizes[name] / metric.smallest_effect
        return name == "rounds" and multiple >= 1, metric.added and multiple >= 1, multiple

    first: dict[str, str] = {}
    ranked = sorted(sizes, key=weight, reverse=True)
    for metric in (summary.metrics[name] for name in ranked):
        is_timing = metric.unit == "rounds" or metric.name.startswith(STEP3_BY_ROUND)
        kind = metric.family or ("rounds" if is_timing and not metric.added else metric.name)
        first.setdefault(kind, metric.name)
    return list(dict.fromkeys([*first.values(), *ranked]))


def series(clauses: Sequence[str]) -> str:
    """Clauses as one, with a comma before the last."""
    return ", and ".join(filter(None, [", ".join(clauses[:-1]), *clauses[-1:]]))
