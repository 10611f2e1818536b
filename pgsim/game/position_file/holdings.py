"""What the companies and the Trust have, and the fuel markets; refused where it could not lie on a table."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pgsim.errors import InputError
from pgsim.game.codec import as_bits, members
from pgsim.game.names import PROMOS
from pgsim.game.position_file.fields import PLAYER_KEYS, TRUST_KEYS, Fields, Raw
from pgsim.loading import names
from pgsim.loading.readers import name_list
from pgsim.loading.values import error_context
from pgsim.model.limits import MAX_FUEL_PLACES, MAX_MONEY, MAX_PLAYERS, MAX_ZONE_CITIES
from pgsim.model.plant import MINE
from pgsim.model.rules import FuelMarket, Rules
from pgsim.words import count, joined

SIDES = ("south", "north")
TRUST_PLANTS = 3
_OWNED_PROMOS = PROMOS[:4]
_NO_COMPANY = dict.fromkeys(
    ("money", "plants", "stock", "network", "promos", "boosted", "started_twice", "powered"), 0
)

Places = list[tuple[int, str]]  # each card that the file names, with where it is


def read_holdings(file: Fields, players: Sequence[Any], step: int) -> tuple[Raw, Places]:
    """The fields of the core's Position for these, and the cards that they account for."""
    companies, places, bought_in = [], Places(), [0, 0]
    for seat, (name, typed) in enumerate(zip(file.names, players, strict=True)):
        with error_context(name):
            player = file.inner(typed, PLAYER_KEYS)
            companies.append(_company(player))
            places += [(card, f"with {name}") for card in _cards_of(player)]
            if "bought_in" in player:
                side = player.get("bought_in", lambda typed: names.match(typed, SIDES, "market"))
                bought_in[SIDES.index(side)] |= 1 << seat
    trust = file.get("the_trust", lambda typed: file.inner(typed, TRUST_KEYS), file.inner({}, ()))
    places += [(card, "with the Trust") for card in trust.get("plants", file.plants, [])]
    raw = {"company": [*companies, *[_NO_COMPANY] * MAX_PLAYERS][:MAX_PLAYERS], "bought_in": bought_in}
    raw |= _trust(file, trust) | _fuel_markets(file)
    _check_fuel(file, raw)
    _check_houses(file, raw, step)
    return raw, places


def _promos(player: Fields) -> list[str]:
    def read(typed: object) -> list[str]:
        in_play = [promo for promo in _OWNED_PROMOS if promo in player.codec.setup.rules.promos]
        return [names.match(promo, in_play, "promo card") for promo in name_list(typed)]

    return player.get("promos", read, [])


def _cards_of(player: Fields) -> list[int]:
    return player.get("plants", player.plants, []) + list(map(player.codec.code, _promos(player)))


def _company(player: Fields) -> Raw:
    rules, plants = player.codec.setup.rules, player.get("plants", player.plants, [])
    stations = [card for card in plants if player.codec.plants[card].fuel != MINE]
    cities, promos = player.get("cities", player.cities, []), _promos(player)
    if len(stations) > rules.plant_limit:
        raise InputError(f"it has {len(stations)} plants, and the limit is {rules.plant_limit}")
    houses = rules.beginner_cities if rules.beginner else rules.houses
    if len(cities) + ("theme-park" in promos) > houses:
        raise InputError(f"it has more cities than the {houses} that a player may have")
    if (boosted := player.get("transformer", player.plant, 0)) and boosted not in stations:
        raise InputError("the transformer must be on one of its own plants")
    if boosted and "transformer" not in promos:
        raise InputError('a plant has the transformer, so add promos = ["transformer"]')
    return {
        "money": player.number("money", 0, 10 * MAX_MONEY),
        "plants": as_bits(plants),
        "stock": player.get("stock", player.tokens, 0),
        "network": as_bits(cities),
        "promos": as_bits(map(PROMOS.index, promos)),
        "boosted": boosted,
        "started_twice": player.switch("has_second_network"),
        "powered": player.number("powered", 0, MAX_ZONE_CITIES, 0),
    }


def _trust(file: Fields, trust: Fields) -> Raw:
    rules = file.codec.setup.rules
    with error_context("the_trust"):
        plants, cities = trust.get("plants", file.plants, []), trust.get("cities", file.cities, [])
        if "the_trust" in file and not rules.trust:
            raise InputError("these rules have no Trust")
        if len(plants) > TRUST_PLANTS or len(cities) > rules.trust_houses:
            raise InputError(f"it has {TRUST_PLANTS} plants and {rules.trust_houses} houses at most")
        stock = trust.get("stock", file.tokens, 0)
    return {"trust_plants": as_bits(plants), "trust_network": as_bits(cities), "trust_stock": stock}


def _fuel_markets(file: Fields) -> Raw:
    rules = file.codec.setup.rules
    if not rules.north and ("north_fuel" in file or "north_slid" in file):
        raise InputError("north_fuel: this board has one fuel market")
    sides = [
        _fuel_market(file, rules, ""),
        _fuel_market(file, rules.north, "north_") if rules.north else (0, 0),
    ]
    return {"fuel": [tokens for tokens, _ in sides], "dear_end": [places for _, places in sides]}


def _fuel_market(file: Fields, market: Rules | FuelMarket, prefix: str) -> tuple[int, int]:
    """The tokens on sale, and the places up to the dearest token's."""
    glut, fuels = file.codec.setup.rules.glut, file.codec.fuels
    on_sale = file.get(f"{prefix}fuel", file.counts)
    slid = file.get(f"{prefix}slid", file.counts, {}, "the glut has not slid" * bool(glut))
    places = {fuel: len(market.prices.get(fuel, ())) for fuel in fuels}
    for fuel in fuels:
        if places[fuel] and fuel not in on_sale:
            raise InputError(f"{prefix}fuel: {fuel} is missing. If it is sold out, write {fuel} = 0")
        if on_sale.get(fuel, 0) > (MAX_FUEL_PLACES * 2 if fuel in glut and places[fuel] else places[fuel]):
            raise InputError(
                f"{prefix}fuel: {on_sale[fuel]} {fuel} are on sale, on only {places[fuel]} places"
            )
        if slid.get(fuel) and fuel not in glut:
            raise InputError(f"{prefix}slid: {fuel} has no glut")
    dear_end = bytes(max(places[fuel] - slid.get(fuel, 0), 0) for fuel in fuels)
    return file.codec.pack([on_sale.get(fuel, 0) for fuel in fuels]), int.from_bytes(dear_end, "little")


def _check_fuel(file: Fields, raw: Raw) -> None:
    everywhere = Counter[str]()
    for tokens in *raw["fuel"], raw["trust_stock"], *(company["stock"] for company in raw["company"]):
        everywhere.update(file.codec.counts(tokens))
    for fuel, exist in file.codec.setup.rules.tokens.items():
        if everywhere[fuel] > exist:
            raise InputError(
                f"{everywhere[fuel]} {fuel} are on sale or in stock, but only {exist} tokens exist"
            )


def _check_houses(file: Fields, raw: Raw, step: int) -> None:
    rules = file.codec.setup.rules
    for number, city in enumerate(file.codec.cities[0]):
        there = [
            name for name, c in zip(file.names, raw["company"], strict=False) if c["network"] >> number & 1
        ]
        opened = [len(costs) for costs in rules.city_spaces.get(city, [[0]] * 3)]
        has_trust = number in members(raw["trust_network"])
        # The Trust follows a player into a space that may not be open yet.
        room = max(sum(opened[:step]) - has_trust, min(sum(opened[:step]), has_trust and sum(opened) > 1))
        if len(there) > room:
            raise InputError(
                f"{city} has houses of {joined([*there, *['the Trust'] * has_trust])}, "
                f"but only {count(sum(opened[:step]), 'space')} in Step {step}"
            )
