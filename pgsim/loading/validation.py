"""Turns merged values into Rules and plants, and refuses whatever could not be played."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from pgsim.errors import InputError
from pgsim.loading import names, zones
from pgsim.loading.overlay import Values
from pgsim.loading.plants import changed_deck
from pgsim.loading.values import error_context
from pgsim.model import limits
from pgsim.model.board import Board, Zone, zone_cities
from pgsim.model.forms import MARKET_TABLES
from pgsim.model.frozen import FrozenDict
from pgsim.model.plant import FUELS, Plant
from pgsim.model.rules import TRUST_START_HOUSES, FuelMarket, Rules

_PLACED_CARDS = ("top_cards", "opening_includes", "under_top_card", "step2_cards")


def validate_rules(
    values: Values, fuels: tuple[str, ...], players: int, board: Board, shipped_plants: Iterable[int]
) -> tuple[Rules, tuple[Plant, ...]]:
    """The rules and the plants in play, checked against each other and the board's names."""
    values = dict(values)
    deck = changed_deck(values.pop("plants"), values.pop("plant_changes"))
    plants = tuple(plant for plant in deck if plant.number not in values["plants_out"])
    _check_numbers(values, {plant.number for plant in deck}.union(shipped_plants))
    in_play = {plant.number for plant in plants}
    values |= {key: tuple(n for n in values[key] if n in in_play) for key in _PLACED_CARDS}
    values |= {
        key: FrozenDict({f: values[key][f] for f in fuels if f in values[key]}) for key in MARKET_TABLES
    }
    values |= _places(values, board)
    values["plants_out"] = tuple(sorted(values["plants_out"]))
    values["north"] = values["north"] and FuelMarket(**values["north"])
    values["trust"] = values["trust"] and players == 2
    values["start_bonus"] = values["start_bonus"][:players]
    rules = Rules(fuels=fuels, **values)
    _check_money(rules)
    _check_fuel(rules)
    _check_plants(rules, plants)
    (_check_fixed_opening if rules.opening_market == "fixed" else _check_random_opening)(rules, plants)
    return rules, plants


def check_zone(rules: Rules, players: int, board: Board, zone: Zone) -> None:
    """Refuse a zone in which somebody could not start, or nobody could end the game."""
    if len(zone) != rules.regions:
        raise InputError(f"{zones.label(zone)} has {len(zone)} regions, but the rules need {rules.regions}")
    zones.check_fits(board, zone)
    cities = len(zone_cities(board, zone))
    has = f"{zones.label(zone)} of {board.name} has only {cities} cities"
    if cities < (needed := players + TRUST_START_HOUSES * rules.trust):
        raise InputError(f"{has}, but the first houses need {needed} empty ones")
    if rules.beginner:
        return
    if rules.end_cities > cities:
        raise InputError(f"the end cannot be reached: end_cities is {rules.end_cities}, but {has}")
    if rules.end_cities > rules.houses:
        raise InputError(
            f"the end cannot be reached: end_cities is {rules.end_cities}, but houses is {rules.houses}"
        )


def _places(values: Values, board: Board) -> Values:
    places: Values = {}
    if (regions := values["nuclear_regions"]) is not None:
        with error_context("nuclear_regions"):
            places["nuclear_regions"] = tuple(
                sorted({names.match(r, board.regions, "region") for r in regions})
            )
    if (city := values["garbage_rebate_city"]) is not None:
        with error_context("garbage_rebate_city"):
            places["garbage_rebate_city"] = names.match(city, board.cities, "city")
    return places


def _check_numbers(values: Values, known: Collection[int]) -> None:
    """A rule may name a plant that the user's deck leaves out, but not one that never existed."""
    named = {key: values[key] for key in ("plants_out", *_PLACED_CARDS)}
    for key, numbers in (named | {"phase_out_plant": [values["phase_out_plant"]]}).items():
        for number in numbers:
            if number not in known:
                closest = min(known, key=lambda other: abs(other - number))
                raise InputError(f"{key}: there is no plant {number}. The nearest is {closest}")


def _check_money(rules: Rules) -> None:
    if rules.start_money + (worst := min(rules.start_bonus, default=0)) < 0:
        raise InputError(f"start_bonus {worst} takes away more than the start_money of {rules.start_money}")


def _check_fuel(rules: Rules) -> None:
    _check_market(rules, rules.fuels, "")
    north = rules.north
    if north is not None:
        sold = [f for f in rules.fuels if any(f in getattr(north, table) for table in MARKET_TABLES)]
        if not sold:
            raise InputError(
                "north sells nothing; give its prices, start_fuel and refill, or set it to false"
            )
        _check_market(north, sold, "north.")
    for fuel in rules.fuels:
        laid_out = rules.start_fuel[fuel] + (north.start_fuel.get(fuel, 0) if north else 0)
        if laid_out > rules.tokens[fuel]:
            raise InputError(
                f"start_fuel lays out {laid_out} {fuel}, but tokens.{fuel} is {rules.tokens[fuel]}"
            )


def _check_market(market: Rules | FuelMarket, fuels: Sequence[str], prefix: str) -> None:
    for fuel in fuels:
        if missing := [f"{prefix}{key}.{fuel}" for key in MARKET_TABLES if fuel not in getattr(market, key)]:
            raise InputError(f"{fuel} is on sale, so the map or the study must set {' and '.join(missing)}")
        if (tokens := market.start_fuel[fuel]) > (places := len(market.prices[fuel])):
            raise InputError(
                f"{prefix}start_fuel.{fuel} is {tokens}, but {prefix}prices.{fuel} has only {places} places"
            )


def _check_plants(rules: Rules, plants: Sequence[Plant]) -> None:
    if len(plants) > limits.MAX_PLANTS:
        raise InputError(f"the deck has {len(plants)} plants, more than the limit of {limits.MAX_PLANTS}")
    for plant in plants:
        if plant.fuel in FUELS and plant.fuel not in rules.fuels:
            raise InputError(
                f"plant {plant.number} burns {plant.fuel}, but the fuels are {', '.join(rules.fuels)}"
            )


def _check_fixed_opening(rules: Rules, plants: Sequence[Plant]) -> None:
    free = _unplaced(rules, plants, ("top_cards", "step2_cards"))
    if len(free) < rules.market_size:
        raise InputError(f"the opening market needs {rules.market_size} plants, but the deck has {len(free)}")
    _check_removal(rules, "removed_fixed", _removable(rules, free[rules.market_size :]))


def _check_random_opening(rules: Rules, plants: Sequence[Plant]) -> None:
    free = _unplaced(rules, plants, ("opening_includes", "under_top_card", "step2_cards"))
    included = rules.opening_includes
    if (highest := max(included, default=0)) > rules.highest_plug:
        raise InputError(
            f"opening_includes: {highest} is no plug card, as highest_plug is {rules.highest_plug}"
        )
    if len(included) > rules.market_size:
        raise InputError(
            f"opening_includes has {len(included)} plants, but market_size is {rules.market_size}"
        )
    plugs = [plant for plant in free if plant.number <= rules.highest_plug]
    drawn = rules.market_size - len(included) + rules.plug_on_top
    if len(plugs) < drawn:
        raise InputError(
            f"the opening draws {drawn} plug cards (plants up to {rules.highest_plug}), but the deck has "
            f'{len(plugs)}; raise highest_plug, lower market_size or set opening_market = "fixed"'
        )
    # At worst, every plug card that is drawn is one that could have been removed.
    _check_removal(rules, "removed_plugs", max(_removable(rules, plugs) - drawn, 0))
    _check_removal(rules, "removed_sockets", _removable(rules, free[len(plugs) :]))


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
