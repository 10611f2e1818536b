"""Adapts a table's players to its rules, for a study's `retune`."""

from dataclasses import replace

import numpy as np

from pgsim.model.limits import MAX_SEED
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import notice
from pgsim.training.duel import check_games, duel_on_fresh_deals
from pgsim.training.strategy_file import as_adapted
from pgsim.training.train.run import CHECK_GAMES, train_strategy
from pgsim.training.tune.search import search_parameters

SPREAD = 0.04  # of a parameter's range: the start is good already


def retune(setup: Setup, seed: int, games: int, training_games: int | None = None) -> Setup:
    """The set-up with each of its strategies adapted in self-play. Robots stay as they are.

    Parameters are tuned with `games` games, and so is a network trained unless `training_games` is given.
    """
    adapted = {start: start for start in setup.strategies}
    for start in adapted:
        if start.traits.adapts_by == "tuning":
            adapted[start] = _tuned(setup, start, seed, games)
        elif start.traits.adapts_by == "training":
            adapted[start] = _trained(setup, start, seed, training_games or games)
    return setup.with_strategies([adapted[strategy] for strategy in setup.strategies])


def retuning_seed(study_seed: int, retuning: int) -> int:
    """The seed of one of a study's retunings, whose deals are not those of the study or of another."""
    if retuning == 0:
        return MAX_SEED - study_seed
    return int(np.random.SeedSequence([retuning, study_seed]).generate_state(1, np.uint64)[0]) & MAX_SEED


def _tuned(setup: Setup, start: Strategy, seed: int, games: int) -> Strategy:
    """A short search can end worse than it began, so its result must be shown stronger on fresh deals."""
    found = search_parameters(setup, start, None, games, seed, spread=SPREAD)
    return _checked(setup, start, found, check_games(games), seed, plays_if=("stronger",))


def _trained(setup: Setup, start: Strategy, seed: int, games: int) -> Strategy:
    """Training seldom harms, and its duel is too short to show a small gain: it plays unless shown weaker."""
    found = train_strategy(setup, start, None, games, seed)
    checks = check_games(games, most=CHECK_GAMES)
    return _checked(setup, start, found, checks, seed, plays_if=("stronger", "even", "unclear"))


def _checked(
    setup: Setup, start: Strategy, found: Strategy, games: int, seed: int, plays_if: tuple[str, ...]
) -> Strategy:
    challenger = replace(as_adapted(found), name="retuned")
    duel = duel_on_fresh_deals(setup, challenger, as_adapted(start), games, seed)
    plays = duel.verdict in plays_if
    notice(f"{duel} {'It plays.' if plays else f'{start.name} stays as it was.'}")
    return found if plays else start
