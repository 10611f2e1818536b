"""A zone's routes and spaces, as the fields of the core's Zone."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.core.engine import ZONE_CONSTANTS
from pgsim.game.codec import Codec, as_bits
from pgsim.game.packing.arrays import padded
from pgsim.model.board import NO_ROUTE, routes
from pgsim.model.rules import Rules

_LANES, _CITY_BITS, _CLOSED, _NEIGHBOURHOOD, _MAX_SPACES, _NO_ROUTE = ZONE_CONSTANTS
_NO_SPACE = -1


def zone_fields(codec: Codec, zone: int) -> dict[str, Any]:
    """All but which rules it has."""
    board, rules, cities = codec.setup.board, codec.setup.rules, codec.cities[zone]
    cost = routes(board, codec.setup.zones[zone])
    route = _route_keys(cost, _NO_ROUTE if rules.route_cap is None else rules.route_cap)
    nuclear = [city for region in rules.nuclear_regions or () for city in board.regions.get(region, ())]
    rebate = _among(cities, [rules.garbage_rebate_city] * ("garbage" in codec.fuels))
    one_market = rules.one_token_turns and rules.north is not None
    return _space_fields(rules, cities) | {
        "route": route.tolist(),
        "centrality": np.where(route < 0, 0, _NEIGHBOURHOOD - (route >> _CITY_BITS)).clip(0).sum(0).tolist(),
        "links": padded(_links(codec, cities), _LANES),
        "part": padded((as_bits(np.flatnonzero(row < NO_ROUTE).tolist()) for row in cost), _LANES),
        "board_city": padded(map(board.cities.index, cities), _LANES),
        "cities": len(cities),
        "wide": len(cities) > _LANES // 2,
        "has_fuel_rules": rules.nuclear_regions is not None or bool(rebate) or one_market,
        "nuclear_ban": rules.nuclear_regions is not None,
        "nuclear_cities": _among(cities, nuclear),
        "rebate_city": rebate,
    }


def _among(cities: Sequence[str], chosen: Iterable[str | None]) -> int:
    named = set(chosen)
    return as_bits(index for index, city in enumerate(cities) if city in named)


def _route_keys(cost: NDArray[np.int32], most: int) -> NDArray[np.int64]:
    route = np.full((_LANES, _LANES), _CLOSED)
    route[: len(cost), : len(cost)] = np.minimum(cost, most) << _CITY_BITS
    np.fill_diagonal(route, _CLOSED)
    return route


def _links(codec: Codec, cities: Sequence[str]) -> list[int]:
    number, links = {city: index for index, city in enumerate(cities)}, [0] * len(cities)
    for a, b, _ in codec.setup.board.links:
        if a in number and b in number:
            links[number[a]] |= 1 << number[b]
            links[number[b]] |= 1 << number[a]
    return links


def _space_fields(rules: Rules, cities: Sequence[str]) -> dict[str, Any]:
    usual = [(cost,) for cost in rules.house_costs]
    costs = {city: list(accumulate(map(tuple, rules.city_spaces.get(city, usual)))) for city in cities}
    at_home = [city for city in cities if city not in rules.city_spaces or any(costs[city][-1])]
    starts = [city for city in at_home if not rules.start_cities or city in rules.start_cities]
    by_step = [[costs[city][step] for city in cities] for step in range(3)]
    return {
        "fee": [[_fees(spaces, houses) for houses in range(_MAX_SPACES + 1)] for spaces in by_step],
        "spaces": [padded(map(len, spaces), _LANES) for spaces in by_step],
        "most_spaces": max(map(len, by_step[-1])),
        "starts": [_among(cities, (city for city in starts if costs[city][step])) for step in range(3)],
        "trust_starts": _among(cities, (city for city in at_home if costs[city][0])),
    }


def _fees(spaces: Sequence[Sequence[int]], houses: int) -> list[int]:
    """By city, the key of the space after so many houses."""
    keys = [
        costs[houses] << _CITY_BITS | city if houses < len(costs) else _NO_SPACE
        for city, costs in enumerate(spaces)
    ]
    return padded(keys, _LANES, _CLOSED)
