"""A whole set-up as the core holds it. A field of a struct that is not worked out is the rule of its name."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from pgsim.core.engine import CompiledSetup
from pgsim.game.codec import Codec, as_bits
from pgsim.game.names import PROMOS
from pgsim.game.packing.arrays import padded
from pgsim.game.packing.cards import card_fields
from pgsim.game.packing.fuel import PriceRows, fuel_fields
from pgsim.game.packing.zones import zone_fields
from pgsim.model.frozen import FrozenDict
from pgsim.model.house_rule import MOMENTS, HouseRuleSpec
from pgsim.model.limits import MAX_PLAYERS, MAX_ZONE_CITIES
from pgsim.model.setup import Setup

_ORDERS = ("cities", "money", "capacity", "fixed")


def packed(setup: Setup) -> tuple[CompiledSetup, Codec]:
    """The core's copy of a set-up's rules and zones, and their names. Shared by all its tables of players."""
    return _packed(replace(setup, strategies=(), house_rules=tuple(map(_without_code, setup.house_rules))))


def _without_code(rule: HouseRuleSpec) -> HouseRuleSpec:
    return HouseRuleSpec(rule.name, rule.moments, FrozenDict())


@lru_cache(maxsize=1024)
def _packed(setup: Setup) -> tuple[CompiledSetup, Codec]:
    codec, rows = Codec(setup), PriceRows()
    by_zone = [codec.in_zone(zone) for zone in range(len(setup.zones))]
    decks = list(dict.fromkeys(by_zone))
    rules = [_general_fields(setup) | card_fields(deck) | fuel_fields(deck, rows) for deck in decks]
    zones = [zone_fields(codec, zone) | {"rules": decks.index(deck)} for zone, deck in enumerate(by_zone)]
    return CompiledSetup(rules, zones, rows.array()), codec


def _general_fields(setup: Setup) -> dict[str, Any]:
    rules = setup.rules
    return vars(rules) | {
        "players": setup.players,
        "payment": padded(rules.payment, MAX_ZONE_CITIES + 1, rules.payment[-1]),
        "start_money": [rules.start_money + bonus for bonus in padded(rules.start_bonus, MAX_PLAYERS)],
        "houses": rules.beginner_cities if rules.beginner else rules.houses,
        "end_cities": rules.beginner_cities if rules.beginner else rules.end_cities,
        "other_ends": rules.beginner or rules.full_zone or rules.end_by_round > 0,
        "order_by": _ORDERS.index(rules.order_by),
        "pays_places": any(rules.place_income),
        "place_income": padded(rules.place_income, MAX_PLAYERS),
        "second_network": -1 if rules.second_network is None else rules.second_network,
        "start_rules": bool(rules.start_cities) or rules.second_network is not None,
        "promos": as_bits(PROMOS.index(promo) for promo in rules.promos if promo in PROMOS),
        "espionage": "espionage" in rules.promos,
        "has_house_rules": bool(setup.house_rules),
        "house_rules": [
            as_bits(index for index, rule in enumerate(setup.house_rules) if moment in rule.moments)
            for moment in MOMENTS
        ],
    }
