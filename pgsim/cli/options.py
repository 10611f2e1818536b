"""Options that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pgsim.errors import InputError
from pgsim.loading.values import error_context, parse_int
from pgsim.model.limits import MAX_GAMES, MAX_SEED
from pgsim.notices import warn

if TYPE_CHECKING:
    from pgsim.model.setup import Setup
    from pgsim.results import Results


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """A parser that takes a number as a study file does, such as 1e5 or 100,000."""
    return lambda text: _parsed(parse_int, text, "it", low, high)


def _parsed(parse: Callable[..., int], *arguments: object) -> int:
    try:
        return parse(*arguments)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def _player_count(text: str) -> int:
    from pgsim.loading.setup import player_count

    return _parsed(player_count, text)


def _results_folder(path: Path) -> Path:
    """Anything in a folder of results, such as its report, stands for the folder."""
    if path.suffix.lower() == ".toml" and path.is_file():
        raise typer.BadParameter(
            f"{path} is a study. Give the folder of its results, such as results/{path.stem}"
        )
    is_inside = path.exists() and (path.parent / "manifest.json").is_file()
    if is_inside and (path.is_file() or any(path.glob("*.parquet"))):
        return path.parent
    return path


Edition = Annotated[
    str | None, typer.Option(metavar="NAME", help="An edition or its file.  [default: recharged]")
]
Map = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="A map or its file.  [default: germany; Deluxe: north-america; Mégawatts: france]",
    ),
]
Players = Annotated[
    int | None, typer.Option(parser=_player_count, metavar="N", help="How many play, 2 to 6.  [default: 4]")
]
Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="KEY=VALUE", help="Change a rule, with a TOML value. May be repeated."),
]
Strategies = Annotated[
    list[str] | None,
    typer.Option(
        "--strategy",
        metavar="STRATEGY",
        help="A preset, a TOML file or file.py:Class, for all seats or one for each.  [default: balanced]",
    ),
]
_SEED = typer.Option(parser=whole_number(0, MAX_SEED), metavar="N", help="Decides the deals.")
Seed = Annotated[int, _SEED]
OptionalSeed = Annotated[int | None, _SEED]
Games = Annotated[
    int | None,
    typer.Option(
        parser=whole_number(1, MAX_GAMES), metavar="N", help="How many games, such as 5000, 10k or 1e6."
    ),
]
Against = Annotated[
    str | None, typer.Option(metavar="STRATEGY", help="A fixed opponent.  [default: self-play]")
]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="How many cores to use.  [default: all]")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster with this scheduler.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
PositionFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="A position file, or records. A record may stop at any move.")
]
GameNumber = Annotated[int, typer.Option(metavar="N", help="Which game of the file, from 1.")]
Round = Annotated[int | None, typer.Option(metavar="N", help="The round.  [default: where the record stops]")]
MoveNumber = Annotated[int, typer.Option(metavar="N", help="Stop before this move of the round.")]
HouseRules = Annotated[
    list[str] | None,
    typer.Option(
        "--house-rule",
        metavar="FILE.py:CLASS",
        help="The code of a house rule that the game was played with. May be repeated.",
    ),
]
ResultsFolder = Annotated[
    Path, typer.Argument(callback=_results_folder, metavar="DIR", help="A folder that `pgsim run` made.")
]


def game_setup(
    edition: str | None = None,
    map: str | None = None,
    players: int | None = None,
    rules: Sequence[str] | None = None,
    strategies: Sequence[str] | None = None,
) -> "Setup":
    """The game that the GAME options describe."""
    from pgsim.loading.setup import resolve_setup

    named = {"edition": edition, "map": map, "players": players, "strategies": strategies or None}
    settings: dict[str, object] = {key: value for key, value in named.items() if value is not None}
    for rule in rules or ():
        key, value = _rule(rule)
        if key in settings:
            raise InputError(f"{key} is given twice.")
        settings[key] = value
    return resolve_setup(settings, Path.cwd())


def _rule(text: str) -> tuple[str, object]:
    from pgsim.loading.setup import canonical_key
    from pgsim.loading.text import parse_value

    key, _, typed = (part.strip() for part in text.partition("="))
    with error_context(f"--rule {text}"):
        if not key or not typed:
            raise InputError("write KEY=VALUE, such as --rule start_money=60")
        key = canonical_key(key)
        if typed.startswith("+"):
            if key.startswith(
                ("links.", "tolls.", "plant_changes.", "strategies.")
            ):  # other rules warn as they are read
                warn(f"{key} = {typed} sets it to {typed[1:]}. To add to the usual value, write the sum.")
            return key, typed  # TOML would drop the sign, which earns a warning
        return key, parse_value(typed)  # the shell eats the quotes around a word


def open_results(folder: Path) -> "Results":
    """Stored results, with their warnings."""
    from pgsim.results import Results, open_store

    stored = open_store(folder.expanduser())
    for sentence in *stored.run_warnings, *stored.folder_warnings:
        warn(sentence)
    return Results(stored)
