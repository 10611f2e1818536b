"""The keys of a study file, each declared once in `StudyKeys`, and how each is read."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated as Key
from typing import TypeVar

from pgsim.errors import InputError
from pgsim.loading.house_rules import KEY as HOUSE_RULES
from pgsim.loading.house_rules import rule_key
from pgsim.loading.names import fold, match, new_name
from pgsim.loading.setup import canonical_key
from pgsim.loading.strategy import parameters
from pgsim.loading.values import ErrorCollector, as_list, as_table, as_text, flag, number, parse_int
from pgsim.model.limits import MAX_GAMES, MAX_SEED
from pgsim.study.labels import one_line
from pgsim.study.metrics.user import UserMetric, read_metrics

Value = TypeVar("Value")

STRATEGY_PREFIX = "strategies."
DEFAULT_TUNING_GAMES = 1_000_000
DEFAULT_TRAINING_GAMES = 24_000
MAX_RETUNINGS = 100


def _table(value: object, what: str) -> dict[str, object]:
    """A table with its keys as text."""
    return {str(key): item for key, item in as_table(value, what).items()}


def _once_each(pairs: Iterable[tuple[str, Value]], what: str) -> dict[str, Value]:
    found: dict[str, Value] = {}
    seen = set()
    for name, value in pairs:
        if name.casefold() in seen:
            raise InputError(f"{what} has {name} twice.")
        seen.add(name.casefold())
        found[name] = value
    return found


def top_level(settings: Mapping[str, object], errors: ErrorCollector) -> dict[str, object]:
    """The study's own keys under their proper names. None is the same as not given."""
    given = [(errors.read(_study_key, key), value) for key, value in settings.items() if value is not None]
    return _once_each(((key, value) for key, value in given if key), "The study")


def _study_key(key: str) -> str:
    try:
        return match(key, KEYS, "key")
    except InputError as unknown:
        try:
            rule = canonical_key(key)
        except InputError:
            raise unknown from None
        raise InputError(
            f"{rule} belongs in [game], [compare] or [across], not at the top of the study."
        ) from None


def _game_key(key: str, what: str) -> str:
    head, dot, rest = key.partition(".")
    if dot and fold(head) == "strategies":
        name, dot, parameter = rest.rpartition(".")
        return (
            f"{STRATEGY_PREFIX}{name.strip()}{dot}{match(parameter, parameters(), 'parameter', 'parameters')}"
        )
    try:
        return canonical_key(key)
    except InputError as unknown:
        if fold(key) in map(fold, KEYS):
            raise InputError(
                f"{key} belongs at the top of the study, above the first table, not in {what}."
            ) from None
        raise InputError(f"{what}: {unknown}") from None


def _dotted(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Nested tables as dotted keys. One that defines a strategy, rule, map, deck or edition is one value."""
    for key, value in settings.items():
        if isinstance(value, Mapping) and value and not _is_one_value(f"{prefix}{key}", value):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _is_one_value(key: str, value: Mapping[str, object]) -> bool:
    if fold(key) == "strategies":
        return any(fold(str(inner)) in ("like", "name", "kind", "parameters", "python") for inner in value)
    if fold(key) == fold(HOUSE_RULES):
        return bool(rule_key(value))
    return fold(key) in ("map", "plants", "edition")


def covers(key: str, other: str) -> bool:
    """Whether setting `key` also sets `other`. Parameters and fields apply to whatever is listed."""
    is_list = key in ("strategies", HOUSE_RULES)
    return fold(key) == fold(other) or (not is_list and fold(other).startswith(f"{fold(key)}."))


def read_game(value: object, what: str) -> dict[str, object]:
    """Settings of the game, by their canonical dotted keys."""
    with ErrorCollector() as errors:
        given = [(errors.read(_game_key, key, what), item) for key, item in _dotted(_table(value, what))]
    return _once_each(given, what)


def _sweep(value: object, what: str) -> dict[str, list[object]]:
    """Keys of the game, each with the values that it takes."""
    values = {key: as_list(item) for key, item in read_game(value, what).items()}
    for key, listed in values.items():
        if not listed:
            raise InputError(f"{what}: {key} has no values. An empty list as one value is written [[]].")
    return values


def _named(value: object, what: str) -> Iterator[tuple[str, dict[str, object]]]:
    """Each of a list of tables, as its name and the rest of it."""
    for entry in as_list(value):
        rest = _table(entry, f"Each of {what}")
        names = [key for key in rest if fold(key) == "name"]
        if len(names) != 1:
            raise InputError(f'Each of {what} needs one name, such as name = "classic".')
        yield new_name(rest.pop(names[0]), f"a name in {what}"), rest


def _arms(value: object, what: str) -> dict[str, dict[str, object]]:
    """Each named arm's settings."""
    with ErrorCollector() as errors:
        named = [
            (name, errors.read(read_game, rest, f"the arm {name}")) for name, rest in _named(value, what)
        ]
    return _once_each(named, what)


def _strategies(value: object, what: str) -> dict[str, dict[str, object]]:
    """The strategies that the study defines, by name."""
    if not isinstance(value, Mapping) or not all(isinstance(item, Mapping) for item in value.values()):
        raise InputError(
            "Who plays belongs in [game], [compare] or [across]. "
            "At the top of the study, [strategies.NAME] defines a strategy."
        )
    named = ((new_name(name, "a strategy's name"), _table(item, name)) for name, item in value.items())
    return _once_each(named, what)


def _populations(value: object, what: str) -> dict[str, list[object]]:
    """The strategies of each population: from a table by name, or from a list of strategies."""
    named = (
        value.items() if isinstance(value, Mapping) else ((one_line(item), item) for item in as_list(value))
    )
    pairs = ((new_name(name, "a population's name"), as_list(item)) for name, item in named)
    found = _once_each(pairs, what)
    for name, members in found.items():
        if not members:
            raise InputError(f"The population {name} has no strategies.")
    return found


def _size(value: object, what: str) -> float:
    return number(value, what, 1e-9, 1e9)


def read_sizes(value: object, what: str) -> dict[str, float]:
    """A size for each of some metrics, in that metric's unit."""
    return {metric: _size(size, f"{what}.{metric}") for metric, size in _dotted(_table(value, what))}


def _precision(value: object, what: str) -> float | dict[str, float]:
    """The half-width wanted of every interval, or of some metrics' intervals."""
    return read_sizes(value, what) if value and isinstance(value, Mapping) else _size(value, what)


def retuning_games(value: object, what: str, default: int = DEFAULT_TUNING_GAMES) -> int:
    """A switch, or the number of games to tune or train each cell with. 0 is off."""
    try:
        return default * flag(value, what)
    except InputError:
        return parse_int(value, f"{what} (true, false, or the games to tune a cell with)", 0, MAX_GAMES)


def _expert_games(value: object, what: str) -> bool | int:
    """A switch, or the games that experts play in each cell."""
    if type(value) is not int:
        with suppress(InputError):
            return flag(value, what)
    return parse_int(value, f"{what} (true, false, or the games that experts play in a cell)", 0, MAX_GAMES)


class StudyKeys:
    """Each key's type, its reader, and what is read if it is not given. docs/studies.md explains them.

    A table also has its heading, as messages name it.
    """

    title: Key[str, as_text, ""]
    description: Key[str, as_text, ""]
    games: Key[int | None, partial(parse_int, low=1, high=MAX_GAMES), None]  # in each cell
    seed: Key[int, partial(parse_int, low=0, high=MAX_SEED), 1]
    detail: Key[int, partial(parse_int, low=0, high=MAX_GAMES), 20_000]  # games with auctions and rounds rows
    precision: Key[float | dict[str, float] | None, _precision, None]
    retune: Key[int, retuning_games, False]
    retunings: Key[int, partial(parse_int, low=1, high=MAX_RETUNINGS), 1]  # of each cell
    second_opinion: Key[bool | int | None, _expert_games, None]
    baseline: Key[object, lambda value, _: value, None]  # checked against the arms, once they are planned
    files: Key[str, as_text, ""]
    game: Key[dict[str, object], read_game, {}, "[game]"]
    compare: Key[dict[str, list[object]], _sweep, {}, "[compare]"]
    across: Key[dict[str, list[object]], _sweep, {}, "[across]"]
    arms: Key[dict[str, dict[str, object]], _arms, [], "[[arms]]"]
    strategies: Key[dict[str, dict[str, object]], _strategies, {}, "[strategies]"]
    populations: Key[dict[str, list[object]], _populations, {}, "[populations]"]
    metrics: Key[tuple[UserMetric, ...], read_metrics, {}, "[metrics]"]
    smallest_effects: Key[dict[str, float], read_sizes, {}]
    balance: Key[dict[str, object], _table, {}, "[balance]"]


KEYS = {key: hint.__metadata__ for key, hint in StudyKeys.__annotations__.items()}


def read_key(key: str, settings: Mapping[str, object]) -> object:
    """The checked value of one key of a study, or its default."""
    reader, default, *heading = KEYS[key]
    value = settings.get(key, default)
    return None if value is None else reader(value, heading[0] if heading else key)
