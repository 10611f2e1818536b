"""What cannot be played is refused before the first game, with the cause."""

from itertools import combinations

import pytest
from support.material import ISLAND_CITIES, ISLAND_LINKS, chain, coal_deck, island, robots

from pgsim.errors import InputError

ALL_LINKED = chain(14, 14) | {"links": [(f"c{a}", f"c{b}", 1) for a, b in combinations(range(14), 2)]}

REFUSALS = [
    ({"discount_tokn": True}, "unknown key 'discount_tokn'. Did you mean 'discount_token'"),
    ({"start_money": 1, "Start Money": 2}, "given twice"),
    ({"edition": "rechargd"}, "Did you mean 'recharged'"),
    ({"map": "mine.toml"}, "no map file"),
    ({"players": 7}, "players must be a whole number from 2 to 6"),
    ({"strategies": ["robot"] * 3}, "one for each of the 4"),
    # Maps
    ({"map": island(links=ISLAND_LINKS[:-2])}, "not connected.*Zürich"),
    ({"map": island(links=[*ISLAND_LINKS, ("Faro", "Bergn", 1)])}, "row 10: unknown city 'Bergn'.*'Bergen'"),
    ({"map": island(cities=[*ISLAND_CITIES, ("KOLN", "south")])}, "city KOLN is listed twice"),
    ({"map": island(links=[*ISLAND_LINKS, ("Bergen", "Århus", 9)])}, "listed twice, at 2 and at 9"),
    ({"map": island(links=[*ISLAND_LINKS, ("Faro", "Faro", 1)])}, "Faro is linked to itself"),
    ({"map": island(cities=[("Faro", "south", 137, 0)])}, "latitude must be"),
    ({"map": island(cities=[*ISLAND_CITIES[1:], ("Århus", "nort")])}, "alone in the region 'nort'.*'north'"),
    ({"map": island(rules={})}, "needs 4 regions, but island has 3"),
    ({"map": island(rules={"end_city": 5})}, "Did you mean 'end_cities'"),
    ({"map": island(rules={"deluxe": {"end_city": 5}})}, "Did you mean 'end_cities'"),
    ({"links.Essen.Duisburg": -1}, "cost from Duisburg to Essen must be a whole number from 0"),
    ({"links.Essen.Duisburg": False}, "not connected.*Duisburg"),
    ({"links.Essen.Kiel": False}, "no link from Essen to Kiel"),
    ({"links": [["Essen", "Münster"]]}, "cost from Essen to Münster must be"),
    ({"links.Essen": 3}, "name both cities"),
    # Zones and the end
    (
        {"map": "italy", "players": 3, "zone": ["blue", "green", "red"]},
        "zone blue, green, red .* not connected",
    ),
    ({"zone": ["red", "red"]}, "red is listed twice"),
    ({"zone": ["red", "cyan", "yellow"], "regions": 4}, "has 3 regions, but the rules need 4"),
    ({"players": 3, "end_cities": 22}, "end cannot be reached.*only 21 cities"),
    ({"end_cities": 23}, "end cannot be reached.*houses is 22"),
    ({"players": 2, "regions": 1, "end_cities": 5}, "first houses need 8"),
    # Editions and fuel
    ({"edition": "deluxe", "map": "germany"}, "deluxe.*gas.*cannot be played on germany"),
    ({"map": "europe"}, "that map is for deluxe"),
    ({"edition": "deluxe", "map": island()}, "must set start_fuel.gas and refill.gas"),
    ({"edition": "deluxe", "start_fuel.garbage": 3}, "unknown fuel 'garbage'"),
    ({"edition": {"start_money": 60}}, "add `like`"),
    ({"plants": "deluxe"}, "plant 5 burns gas"),
    ({"start_fuel": 3}, "table by fuel"),
    ({"start_fuel.uranium": 13}, "only 12 places"),
    ({"tokens.coal": 20}, "lays out 24 coal"),
    ({"map": "korea", "tokens.oil": 17}, "lays out 18 oil"),
    ({"north.prices.coal": [1, 2]}, "must set north.start_fuel.coal and north.refill.coal"),
    ({"prices.uranium": [2, 1]}, "from the cheapest to the dearest"),
    ({"refill.coal": [1, 2]}, "list of 3 numbers"),
    ({"hybrid": "coal"}, "two fuels"),
    ({"nuclear_regions": ["rde"]}, "unknown region 'rde'"),
    ({"start_bonus": [-51]}, "more than the start_money"),
    ({"end_cities": [15, 16]}, "one value, or five"),
    ({"end_cities": [99, 17, 17, 15, 14]}, "from 1 to 64"),
    ({"payment.21": 5}, "from 0 to 20"),
    # Decks and deals
    ({"plants": [*coal_deck(40), (4, "oil", 1, 1)]}, "plant 4 is listed twice"),
    ({"plant_changes.41.powers": 3}, "not in the deck"),
    ({"plant_changes.13.burns": 1}, "eco plants burn nothing"),
    ({"plant_changes.13.fuel": "oil"}, "oil plants burn at least 1"),
    ({"plants.25.powers": 6}, "set plant_changes.25.powers"),
    ({"plants_out": 41}, "there is no plant 41"),
    ({"promos": ["flux", "Flux"]}, "lists flux twice"),
    ({"plants": coal_deck(8), "edition": "original", "top_cards": [3]}, "needs 8 plants, but the deck has 7"),
    ({"edition": "original", "removed_fixed": 34}, "removed_fixed is 34.*only 33"),
    ({"edition": "original", "step2_cards": 13}, "plant 13 is in both top_cards and step2_cards"),
    ({"plants_out": [3, 4, 5, 6, 7]}, "draws 9 plug cards.*has 8"),
    ({"removed_plugs": 5}, "removed_plugs is 5.*only 4"),
    ({"never_removed": "coal"}, "removed_plugs is 1.*only 0"),
    ({"removed_sockets": 30}, "removed_sockets is 30.*only 29"),
    ({"opening_includes": 20}, "20 is no plug card"),
    ({"opening_includes": [3, 4, 5, 6, 7], "market_size": 4}, "market_size is 4"),
    # The core's limits
    ({"map": chain(65)}, "65 cities, more than the limit of 64"),
    ({"map": chain(251)}, "limit of 250"),
    ({"map": chain(17, 17)}, "limit of 16"),
    ({"map": ALL_LINKED, "regions": 7}, "3,432 zones"),
    ({"map": chain(22, cost=20)}, "costs 420, more than the limit of 400"),
    ({"plants": coal_deck(62)}, "62 plants, more than the limit of 61"),
    ({"top_cards": range(20, 29)}, "limit of 8"),
    ({"start_money": 2**31}, "from 0 to 10,000"),
]


@pytest.mark.parametrize(("settings", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_refused_with_the_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        robots(**settings)


def test_the_limits_themselves_are_allowed():
    setup = robots(map=chain(64), plants=coal_deck(61), houses=64, end_cities=64)
    assert (len(setup.board.cities), len(setup.plants)) == (64, 61)
    assert robots(map=chain(21, cost=20)).zones == (("r0",),)
    assert robots(removed_plugs=4, removed_sockets=29).rules.removed_plugs == 4
    assert robots(edition="original", removed_fixed=33).rules.removed_fixed == 33
