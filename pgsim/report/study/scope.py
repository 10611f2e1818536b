"""What a study played: the facts that every view of it states."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

import polars as pl

from pgsim.model.setup import Setup
from pgsim.report import rule_words, wording
from pgsim.report.study.names import change_label, group_label
from pgsim.study.analysis.cell_labels import as_one_label
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import Tournament, same_game, tournaments
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore
from pgsim.words import count, listed

HEADLINES = ("rounds", "winner_powered")  # the metrics that every answer tells
MOST_ARMS_TOLD = 4  # beyond this the arms are told together
MANY_PAIRINGS = 5
SAMPLE_CELLS = 4

Levels = Mapping[tuple[int, str], float | None]


def arms(stored: ResultStore) -> list[Cell]:
    """The cells that are compared with a baseline."""
    return [cell for cell in stored.cells if cell.index != cell.baseline]


def arms_by_change(stored: ResultStore) -> dict[str, list[Cell]]:
    """Each arm's cells, one in every group, by what the arm changes."""
    found: dict[str, list[Cell]] = {}
    for cell in arms(stored):
        found.setdefault(change_label(stored, cell), []).append(cell)
    return found


def is_only_tournament(stored: ResultStore, contests: Sequence[Tournament]) -> bool:
    """Whether the arms are just a tournament's many pairings, so that their baseline means nothing."""
    pairings = len(stored.groups[0]) >= MANY_PAIRINGS
    return (
        bool(contests)
        and pairings
        and all(same_game(arm, stored.cells[arm.baseline]) for arm in arms(stored))
    )


def title(stored: ResultStore) -> str:
    """The study's question. One that has no title asks what its compared keys change."""
    study = stored.study
    if study.title not in ("", study.name) or not study.compare or "arm" in study.compare:
        return study.title or study.name
    return f"What is the effect of {listed([rule_words.subject(key) for key in study.compare])}?"


def played(stored: ResultStore) -> str:
    """How many games were played, and of what."""

    def each(part: Callable[[Setup], str]) -> str:
        return listed(list(dict.fromkeys(part(cell.setup) for cell in stored.cells)), most=5)

    strategies = dict.fromkeys(strategy.name for cell in stored.cells for strategy in cell.setup.strategies)
    editions = each(lambda setup: rule_words.EDITIONS.get(setup.edition, setup.edition))
    counts = listed(sorted({str(cell.setup.players) for cell in stored.cells}))
    seated = listed([f"`{name}`" for name in strategies], most=8)
    source = f"recorded in {stored.records.name}" if stored.records else f"seed {stored.study.seed}"
    return (
        f"From {count(stored.games, 'game')} of {editions} on {each(lambda setup: setup.map)}, "
        f"for {counts} players, played by {seated} ({source})."
    )


def caveat(stored: ResultStore, summary: Summary) -> str:
    """How far the findings reach."""
    if stored.records:
        return "The intervals take the games to be independent of each other."
    text = "These are computer players; people may play otherwise."
    one_kind = len(stored.study.populations) < 2 and summary.second_opinion.is_empty()
    if one_kind and arms(stored) and not tournaments(stored, summary):
        text += " Whether the findings hold for other players was not tested."
    finished = "" if unfinished(summary)["stopped"].sum() else f"{unfinished_sentence(summary)} "
    return finished + text + retuning_caveat(stored)


def sized(stored: ResultStore, cell: Cell) -> Cell | None:
    """The cell, if a sentence should say how many play in it: not where its name already does."""
    return None if "players" in (*stored.study.compare, *stored.study.across) else cell


def has_finished_games(summary: Summary) -> bool:
    """Whether there is anything to judge by."""
    return bool(summary.estimates.filter(metric="rounds")["games"].sum())


def levels(summary: Summary) -> Levels:
    """Each estimate, by cell and metric."""
    return {
        (cell, name): level for cell, name, level in summary.estimates["cell", "metric", "estimate"].rows()
    }


def _widest_error(summary: Summary, metric: Metric, cells: Sequence[Cell]) -> float | None:
    rows = summary.estimates.filter(pl.col("cell").is_in([cell.index for cell in cells]), metric=metric.name)
    sides = rows.drop_nulls("estimate").select("low", "estimate", "high").rows()
    if not sides or any(low is None for low, _, _ in sides):
        return None
    return float(max(max(level - low, high - level) for low, level, high in sides))


def faintest(summary: Summary, metric: Metric, cells: Sequence[Cell]) -> float:
    """The least that a heat map's shades span, so that noise or a trifle does not look like a pattern."""
    return 4 * max(_widest_error(summary, metric, cells) or 0, metric.smallest_effect)


def margin_note(summary: Summary, metric: Metric, cells: Sequence[Cell]) -> str:
    """How well a heat map's figures are known, since a shade shows no interval."""
    error = _widest_error(summary, metric, cells)
    if error is None:
        return "There are too few games for confidence intervals."
    places = 1 if metric.is_share else 2
    side = ceil(error * wording.scale(metric.unit) * 10**places) / 10**places
    margin = wording.with_difference_unit(f"±{side:.{places}f}", metric.unit)
    return f"Each 95% confidence interval is within {margin}."


def unfinished(summary: Summary) -> pl.DataFrame:
    """Each cell's estimate of `unfinished`, with the number of games `stopped`."""
    rows = summary.estimates.filter(pl.col("metric") == "unfinished")
    return rows.with_columns(
        stopped=(pl.col("estimate") * pl.col("games")).round().fill_null(0).cast(pl.Int64)
    )


def unfinished_sentence(summary: Summary) -> str:
    """How many games were stopped at the round limit."""
    stopped, games = unfinished(summary).select("stopped", "games").sum().row(0)
    if stopped == 0:
        return "Every game finished." if games else "No game has been played yet."
    return f"{stopped:,} of {count(games, 'game')} stopped unfinished; the other metrics leave them out."


def retuning_caveat(stored: ResultStore) -> str:
    """What the intervals make of the luck of tuning, after a space; nothing if no player was retuned."""
    study = stored.study
    if not study.retune or not any(cell.setup.can_adapt for cell in stored.cells):
        return ""
    if study.retunings == 1:
        return (
            " Each cell's players were retuned once, so the intervals leave out the luck of that tuning. "
            "With retunings = 5 they would cover it."
        )
    return (
        f" Each cell's players were retuned {study.retunings} times, independently. The intervals of "
        "estimates and effects cover the spread between those retunings."
    )


def house_rule_caveat(stored: ResultStore) -> str:
    """What the players foresee of house rules in Python; nothing if there are none."""
    if not stored.house_rules:
        return ""
    rules = f"the house rule{'s' * (len(stored.house_rules) > 1)} {listed(stored.house_rules, most=8)}"
    if stored.study.retune and any(cell.setup.can_adapt for cell in stored.cells):
        return f"The players cannot read {rules}. They foresee only what their retuning has taught them."
    return (
        f"The players foresee nothing of {rules}, unless they were trained or tuned for that. They only "
        'react to what has been done. With strategies = "expert" and retune = true, each arm trains its own.'
    )


def comparison_label(stored: ResultStore, cell: Cell) -> str:
    """What tells this arm's comparison from the others."""
    only_arm = len(stored.groups[0]) == 2 and len(stored.groups) > 1
    return as_one_label(group_label(stored, cell), "" if only_arm else change_label(stored, cell))


def of_play(summary: Summary, frame: pl.DataFrame) -> pl.DataFrame:
    """Without the rules' counters: that a rule fires more often when it is on is no finding."""
    return frame.filter(
        pl.col("metric").is_in([m.name for m in summary.metrics.values() if not m.counts_rule])
    )


def headline_metrics(summary: Summary) -> list[str]:
    """The metrics to show where there is no room for all."""
    seat = ["win_first_strategy", "win_order_1_vs_par", "win_order_1"]
    return [*HEADLINES, next(name for name in seat if name in summary.metrics)]


def own_metrics(summary: Summary) -> list[str]:
    """Those that the user added."""
    return [metric.name for metric in summary.metrics.values() if metric.added]


def sample_cells(stored: ResultStore) -> list[Cell]:
    """As many cells as one chart shows well: the first group's, or the first ones if nothing is compared."""
    return (by_group(stored.groups[0]) if arms(stored) else stored.cells)[:SAMPLE_CELLS]


def by_group(cells: Sequence[Cell]) -> list[Cell]:
    """The cells by group, each group led by its baseline."""
    return sorted(cells, key=lambda cell: (cell.group, cell.index != cell.baseline))
