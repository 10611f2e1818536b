"""Builds a board from rows of cities and links, and changes its links."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from statistics import mode

from pgsim.errors import InputError
from pgsim.loading import names, sheets
from pgsim.loading.names import means_none
from pgsim.loading.values import ErrorCollector, as_list, as_table, number, parse_int
from pgsim.model import limits
from pgsim.model.board import Board, Link
from pgsim.model.forms import STEPS
from pgsim.model.frozen import FrozenDict, leaves

CITIES = sheets.Sheet(
    {
        "city": ("name", "town", "city name"),
        "region": ("area", "colour", "color"),
        "latitude": ("lat",),
        "longitude": ("lon", "long", "lng"),
        "toll": ("tolls", "city toll"),
        **{step: (f"spaces {step}", f"{step} spaces", f"spaces in {step}") for step in STEPS},
    },
    required=2,
    title="cities",
)
LINKS = sheets.Sheet(
    {
        "from": ("a", "city a", "city 1", "from city", "source"),
        "to": ("b", "city b", "city 2", "to city", "target"),
        "cost": ("price", "connection cost"),
    },
    required=3,
    title="links",
)


def build_board(name: str, city_rows: Iterable[sheets.Row], link_rows: Iterable[sheets.Row]) -> Board:
    """A board, or an InputError that names the row at fault."""
    costs: dict[tuple[str, str], int] = {}
    with ErrorCollector() as errors:
        region_of, sites, tolls = _read_cities(city_rows, errors)
        regions = errors.read(_regions, {city: region for city, region in region_of.items() if region})
        for place, cells in link_rows:
            with errors.at(place):
                a, b = _ends(region_of, cells["from"], cells["to"])
                cost = _cost(cells["cost"], a, b)
                if costs.setdefault((a, b), cost) != cost:
                    raise InputError(
                        f"the link from {a} to {b} is listed twice, at {costs[a, b]} and at {cost}"
                    )
    return _with_links(Board(name, regions, (), FrozenDict(sites), _charged(tolls)), costs)


def region_rows(regions: object) -> list[sheets.Row]:
    """The rows of cities in a table that lists each region's."""
    return [
        (f"regions.{names.new_name(region, 'a region')}", {"city": city, "region": region})
        for region, cities in as_table(regions, "regions").items()
        for city in as_list(cities)
    ]


def change_links(board: Board, changes: object) -> Board:
    """The board with links changed, added, or (at a cost of false) taken away.

    `changes` is a table by city and city, or rows of [from, to, cost].
    """
    costs = {(a, b): cost for a, b, cost in board.links}
    for start, end, cost in _changes(board, changes):
        a, b = _ends(board.cities, start, end)
        if cost == "" or not means_none(cost):  # a cost that was forgotten takes no link away
            costs[a, b] = _cost(cost, a, b)
        elif costs.pop((a, b), None) is None:
            raise InputError(f"there is no link from {a} to {b} to take away")
    return _with_links(board, costs)


def change_tolls(board: Board, changes: object) -> Board:
    """The board with the tolls of a table by city. False takes a city's toll away, or all of them."""
    if names.means_keep(changes) and board.tolls:
        return board
    if names.is_off(changes):
        return replace(board, tolls=FrozenDict())
    # A dotted key is also split at the dot in "St. Louis".
    typed = {".".join(path): toll for path, toll in leaves(as_table(changes, "the value"))}
    tolls = dict(board.tolls)
    for city, toll in names.match_keys(typed, board.cities, "city").items():
        tolls[city] = _toll(toll, city)
    return replace(board, tolls=_charged(tolls))


def _charged(tolls: Mapping[str, int]) -> Mapping[str, int]:
    return FrozenDict(sorted((city, toll) for city, toll in tolls.items() if toll))


def _toll(value: object, city: str) -> int:
    return 0 if means_none(value) else parse_int(value, f"the toll of {city}", 0, limits.MAX_ROUTE_COST)


def _changes(board: Board, changes: object) -> Iterator[tuple[object, object, object]]:
    if not isinstance(changes, Mapping):
        yield from ((cells["from"], cells["to"], cells["cost"]) for _, cells in LINKS.rows(changes, "links"))
        return
    for path, cost in leaves(changes):
        # A dotted key is also split at the dot in "St. Louis", so try each way to join it again.
        splits = [(".".join(path[:n]), ".".join(path[n:])) for n in range(1, len(path))]
        if not splits:
            raise InputError("name both cities, as in links.Essen.Duisburg = 3")
        start, end = max(splits, key=lambda ends: sum(bool(names.find(e, board.cities)) for e in ends))
        yield start, end, cost


def _read_cities(
    rows: Iterable[sheets.Row], errors: ErrorCollector
) -> tuple[dict[str, str], dict[str, tuple[float, float]], dict[str, int]]:
    """Each city's region as it was typed, and the sites and tolls that were given."""
    region_of: dict[str, str] = {}
    sites: dict[str, tuple[float, float]] = {}
    tolls: dict[str, int] = {}
    seen: set[str] = set()
    for place, cells in rows:
        with errors.at(place):
            city = names.new_name(cells["city"], "the city")
            if names.fold(city) in seen:
                raise InputError(f"the city {city} is listed twice")
            seen.add(names.fold(city))
            region_of[city] = ""  # so that its links are no further errors if its region is one
            region_of[city] = names.new_name(cells["region"], f"the region of {city}")
            tolls[city] = _toll(cells.get("toll"), city)
            if "latitude" in cells or "longitude" in cells:
                latitude = number(cells.get("latitude", ""), "latitude", -90, 90)
                sites[city] = latitude, number(cells.get("longitude", ""), "longitude", -180, 180)
    if len(seen) > limits.MAX_BOARD_CITIES:
        raise InputError(
            f"the map has {len(seen):,} cities, more than the limit of {limits.MAX_BOARD_CITIES}"
        )
    if len(seen) < limits.MIN_PLAYERS:
        raise InputError(f"a map needs at least {limits.MIN_PLAYERS} cities")
    return region_of, sites, tolls


def _regions(region_of: Mapping[str, str]) -> Mapping[str, tuple[str, ...]]:
    """The cities of each region, under the spelling that most of its rows use."""
    groups: dict[str, list[str]] = {}
    for city in sorted(region_of):
        groups.setdefault(names.fold(region_of[city]).rstrip(".,;"), []).append(city)
    if len(groups) > limits.MAX_REGIONS:
        raise InputError(f"the map has {len(groups)} regions, more than the limit of {limits.MAX_REGIONS}")
    regions = {mode(region_of[city] for city in cities): tuple(cities) for cities in groups.values()}
    _check_no_stray(regions)
    return FrozenDict(sorted(regions.items()))


def _check_no_stray(regions: Mapping[str, tuple[str, ...]]) -> None:
    """A misspelt region would silently become one more region, and change every zone."""
    larger = [region for region, cities in regions.items() if len(cities) > 1]
    for region, (city, *others) in regions.items():
        if not others and not region[-1].isdigit() and (meant := names.nearest(region, larger, cutoff=0.8)):
            raise InputError(
                f"{city} is alone in the region {region!r}. Did you mean {meant!r}? If not, rename it"
            )


def _ends(cities: Iterable[str], start: object, end: object) -> tuple[str, str]:
    a, b = sorted(names.match(city, cities, "city") for city in (start, end))
    if a == b:
        raise InputError(f"{a} is linked to itself")
    return a, b


def _cost(value: object, a: str, b: str) -> int:
    return parse_int(value, f"the cost from {a} to {b}", 0, limits.MAX_ROUTE_COST)


def _with_links(board: Board, costs: Mapping[tuple[str, str], int]) -> Board:
    links: list[Link] = sorted((a, b, cost) for (a, b), cost in costs.items())
    return replace(board, links=tuple(links))
