"""A study's tables, with their figures as text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import polars as pl

from pgsim.model.diff import diff
from pgsim.report import rule_words, wording
from pgsim.report.document import Table
from pgsim.report.study import names, scope
from pgsim.report.study.names import arm_label, cell_label, change_label, group_label
from pgsim.report.study.opinion_sentences import own_figures
from pgsim.report.wording import MISSING, Row
from pgsim.stats.verdicts import EFFECT
from pgsim.study.analysis.cell_labels import as_one_label
from pgsim.study.analysis.second_opinion import DISAGREE
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import Tournament
from pgsim.study.labels import one_line_or_none
from pgsim.study.metrics.metric import SHARE, Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

FIRED_HEADING = "Rules that came into play, times a game"
UNITS_KEY = "± gives the 95% confidence interval, and “pt” are percentage points."
VERDICT_KEY = (
    f"{UNITS_KEY} An “effect” is shown not to be zero. “No effect that matters” is shown to be too small to "
    "matter. “Inconclusive” means that the games cannot tell. A verdict allows for the number of "
    "comparisons and an interval does not, so an inconclusive one can exclude zero."
)
SECOND_OPINION_KEY = (
    f"{UNITS_KEY} The two kinds of player “disagree” where the gap between their figures is shown to be "
    "large enough to matter, and “agree” where it is shown not to be. Otherwise the games cannot tell."
)


def _rows_of(frame: pl.DataFrame, cell: int) -> dict[str, Row]:
    return {row["metric"]: row for row in frame.filter(pl.col("cell") == cell).iter_rows(named=True)}


def _labelled(summary: Summary, figures: dict[str, list[str]]) -> Iterator[list[str]]:
    """A row for each metric, with the rules' counters under a heading of their own."""
    for fired, alike in groupby(figures, lambda name: summary.metrics[name].counts_rule):
        if fired:
            yield [FIRED_HEADING]
        yield from ([summary.metrics[name].label, *figures[name]] for name in alike)


def _compared(unit: str, levels: Sequence[Row | None], effect: Row | None) -> list[str]:
    """The baseline's and the arm's figure to the same places, then their difference and its verdict."""
    places = min(wording.decimals(row, unit) for row in ([effect] if effect else filter(None, levels)))
    texts = [wording.estimate(row, unit, places=places) if row else MISSING for row in levels]
    return texts + (
        [wording.plus_minus(effect, unit, signed=True), effect["verdict"]] if effect else [MISSING, ""]
    )


def comparison(stored: ResultStore, summary: Summary, arm: Cell) -> Table:
    """Every metric of an arm beside its baseline's."""
    sides = [_rows_of(summary.estimates, index) for index in (arm.baseline, arm.index)]
    effects = _rows_of(summary.effects, arm.index)
    figures = {
        name: _compared(metric.unit, [side.get(name) for side in sides], effects.get(name))
        for name, metric in summary.metrics.items()
        if any(name in side and side[name]["se"] != 0 for side in sides)
    }
    rows = list(_labelled(summary, figures))
    change = f"{change_label(stored, arm)} (baseline: {arm_label(stored, stored.cells[arm.baseline])})"
    title = ": ".join(filter(None, [group_label(stored, arm), change]))
    strong = [place for place, row in enumerate(rows) if row[-1] == EFFECT]
    return Table(
        title, ["", "Baseline", "Arm", "Difference", "Verdict"], rows, range(1, 4), strong, VERDICT_KEY
    )


def estimates(stored: ResultStore, summary: Summary, cell: Cell) -> Table:
    """Every metric of one cell, with its interval."""
    figures = {}
    for name, row in _rows_of(summary.estimates, cell.index).items():
        unit = summary.metrics[name].unit
        figures[name] = [wording.estimate(row, unit), wording.interval(row, unit), f"{row['games']:,}"]
    headers = ["", "Estimate", "95% interval", "Games"]
    key = "Each estimate is an average over the games counted, with its 95% confidence interval."
    return Table(cell_label(stored, cell), headers, list(_labelled(summary, figures)), range(1, 4), key=key)


def overview(stored: ResultStore, summary: Summary, most: int) -> Table:
    """The headline metrics, a row for each cell: a baseline's level, or an arm's difference from it."""
    metrics = [summary.metrics[name] for name in scope.headline_metrics(summary)]
    columns = [_overview_column(summary, metric) for metric in metrics]
    compares = bool(scope.arms(stored))
    rows = []
    for cell in scope.by_group(stored.cells)[:most]:
        is_arm = cell.index != cell.baseline
        name = change_label(stored, cell) if is_arm else cell_label(stored, cell)
        if compares and not is_arm:
            rows.append([name])
            name = "the baseline"
        rows.append([name, *(column.get((cell.index, is_arm), MISSING) for column in columns)])
    title = "Each baseline, then its arms' differences from it" if compares else "By cell"
    headers = ["", *(metric.label for metric in metrics)]
    key = UNITS_KEY + " * marks a difference that is shown not to be zero." * compares
    return Table(title + _cut(most, len(stored.cells)), headers, rows, range(1, 4), key=key)


def _overview_column(summary: Summary, metric: Metric) -> dict[tuple[int, bool], str]:
    """A metric's figures, by cell and by whether they are differences."""
    levels, effects = (
        frame.filter(metric=metric.name).to_dicts() for frame in (summary.estimates, summary.effects)
    )
    column = wording.Column.of(effects or levels, metric.unit)
    differences = replace(column, signed=True)
    return {(row["cell"], False): column.plus_minus(row) for row in levels} | {
        (row["cell"], True): "* " * (row["verdict"] == EFFECT) + differences.plus_minus(row)
        for row in effects
    }


def factorial(stored: ResultStore, summary: Summary, most: int) -> Table:
    """Every term for length, and for the other metrics of play those that are effects."""
    shown = scope.of_play(summary, summary.factorial).filter(
        (pl.col("metric") == "rounds") | (pl.col("verdict") == EFFECT)
    )
    rows: list[list[str]] = []
    for (baseline, kind, term), part in shown.head(most).group_by(
        "baseline", "kind", "term", maintain_order=True
    ):
        rows.append(
            [
                as_one_label(
                    group_label(stored, stored.cells[baseline]), f"{kind}: {names.reworded(stored, term)}"
                )
            ]
        )
        for row in part.iter_rows(named=True):
            metric = summary.metrics[row["metric"]]
            rows.append([metric.label, wording.plus_minus(row, metric.unit, signed=True), row["verdict"]])
    title = "Main effects and interactions: on length, and elsewhere if an effect" + _cut(most, shown.height)
    strong = [place for place, row in enumerate(rows) if row[-1] == EFFECT]
    return Table(title, ["", "Difference", "Verdict"], rows, range(1, 2), strong, VERDICT_KEY)


def populations(stored: ResultStore, summary: Summary, most: int) -> Table:
    """Each population's figure for length, and for whatever else one of them shows an effect on."""
    keys = [*stored.study.across, *stored.study.compare]
    shown = scope.of_play(summary, summary.effects).filter(
        (pl.col("metric") == "rounds") | (pl.col("verdict") == EFFECT).any().over(*keys, "metric"),
        pl.col("agreement").is_not_null(),
    )
    rows: list[list[str]] = []
    for _, arm in shown.group_by(keys, maintain_order=True):
        cell = stored.cells[arm["cell"][0]]
        across = names.label(names.phrase(cell, stored.study.across))
        rows.append([as_one_label(across, change_label(stored, cell))])
        for (name,), part in arm.group_by("metric", maintain_order=True):
            metric = summary.metrics[name]
            figures = (
                f"{row['population']} {wording.plus_minus(row, metric.unit, signed=True)}"
                for row in part.iter_rows(named=True)
            )
            rows.append([metric.label, "\n".join(figures), part["agreement"][0]])
    title = "Across populations: length, and whatever has an effect in one" + _cut(most, len(rows))
    return Table(
        title,
        ["", "Difference", "The populations"],
        rows[:most],
        key=f"{UNITS_KEY} “Sign” is the direction of the difference.",
    )


def second_opinion(stored: ResultStore, summary: Summary, most: int) -> Table:
    """Both kinds of player's figures: for the headline metrics, and wherever they disagree."""
    rows: list[list[str]] = []
    signed = bool(scope.arms(stored))
    if summary.second_opinion.height:
        shown = summary.second_opinion.filter(pl.col("metric").is_in(scope.HEADLINES) | ~pl.col("agrees"))
        for (index,), part in shown.group_by("cell", maintain_order=True):
            cell = stored.cells[index]
            rows.append([as_one_label(group_label(stored, cell), change_label(stored, cell))])
            for row in part.iter_rows(named=True):
                metric = summary.metrics[row["metric"]]
                both = (
                    wording.plus_minus(side, metric.unit, signed=signed) for side in (own_figures(row), row)
                )
                rows.append([metric.label, *both, row["verdict"]])
    title = f"The second opinion: {'effects on ' * signed}length, the winner's cities and any disagreement"
    title += f" (the first {most} rows of {len(rows)})" * (len(rows) > most)
    strong = [place for place, row in enumerate(rows[:most]) if row[-1] == DISAGREE]
    return Table(
        title, ["", "The study", "Experts", "Verdict"], rows[:most], range(1, 3), strong, SECOND_OPINION_KEY
    )


def ranking(stored: ResultStore, contest: Tournament, most: int = 64) -> Table:
    """The strategies by their mean win share."""
    shares = wording.Column.of(contest.ranking.to_dicts(), SHARE)
    rows = [
        [
            "–".join(dict.fromkeys([str(row["best_rank"]), str(row["worst_rank"])])),
            row["strategy"],
            shares.with_interval(row),
        ]
        for row in contest.ranking.head(most).iter_rows(named=True)
    ]
    title = as_one_label(names.reworded(stored, contest.label), "Ranking") + _cut(
        most, contest.ranking.height
    )
    key = (
        f"An even share is {contest.par:.1%}. In brackets are 95% confidence intervals. "
        f"{wording.simultaneous('They')} A range of ranks means that the games cannot tell."
    )
    return Table(title, ["Rank", "Strategy", "Mean win share"], rows, range(2, 3), key=key)


def payoffs(contest: Tournament) -> Table:
    """The win share of one strategy (a row) against a table of another (a column, by its number)."""
    shares = {(row["strategy"], row["against"]): row for row in contest.payoffs.iter_rows(named=True)}
    tables = contest.ranked("against")
    order = list(dict.fromkeys(contest.ranked("strategy") + tables))

    def share(pairing: tuple[str, str]) -> str:
        return wording.number(shares[pairing]["estimate"], SHARE, 1) if pairing in shares else MISSING

    rows = [
        [f"({number}) {name}", *(share((name, table)) for table in tables)]
        for number, name in enumerate(order, 1)
    ]
    widths = [row["high"] - row["low"] for row in shares.values() if row["low"] is not None]
    doubt = (
        f"intervals up to {wording.number(max(widths), SHARE, 1)} pt wide" if widths else wording.NO_INTERVAL
    )
    title = f"Win share (%) of one row against a table of the column ({doubt})"
    return Table(
        title,
        ["", *(f"({order.index(table) + 1})" for table in tables)],
        rows,
        range(1, len(tables) + 1),
        key="A column's number stands for the strategy of the row that has that number.",
    )


def rule_differences(stored: ResultStore, most: int) -> Table:
    """How each arm's rules differ from its baseline's. An arm that is alike in every group is told once."""
    changes, differences = scope.arms_by_change(stored), []
    for change, cells in list(changes.items())[:most]:
        own = [(cell_label(stored, cell), _differing_rules(stored, cell)) for cell in cells]
        differences += [(change, own[0][1])] if all(rules == own[0][1] for _, rules in own) else own
    # Where every arm changes just the one rule that names it, a heading would say its row again.
    plain = all(len(rules) == 1 and arm == _named(rules[0]) for arm, rules in differences)
    rows: list[Sequence[str]] = []
    for arm, rules in differences[:most]:
        rows += rules if plain else [[arm if rules else f"{arm}: the same as its baseline"], *rules]
    key = "An arm is a variant that is compared with the baseline. Rules are spelled as in a study file."
    arms = max(len(differences), len(changes))
    return Table("Where the arms differ" + _cut(most, arms), ["Rule", "Baseline", "Arm"], rows, key=key)


def _named(rule: Sequence[str]) -> str:
    """What an arm is called that changes this rule alone."""
    key, _, value = rule
    return names.label(rule_words.phrase(key, {"true": True, "false": False}.get(value, value)))


def _differing_rules(stored: ResultStore, arm: Cell) -> list[list[str]]:
    """Each key, with the baseline's value and the arm's."""
    return [
        [key, *map(one_line_or_none, values)]
        for key, values in diff(stored.cells[arm.baseline].setup, arm.setup).items()
    ]


def unfinished(stored: ResultStore, summary: Summary, most: int) -> Table:
    """The cells that have unfinished games."""
    stopped = scope.unfinished(summary).filter(pl.col("stopped") > 0)
    shares = wording.Column.of(stopped.to_dicts(), SHARE)
    rows = [
        [
            cell_label(stored, stored.cells[row["cell"]]),
            f"{row['stopped']:,}",
            shares.with_interval(row),
        ]
        for row in stopped.head(most).iter_rows(named=True)
    ]
    return Table(
        "By cell" + _cut(most, stopped.height),
        ["", "Games", "Share"],
        rows,
        range(1, 3),
        key="In brackets is the 95% confidence interval.",
    )


def glossary(summary: Summary) -> Table:
    """What each metric means, and how large a difference in it is taken to matter."""
    rows = [
        [
            f"{metric.label}\n({name})",
            metric.meaning,
            wording.size(summary.metrics[name].smallest_effect, metric.unit),
        ]
        for name, metric in summary.metrics.items()
    ]
    return Table(
        "The metrics",
        ["Metric", "Meaning", "Smallest effect of interest"],
        rows,
        key="A difference under the smallest effect of interest is taken not to matter.",
    )


def _cut(most: int, there_are: int) -> str:
    return f" (the first {most} of {there_are})" if there_are > most else ""
