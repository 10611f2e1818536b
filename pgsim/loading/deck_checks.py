"""Refuses plants that cannot be dealt as the rules say, or that the core has no room for."""

from collections.abc import Sequence
from itertools import combinations

from pgsim.errors import InputError
from pgsim.model import limits, opening
from pgsim.model.plant import FLUX, Plant
from pgsim.model.rules import Rules

_WAREHOUSE_TOKENS = 3


def check_deck(rules: Rules, plants: Sequence[Plant]) -> None:
    """Check the plants as they are played in one zone."""
    _check_burning(rules, plants)
    if rules.opening_market == "random":
        _check_random_opening(rules, plants)
    else:
        _check_lowest_opening(rules, plants)


def _check_burning(rules: Rules, plants: Sequence[Plant]) -> None:
    for plant in plants:
        if (burns := plant.burns + rules.extra_burn.get(plant.fuel, 0)) > limits.MAX_BURNS:
            raise InputError(
                f"with extra_burn.{plant.fuel}, plant {plant.number} burns {burns}, "
                f"more than the limit of {limits.MAX_BURNS}"
            )
    printed = sorted(plant.burns for plant in (*plants, *[FLUX] * ("flux" in rules.promos)))
    room = rules.storage_runs * sum(printed[-rules.plant_limit :])
    room += _WAREHOUSE_TOKENS * ("warehouse" in rules.promos)
    if room > limits.MAX_RACK_TOKENS:
        raise InputError(
            f"with storage_runs {rules.storage_runs} and plant_limit {rules.plant_limit} a player could hold "
            f"{room} tokens, more than the limit of {limits.MAX_RACK_TOKENS}"
        )


def _check_lowest_opening(rules: Rules, plants: Sequence[Plant]) -> None:
    market = opening.lowest_market(rules, plants)
    if len(market) < rules.market_size:
        raise InputError(
            f"the opening market needs {rules.market_size} plants, but the deck has {len(market)}"
        )
    if rules.opening_market == "sorted":
        return
    near = opening.near_top(rules, plants)
    free = _unplaced(rules, plants, ("top_cards", "step2_cards"))
    rest = [plant for plant in free if plant.number not in {*market, *near}]
    _check_removal(rules, "removed_fixed", _removable(rules, rest))
    _check_under_step3(rules, len(rest) - rules.removed_fixed - opening.NEAR_TOP_OTHERS * bool(near))


def _check_random_opening(rules: Rules, plants: Sequence[Plant]) -> None:
    free = _unplaced(rules, plants, ("opening_includes", "under_top_card", "step2_cards"))
    _check_included(rules)
    plugs = [plant for plant in free if plant.number <= rules.highest_plug]
    drawn = rules.market_size - len(rules.opening_includes)
    drawn += rules.plug_on_top and not rules.spare_plugs_on_top
    if len(plugs) < drawn:
        raise InputError(
            f"the opening draws {drawn} plug cards (plants up to {rules.highest_plug}), but the deck has "
            f'{len(plugs)}; raise highest_plug, lower market_size or set opening_market = "fixed"'
        )
    # At worst, every plug card that is drawn is one that could have been removed.
    _check_removal(rules, "removed_plugs", max(_removable(rules, plugs) - drawn, 0))
    _check_removal(rules, "removed_sockets", _removable(rules, free[len(plugs) :]))
    shuffled_plugs = 0 if rules.spare_plugs_on_top else len(plugs) - drawn - rules.removed_plugs
    _check_under_step3(rules, shuffled_plugs + len(free) - len(plugs) - rules.removed_sockets)


def _check_included(rules: Rules) -> None:
    included = rules.opening_includes
    if (highest := max(included, default=0)) > rules.highest_plug:
        raise InputError(
            f"opening_includes: {highest} is no plug card, as highest_plug is {rules.highest_plug}"
        )
    if len(included) > rules.market_size:
        raise InputError(
            f"opening_includes has {len(included)} plants, but market_size is {rules.market_size}"
        )


def _check_under_step3(rules: Rules, shuffled: int) -> None:
    if not rules.beginner and rules.cards_under_step3 > (available := max(shuffled, 0)):
        raise InputError(
            f"cards_under_step3 is {rules.cards_under_step3}, but the shuffled deck has only {available} "
            "plants that do not go on top"
        )


def _unplaced(rules: Rules, plants: Sequence[Plant], keys: Sequence[str]) -> list[Plant]:
    """The plants that none of these rules puts in a place of its own."""
    for first, second in combinations(keys, 2):
        if both := set(getattr(rules, first)) & set(getattr(rules, second)):
            raise InputError(f"plant {min(both)} is in both {first} and {second}")
    return [plant for plant in plants if not any(plant.number in getattr(rules, key) for key in keys)]


def _removable(rules: Rules, plants: Sequence[Plant]) -> int:
    return sum(plant.fuel not in rules.never_removed for plant in plants)


def _check_removal(rules: Rules, key: str, available: int) -> None:
    if (wanted := getattr(rules, key)) > available:
        raise InputError(f"{key} is {wanted}, but a deal may leave only {available} such plants to remove")
