"""What a place in the player order, and a gift of cash, are worth in each round."""

from functools import partial

from pgsim.experiments.experiment import Experiment, Tables
from pgsim.experiments.forks import fork_cash, fork_order

REACHED = 0.2  # of games; later rounds are not forked


def order_values(experiment: Experiment) -> Tables:
    """The gain of each place over one drawn at random, and of the last over the first."""
    fork = partial(fork_order, experiment.last_round(REACHED))
    columns = {"round": int, "place": int, "gain": float, "ends": float}
    wanted = [("gain", ["round", "place"]), ("ends", ["round"])]
    places, ends = experiment.estimates(fork, columns, experiment.games, wanted)
    return {"places": places, "last_over_first": ends}


def cash_values(experiment: Experiment, amount: int) -> Tables:
    """The gain from a gift, by round and by place, and each place's win share without it."""
    fork = partial(fork_cash, experiment.last_round(REACHED), amount)
    columns = {"round": int, "place": int, "gain": float, "win": float}
    wanted = [("gain", ["round"]), ("gain", ["round", "place"]), ("win", ["round", "place"])]
    rounds, places, standing = experiment.estimates(fork, columns, experiment.games, wanted)
    return {"rounds": rounds, "places": places, "standing": standing}
