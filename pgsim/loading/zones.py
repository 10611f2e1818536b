"""Zones: the sets of regions that a game can be played in."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Literal

import numpy as np

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.readers import name_list
from pgsim.loading.values import error_context
from pgsim.model import limits
from pgsim.model.board import NO_ROUTE, Board, Zone, parts, routes, zone_cities
from pgsim.model.rules import Rules
from pgsim.words import listed

ISLAND_RULES = ("route_cap", "second_network")  # those that let cities be apart

Joining = Literal["links", "islands", "any"]  # how the cities of a zone must hang together


def check_connected(board: Board, regions: Iterable[str], what: str) -> None:
    """Refuse a map or zone in which some city cannot be reached."""
    if lost := sorted(city for part in parts(board, regions)[1:] for city in part):
        raise InputError(
            f"{what} is not connected: none of its links joins {listed(lost, 9)} to the other cities"
        )


def _joining(rules: Rules) -> Joining:
    return "any" if rules.route_cap is not None else "links" if rules.second_network is None else "islands"


def _is_valid(board: Board, zone: Zone, joining: Joining) -> bool:
    """Whether a zone's cities are connected, or the rules let them be apart as they are."""
    if joining == "any" or len(found := parts(board, zone)) <= 1:
        return True
    if joining == "links" or len(found) > 2:
        return False
    return not any(found[0][0] in part and found[1][0] in part for part in parts(board, board.regions))


def check_valid(board: Board, zone: Zone, rules: Rules) -> None:
    """Refuse a zone whose cities are apart in a way that no rule allows."""
    if not _is_valid(board, zone, _joining(rules)):
        check_connected(board, zone, f"{label(zone)} of {board.name}")


def named_zone(board: Board, typed: object) -> Zone:
    """The zone of the regions that somebody named."""
    with error_context("zone"):
        regions = [names.match(region, board.regions, "region") for region in name_list(typed)]
        if len(set(regions)) < len(regions):
            raise InputError(f"{max(regions, key=regions.count)} is listed twice")
    return tuple(sorted(regions))


def valid_zones(board: Board, rules: Rules) -> tuple[Zone, ...]:
    """Every valid zone of as many regions as the rules ask for."""
    return _valid_zones(board, rules.regions, _joining(rules))


@lru_cache(maxsize=256)
def _valid_zones(board: Board, size: int, joining: Joining) -> tuple[Zone, ...]:
    if size > len(board.regions):
        raise InputError(
            f"the zone needs {size} regions, but {board.name} has {len(board.regions)}; "
            "set `regions` or name the `zone`"
        )
    zones = tuple(
        zone for zone in combinations(sorted(board.regions), size) if _is_valid(board, zone, joining)
    )
    if not zones:
        raise InputError(f"no {size} regions of {board.name} make a zone whose cities are all connected")
    if len(zones) > limits.MAX_ZONES:
        raise InputError(
            f"{board.name} has {len(zones):,} zones of {size} regions, more than the limit of "
            f"{limits.MAX_ZONES:,}; name the `zone`"
        )
    return zones


def check_fits(board: Board, zone: Zone, rules: Rules) -> None:
    """Refuse a zone with more cities, or a dearer route, than the core has room for."""
    cities = zone_cities(board, zone)
    if len(cities) > limits.MAX_ZONE_CITIES:
        raise InputError(
            f"{label(zone)} has {len(cities)} cities, more than the limit of {limits.MAX_ZONE_CITIES}"
        )
    cost = routes(board, zone)
    cost = np.where(cost < NO_ROUTE, cost, 0)
    if rules.route_cap is None and cost.max() > limits.MAX_ROUTE_COST:
        a, b = np.unravel_index(cost.argmax(), cost.shape)
        raise InputError(
            f"in {label(zone)} the cheapest route from {cities[a]} to {cities[b]} costs {cost.max()}, "
            f"more than the limit of {limits.MAX_ROUTE_COST}"
        )


def label(zone: Sequence[str]) -> str:
    """A zone as messages name it."""
    return f"the zone {', '.join(zone)}"
