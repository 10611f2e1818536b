"""`what_if`, `advise` and `review` as Python users call them: each joins an experiment to its report."""

import os
from pathlib import Path

from pgsim.disk import check_writable, write_atomically
from pgsim.errors import InputError
from pgsim.experiments.advice.moves import advice
from pgsim.experiments.review.run import review_game
from pgsim.experiments.what_if.chances import chances
from pgsim.experiments.what_if.source import (
    Source,
    is_position_file,
    naming,
    read_game,
    read_position,
    write_position,
)
from pgsim.findings import Finding
from pgsim.game.mix import MIX
from pgsim.loading import names
from pgsim.loading.strategy import DEFAULT
from pgsim.loading.values import as_list, parse_int, parse_seed
from pgsim.parallel import workers
from pgsim.parallel.budget import default_games
from pgsim.report.experiments.advice import advice_document
from pgsim.report.experiments.what_if import what_if_document
from pgsim.report.review.brief import review_document
from pgsim.report.review.page import review_page

WHAT_IF_GAMES = default_games(20_000, with_experts=4000)
ADVICE_GAMES, REVIEW_GAMES = 800, 640
MOST_PLAYOUTS = 100_000  # of a move, which are all kept in memory


def _is_mix(strategies: object) -> bool:
    found = [isinstance(each, str) and bool(names.find(each, (MIX,))) for each in as_list(strategies)]
    if any(found) and not all(found):
        raise InputError("The mix takes every seat, so give it alone.")
    return any(found)


def _playouts(games: object) -> int:
    return parse_int(games, "games", 1, MOST_PLAYOUTS)


def what_if(
    record: Source,
    alternatives: object = None,
    *,
    game: int = 1,
    round: int | None = None,
    move: int = 1,
    strategies: object = DEFAULT,
    house_rules: object = None,
    position: str | os.PathLike[str] | None = None,
    games: int = WHAT_IF_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """Each seat's chances before a `move` of a `round`, or else where the record stops.

    `record` is a position file, a record, or a file of records of which `game` (from 1) is meant. A record
    need list only the cards seen. `alternatives` are texts such as "offer 25" or lists of a record's moves,
    in a list or by name; without any, the record's own next move is tried. Each is played out `games` times
    by `strategies`, which may be "mix", on decks that fit all that the table knows. A game that was played
    with rules in Python needs their code again, as `house_rules`. With `position`, the position is also
    written to that file. Table: `chances`.
    """
    with_mix = _is_mix(strategies)
    at = read_position(record, game, round, move, DEFAULT if with_mix else strategies, house_rules)
    if position is not None:
        write_position(at, Path(position).expanduser())
    found = chances(at, alternatives, with_mix, games, seed, jobs, scheduler)
    facts = {"round": found.match.round, "seat": found.match.actor, "seed": found.seed, "games": found.games}
    return Finding({"chances": found.table}, facts | {"assumed": list(at.assumed)}, what_if_document(found))


def advise(
    record: Source,
    *,
    game: int = 1,
    round: int | None = None,
    move: int = 1,
    house_rules: object = None,
    games: int = ADVICE_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """The best few moves in a position, which is named as for `what_if`, each with its chance of winning.

    Each is played out `games` times among a varied mix of strong players, by what the seat may know.
    At an auction, `facts["limit"]` is the most that is worth paying. Table: `moves`, best first.
    """
    position = read_position(record, game, round, move, DEFAULT, house_rules)
    games, seed = _playouts(games), parse_seed(seed)
    with workers(jobs, scheduler):
        found = advice(position, games, seed)
    facts = {"round": found.match.round, "seat": found.match.actor, "seed": seed, "games": games}
    limit = {} if found.limit is None else {"limit": found.limit, "plant": found.card}
    told = {"moves": found.moves.to_dicts(), **limit, "assumed": list(position.assumed)}
    return Finding({"moves": found.moves}, facts | told, advice_document(found))


def review(
    record: Source,
    *,
    game: int = 1,
    out: str | os.PathLike[str] | None = None,
    house_rules: object = None,
    games: int = REVIEW_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """A recorded game's chances move by move, and its costliest decisions. With `out`, write its page there.

    A mistake is named only if `games` fresh playouts among a varied mix of strong players confirm it.
    Tables: `mistakes`, worst first, and `chances`.
    """
    if is_position_file(record):
        raise InputError("A position file has no moves to review. `pgsim advise` gives the best ones there.")
    position, path = read_game(record, game, DEFAULT, house_rules), Path(out).expanduser() if out else None
    games, seed = _playouts(games), parse_seed(seed)
    if path:
        check_writable(path)
    with workers(jobs, scheduler), naming(record):
        found = review_game(position, games, seed)
    if path:
        write_atomically(path, review_page(found).encode())
    facts = {
        "mistakes": found.mistakes.to_dicts(),
        "decisions": found.decisions,
        "seed": seed,
        "games": games,
    }
    tables = {"mistakes": found.mistakes, "chances": found.chances}
    return Finding(tables, facts, review_document(found, path))
