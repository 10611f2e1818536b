"""What differs between two set-ups, under the keys that a study would set."""

from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from pgsim.model.frozen import as_json, leaves
from pgsim.model.plant import by_number
from pgsim.model.setup import Setup

Described = Mapping[str, Any]
Diff = dict[str, tuple[Any, Any]]

_MOST_LISTED = 8  # more plants, links or cities than this are summed up in one line


def diff(first: Setup, second: Setup) -> Diff:
    """Each key that differs, with its two values as JSON data."""
    a, b = first.describe(), second.describe()
    found = _unequal(*({key: side[key] for key in ("edition", "map", "players")} for side in (a, b)))
    found |= _rules(first, second) | _house_rules(a.get("house_rules", []), b.get("house_rules", []))
    return found | _plants(a, b) | _board(a, b) | _strategies(a["strategies"], b["strategies"])


def _rules(*setups: Setup) -> Diff:
    """Tables by place come last, as they may be summed up."""
    sides = [as_json(setup.rules) for setup in setups]
    spaces = [_flat(side.pop("city_spaces"), "city_spaces") for side in sides]
    regional = [
        _flat(
            {region: by_number(own) for region, own in setup.rules.regional_plants.items()}, "regional_plants"
        )
        for setup in setups
    ]
    found = _unequal(*(_flat(side | {"regional_plants": {}}) for side in sides))
    return found | _table(spaces, "city_spaces", "cities") | _table(regional, "regional_plants", "plants")


def _house_rules(*sides: Sequence[Described]) -> Diff:
    """The names and the fields; and the code, where one name stands for two rules."""
    first, second = ([rule["name"] for rule in side] for side in sides)
    figures: list[dict[str, Any]] = [{"house_rules": first}, {"house_rules": second}]
    for side, found in zip(sides, figures, strict=True):
        for rule in side:
            found |= _flat(rule["fields"], "house_rules", rule["name"])
            if rule["name"] in first and rule["name"] in second:
                found[f"the code of {rule['name']}"] = rule["python"] and rule["python"]["digest"]
    return _unequal(*figures)


def _table(sides: Sequence[Described], key: str, noun: str) -> Diff:
    return _brief(_unequal(*sides), key, [len(side) for side in sides], noun)


def _unequal(a: Described, b: Described) -> Diff:
    return {key: (a.get(key), b.get(key)) for key in {**a, **b} if a.get(key) != b.get(key)}


def _flat(table: Described, *prefix: str) -> dict[str, Any]:
    return {".".join(path): value for path, value in leaves(table, *prefix)}


def _brief(found: Diff, key: str, counts: Sequence[int], noun: str) -> Diff:
    if len(found) <= _MOST_LISTED:
        return found
    return {key: (f"{counts[0]} {noun}", f"{counts[1]} {noun}, with {len(found)} differences")}


def _plants(a: Described, b: Described) -> Diff:
    told = set(a["rules"]["plants_out"]) ^ set(b["rules"]["plants_out"])
    decks = [
        {
            f"plant_changes.{plant['number']}": [plant["fuel"], plant["burns"], plant["powers"]]
            for plant in side["plants"]
            if plant["number"] not in told
        }
        for side in (a, b)
    ]
    return _brief(_unequal(*decks), "plants", [len(a["plants"]), len(b["plants"])], "plants")


def _board(a: Described, b: Described) -> Diff:
    boards = a["board"], b["board"]
    found: Diff = {}
    if boards[0]["regions"] == boards[1]["regions"]:
        links = [{f"links.{x}.{y}": cost for x, y, cost in board["links"]} for board in boards]
        tolls = [_flat(board.get("tolls", {}), "tolls") for board in boards]
        found = _table(links, "links", "links") | _table(tolls, "tolls", "tolls")
    elif a["map"] == b["map"]:
        cities = [sum(map(len, board["regions"].values())) for board in boards]
        found = {
            "board": (f"{cities[0]} cities", f"{cities[1]} cities, in other regions or with other names")
        }
    if a["zones"] != b["zones"] and 1 in (len(a["zones"]), len(b["zones"])):
        first, second = (side["zones"][0] if len(side["zones"]) == 1 else "any" for side in (a, b))
        found["zone"] = first, second
    return found


def _strategies(a: Sequence[Described], b: Sequence[Described]) -> Diff:
    """The names by seat; and where one name stands for two ways to play, what differs."""
    seats = [[strategy["name"] for strategy in side] for side in (a, b)]
    first, second = (side[:1] if len(set(side)) == 1 else side for side in seats)
    found: Diff = {"strategies": (first, second)} if first != second else {}
    plays = [
        {
            strategy["name"]: {
                "kind": strategy["kind"],
                "code": strategy["python"] and strategy["python"]["digest"],
                "network": strategy.get("network"),
                **strategy["parameters"],
            }
            for strategy in side
            if strategy["name"] in seats[0] and strategy["name"] in seats[1]
        }
        for side in (a, b)
    ]
    found |= _unequal(*(_flat(side, "strategies") for side in plays))
    for name in plays[0]:
        if (key := f"strategies.{name}.network") in found:
            found[key] = _network(a, name), _network(b, name)
    return found


def _network(seats: Sequence[Described], name: str) -> str:
    """A network by its digest, and by its file if it has one."""
    strategy = next(each for each in seats if each["name"] == name)
    digest, file = strategy.get("network"), strategy.get("network_file")
    return f"{PureWindowsPath(file).name} ({digest[:8]})" if digest and file else (digest or "none")[:8]
