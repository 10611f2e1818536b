"""A tournament of strategies, from the cells that seat one A against a table of B."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from pgsim.stats.intervals import with_intervals
from pgsim.study.analysis.cell_labels import setting
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.builtin import strategy_wins
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

Pairing = tuple[str, str]  # the lone strategy, and that of the table


@dataclass(frozen=True)
class Tournament:
    """Strategies against each other under one set of rules. Each table's intervals are simultaneous."""

    label: str  # which rules, if the study has several
    par: float
    payoffs: pl.DataFrame  # strategy, against, estimate, low, high, games
    ranking: pl.DataFrame  # strategy, estimate, low, high, best_rank, worst_rank; empty unless all met all
    cycles: list[tuple[str, ...]]  # each beats the next, and the last beats the first

    def ranked(self, column: str) -> list[str]:
        """The names in the payoffs' `strategy` or `against`, from the strongest down."""
        names = self.payoffs[column]
        return [name for name in dict.fromkeys([*self.ranking["strategy"], *names]) if name in names]


def tournaments(stored: ResultStore, summary: Summary) -> list[Tournament]:
    """A tournament for each set of rules under which at least two pairings were played."""
    by_game: dict[int, list[Cell]] = {}  # by the first of the cells that differ only in who plays
    for cell in filter(_pairings, stored.cells):
        first = next((index for index in by_game if same_game(stored.cells[index], cell)), cell.index)
        by_game.setdefault(first, []).append(cell)
    return [_tournament(summary, cells, len(by_game) > 1) for cells in by_game.values() if _is_contest(cells)]


def _pairings(cell: Cell) -> list[Pairing]:
    """With two players each is the lone one; otherwise there is at most one pairing."""
    seats = Counter(strategy.name for strategy in cell.setup.strategies)
    if len(seats) != 2:
        return []
    one, other = seats
    return [(lone, table) for lone, table in ((one, other), (other, one)) if seats[lone] == 1]


def same_game(one: Cell, other: Cell) -> bool:
    """Whether two cells differ in nothing but who plays."""
    parts = ("players", "rules", "zones", "plants", "board", "house_rules")
    return all(getattr(one.setup, part) == getattr(other.setup, part) for part in parts)


def _is_contest(cells: Sequence[Cell]) -> bool:
    """Whether there are several pairings, and each name stands for one strategy throughout."""
    seated = [strategy for cell in cells for strategy in cell.setup.strategies]
    by_name = {strategy.name: strategy for strategy in seated}
    several = len({_pairings(cell)[0] for cell in cells}) > 1
    return several and all(by_name[strategy.name] == strategy for strategy in seated)


def _tournament(summary: Summary, cells: Sequence[Cell], labelled: bool) -> Tournament:
    played = {pairing: cell.index for cell in cells for pairing in _pairings(cell)}
    par = 1 / cells[0].setup.players
    wanted = [(strategy_wins(lone).name, {index: 1}, lone, table) for (lone, table), index in played.items()]
    shares = summary.moments.contrasts(wanted, strategy=str, against=str)
    shares = with_intervals(shares, share=True, comparisons=len(played))
    payoffs = shares.select("strategy", "against", "estimate", "low", "high", "games")
    common = {key: value for key, value in cells[0].keys.items() if all(c.keys[key] == value for c in cells)}
    label = ", ".join(setting(*pair) for pair in common.items()) if labelled else ""
    return Tournament(label, par, payoffs, _ranking(summary, played, par), cycles(beats(payoffs, par)))


def _ranking(summary: Summary, played: Mapping[Pairing, int], par: float) -> pl.DataFrame:
    """By mean win share against every table, a strategy's own table counting as par."""
    tables = list(dict.fromkeys(table for _, table in played))
    entrants = [
        name
        for name in dict.fromkeys(lone for lone, _ in played)
        if all(table == name or (name, table) in played for table in tables)
    ]
    wanted = [
        (strategy_wins(name).name, {played[name, t]: 1 / len(tables) for t in tables if t != name}, name)
        for name in entrants
    ]
    own_table = pl.Series([par / len(tables) * (name in tables) for name in entrants], dtype=pl.Float64)
    scores = summary.moments.contrasts(wanted, strategy=str)
    scores = scores.with_columns(pl.col("estimate", "lowest", "highest") + own_table)
    scores = with_intervals(scores, comparisons=len(entrants), jump=scores["event_size"])
    lows, highs = scores["low"].fill_null(0), scores["high"].fill_null(1)
    return scores.select(
        "strategy",
        "estimate",
        "low",
        "high",
        pl.Series("best_rank", [1 + (lows > high).sum() for high in highs], dtype=pl.Int64),
        pl.Series("worst_rank", [len(entrants) - (highs < low).sum() for low in lows], dtype=pl.Int64),
    ).sort("estimate", descending=True, nulls_last=True, maintain_order=True)


def beats(payoffs: pl.DataFrame, par: float) -> list[Pairing]:
    """A beats B if one A is surely above par against a table of B, and the reverse is not so too."""
    above = payoffs.filter(pl.col("low") > par).select("strategy", "against").rows()
    return [(lone, table) for lone, table in above if (table, lone) not in above]


def cycles(wins: Sequence[Pairing]) -> list[tuple[str, ...]]:
    """The shortest cycle through each win that lies on one, each told once, from its first name."""
    found = set()
    for winner, loser in wins:
        if path := _shortest_path(wins, loser, winner):
            start = path.index(min(path))
            found.add(path[start:] + path[:start])
    return sorted(found, key=lambda cycle: (len(cycle), cycle))


def _shortest_path(wins: Sequence[Pairing], start: str, goal: str) -> tuple[str, ...]:
    paths: deque[tuple[str, ...]] = deque([(start,)])
    seen = {start}
    while paths:
        path = paths.popleft()
        if path[-1] == goal:
            return path
        beaten = [loser for winner, loser in wins if winner == path[-1] and loser not in seen]
        seen.update(beaten)
        paths.extend((*path, loser) for loser in beaten)
    return ()
