"""Strategies that share a name are told apart, as results and sentences know a strategy by its name."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from pgsim.model.strategy import Strategy


def named_by_file(strategies: Sequence[Strategy], specs: Sequence[object]) -> list[Strategy]:
    """Unlike strategies of one name take the ends of their paths as names, such as old/bot.toml.

    `specs` holds what each was resolved from. A table or a class has no path, and keeps its name.
    """
    named = list(strategies)
    for name in {strategy.name for strategy in strategies}:
        seats = [seat for seat, strategy in enumerate(strategies) if strategy.name == name]
        if any(strategies[seat] != strategies[seats[0]] for seat in seats):
            paths = {
                seat: PurePath(spec) for seat in seats if isinstance(spec := specs[seat], str | PurePath)
            }
            for seat, path in paths.items():
                named[seat] = replace(strategies[seat], name=_own_end(path, list(paths.values())))
    return named


def named_pair(strategies: Sequence[Strategy], specs: Sequence[object]) -> list[Strategy]:
    """The same for the two sides of a duel, which are told apart even if two files play alike."""
    paths = [PurePath(spec) for spec in specs if isinstance(spec, str | PurePath)]
    if strategies[0].name != strategies[1].name or len(set(paths)) < 2:
        return list(strategies)
    return [replace(each, name=_own_end(path, paths)) for each, path in zip(strategies, paths, strict=True)]


def _own_end(path: PurePath, paths: Sequence[PurePath]) -> str:
    """The shortest end of a path that none of the other paths has."""
    for length in range(1, len(path.parts)):
        if all(other == path or other.parts[-length:] != path.parts[-length:] for other in paths):
            return "/".join(path.parts[-length:])
    return path.as_posix()
