"""What an audit has found, in words."""

from collections.abc import Callable, Iterator

import polars as pl

from pgsim.experiments.audit.profile import MEASURES
from pgsim.experiments.audit.run import Audit
from pgsim.report import wording
from pgsim.report.wording import Row
from pgsim.study.metrics.metric import SHARE
from pgsim.words import listed

MOST_FIXES = 8
MOST_NAMED = 5


def percent(share: float | None) -> str:
    """A share, which is written as none or all only if it is."""
    if share is None:
        return wording.MISSING
    return "under 1%" if 0 < share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def figure(value: float | None, measure: str) -> str:
    """A value of a measure."""
    if value is None:
        return wording.MISSING
    return percent(value) if MEASURES[measure].unit == SHARE else f"{value:.1f}"


def _points(row: Row) -> str:
    return f"{abs(100 * row['gain']):.0f} points of win share"


def _link(row: Row) -> str:
    return f"{row['city']}–{row['other']}"


def _dud(row: Row) -> str:
    share = percent(row["bought"])
    start = f"Plant {row['description']} is bought in {share} of the games in which it is on sale"
    if row["gain"] is None:
        return f"{start}, as nobody can pay its number. Lower that."
    return f"{start}, and taking it at its number loses {_points(row)}. Make it better, or lower its number."


def _bargain(row: Row) -> str:
    paid = f" It sells for {row['paid']:.0f} on average." if row["paid"] else ""
    return (
        f"Plant {row['description']} is a bargain: getting it at its number gains {_points(row)}.{paid} "
        "Make it worse, or raise its number."
    )


def _unusual(row: Row) -> str:
    name, end = row["measure"], "least" if row["outside"] == "below" else "most"
    return (
        f"{MEASURES[name].label}: {figure(row['estimate'], name)}, which is {row['outside']} every printed "
        f"board. The nearest is {row[f'{end}_on']}, with {figure(row[f'printed_{end}'], name)}."
    )


# In the order of their weight.
_FAULTS: dict[str, Callable[[Row], str]] = {
    "strong_plants": _bargain,
    "strong_starts": lambda row: (
        f"A start in {row['city']} gains {_points(row)}, so whoever builds first is favoured. "
        "Make its links dearer."
    ),
    "weak_plants": _dud,
    "weak_starts": lambda row: (
        f"{row['city']} is cut off: a start there loses {_points(row)}. Give it a cheaper link."
    ),
    "unused_links": lambda row: (
        f"The link {_link(row)} is paid for in {percent(row['paid_for'])} of games: it costs {row['cost']}, "
        f"and another way costs {row['detour']}. Make it cheaper, or take it out."
    ),
    "unusual_measures": _unusual,
    "unbuilt_cities": lambda row: (
        f"{row['city']} gets a house in {percent(row['built_in'])} of the games in which it is in play."
    ),
    "unseen_plants": lambda row: (
        f"Plant {row['description']} comes on sale in {percent(row['on_sale'])} of games."
    ),
}


def fixes(audit: Audit) -> list[str]:
    """The few faults to mend first: the worst of each kind, then the second worst of each, and so on."""
    faults = [
        (place, weight, words(row))
        for weight, (kind, words) in enumerate(_FAULTS.items())
        for place, row in enumerate(audit.standouts[kind].filter("fault").iter_rows(named=True))
    ]
    first = sorted(sorted(faults)[:MOST_FIXES], key=lambda fault: fault[1])
    more = [f"The tables show {len(faults) - MOST_FIXES} more."] * (len(faults) > MOST_FIXES)
    return [sentence for _, _, sentence in first] + more


def fixes_or_none(audit: Audit) -> list[str]:
    """The same, or that there are none."""
    if audit.tables["plants"]["gain_low"].count() and audit.tables["starts"]["gain_low"].count():
        return fixes(audit) or ["No fault was found."]
    return [*fixes(audit), "Too few games could be played to judge the plants and the starts."]


def summary(audit: Audit) -> Iterator[tuple[str, str]]:
    """A line on each part, beside its topic."""
    found = audit.standouts
    yield "Game", _length(audit)
    for topic, noun, column, kind in (
        ("Plants", "plant", "plant", "plants"),
        ("Starts", "start", "city", "starts"),
    ):
        strong, weak = (_names(found[f"{side}_{kind}"][column]) for side in ("strong", "weak"))
        told = [f"Strongest: {strong}."] * bool(strong) + [f"Weakest: {weak}."] * bool(weak)
        yield topic, " ".join(told) or f"No {noun} is shown to be much better or worse than the others."
    links = [_link(row) for row in found["unused_links"].iter_rows(named=True)]
    yield (
        "Links",
        f"Hardly ever paid for: {listed(links, MOST_NAMED)}." if links else "None is shown to go unused.",
    )
    if zones := _zones(audit.tables["zones"]):
        yield "Zones", zones


def _names(column: pl.Series) -> str:
    return listed([str(name) for name in column], MOST_NAMED)


def _length(audit: Audit) -> str:
    rounds = audit.tables["measures"].filter(measure="rounds").to_dicts()
    if not rounds:
        return "No game finishes within the round limit."
    lasts = "A game lasts {estimate:.1f} rounds".format_map(rounds[0])
    if rounds[0]["printed_least"] is None:
        return f"{lasts}."
    lasts += "; the printed boards take {printed_least:.1f} to {printed_most:.1f}.".format_map(rounds[0])
    outside = [MEASURES[name].label for name in audit.standouts["unusual_measures"]["measure"]]
    if not outside:
        return f"{lasts} Its length, fuel and fairness are not shown to lie outside their range."
    return f"{lasts} Outside their range: {listed([label[0].lower() + label[1:] for label in outside])}."


def _zones(zones: pl.DataFrame) -> str:
    costs = zones.filter(measure="house_cost").sort("estimate", "zone").select("estimate", "zone").rows()
    if len(costs) < 2:
        return ""
    (least, cheapest), (most, dearest) = costs[0], costs[-1]
    return f"A house costs from {least:.1f} ({cheapest}) to {most:.1f} ({dearest})."
