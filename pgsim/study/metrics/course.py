"""Metrics of a game's course: comebacks, runaway leaders, inequality, shortages and idle markets.

A round is counted from the start, and a game that is over by then still counts. Otherwise a rule that only
shortens the game would seem to change them all.
"""

import re
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import polars as pl

from pgsim.loading.names import fold
from pgsim.model.limits import MAX_ROUNDS
from pgsim.study.metrics.metric import SHARE, Array, Games, Metric, from_values

STEP3_BY_ROUND = "step3_by_round_"  # how the names of those metrics begin
COMEBACK_CITIES = 2  # behind the leader; one city is a matter of who builds first


def _by_seat(games: Games, column: str) -> Array:
    return games[f"seats.{column}"].reshape(-1, games.setup.players)


@cache  # metrics of one round then share the function, and so what `Games.once` has from it
def _cities_behind(number: int) -> Callable[[Games], Array]:
    """By game and seat: NaN if the game's rounds are not kept, and 0 if it was over before that round."""

    def behind(games: Games) -> Array:
        players = games.setup.players
        found = np.full((len(games), players), np.nan, dtype=np.float32)
        for rows in games.rows("rounds"):
            table = rows.select("game", "round", "cities").collect()
            game, numbers, cities = (column.to_numpy() for column in table)
            first, then = np.flatnonzero(numbers == 1)[::players], np.flatnonzero(numbers == number)
            held = cities[then].reshape(-1, players)
            games.put(found, game[first], np.zeros((len(first), players)))
            games.put(found, game[then[::players]], held.max(axis=1, keepdims=True) - held)
        return found

    return behind


def _after_round(number: int, wins: Callable[[Array, Array], Array], if_over: float, games: Games) -> Array:
    """`wins` takes how many cities each seat is behind the leader, and its share of the win."""
    behind, found = games.once(_cities_behind(number)), np.full(len(games), np.nan)
    kept = np.flatnonzero(~np.isnan(behind[:, 0]) & games.finished)
    won = wins(behind[kept], _by_seat(games, "win")[kept])
    found[kept] = np.where(games["rounds"][kept] > number, won, if_over)
    return found


def _leader_wins(behind: Array, win: Array) -> Array:
    return np.asarray((win * (behind == 0)).sum(axis=1) / (behind == 0).sum(axis=1))


def _trailer_wins(behind: Array, win: Array) -> Array:
    return np.asarray((win * (behind >= COMEBACK_CITIES)).sum(axis=1))


def _gini(games: Games) -> Array:
    """Half the mean gap between two different seats, over the mean: 1 if one seat has every city."""
    seats = list(np.ascontiguousarray(_by_seat(games, "cities").T))
    gaps = sum(np.abs(one - other) for place, one in enumerate(seats) for other in seats[:place])
    return np.asarray(gaps / np.maximum(sum(seats) * (len(seats) - 1), 1))


def _rounds_sold_out(games: Games) -> Array:
    rules = games.setup.rules
    fuels = [fuel for fuel in rules.fuels if not (fuel == "uranium" and rules.uranium_mines)]
    gone = pl.any_horizontal((pl.col(f"price_{fuel}") > 0) & (pl.col(f"left_{fuel}") == 0) for fuel in fuels)
    found = np.full(len(games), np.nan)
    for rows in games.rows("rounds"):
        markets = rows.filter(seat=0).select("game", gone=gone).collect()  # every seat sees the same market
        games.put(found, *_sums_by_game(markets["game"].to_numpy(), markets["gone"].to_numpy()))
    return found


def _rounds_without_sale(games: Games) -> Array:
    busy = np.full(len(games), np.nan)
    for rows in games.rows("auctions"):
        sales = rows.filter(pl.col("plant") > 0).select("game", "round").collect()
        game, number = sales["game"].to_numpy(), sales["round"].to_numpy()
        opens_round = (np.diff(game, prepend=-1) != 0) | (np.diff(number, prepend=-1) != 0)
        games.put(busy, *_sums_by_game(game, opens_round))
    return np.asarray(games["rounds"] - busy)


def _sums_by_game(game: Array, values: Array) -> tuple[Array, Array]:
    """Of rows that are in the order of their games."""
    starts = np.flatnonzero(np.diff(game, prepend=-1))
    return game[starts], np.add.reduceat(values.astype(np.int32), starts)


_OF_STANDINGS = ("game", "rounds", "seats.win")


# fmt: off
def _comeback(number: int | str) -> Metric:
    return Metric(f"comeback_round_{number}", f"Comeback from round {number}",
                  f"Comebacks: games won by a player who was {COMEBACK_CITIES} or more cities behind the "
                  f"leader after round {number}. A game that is over by then has none",
                  SHARE, 0.02, f"a player well behind after round {number} wins {{}} [more|less] often",
                  _OF_STANDINGS, *from_values(lambda g: _after_round(int(number), _trailer_wins, 0, g)),
                  needs_detail=True)


def _winner_known(number: int | str) -> Metric:
    return Metric(f"winner_known_round_{number}", f"Round {number} leader wins",
                  f"How early the winner is known: win share of a player with the most cities after round "
                  f"{number}. In a game that is over by then, the winner is the leader",
                  SHARE, 0.02, f"the leader after round {number} wins {{}} [more|less] often",
                  _OF_STANDINGS, *from_values(lambda g: _after_round(int(number), _leader_wins, 1, g)),
                  has_par=True, needs_detail=True)


def _step3_by(number: int | str) -> Metric:
    return Metric(f"{STEP3_BY_ROUND}{number}", f"Step 3 by round {number}",
                  f"Games whose Step 3 comes in round {number} or before. One that ends first counts as not",
                  SHARE, 0.02, f"Step 3 comes by round {number} {{}} [more|less] often", ("step3_round",),
                  lambda games: (games["step3_round"] > 0) & (games["step3_round"] <= int(number)),
                  varies=lambda setup: not setup.rules.beginner)


_share_of_rounds = partial(from_values, per="rounds")
COURSE = [
    _comeback(5),
    _winner_known(5),
    _step3_by(8),
    Metric("city_gini", "Inequality of cities",
           "Gini coefficient of the cities held at the end: 0 if all have as many, 1 if one player has all",
           "Gini", 0.005, "the inequality of cities (Gini) is {} [higher|lower]", ("seats.cities",), _gini,
           limits=lambda _: (0, 1), fractional=True),
    Metric("sell_outs", "Rounds with a sell-out", "Rounds in which the players buy the last token of a fuel",
           SHARE, 0.02, "a fuel sells out in a round {} [more|less] often", ("game", "rounds"),
           *_share_of_rounds(_rounds_sold_out), needs_detail=True),
    Metric("rounds_without_sale", "Rounds with no sale", "Rounds in which no player buys a plant",
           SHARE, 0.02, "a round passes with no sale {} [more|less] often", ("game", "rounds"),
           *_share_of_rounds(_rounds_without_sale), needs_detail=True),
]
# fmt: on

OF_A_ROUND = {make("N").name: make for make in (_comeback, _winner_known, _step3_by)}


def of_a_round(name: str) -> Metric | None:
    """The metric that a name such as step3_by_round_7 asks for, if any."""
    for pattern, make in OF_A_ROUND.items():
        found = re.fullmatch(rf"{fold(pattern[:-1])}([0-9]{{1,4}})", fold(name))
        if found and 1 <= int(found[1]) <= MAX_ROUNDS:
            return make(int(found[1]))
    return None
