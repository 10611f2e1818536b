"""Lays a Setup out as the structs of rulebook.pxd. After this, the core knows no names."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from pgsim.core.engine import FUEL_CONSTANTS, LANE_CONSTANTS, CompiledSetup
from pgsim.game.codec import Codec, as_bits
from pgsim.game.names import FLUX_NUMBER, PROMOS, STEP3
from pgsim.model.board import routes
from pgsim.model.limits import MAX_PLACED_CARDS, MAX_PLANT_NUMBER, MAX_PLAYERS, MAX_POWERS
from pgsim.model.plant import FLUX, Plant
from pgsim.model.rules import FuelMarket
from pgsim.model.setup import Setup

_LANES, _CITY_BITS, _CLOSED, _NEIGHBOURHOOD = LANE_CONSTANTS
_PRICE_STEPS, _SOLD_OUT, _HYBRID, _ANY_FUEL, _NO_FUEL = FUEL_CONSTANTS
_NEVER = 9999


def packed(setup: Setup) -> tuple[CompiledSetup, Codec]:
    """The core's copy of a set-up's rules and zones, and their names. Shared by all its tables of players."""
    return _packed(replace(setup, strategies=()))


@lru_cache(maxsize=1024)
def _packed(setup: Setup) -> tuple[CompiledSetup, Codec]:
    codec = Codec(setup)
    rules = _general(setup) | _deck(codec) | _fuel(codec)
    return CompiledSetup(rules, [_zone(codec, zone) for zone in range(len(setup.zones))]), codec


def _padded(values: Iterable[Any], size: int, filler: Any = 0) -> list[Any]:
    return [*values, *[filler] * size][:size]


def _general(setup: Setup) -> dict[str, Any]:
    """A field of the struct that is not worked out in this file is the rule of its name."""
    rules = setup.rules
    return vars(rules) | {
        "players": setup.players,
        "payment": _padded(rules.payment, _LANES + 1, rules.payment[-1]),
        "start_money": [rules.start_money + bonus for bonus in _padded(rules.start_bonus, MAX_PLAYERS)],
        "houses": rules.beginner_cities if rules.beginner else rules.houses,
        "end_cities": rules.beginner_cities if rules.beginner else rules.end_cities,
        "promos": as_bits(PROMOS.index(promo) for promo in rules.promos if promo in PROMOS),
        "espionage": "espionage" in rules.promos,
    }


def _plants_of_kind(codec: Codec, *kinds: str) -> int:
    return as_bits(code for code, plant in codec.plants.items() if plant.fuel in kinds)


def _stack(codec: Codec, numbers: Sequence[int]) -> dict[str, Any]:
    return {"count": len(numbers), "cards": _padded(map(codec.code, numbers), MAX_PLACED_CARDS)}


def _deck(codec: Codec) -> dict[str, Any]:
    rules = codec.setup.rules
    box = [plant.number for plant in codec.setup.plants if plant.number not in rules.step2_cards]
    if rules.opening_market == "fixed":
        top, plugs = rules.top_cards, []
        opening = [number for number in box if number not in top][: rules.market_size]
        removed = 0, rules.removed_fixed
    else:
        top, plugs = rules.under_top_card, [number for number in box if number <= rules.highest_plug]
        opening = list(rules.opening_includes)
        removed = rules.removed_plugs, rules.removed_sockets
    return {
        "plant": [_card(codec, code) for code in range(STEP3 + 1 + len(PROMOS))],
        "box": as_bits(map(codec.code, box)),
        "plugs": as_bits(map(codec.code, plugs)),
        "removable": as_bits(map(codec.code, box)) & ~_plants_of_kind(codec, *rules.never_removed),
        "opening": as_bits(map(codec.code, opening)),
        "plug_on_top": rules.plug_on_top and bool(plugs),
        "top_cards": _stack(codec, top),
        "removed_plugs": removed[0],
        "removed_others": removed[1],
        "step2_cards": _stack(codec, rules.step2_cards),
        "priced_within": [
            as_bits(code for code, plant in codec.plants.items() if plant.number <= cash)
            for cash in range(MAX_PLANT_NUMBER + 1)
        ],
        "powering": [
            as_bits(code for code, plant in codec.plants.items() if plant.powers >= cities)
            for cities in range(MAX_POWERS + 1)
        ],
        "never_buried": _plants_of_kind(codec, *rules.never_buried),
        "sold_in_fifth_place": _plants_of_kind(codec, "eco") * rules.fifth_eco_on_sale,
        "nuclear_plants": _plants_of_kind(codec, "uranium"),
        "phase_out_plant": codec.codes.get(rules.phase_out_plant, 0) * rules.nuclear_phase_out,
        "flux": codec.codes.get("flux", 0),
    }


def _card(codec: Codec, code: int) -> dict[str, int]:
    plant = codec.plants.get(code)
    if plant is None:
        blank = {"load": 0, "number": 0, "kind": _NO_FUEL, "burns": 0, "powers": 0, "culled_at": _NEVER}
        return blank | {"label": 1000 + code if code >= STEP3 else 0}
    kind = _kind(codec, plant)
    bytes_used = {kind, _ANY_FUEL, *[_HYBRID] * (kind < 2)}
    return {
        "load": sum(plant.burns << 8 * byte for byte in bytes_used) | plant.powers << 56,
        "number": plant.number,
        "culled_at": plant.number + (plant is FLUX),
        "label": FLUX_NUMBER if plant is FLUX else plant.number,
        "kind": kind,
        "burns": plant.burns,
        "powers": plant.powers,
    }


def _kind(codec: Codec, plant: Plant) -> int:
    kinds = (*codec.fuels, "hybrid", "any")
    return kinds.index(plant.fuel) if plant.fuel in kinds else _NO_FUEL


def _fuel(codec: Codec) -> dict[str, Any]:
    rules, fuels = codec.setup.rules, codec.fuels
    south = FuelMarket(prices=rules.prices, start_fuel=rules.start_fuel, refill=rules.refill)
    north = rules.north or FuelMarket(prices={}, start_fuel={}, refill={})
    return {
        "market": [_market(codec, south), _market(codec, north)],
        "plain_fuel": not rules.north
        and "flux" not in rules.promos
        and (np.diff([*rules.payment, rules.payment[-1]], 2) <= 0).all()
        and not (rules.coal_storage and rules.coal_storage_price < max(rules.prices["coal"])),
        "sides": 2 if rules.north else 1,
        "tokens": codec.pack([rules.tokens[fuel] for fuel in fuels]),
        "fuel_order": [fuels.index(fuel) for fuel in rules.fuels],
        "uranium": fuels.index("uranium"),
        "stored_fuel": fuels.index("coal") if rules.coal_storage else -1,
        "rebated_fuel": fuels.index("garbage") if "garbage" in fuels else 0,
    }


def _market(codec: Codec, market: FuelMarket) -> dict[str, Any]:
    rules, fuels = codec.setup.rules, codec.fuels

    def totals(fuel: str, rebate: int = 0) -> list[int]:
        beyond = rules.coal_storage_price if rules.coal_storage and fuel == "coal" else _SOLD_OUT
        prices = [price - rebate for price in market.prices.get(fuel, ())]
        return list(accumulate(_padded(prices, _PRICE_STEPS - 1, beyond), initial=0))

    def next_two(fuel: str) -> list[int]:
        prices = market.prices.get(fuel, ()) or (0,)
        return [sum(pair) for pair in pairwise(_padded(prices, _PRICE_STEPS + 1, prices[-1]))]

    return {
        "next_two": [next_two(fuel) for fuel in fuels],
        "level": totals(fuels[0]) == totals(fuels[1])
        and not (rules.garbage_rebate_city and "garbage" in rules.hybrid)
        and not (rules.nuclear_regions is not None and "uranium" in rules.hybrid),
        "places": [len(market.prices.get(fuel, ())) for fuel in fuels],
        "start": codec.pack([market.start_fuel.get(fuel, 0) for fuel in fuels]),
        "refill": [[market.refill.get(fuel, (0, 0, 0))[step] for fuel in fuels] for step in range(3)],
        "total": [totals(fuel) for fuel in fuels],
        "total_rebated": totals("garbage", rebate=1),
    }


def _zone(codec: Codec, zone: int) -> dict[str, Any]:
    board, rules, cities = codec.setup.board, codec.setup.rules, codec.cities[zone]
    number = {city: index for index, city in enumerate(cities)}
    route = np.full((_LANES, _LANES), _CLOSED)
    route[: len(cities), : len(cities)] = routes(board, codec.setup.zones[zone]) << _CITY_BITS
    np.fill_diagonal(route, _CLOSED)
    links = [0] * _LANES
    for a, b, _ in board.links:
        if a in number and b in number:
            links[number[a]] |= 1 << number[b]
            links[number[b]] |= 1 << number[a]
    nuclear = [city for region in rules.nuclear_regions or () for city in board.regions.get(region, ())]
    rebate = [rules.garbage_rebate_city] * ("garbage" in codec.fuels)
    return {
        "route": route.tolist(),
        "centrality": np.where(route < 0, 0, _NEIGHBOURHOOD - (route >> _CITY_BITS)).clip(0).sum(0).tolist(),
        "links": links,
        "board_city": _padded(map(board.cities.index, cities), _LANES),
        "cities": len(cities),
        "wide": len(cities) > _LANES // 2,
        "has_fuel_rules": rules.nuclear_regions is not None or rules.garbage_rebate_city in number,
        "nuclear_ban": rules.nuclear_regions is not None,
        "nuclear_cities": as_bits(number[city] for city in nuclear if city in number),
        "rebate_city": as_bits(number[city] for city in rebate if city in number),
    }
