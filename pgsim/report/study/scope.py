"""What a study played: the facts that every view of it states."""

from collections.abc import Callable, Sequence

import polars as pl

from pgsim.model.setup import Setup
from pgsim.study.analysis.cell_labels import change_label, group_label, joined
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import Tournament, same_game
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore
from pgsim.words import count, listed

MOST_ARMS_TOLD = 4  # beyond this the arms are told together
MANY_PAIRINGS = 5
SAMPLE_CELLS = 4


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
    return f"What is the effect of {listed(study.compare)}?"


def played(stored: ResultStore) -> str:
    """How many games were played, and of what."""

    def each(part: Callable[[Setup], str]) -> str:
        return listed(list(dict.fromkeys(part(cell.setup) for cell in stored.cells)), most=6)

    strategies = dict.fromkeys(strategy.name for cell in stored.cells for strategy in cell.setup.strategies)
    return (
        f"{count(stored.games, 'game')} in {count(len(stored.cells), 'cell')}, "
        f"seed {stored.study.seed}: {each(lambda setup: setup.edition)} on {each(lambda setup: setup.map)}, "
        f"for {each(lambda setup: str(setup.players))} players, played by {listed(list(strategies), most=8)}."
    )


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
    return joined(group_label(stored, cell), "" if only_arm else change_label(stored, cell))


def of_play(summary: Summary, frame: pl.DataFrame) -> pl.DataFrame:
    """Without the rules' counters: that a rule fires more often when it is on is no finding."""
    return frame.filter(
        pl.col("metric").is_in([m.name for m in summary.metrics.values() if not m.counts_rule])
    )


def headline_metrics(summary: Summary) -> list[str]:
    """The metrics to show where there is no room for all."""
    seat = ["win_first_strategy", "win_order_1_vs_par", "win_order_1"]
    return ["rounds", "winner_powered", next(name for name in seat if name in summary.metrics)]


def sample_cells(stored: ResultStore) -> list[Cell]:
    """As many cells as one chart shows well: the first group's, or the first ones if nothing is compared."""
    return (stored.groups[0] if arms(stored) else stored.cells)[:SAMPLE_CELLS]
