"""A record as somebody typed it, respelled as pgsim writes it. What makes no sense is left for replay."""

from contextlib import suppress
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.values import as_list, parse_int

_LISTS = ("order", "robots", "market", "deck", "reshuffled", "step2_shuffles")
_HEADER = ("format", "edition", "map", "players", "rules", "board", "regions", "house_rules")
KEYS = (*_HEADER, "house_rule_key", "names", *_LISTS, "rounds", "result")
_CITY_VERBS = ("build", "trust")  # a city may be named "007"
_LARGEST = 10**9


def normalize_record(typed: dict[str, Any]) -> dict[str, Any]:
    """With keys in lower case, 4 for "4" and 4.0, and a list where a single value stands for one."""
    record = {names.find(key, KEYS) or key: value for key, value in typed.items()}
    for key in _LISTS:
        if record.get(key) is not None:
            record[key] = as_list(_plain(record[key]))
    if isinstance(rounds := record.get("rounds"), list):
        record["rounds"] = [_round(entry) if isinstance(entry, dict) else entry for entry in rounds]
    if isinstance(record.get("result"), dict):
        record["result"] = {key: as_list(value) for key, value in _plain(record["result"]).items()}
    return record


def _round(typed: dict[str, Any]) -> dict[str, Any]:
    entry = {names.fold(str(key)): value for key, value in typed.items()}
    if isinstance(moves := entry.get("moves"), list):
        entry["moves"] = [_move(move) if isinstance(move, list) and len(move) > 1 else move for move in moves]
    if "after" in entry:
        entry["after"] = _plain(entry["after"])
    return entry


def _move(typed: list[Any]) -> list[Any]:
    seat, verb, *arguments = typed
    verb = _plain(verb)
    if verb not in _CITY_VERBS:
        arguments = _plain(arguments)
    elif len(arguments) > 1:
        arguments[1] = _plain(arguments[1])
    if verb in ("fire", "sell") and arguments:
        arguments[0] = as_list(arguments[0])
    return [_plain(seat), verb, *arguments]


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [item if type(item) is int else _plain(item) for item in value]
    if isinstance(value, dict):
        return {names.fold(str(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, str) and value.strip()[:1].isalpha():
        return value.strip().lower()
    if isinstance(value, str | float):
        with suppress(InputError):
            return parse_int(value, "a number", -_LARGEST, _LARGEST)
    return value
