"""Whether a review names a blunder planted in a game among experts, and what it names in a clean game.

python benchmarks/blunders.py --games 30 --clean 5

The seat that won the clean game makes the blunder, and the experts play on from there.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import Any

import polars as pl

from pgsim.experiments.review.decisions import played_turns
from pgsim.experiments.review.mistakes import find_mistakes
from pgsim.game.match import Match
from pgsim.game.mix import Move
from pgsim.game.names import Decision
from pgsim.game.positions import Position
from pgsim.game.records.replay import follow
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup, setup_from_record
from pgsim.parallel import workers
from pgsim.real_games import REVIEW_GAMES

Record = dict[str, Any]
Blunder = Callable[[Match, Move, Record], list[Move]]  # what to play in place of a move, if anything

OVERBID = 40  # Elektro
FIRST_FEW, TARGET = 3, 0.9


def overbid(match: Match, move: Move, record: Record) -> list[Move]:
    """From round 3, the first offer that the seat can open far above its price."""
    view = match.view()
    if move[1] != "offer" or match.round < 3 or len(view.waiting) == 1:  # the last seat pays the minimum
        return []
    return [[*move[:3], move[3] + OVERBID]] if view.me.money >= move[3] + OVERBID else []


def no_fuel(match: Match, move: Move, record: Record) -> list[Move]:
    """In the last round, nothing in place of what the seat bought."""
    is_last_purchase = move[1] == "buy" and move[2] and match.round == len(record["rounds"])
    return [[move[0], "buy", {}]] if is_last_purchase else []


def early_end(match: Match, move: Move, record: Record) -> list[Move]:
    """Before the last round, the cheapest houses that end the game, while a rival can power more."""
    view = match.view()
    if match.decision != Decision.BUILD or match.round == len(record["rounds"]):
        return []
    if all(min(rival.fuelled, rival.cities) <= view.me.fuelled for rival in view.rivals):
        return []
    cities, cash = list[str](), view.me.money
    while view.me.cities + len(cities) < view.rules.end_cities:
        costs = view.house_costs(cities)
        if not costs or (cash := cash - min(costs.values())) < 0:
            return []
        cities.append(min(costs, key=costs.__getitem__))
    return [*([move[0], "build", city] for city in cities), [move[0], "pass"]]


def planted(
    simulator: Simulator, seed: int, game: int, blunder: Blunder
) -> tuple[Record, tuple[int, ...]] | None:
    """The changed record, and the blunder's round, move and seat. None if the game has no place for it."""
    record, match = simulator.record(seed, game), simulator.deal(seed, game)
    for round, number, move in follow(match, record):
        if move[0] in record["result"]["winners"] and (instead := blunder(match, move, record)):
            before = record["rounds"][round - 1]["moves"][: number - 1]
            return _played_on(record, match, before, instead), (round, number, move[0])
    return None


def _played_on(record: Record, match: Match, before: list[Move], instead: list[Move]) -> Record:
    rounds = record["rounds"][: match.round - 1]
    for move in instead:
        match.apply(move)
    first, *later = match.play_rounds()
    rounds += [first | {"moves": [*before, *instead, *first["moves"]]}, *later]
    deal = {key: value for key, value in record.items() if key != "reshuffled"}
    shuffle = {} if match.reshuffled() is None else {"reshuffled": match.reshuffled()}
    return deal | shuffle | {"rounds": rounds, "result": match.result()}


def planted_games(simulator: Simulator, seed: int) -> Iterator[tuple[str, Record, tuple[int, ...]]]:
    """The kinds take turns. Each gets the next game that has a place for it."""
    games = count()
    while True:
        for blunder in overbid, no_fuel, early_end:
            yield blunder.__name__, *next(filter(None, (planted(simulator, seed, n, blunder) for n in games)))


def mistakes_in(record: Record, playouts: int) -> pl.DataFrame:
    """Those that `pgsim review` names with its default seed. Its chart is not needed."""
    position = Position(record, setup_from_record(record), None, 1)
    return find_mistakes(position, played_turns(position), playouts, 1)


def main() -> int:
    """Print a line a game, and the share of the blunders that were among the first three mistakes."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=30, help="with a blunder")
    parser.add_argument("--clean", type=int, default=5, help="games without one")
    parser.add_argument("--playouts", type=int, default=REVIEW_GAMES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    simulator, found = Simulator(resolve_setup({"strategies": "expert"})), 0
    with workers(options.jobs, None):
        for game in range(options.clean):
            costs = mistakes_in(simulator.record(options.seed, game), options.playouts)["cost"]
            print(f"game {game}, clean: mistakes cost {[round(100 * cost) for cost in costs]}", flush=True)
        for kind, record, place in islice(planted_games(simulator, options.seed), options.games):
            named = mistakes_in(record, options.playouts).select("round", "move", "seat").rows()
            found += place in named[:FIRST_FEW]
            rank = f"mistake {named.index(place) + 1}" if place in named else "not named"
            print(f"game {record['game']}, {kind}: {rank} of {len(named)}", flush=True)
    print(f"{found} of {options.games} blunders are among the first {FIRST_FEW} mistakes")
    return 0 if found >= TARGET * options.games else 1


if __name__ == "__main__":
    sys.exit(main())
