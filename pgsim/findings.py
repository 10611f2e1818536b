"""The experiments as Python users call them: each runs one from experiments/, and joins it to its report."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from pgsim.disk import check_writable, optional_path
from pgsim.experiments.audit.run import run_audit
from pgsim.experiments.balance.run import MET, search_and_confirm
from pgsim.experiments.balance.spec import read_goal
from pgsim.experiments.balance.variant_file import check_can_be_written, write_variant
from pgsim.experiments.experiment import Experiment
from pgsim.experiments.value.cities import city_values
from pgsim.experiments.value.plants import chosen_plants, plant_values
from pgsim.experiments.value.rounds import cash_values, order_values
from pgsim.loading.setup import Game
from pgsim.loading.values import number, parse_int
from pgsim.model.limits import MAX_MONEY
from pgsim.parallel import workers
from pgsim.parallel.budget import default_games
from pgsim.report import html, terminal
from pgsim.report.audit import page as audit_page
from pgsim.report.audit.sentences import fixes
from pgsim.report.document import Document, Passage
from pgsim.report.experiments.balance import balance_document
from pgsim.report.experiments.cities import cities_document
from pgsim.report.experiments.plants import plants_document
from pgsim.report.experiments.rounds import cash_document, order_document
from pgsim.study.spec import Study

PLANT_GAMES = default_games(80_000, with_experts=1500)
CITY_GAMES = default_games(10_000, with_experts=500)
ROUND_GAMES = default_games(4000, with_experts=300)
AUDIT_GAMES = default_games(4000, with_experts=100)


@dataclass(frozen=True, repr=False)
class Finding:
    """What `advise`, `audit`, `balance`, `compare`, `review`, `what_if` and the `value_` functions return.

    `tables` has its figures as polars DataFrames, by name, and `facts` is a dict of what was played and
    found. Win shares, and gains in them, lie on a scale of 0 to 1. A figure that was not measured is null.
    """

    tables: Mapping[str, pl.DataFrame]
    facts: Mapping[str, Any]
    _document: Document

    @property
    def table(self) -> pl.DataFrame:
        """The main table: the first of `tables`."""
        return next(iter(self.tables.values()))

    @property
    def title(self) -> str:
        """The question that it answers."""
        return self._document.title

    @property
    def played(self) -> str:
        """The games that the answer rests on, in words."""
        return self._document.played

    @property
    def sentences(self) -> list[str]:
        """The answer in words."""
        passages = [block for block in self._document.answer if isinstance(block, Passage)]
        return [sentence for passage in passages for sentence in passage.sentences]

    def plot(self) -> Figure:
        """Its chart, as a matplotlib figure."""
        return self._document.figure()

    def to_dict(self) -> dict[str, Any]:
        """All of it as JSON data."""
        tables = {name: table.to_dicts() for name, table in self.tables.items()}
        return {"title": self.title, **self.facts, "tables": tables, "sentences": self.sentences}

    def show(self) -> None:
        """Print the tables and what they say."""
        terminal.show(self._document)

    def __repr__(self) -> str:
        return f"<Finding: {self.title} Tables: {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        return html.as_notebook_cell(self._document)


def value_plants(
    game: Game = None,
    *,
    plants: Sequence[int | str] | None = None,
    precision: float = 3,
    games: int = PLANT_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """Each plant's fair price, and the win share gained by buying it at its number.

    At a turn to offer, the seat gets the plant at a price, or goes without it; the fair price makes the two
    equal. It is sought to ±`precision` Elektro, and to twice that by stage and for rare plants, in about
    `games` games at most. `game` has the keys of a study's [game]. Tables: `plants` and `stages`.
    """
    experiment, precision = Experiment(game, games, seed), number(precision, "precision", 0.1, 100)
    deck = chosen_plants(experiment.setup, plants)
    with workers(jobs, scheduler):
        tables = plant_values(experiment, deck, precision)
    return Finding(tables, experiment.facts(), plants_document(experiment, tables, deck))


def value_cities(
    game: Game = None,
    *,
    games: int = CITY_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """What each starting city is worth, by zone and pick, and each first plant.

    One builder of round 1 is made to start in every open city in turn, and then plays on as it likes.
    `game` has the keys of a study's [game]. Tables: `cities`, `by_pick`, `by_zone`, `by_zone_and_pick`,
    `confirmed` and `first_plants`.
    """
    experiment = Experiment(game, games, seed)
    with workers(jobs, scheduler):
        tables = city_values(experiment)
    return Finding(tables, experiment.facts(), cities_document(experiment, tables))


def value_order(
    game: Game = None,
    *,
    games: int = ROUND_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """What each place in the player order is worth, by round.

    As a round opens, one seat is put in each place for that round, and the game is played on.
    `game` has the keys of a study's [game]. Tables: `places` and `last_over_first`.
    """
    experiment = Experiment(game, games, seed)
    with workers(jobs, scheduler):
        tables = order_values(experiment)
    return Finding(tables, experiment.facts(), order_document(experiment, tables))


def value_cash(
    game: Game = None,
    *,
    amount: int = 10,
    games: int = ROUND_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """What a gift of `amount` Elektro is worth, by round and by place in the order.

    As a round opens, each seat in turn gets the gift, and the game is played on.
    `game` has the keys of a study's [game]. Tables: `rounds`, `places` and `standing`.
    """
    experiment, amount = Experiment(game, games, seed), parse_int(amount, "amount", 0, MAX_MONEY)
    with workers(jobs, scheduler):
        tables = cash_values(experiment, amount)
    return Finding(tables, experiment.facts() | {"amount": amount}, cash_document(experiment, tables, amount))


def balance(
    study: str | os.PathLike[str] | Study,
    *,
    out: str | os.PathLike[str] | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """Search for the rule values that meet the target of a study's [balance] table.

    The best are confirmed on `games` fresh games. `facts["met"]` says whether they meet the target, and
    `facts["rules"]` gives them. With `out` they are written, met or not, as an edition file.
    Table: `metrics`.
    """
    study = Study(study, games=games, seed=seed)
    goal, path = read_goal(study), optional_path(out)
    if path:
        check_can_be_written(path, goal)
    with workers(jobs, scheduler):
        found = search_and_confirm(goal)
    verdict, rules, games = found.verdict, goal.changes(found.point), found.games
    overruled = write_variant(path, goal, rules, f"{study.title} (the target is {verdict})") if path else []
    facts = {"met": verdict == MET, "verdict": verdict, "rules": rules, "seed": goal.seed, "games": games}
    return Finding({"metrics": found.table}, facts, balance_document(study.title, found, path, overruled))


def audit(
    game: Game = None,
    *,
    out: str | os.PathLike[str] | None = None,
    games: int = AUDIT_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """Check a map and a deck as their designer would. With `out`, write the page and the tables there.

    `facts` lists the `weak_plants`, `strong_plants`, `weak_starts`, `strong_starts` and `unused_links`, each
    worst first, and the `fixes` to make first. `game` has the keys of a study's [game].
    Tables: `plants`, `starts`, `links`, `cities`, `measures`, `printed` and `zones`.
    """
    experiment, folder = Experiment(game, games, seed), optional_path(out)
    if folder:
        check_writable(folder / audit_page.PAGE)
    with workers(jobs, scheduler):
        found = run_audit(experiment)
    if folder:
        audit_page.write(found, folder)
    facts = experiment.facts() | found.lists() | {"fixes": fixes(found), "games": experiment.games}
    return Finding(found.tables, facts, audit_page.brief(found, folder))
