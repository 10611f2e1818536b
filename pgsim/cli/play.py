"""pgsim play"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from pgsim.cli.options import Edition, Games, Map, Players, Rules, Seed, Strategies, game_setup, whole_number
from pgsim.cli.outputs import Picture, Records
from pgsim.errors import InputError
from pgsim.model.limits import MAX_GAMES
from pgsim.report.game import draw_game, print_game
from pgsim.words import count

if TYPE_CHECKING:
    from pgsim.game.records.files import Record
    from pgsim.game.simulator import Simulator


def command(
    edition: Edition = None,
    map: Map = None,
    players: Players = None,
    seed: Seed = 1,
    rules: Rules = None,
    strategies: Strategies = None,
    game: Annotated[
        int,
        typer.Option(
            parser=whole_number(0, MAX_GAMES), metavar="N", help="Which game of that seed to begin with."
        ),
    ] = 0,
    games: Games = None,
    records: Records = None,
    picture: Picture = None,
) -> None:
    """Play one game and tell it round by round, or write the records of many.

    Game N of a seed is the game that a study with that seed numbers N.

    Example:
      pgsim play --players 3 --seed 7 --picture game.png
      pgsim play --games 100 --records games.jsonl
    """
    from pgsim.game.player_checks import warn_if_unrepeatable, warn_of_misspelt_methods
    from pgsim.game.records.files import write_records
    from pgsim.game.simulator import Simulator

    numbers = range(game, game + (games or 1))
    if picture and len(numbers) > 1:
        raise InputError("--picture draws one game: leave out --games, and choose it with --game.")
    simulator = Simulator(game_setup(edition, map, players, rules, strategies))
    warn_of_misspelt_methods(simulator.setup.strategies)
    if records:
        write_records(records, _with_progress(simulator, seed, numbers))
        print(f"Wrote {count(len(numbers), 'game')} to {records}")
    else:
        for number in numbers:
            print(end="\n" * (number > game))
            print_game(simulator.record(seed, number))
    if picture:
        draw_game(picture, simulator.record(seed, game), simulator.setup.board)
    warn_if_unrepeatable([simulator.setup], seed)


def _with_progress(simulator: "Simulator", seed: int, numbers: range) -> Iterator["Record"]:
    from pgsim.parallel import progress

    with progress(len(numbers), "Playing") as advance:
        for number in numbers:
            yield simulator.record(seed, number)
            advance(1)
