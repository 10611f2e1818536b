"""Each seat's chances in a position of a recorded game, as it stands and after some alternatives."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import polars as pl

from pgsim.errors import IllegalMove, InputError
from pgsim.experiments.what_if.alternatives import Step, go_on_to_a_player, in_words, read_steps, take_step
from pgsim.game.match import Match
from pgsim.game.positions import Position, check_keys
from pgsim.game.records.files import Record, as_record, read_records
from pgsim.game.records.replay import MAX_ROUNDS
from pgsim.loading.house_rules import with_code
from pgsim.loading.setup import setup_from_record, with_named_strategies
from pgsim.loading.values import as_list, error_context, parse_int, short_repr
from pgsim.model.limits import MAX_GAMES, MAX_SEED
from pgsim.model.setup import Setup
from pgsim.parallel import map_unordered, pieces, progress, stop_event, workers
from pgsim.parallel.budget import games_to_play, task_size
from pgsim.stats import possible
from pgsim.stats.by_deal import means, moments, pooled

AS_IT_STANDS = "as it stands"
MOST_ON_THREADS = 20_000  # playouts; for more, processes are worth starting
TASK_PLAYOUTS = 2500
BY = ["alternative", "seat"]

Alternatives = Mapping[str, Sequence[Step]]


@dataclass(frozen=True)
class Chances:
    """A position, and a `table` of each seat's win share and gain in each alternative."""

    setup: Setup
    match: Match
    table: pl.DataFrame
    movers: Mapping[str, int]  # the seat that makes each alternative's first move
    games: int
    seed: int


def read_position(
    record: str | os.PathLike[str] | Record,
    game: int,
    round: int | None,
    move: int,
    strategies: object,
    house_rules: object = None,
) -> Position:
    """The position before that move of that round, with every mistake in the record refused."""
    if round is None and move != 1:
        raise InputError("A move is counted within its round: give the round too.")
    round = None if round is None else parse_int(round, "round", 1, MAX_ROUNDS)
    move = parse_int(move, "move", 1, 10**6)
    found = as_record(record) if isinstance(record, Mapping) else _read(Path(record).expanduser(), game)
    with nullcontext() if isinstance(record, Mapping) else error_context(record), _as_input_error():
        check_keys(found)
        setup = with_named_strategies(setup_from_record(found), as_list(strategies))
        setup = replace(setup, house_rules=with_code(setup.house_rules, house_rules, Path.cwd()))
        position = Position(found, setup, round, move)
        position.reach()
        position.readings()
    return position


def chances(
    position: Position, alternatives: object, games: int, seed: int, jobs: int | None, scheduler: str | None
) -> Chances:
    """Play the position on, as it stands and after each alternative, or else after the record's own move."""
    games, seed = games_to_play(games, position.setup), parse_int(seed, "seed", 0, MAX_SEED)
    (match, played), tried = position.reach(), _named(alternatives)
    if played is not None and not tried:
        tried = {f"as played: {in_words([played])}": read_steps(played)}
    tried = {AS_IT_STANDS: [], **tried}
    _play(position, tried, seed, range(1))  # an illegal alternative is refused before any worker starts
    with _as_input_error():
        go_on_to_a_player(match)
    with workers(jobs, scheduler):
        table = _table(position, tried, seed, games)
    movers = {name: _first_seat(steps, match.actor) for name, steps in tried.items()}
    return Chances(position.setup, match, table, movers, games, seed)


def _first_seat(steps: Sequence[Step], actor: int) -> int:
    return actor if not steps or steps[0][0] is None else int(steps[0][0])


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except IllegalMove as fault:
        raise InputError(str(fault)) from None


def _read(path: Path, game: int) -> Record:
    for _, record in islice(read_records(path), parse_int(game, "game", 1, MAX_GAMES) - 1, None):
        return record
    raise InputError(f"{path}: there is no game {game} in this file")


def _named(alternatives: object) -> dict[str, list[Step]]:
    listed = [] if alternatives is None else as_list(alternatives)
    pairs = alternatives.items() if isinstance(alternatives, Mapping) else [(None, item) for item in listed]
    named: dict[str, list[Step]] = {}
    for name, alternative in pairs:
        with error_context(f"the alternative {short_repr(alternative)}"):
            steps = read_steps(alternative)
        label = str(name or (alternative if isinstance(alternative, str) else in_words(steps))).strip()
        if not label or label in named or label == AS_IT_STANDS:
            raise InputError(
                f"Each alternative needs a name of its own; {short_repr(label)} is empty or taken."
            )
        named[label] = steps
    return named


def _play(position: Position, alternatives: Alternatives, seed: int, playouts: range) -> pl.DataFrame:
    """Each playout's wins. The deck is dealt again before the alternative, which may itself draw a card."""
    matches, weights = zip(*position.readings(), strict=True)
    chooser, stop = Random(seed * MAX_GAMES + playouts.start), stop_event()
    wins = np.empty((len(alternatives), position.setup.players, len(playouts)))
    for playout, match in enumerate(chooser.choices(matches, weights, k=len(playouts))):
        if stop and stop.is_set():
            raise KeyboardInterrupt
        dealt, key = match.copy(), chooser.getrandbits(64)
        dealt.redeal(chooser.getrandbits(64))
        for index, (name, steps) in enumerate(alternatives.items()):
            fork = dealt.copy()
            try:
                for step in steps:
                    take_step(fork, step)
            except IllegalMove as fault:
                raise InputError(f"the alternative {short_repr(name)}: {fault}") from None
            wins[index, :, playout] = fork.play_out(key)[0]
    wins = np.nan_to_num(wins)
    columns = dict(zip([*BY, "deal"], np.indices(wins.shape).reshape(3, -1), strict=True))
    return pl.DataFrame(columns | {"win": wins.ravel(), "gain": (wins - wins[0]).ravel()})


def _table(position: Position, alternatives: Alternatives, seed: int, games: int) -> pl.DataFrame:
    tasks = pieces(range(games), task_size(TASK_PLAYOUTS, position.setup))
    play = partial(_play, position, alternatives, seed)
    wins: list[pl.DataFrame] = []
    gains: list[pl.DataFrame] = []
    with progress(games * len(alternatives), "Playing on") as advance:
        for rows in map_unordered(play, tasks, processes=games > MOST_ON_THREADS):
            wins = [pooled([*wins, moments(rows, "win", BY)], BY)]
            gains = [pooled([*gains, moments(rows.filter(pl.col("alternative") > 0), "gain", BY)], BY)]
            advance(rows.height // position.setup.players)
    gained = means(gains[0], BY, within=possible.GAIN, simultaneous=True)
    return (
        means(wins[0], BY, share=True, within=possible.SHARE, simultaneous=False)
        .select(*BY, "estimate", "low", "high")
        .join(gained.select(*BY, gain="estimate", gain_low="low", gain_high="high"), BY, how="left")
        .sort(BY)
        .with_columns(pl.col("alternative").replace_strict(dict(enumerate(alternatives))))
    )
