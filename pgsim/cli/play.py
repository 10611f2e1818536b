"""pgsim play"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from pgsim.cli.options import Edition, Games, Map, Players, Rules, Seed, Strategies, game_setup, whole_number
from pgsim.cli.outputs import Picture, Records, write_picture
from pgsim.errors import InputError
from pgsim.model.limits import MAX_GAMES
from pgsim.parallel import progress
from pgsim.words import count

if TYPE_CHECKING:
    from pgsim.game.records.files import Record
    from pgsim.played_game import PlayedGame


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
    from pgsim.game.records.files import write_records
    from pgsim.played_game import play, play_games

    numbers = range(game, game + (games or 1))
    if picture and len(numbers) > 1:
        raise InputError("--picture draws one game: leave out --games, and choose it with --game.")
    setup = game_setup(edition, map, players, rules, strategies)
    played = play_games(setup, seed, numbers)
    if records:
        write_records(records, _with_progress(played, len(numbers)))
        print(f"Wrote {count(len(numbers), 'game')} to {records}")
    else:
        for told, each in enumerate(played):
            print(end="\n" * (told > 0))
            each.show()
    if picture:
        write_picture(picture, play(setup, seed=seed, number=game).plot())


def _with_progress(played: Iterator["PlayedGame"], games: int) -> Iterator["Record"]:
    with progress(games, "Playing") as advance:
        for each in played:
            yield each.record
            advance(1)
