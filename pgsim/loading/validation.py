"""Turns merged values into Rules and plants, and refuses those that contradict each other or the board."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.overlay import Values
from pgsim.loading.plants import PlantChanges, changed_deck
from pgsim.loading.values import error_context
from pgsim.model import limits
from pgsim.model.board import Board
from pgsim.model.forms import MARKET_TABLES
from pgsim.model.frozen import FrozenDict
from pgsim.model.plant import FUELS, Plant
from pgsim.model.rules import FuelMarket, Rules

_PLACED_CARDS = ("top_cards", "near_top", "opening_includes", "under_top_card", "step2_cards")


def validate_rules(
    values: Values, fuels: tuple[str, ...], players: int, board: Board, shipped_plants: Iterable[int]
) -> tuple[Rules, tuple[Plant, ...]]:
    """The rules and the plants in play, checked against each other and the board's names."""
    values = dict(values)
    changes = values.pop("plant_changes")
    deck = changed_deck(values.pop("plants"), changes)
    plants = tuple(plant for plant in deck if plant.number not in values["plants_out"])
    values |= _places(values, board)
    _check_numbers(values, {plant.number for plant in deck}.union(shipped_plants))
    in_play = {plant.number for plant in plants}
    values |= {key: tuple(n for n in values[key] if n in in_play) for key in _PLACED_CARDS}
    values |= {
        key: FrozenDict({f: values[key][f] for f in fuels if f in values[key]}) for key in MARKET_TABLES
    }
    values["regional_plants"] = _regional_plants(values["regional_plants"], plants, changes)
    values["glut"] = tuple(fuel for fuel in fuels if fuel in values["glut"])
    values["plants_out"] = tuple(sorted(values["plants_out"]))
    values["north"] = values["north"] and FuelMarket(**values["north"])
    values["trust"] = values["trust"] and players == 2
    values |= {key: values[key][:players] for key in ("start_bonus", "place_income")}
    rules = Rules(fuels=fuels, **values)
    _check_money(rules)
    _check_fuel(rules)
    _check_plants(rules, plants)
    return rules, plants


def _places(values: Values, board: Board) -> Values:
    """The rules that name places, as the board spells them."""
    places: Values = {}
    for key, known, noun in (
        ("nuclear_regions", board.regions, "region"),
        ("start_cities", board.cities, "city"),
    ):
        if values[key] is not None:
            with error_context(key):
                places[key] = tuple(sorted({names.match(name, known, noun) for name in values[key]}))
    for key, known, noun in (
        ("regional_plants", board.regions, "region"),
        ("city_spaces", board.cities, "city"),
    ):
        with error_context(key):
            table = names.match_keys(values[key], known, noun)
        places[key] = FrozenDict({place: table[place] for place in sorted(table) if table[place]})
    if (city := values["garbage_rebate_city"]) is not None:
        with error_context("garbage_rebate_city"):
            places["garbage_rebate_city"] = names.match(city, board.cities, "city")
    return places


def _regional_plants(
    regional: Mapping[str, PlantChanges], plants: Sequence[Plant], changes: PlantChanges
) -> Mapping[str, tuple[Plant, ...]]:
    """Each region's versions of the plants in play, with the user's changes on top."""
    table = {}
    for region, figures in regional.items():
        replaced = [plant for plant in plants if plant.number in figures]
        printed = changed_deck(
            replaced, {p.number: figures[p.number] for p in replaced}, f"regional_plants.{region}"
        )
        table[region] = changed_deck(printed, {p.number: changes.get(p.number, {}) for p in printed})
    return FrozenDict({region: own for region, own in table.items() if own})


def _check_numbers(values: Values, known: Collection[int]) -> None:
    """A rule may name a plant that the user's deck leaves out, but not one that never existed."""
    named = {key: values[key] for key in ("plants_out", *_PLACED_CARDS)}
    named |= {f"regional_plants.{region}": own for region, own in values["regional_plants"].items()}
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
    for plant in chain(plants, *rules.regional_plants.values()):
        if plant.fuel in FUELS and plant.fuel not in rules.fuels:
            raise InputError(
                f"plant {plant.number} burns {plant.fuel}, but the fuels are {', '.join(rules.fuels)}"
            )
