"""Zones: the sets of regions that a game can be played in."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.readers import name_list
from pgsim.loading.values import error_context
from pgsim.model import limits
from pgsim.model.board import Board, Zone, neighbours, routes, zone_cities
from pgsim.words import listed


def cut_off(board: Board, regions: Iterable[str]) -> list[str]:
    """The cities of a zone that links inside it do not join to its largest part."""
    cities = zone_cities(board, regions)
    linked, unseen, largest = neighbours(board), set(cities), list[str]()
    for start in cities:
        if start in unseen:
            unseen.remove(start)
            part = [start]
            for city in part:
                part += (reached := unseen.intersection(linked[city]))
                unseen -= reached
            largest = max(largest, part, key=len)
    return sorted(set(cities).difference(largest))


def check_connected(board: Board, regions: Iterable[str], what: str) -> None:
    """Refuse a map or zone in which some city cannot be reached."""
    if lost := cut_off(board, regions):
        raise InputError(
            f"{what} is not connected: none of its links joins {listed(lost, 9)} to the other cities"
        )


def named_zone(board: Board, typed: object) -> Zone:
    """The zone of the regions that somebody named."""
    with error_context("zone"):
        regions = [names.match(region, board.regions, "region") for region in name_list(typed)]
        if len(set(regions)) < len(regions):
            raise InputError(f"{max(regions, key=regions.count)} is listed twice")
    zone = tuple(sorted(regions))
    check_connected(board, zone, f"{label(zone)} of {board.name}")
    return zone


@lru_cache(maxsize=256)
def valid_zones(board: Board, size: int) -> tuple[Zone, ...]:
    """Every connected zone of `size` regions."""
    if size > len(board.regions):
        raise InputError(
            f"the zone needs {size} regions, but {board.name} has {len(board.regions)}; "
            "set `regions` or name the `zone`"
        )
    zones = tuple(zone for zone in combinations(sorted(board.regions), size) if not cut_off(board, zone))
    if not zones:
        raise InputError(f"no {size} regions of {board.name} make a zone whose cities are all connected")
    if len(zones) > limits.MAX_ZONES:
        raise InputError(
            f"{board.name} has {len(zones):,} zones of {size} regions, more than the limit of "
            f"{limits.MAX_ZONES:,}; name the `zone`"
        )
    return zones


def check_fits(board: Board, zone: Zone) -> None:
    """Refuse a zone with more cities, or a dearer route, than the core has room for."""
    cities = zone_cities(board, zone)
    if len(cities) > limits.MAX_ZONE_CITIES:
        raise InputError(
            f"{label(zone)} has {len(cities)} cities, more than the limit of {limits.MAX_ZONE_CITIES}"
        )
    cost = routes(board, zone)
    if cost.max() > limits.MAX_ROUTE_COST:
        a, b = np.unravel_index(cost.argmax(), cost.shape)
        raise InputError(
            f"in {label(zone)} the cheapest route from {cities[a]} to {cities[b]} costs {cost.max()}, "
            f"more than the limit of {limits.MAX_ROUTE_COST}"
        )


def label(zone: Sequence[str]) -> str:
    """A zone as messages name it."""
    return f"the zone {', '.join(zone)}"
