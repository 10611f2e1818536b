"""Reviews with made-up chances and mistakes, and records that stop early."""

import numpy as np
import polars as pl

from pgsim.experiments.review.result import CHANCES, MISTAKES, Review
from pgsim.game.records.turns import Turns
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup, setup_from_record

NAMES = ("Ann", "Bo", "Cleo", "Dev", "Eve", "Finn")


def recorded(**settings):
    return Simulator(resolve_setup(settings)).record(1, 0)


def cut(record, round, moves):
    """As somebody would type it: so many moves of that round, no figures, and only the cards seen."""
    rounds = [{"moves": entry["moves"]} for entry in record["rounds"][:round]]
    rounds[-1]["moves"] = rounds[-1]["moves"][:moves]
    typed = {key: record[key] for key in ("edition", "map", "players", "rules", "regions", "order", "market")}
    typed |= {"deck": record["deck"], "rounds": rounds}
    drawn = {event.card for turn in Turns(typed, setup_from_record(typed)) for event in turn.events}
    seen = max((place + 1 for place, card in enumerate(record["deck"]) if card in drawn), default=0)
    return typed | {"deck": record["deck"][:seen]}


def first(record, round, verb):
    """The round, number and seat of the first such move in that round."""
    moves = enumerate(record["rounds"][round - 1]["moves"], 1)
    return next((round, number, move[0]) for number, move in moves if move[1] == verb)


def made_up(record, mistakes=(), names=NAMES):
    """Each mistake is a round, move, seat and the two texts. They cost 20 points, 19 and so on."""
    setup, random = setup_from_record(record), np.random.default_rng(0)
    strength, chances = np.zeros(setup.players), []
    for round, entry in enumerate(record["rounds"], 1):
        for move in range(3, len(entry["moves"]) + 1, 3):
            strength += random.normal(0, 0.12, setup.players)
            shares = enumerate(np.exp(strength) / np.exp(strength).sum())
            chances += [(round, move, seat, x, 0.9 * x, 0.9 * x + 0.06) for seat, x in shares]
    costs = [(*row, *((np.array([20, 17, 23]) - rank) / 100)) for rank, row in enumerate(mistakes)]
    frames = pl.DataFrame(chances, CHANCES, orient="row"), pl.DataFrame(costs, MISTAKES, orient="row")
    return Review(record, setup, tuple(names[: setup.players]), *frames, len(chances) // setup.players, 1)
