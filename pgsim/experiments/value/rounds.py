"""What a place in the player order, and a gift of cash, are worth in each round."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from pgsim.experiments.experiment import Experiment
from pgsim.experiments.forks import fork_cash, fork_order
from pgsim.loading.setup import Game
from pgsim.loading.values import parse_int
from pgsim.model.limits import MAX_MONEY
from pgsim.parallel import workers
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.document import Table
from pgsim.report.experiments.phrases import Finding, gain, points, rows_by, sign_of, too_few
from pgsim.study.metrics.builtin import ORDINALS
from pgsim.study.metrics.metric import SHARE
from pgsim.words import joined

GAMES = 4000
REACHED = 0.2  # of games; later rounds are not forked
USUAL = 0.9  # of games reach the last round that the sentences speak of
MOST_ROUNDS = 20
GAIN = "Win share gained (points)"
INTERVALS = (
    "Lines are 95% intervals by deal, which hold together in each panel. A bare mark has too few games."
)
KEY = "± is a 95% interval by deal; those of the places hold together, and so do those of the last column."
BLACK = 7  # as a place, it has a colour that no seat has


def value_order(
    game: Game = None,
    *,
    games: int = GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """What each place in the player order is worth, by round.

    As a round opens, one seat is put in each place for that round, and the game is played on.
    `game` has the keys of a study's [game]. Tables: `places` and `last_over_first`.
    """
    experiment = Experiment(game, games, seed)
    fork = partial(fork_order, _last_round(experiment, REACHED))
    columns = {"round": int, "place": int, "gain": float, "ends": float}
    with workers(jobs, scheduler):
        places, ends = experiment.estimates(
            fork, columns, experiment.games, [("gain", ["round", "place"]), ("ends", ["round"])]
        )
    names = ORDINALS[: experiment.setup.players]
    title = "Win share gained over a place drawn at random, in points"
    chart = Chart(
        [
            _by_place("A place, against one drawn at random", places, GAIN, 0),
            _by_place("Last place, against first", ends.with_columns(place=BLACK), GAIN, 0),
        ],
        [f"{name} in order" for name in names],
        INTERVALS,
    )
    return Finding(
        "What is a place in the player order worth?",
        experiment.played(),
        {"places": places, "last_over_first": ends},
        [*_order_sentences(ends), *experiment.caveats()],
        [_table(title, places, names, "Last − first", ends)],
        chart.figure,
        experiment.facts(),
    )


def value_cash(
    game: Game = None,
    *,
    amount: int = 10,
    games: int = GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """What a gift of `amount` Elektro is worth, by round and by place in the order.

    As a round opens, each seat in turn gets the gift, and the game is played on.
    `game` has the keys of a study's [game]. Tables: `rounds`, `places` and `standing`.
    """
    experiment, amount = Experiment(game, games, seed), parse_int(amount, "amount", 0, MAX_MONEY)
    fork = partial(fork_cash, _last_round(experiment, REACHED), amount)
    columns = {"round": int, "place": int, "gain": float, "win": float}
    wanted = [("gain", ["round"]), ("gain", ["round", "place"]), ("win", ["round", "place"])]
    with workers(jobs, scheduler):
        rounds, places, standing = experiment.estimates(fork, columns, experiment.games, wanted)
    names = ORDINALS[: experiment.setup.players]
    chart = Chart(
        [
            _by_place(f"{amount} Elektro, to any player", rounds.with_columns(place=BLACK), GAIN, 0),
            _by_place(f"{amount} Elektro, by place", places, GAIN, 0),
            _by_place("With no gift (an association)", standing, "Win share (%)", 100 * _par(standing, 1)),
        ],
        [f"{name} in order" for name in names],
        INTERVALS,
    )
    shown = [
        _table(f"Win share gained from {amount} Elektro, in points", places, names, "Any place", rounds),
        _standing_table(standing, names),
    ]
    sentences = _cash_sentences(rounds, standing, amount, _last_round(experiment, USUAL))
    return Finding(
        f"What are {amount} Elektro worth?",
        experiment.played(),
        {"rounds": rounds, "places": places, "standing": standing},
        [*sentences, *experiment.caveats()],
        shown,
        chart.figure,
        experiment.facts() | {"amount": amount},
    )


def _last_round(experiment: Experiment, share: float) -> int:
    """The last round that this share of games reaches."""
    lengths = np.where(experiment.lengths > 0, experiment.lengths, experiment.setup.rules.round_limit)
    return min(int(np.quantile(lengths, 1 - share, method="lower")), MOST_ROUNDS)


def _par(standing: pl.DataFrame, round: int) -> float:
    """The mean of the places' win shares. It is below an equal share where playouts stop unfinished."""
    return float(standing.filter(round=round)["estimate"].to_numpy().mean())


def _by_place(title: str, frame: pl.DataFrame, y: str, reference: float) -> Panel:
    curves = panels.scaled(frame, 100).with_columns(x="round", series=pl.col("place") - 1)
    return panels.curves(title, curves, "Round", y, reference=reference)


def _table(
    title: str, places: pl.DataFrame, names: tuple[str, ...], last: str, rounds: pl.DataFrame
) -> Table:
    by_place = rows_by(places, "round", "place")
    rows = [
        [str(round), *(gain(by_place.get((round, place + 1))) for place in range(len(names))), gain(row)]
        for round, row in rows_by(rounds, "round").items()
    ]
    return Table(title, ["Round", *names, last], rows, range(1, len(names) + 2))


def _standing_table(standing: pl.DataFrame, names: tuple[str, ...]) -> Table:
    rows = [
        [str(round), *(wording.plus_minus(row, SHARE) for row in part.iter_rows(named=True))]
        for (round,), part in standing.group_by("round", maintain_order=True)
    ]
    title = "Win share by place as the round opens, with no gift (an association)"
    return Table(title, ["Round", *names], rows, range(1, len(names) + 1))


def _order_sentences(ends: pl.DataFrame) -> Iterator[str]:
    rows = rows_by(ends, "round")
    for sign, verb in ((1, "better"), (-1, "worse")):
        if rounds := [round for round, row in rows.items() if sign_of(row) == sign]:
            yield f"Last place is {verb} than first in round{'s' * (len(rounds) > 1)} {joined(rounds)}."
    if ends["low"].count() and not any(map(sign_of, rows.values())):
        yield "In no round is last place shown to be better or worse than first."
    yield from too_few(ends, "rounds")
    yield "A place lasts for its round; in round 1, only until the order is made anew after the auction."
    yield KEY


def _cash_sentences(rounds: pl.DataFrame, standing: pl.DataFrame, amount: int, late: int) -> Iterator[str]:
    gains = rows_by(rounds, "round")
    if late > 1 and {1, late} <= gains.keys() and gains[late]["low"] is not None:
        first, last = gains[1], gains[late]
        yield f"{amount} Elektro are worth {points(first)} in round 1, and {points(last)} in round {late}."
        if first["low"] > last["high"]:
            yield "The same sum counts for more early than late. That does not show that a lead widens."
        elif first["high"] < last["low"]:
            yield "The same sum counts for less early than late."
        else:
            yield "The same sum is not shown to count for more, or for less, early than late."
    middle = max(late // 2, 2)
    if (leader := rows_by(standing, "round", "place").get((middle, 1))) and leader["low"] is not None:
        share = wording.with_interval(leader, SHARE)
        yield f"The leader as round {middle} opens wins {share}, where par is {_par(standing, middle):.1%}."
    yield from too_few(rounds, "rounds")
    yield KEY
