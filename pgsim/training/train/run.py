"""`pgsim.train`: a training, checked on fresh deals and written to a strategy file."""

import os
from dataclasses import replace
from pathlib import Path

from pgsim.errors import InputError
from pgsim.loading.setup import Game, as_setup, given_keys, with_named_strategies
from pgsim.loading.strategy import EXPERT
from pgsim.loading.values import parse_int, parse_seed
from pgsim.model.limits import MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import workers
from pgsim.training.duel import check_games
from pgsim.training.strategy_file import Adapted, adapt_and_write
from pgsim.training.train.loop import Schedule, train_network
from pgsim.training.train.self_play import SelfPlay

GAMES = 48_000
CHECK_GAMES = 4000
ADAPTING_RATES, LEARNING_RATES = (1e-3, 1e-4), (4e-3, 3e-4)  # from a trained network, and from a blank one
WATCHED_SHARE = 0.2  # of the games from a blank one


class Training(Adapted):
    """What `train` made. `out` is the strategy file, which can be given wherever a strategy is taken.

    `after` is its duel, on fresh deals, with the opponent or else with the start; after a start from `blank`,
    with `balanced`. `before` is the start's duel with the opponent, or None.
    """


def train(
    game: Game = None,
    *,
    out: str | os.PathLike[str],
    against: object = None,
    games: int = GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Training:
    """Train the learned player, in self-play or `against` a strategy, and write the strategy file `out`.

    `game` has the keys of a study's [game]. Its one strategy is the start: `expert` unless it names a
    trained file or `blank`. If it is stopped, the same call carries on. A file that is already at `out` is
    kept beside it, as a backup.
    """
    setup, path = _expert_by_default(game), Path(out).expanduser()
    games, seed = parse_int(games, "games", 1, MAX_GAMES), parse_seed(seed)

    def adapt(start: Strategy, opponent: Strategy | None, saved: Path) -> Strategy:
        return train_strategy(setup, start, opponent, games, seed, saved)

    with workers(jobs, scheduler):
        checks = check_games(games, most=CHECK_GAMES)
        _, after, before = adapt_and_write(
            setup, against, path, adapt, done="trained", check_games=checks, seed=seed
        )
    return Training(path, after, before)


def train_strategy(
    setup: Setup, start: Strategy, opponent: Strategy | None, games: int, seed: int, saved: Path | None = None
) -> Strategy:
    """The strategy with the network that a training ends on. `saved` is its progress file."""
    if start.traits.adapts_by != "training":
        raise InputError(
            f"{start.name} has no network to train. Start from expert, blank or a trained file. "
            "Rules of thumb are adapted by `pgsim tune`."
        )
    if start.network:
        schedule = Schedule(games, 0, *ADAPTING_RATES)
    else:
        schedule = Schedule(games, round(games * WATCHED_SHARE), *LEARNING_RATES)
    self_play = SelfPlay([setup.with_strategies([start])], opponent, seed)
    return replace(start, network=train_network(self_play, start.network, schedule, saved))


def _expert_by_default(game: Game) -> Setup:
    if isinstance(game, Setup) or "strategies" in given_keys(game):
        return as_setup(game)
    return with_named_strategies(as_setup(game), [EXPERT])
