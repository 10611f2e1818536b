"""The plants, the deck and the rules of the plant market, as fields of the core's Rules."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import or_
from typing import Any

from pgsim.core.engine import KIND_CONSTANTS
from pgsim.game.codec import Codec, as_bits
from pgsim.game.names import FLUX_NUMBER, PROMOS, STEP3
from pgsim.game.packing.arrays import padded
from pgsim.model.limits import MAX_PLACED_CARDS, MAX_PLANT_NUMBER, MAX_PLANTS, MAX_POWERS
from pgsim.model.opening import lowest_market
from pgsim.model.plant import FLUX, Plant
from pgsim.model.rules import Rules

_HYBRID, _ANY_FUEL, _NO_FUEL = KIND_CONSTANTS
_NEVER = 9999
_SORTED_UP_TO, _SHUFFLED_WITH_STEP3 = 30, 35
_SHUFFLED_WITH_NEAR_TOP = 3


def card_fields(codec: Codec) -> dict[str, Any]:
    """For a codec of one zone's plants."""
    rules, plants = codec.setup.rules, codec.plants
    banned = _of_kind(codec, *rules.step1_banned)
    return _deck(codec) | {
        "plant": [_card(codec, code) for code in range(STEP3 + 1 + len(PROMOS))],
        "step2_cards": _stack(codec, rules.step2_cards),
        "priced_within": _priced_within(codec),
        "powering": [
            as_bits(code for code in plants if _powers(plants[code]) >= cities)
            for cities in range(MAX_POWERS + 1)
        ],
        "plants_on_sale": MAX_PLANTS + 1 if rules.planned_market else rules.plants_on_sale,
        "banned": banned,
        "banned_for_good": as_bits(code for code in plants if plants[code].number <= rules.highest_plug),
        "tidies_market": rules.culling or bool(banned),
        "never_buried": _of_kind(codec, *rules.never_buried),
        "sold_in_fifth_place": _of_kind(codec, "eco") * rules.fifth_eco_on_sale,
        "nuclear_plants": _of_kind(codec, "uranium"),
        "mines": _of_kind(codec, "mine"),
        "phase_out_plant": codec.codes.get(rules.phase_out_plant, 0) * rules.nuclear_phase_out,
        "flux": codec.codes.get("flux", 0),
    }


def burns(rules: Rules, plant: Plant) -> int:
    """The tokens that it needs for a run."""
    return plant.burns + rules.extra_burn.get(plant.fuel, 0)


def _powers(plant: Plant) -> int:
    return 0 if plant.fuel == "mine" else plant.powers


def _priced_within(codec: Codec) -> list[int]:
    """For each amount of cash, the plants whose number is no higher."""
    at_number = [0] * (MAX_PLANT_NUMBER + 1)
    for code, plant in codec.plants.items():
        at_number[plant.number] |= 1 << code
    return list(accumulate(at_number, or_))


def _of_kind(codec: Codec, *kinds: str) -> int:
    return as_bits(code for code, plant in codec.plants.items() if plant.fuel in kinds)


def _set(codec: Codec, numbers: Iterable[int]) -> int:
    return as_bits(map(codec.code, numbers))


def _stack(codec: Codec, numbers: Sequence[int]) -> dict[str, Any]:
    return {"count": len(numbers), "cards": padded(map(codec.code, numbers), MAX_PLACED_CARDS)}


def _deck(codec: Codec) -> dict[str, Any]:
    rules = codec.setup.rules
    box = [plant.number for plant in codec.setup.plants if plant.number not in rules.step2_cards]
    fields: dict[str, Any] = dict.fromkeys(("plugs", "plug_on_top", "plugs_on_top", "spare_plugs_on_top"), 0)
    fields |= dict.fromkeys(("removed_plugs", "removed_others", "near_top", "below_near_top"), 0)
    fields |= {"sorted_cards": 0, "step3_shuffled_in": False, "top_cards": _stack(codec, ())}
    fields |= {"box": _set(codec, box), "cards_under_step3": rules.cards_under_step3 * (not rules.beginner)}
    opening = {"fixed": _fixed_opening, "random": _random_opening, "sorted": _sorted_opening}
    fields |= opening[rules.opening_market](codec, box)
    fields["removable"] = fields["box"] & ~_of_kind(codec, *rules.never_removed) & ~fields["near_top"]
    in_piles = any(fields[key] for key in ("near_top", "spare_plugs_on_top", "cards_under_step3"))
    return fields | {"arranged": in_piles or rules.opening_market == "sorted"}


def _fixed_opening(codec: Codec, box: Sequence[int]) -> dict[str, Any]:
    rules = codec.setup.rules
    opening = lowest_market(rules, codec.setup.plants)
    unseen = [number for number in box if number not in (*rules.top_cards, *opening)]
    near = [number for number in unseen if number in rules.near_top]
    return {
        "opening": _set(codec, opening),
        "top_cards": _stack(codec, rules.top_cards),
        "removed_others": rules.removed_fixed,
        "near_top": _set(codec, near),
        "below_near_top": len(unseen) - len(near) - _SHUFFLED_WITH_NEAR_TOP,
    }


def _random_opening(codec: Codec, box: Sequence[int]) -> dict[str, Any]:
    rules = codec.setup.rules
    plugs = [number for number in box if number <= rules.highest_plug]
    spare = len(set(plugs) - set(rules.under_top_card)) - rules.market_size - rules.removed_plugs
    return {
        "opening": _set(codec, rules.opening_includes),
        "plugs": _set(codec, plugs),
        "plug_on_top": rules.plug_on_top and not rules.spare_plugs_on_top,
        "plugs_on_top": spare if rules.spare_plugs_on_top else int(rules.plug_on_top),
        "spare_plugs_on_top": rules.spare_plugs_on_top,
        "top_cards": _stack(codec, rules.under_top_card),
        "removed_plugs": rules.removed_plugs,
        "removed_others": rules.removed_sockets,
    }


def _sorted_opening(codec: Codec, box: Sequence[int]) -> dict[str, Any]:
    """With promo cards among them, nobody knows just where the sorted plants lie."""
    rules = codec.setup.rules
    in_order = [number for number in box if number <= _SORTED_UP_TO]
    return {
        "opening": _set(codec, lowest_market(rules, codec.setup.plants)),
        "sorted_cards": 0 if set(rules.promos) - {"espionage"} else _set(codec, in_order),
        "step3_shuffled_in": not rules.beginner,
        "cards_under_step3": 0,
    }


def _tier(rules: Rules, code: int, number: int) -> int:
    """From 1 up, top first. Cards of one tier are shuffled together."""
    if rules.opening_market == "sorted":
        return code if number <= _SORTED_UP_TO else STEP3 + (number > _SHUFFLED_WITH_STEP3)
    on_top = rules.opening_market == "random" and rules.spare_plugs_on_top and number <= rules.highest_plug
    return 1 if on_top else 2


def _card(codec: Codec, code: int) -> dict[str, int]:
    rules, plant = codec.setup.rules, codec.plants.get(code)
    if plant is None:
        blank = dict.fromkeys(("load", "room", "number", "burns", "powers", "yields"), 0)
        label = 1000 + code if code >= STEP3 else 0
        return blank | {"kind": _NO_FUEL, "culled_at": _NEVER, "label": label, "tier": STEP3}
    kinds = (*codec.fuels, "hybrid", "any")
    kind = kinds.index(plant.fuel) if plant.fuel in kinds else _NO_FUEL
    one_token = sum(1 << 8 * byte for byte in {kind, _ANY_FUEL, *[_HYBRID] * (kind < 2)})
    return {
        "load": burns(rules, plant) * one_token | _powers(plant) << 56,
        "room": rules.storage_runs * plant.burns * one_token,
        "number": plant.number,
        "culled_at": plant.number + (plant is FLUX),
        "label": FLUX_NUMBER if plant is FLUX else plant.number,
        "kind": kind,
        "burns": burns(rules, plant),
        "powers": _powers(plant),
        "yields": plant.powers - _powers(plant),
        "tier": _tier(rules, code, plant.number),
    }
