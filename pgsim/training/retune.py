"""Adapts a table's players to its rules, for a study's `retune`."""

from dataclasses import replace

from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import notice
from pgsim.training.duel import duel_on_fresh_deals
from pgsim.training.tune.search import as_adapted, search_parameters

SPREAD = 0.04  # of a parameter's range: the start is good already


def retune(setup: Setup, seed: int, games: int) -> Setup:
    """The set-up with each of its strategies adapted in self-play. Robots stay as they are."""
    adapted = {start: _adapt(setup, start, seed, games) for start in dict.fromkeys(setup.strategies)}
    return setup.with_strategies([adapted[strategy] for strategy in setup.strategies])


def _adapt(setup: Setup, start: Strategy, seed: int, games: int) -> Strategy:
    """A short search can end worse than it began, so its result must be shown stronger on fresh deals."""
    if start.traits.adapts_by != "tuning":
        return start
    found = search_parameters(setup, start, None, games, seed, spread=SPREAD)
    challenger = replace(as_adapted(found), name="retuned")
    duel = duel_on_fresh_deals(setup, challenger, as_adapted(start), max(games // 10, 100), seed)
    stronger = duel.verdict == "stronger"
    notice(f"{duel} {'It plays.' if stronger else f'{start.name} stays as it was.'}")
    return found if stronger else start
