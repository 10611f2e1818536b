"""A board: regions of cities, the links between them, and the cheapest routes inside a zone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from pgsim.model import layout
from pgsim.model.frozen import FrozenDict

NO_ROUTE = 1_000_000

Link = tuple[str, str, int]
Zone = tuple[str, ...]  # the regions in play


@dataclass(frozen=True)
class Board:
    """Regions, their cities and the links are all sorted, so the order of a file's rows changes no game."""

    name: str
    regions: Mapping[str, tuple[str, ...]]
    links: tuple[Link, ...]
    sites: Mapping[str, tuple[float, float]] = field(default_factory=FrozenDict)  # latitude, longitude
    tolls: Mapping[str, int] = field(default_factory=FrozenDict)  # for entering a city; none is 0

    @cached_property
    def cities(self) -> tuple[str, ...]:
        """Every city, region by region."""
        return zone_cities(self, self.regions)

    def positions(self) -> Mapping[str, tuple[float, float]]:
        """Where to draw each city, as x and y on one scale: by its site, or else by a computed layout."""
        return _positions(self)


def zone_cities(board: Board, regions: Iterable[str]) -> tuple[str, ...]:
    """The cities of these regions, in the board's order."""
    chosen = set(regions)
    return tuple(city for region, cities in board.regions.items() if region in chosen for city in cities)


@lru_cache(maxsize=64)
def neighbours(board: Board) -> Mapping[str, Sequence[str]]:
    """The cities that each city has a link to."""
    linked: dict[str, list[str]] = {city: [] for city in board.cities}
    for a, b, _ in board.links:
        linked[a].append(b)
        linked[b].append(a)
    return linked


def parts(board: Board, regions: Iterable[str]) -> list[list[str]]:
    """A zone's cities in the groups that links inside it join, largest first."""
    cities = zone_cities(board, regions)
    linked, unseen, found = neighbours(board), set(cities), []
    for start in cities:
        if start in unseen:
            unseen.remove(start)
            part = [start]
            for city in part:
                part += (reached := unseen.intersection(linked[city]))
                unseen -= reached
            found.append(sorted(part))
    return sorted(found, key=len, reverse=True)


def routes(board: Board, regions: Iterable[str]) -> NDArray[np.int32]:
    """The cheapest route from each of `zone_cities` to each other inside the zone, or NO_ROUTE. Read-only.

    It includes the toll of every city that it enters, so the way back may cost another amount.
    """
    return _routes(board, frozenset(regions))


@lru_cache(maxsize=2048)
def _routes(board: Board, regions: frozenset[str]) -> NDArray[np.int32]:
    index = {city: i for i, city in enumerate(zone_cities(board, regions))}
    cost = np.full((len(index), len(index)), NO_ROUTE, dtype=np.int32)
    np.fill_diagonal(cost, 0)
    for a, b, price in board.links:
        if a in index and b in index:
            cost[index[a], index[b]] = price + board.tolls.get(b, 0)
            cost[index[b], index[a]] = price + board.tolls.get(a, 0)
    for via in range(len(index)):
        np.minimum(cost, cost[:, via, None] + cost[via], out=cost)
    cost.flags.writeable = False
    return cost


@lru_cache(maxsize=32)
def _positions(board: Board) -> Mapping[str, tuple[float, float]]:
    if all(board.sites.keys() & part for part in parts(board, board.regions)):
        points = layout.from_sites(board.sites, neighbours(board))
    else:
        points = layout.from_distances(_distances(board))
    spread = layout.nudged_apart(points).tolist()
    return FrozenDict({city: (x, y) for city, (x, y) in zip(board.cities, spread, strict=True)})


def _distances(board: Board) -> NDArray[np.float64]:
    """How far apart to draw each two cities: by their route, with islands set end to end."""
    links = [
        (a, b, cost + (board.tolls.get(a, 0) + board.tolls.get(b, 0)) // 2) for a, b, cost in board.links
    ]
    # Some length on every link keeps cities with a free link between them apart.
    least = max(1, sum(cost for _, _, cost in links) // max(1, len(links)))
    drawn = Board(board.name, board.regions, tuple((a, b, cost + least) for a, b, cost in links))
    cost = routes(drawn, board.regions)
    remoteness = dict(zip(board.cities, np.where(cost < NO_ROUTE, cost, 0).sum(axis=1), strict=True))
    capes = [max(part, key=remoteness.__getitem__) for part in parts(board, board.regions)]
    ferries = tuple((capes[0], cape, 4 * least) for cape in capes[1:])
    return routes(replace(drawn, links=drawn.links + ferries), board.regions).astype(float)
