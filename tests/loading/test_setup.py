"""Any number is a variable, and a set-up survives being stored."""

import json
import pickle

import pytest
from support.material import island, robots

from pgsim.errors import InputError
from pgsim.loading.catalogue import EDITIONS, MAPS
from pgsim.loading.record_header import record_header
from pgsim.loading.setup import canonical_key
from pgsim.loading.stored import setup_from_description
from pgsim.model.board import routes, zone_cities
from pgsim.model.diff import diff
from pgsim.model.plant import Plant

DELUXE_MAPS = ("europe", "north-america")


@pytest.mark.parametrize("map_name", MAPS.names())
def test_every_shipped_game_resolves_and_is_stored_whole(map_name):
    for edition in (e for e in EDITIONS.names() if (e == "deluxe") == (map_name in DELUXE_MAPS)):
        for players in range(2, 7):
            setup = robots(edition=edition, map=map_name, players=players)
            assert record_header(setup) == {
                "edition": edition,
                "map": map_name,
                "players": players,
                "rules": {},
            }
        stored = setup_from_description(json.loads(json.dumps(setup.describe())))
        assert len({setup, stored, pickle.loads(pickle.dumps(setup))}) == 1


def test_defaults():
    setup = robots()
    assert (setup.edition, setup.map, setup.players, setup.rotations) == ("recharged", "germany", 4, 1)
    assert robots(edition="Mégawatts").map == "france"
    assert robots(edition="deluxe").map == "north-america"


def test_the_map_overlays_the_edition_and_the_user_both():
    assert robots(edition="original").rules.start_fuel == {"coal": 24, "oil": 18, "garbage": 6, "uranium": 2}
    assert robots().rules.start_fuel["garbage"] == 9
    rules = robots(map="italy", start_fuel={"oil": 1}).rules
    assert rules.start_fuel == {"coal": 18, "oil": 1, "garbage": 12, "uranium": 2}
    assert rules.nuclear_phase_out
    assert not robots(map="italy", edition="original").rules.nuclear_phase_out
    assert not robots(map="italy", nuclear_phase_out="off").rules.nuclear_phase_out


def test_deluxe_has_gas_and_no_garbage():
    rules = robots(edition="deluxe").rules
    assert rules.fuels == ("coal", "gas", "oil", "uranium")
    assert all(tuple(table) == rules.fuels for table in (rules.tokens, rules.prices, rules.refill))


def test_the_trust_is_for_two():
    assert [robots(players=players).rules.trust for players in (2, 3)] == [True, False]


@pytest.mark.parametrize(
    ("settings", "key", "value"),
    [
        ({"Start Money": "60"}, "start_money", 60),
        ({"start_bonus": [0, 1, 2, 3, 4, 5]}, "start_bonus", (0, 1, 2, 3)),
        ({"start_bonus": 5}, "start_bonus", (5,)),
        ({"start_bonus.3": 7}, "start_bonus", (0, 0, 7)),
        ({"start_bonus": [1, 2], "start_bonus.1": -4}, "start_bonus", (-4, 2)),
        ({"end_cities": 15}, "end_cities", 15),
        ({"end_cities": [10, 11, 12, 13, 14]}, "end_cities", 12),
        ({"end_cities.4": 9, "end_cities.5": 8}, "end_cities", 9),
        ({"house_costs.2": 12}, "house_costs", (10, 12, 20)),
        ({"payment": [5, 6, 7], "payment.0": 1}, "payment", (1, 6, 7)),
        ({"promos": ["Taxes", "theme park", "flux"]}, "promos", ("flux", "taxes", "theme-park")),
        ({"promos": "flux"}, "promos", ("flux",)),
        ({"promos": "taxes, flux"}, "promos", ("flux", "taxes")),
        ({"promos": "none"}, "promos", ()),
        ({"garbage_rebate_city": "koln"}, "garbage_rebate_city", "Köln"),
        ({"nuclear_regions": "RED"}, "nuclear_regions", ("red",)),
        ({"nuclear_regions": []}, "nuclear_regions", ()),
        ({"map": "central-europe", "nuclear_regions": False}, "nuclear_regions", None),
        ({"map": "korea", "north": False}, "north", None),
    ],
)
def test_a_rule_in_each_of_its_forms(settings, key, value):
    assert getattr(robots(**settings).rules, key) == value


@pytest.mark.parametrize(
    ("settings", "coal"),
    [
        ({"refill.coal": 2}, (2, 2, 2)),
        ({"refill.coal": [1, 2, 3]}, (1, 2, 3)),
        ({"refill": {"Coal": [[n, n, 0] for n in range(2, 7)]}}, (4, 4, 0)),
        ({"refill.coal.Step 2": 9}, (5, 9, 4)),
        ({"refill.coal.4": [1, 1, 2]}, (1, 1, 2)),
        ({"refill.coal.4.step3": 9}, (5, 6, 9)),
    ],
)
def test_a_refill_in_each_of_its_forms(settings, coal):
    assert robots(**settings).rules.refill == robots().rules.refill | {"coal": coal}


def test_one_figure_of_the_north():
    north = robots(map="korea", north__start_fuel__oil=3).rules.north
    assert north.start_fuel == {"coal": 12, "oil": 3, "garbage": 2}
    assert north.refill["coal"] == (2, 3, 2)


def test_plants_are_changed_added_and_taken_out():
    changes = {"25": ["oil", 1, 6], 60: ["fusion", 0, 9], "4": {"fuel": "eco"}}
    setup = robots(
        plant_changes=changes, plant_changes__25__powers=7, plant_changes__3__burns=1, plants_out=13
    )
    new = {Plant(25, "oil", 1, 7), Plant(60, "fusion", 0, 9), Plant(4, "eco", 0, 1), Plant(3, "oil", 1, 1)}
    assert set(setup.plants) - set(robots().plants) == new
    assert len(setup.plants) == 42
    assert setup.rules.top_cards == ()


def test_links_are_changed_added_and_taken_away():
    changes = {"links.St. Louis.chicago": 1, "links": {"Miami": {"Boston": 30}, "Duluth": {"Fargo": False}}}
    links, before = set(robots(map="usa", **changes).board.links), set(robots(map="usa").board.links)
    assert links - before == {("Chicago", "St. Louis", 1), ("Boston", "Miami", 30)}
    assert {link[:2] for link in before - links} == {("Chicago", "St. Louis"), ("Duluth", "Fargo")}


def test_a_named_zone_is_the_only_one_and_sets_the_regions():
    setup = robots(zone=["Red", "cyan", "yellow"])
    assert (setup.zones, setup.rules.regions) == ((("cyan", "red", "yellow"),), 3)


def test_regions_that_touch_are_no_zone_unless_their_cities_connect():
    zones = robots(map="italy", players=3).zones
    assert ("blue", "green", "yellow") in zones
    assert ("blue", "green", "red") not in zones


def test_a_route_never_leaves_the_zone():
    board = robots(map=island(), links=[["Århus", "Bergen", 300]]).board

    def route(*regions):
        cities = zone_cities(board, regions)
        return routes(board, regions)[cities.index("Århus"), cities.index("Bergen")]

    assert route("north", "south") == 300
    assert route("north", "south", "east") == sum(range(3, 11))


def test_keys_are_spelled_one_way():
    assert canonical_key(" Start-Fuel.COAL") == "start_fuel.coal"
    assert canonical_key("Plant Changes.25.Powers") == "plant_changes.25.powers"
    assert canonical_key("links.St. Louis.Chicago") == "links.St. Louis.Chicago"


def test_whatever_differs_is_shown():
    changes = {"culling": True, "start_fuel.oil": 3, "plant_changes.25.powers": 6, "links.Essen.Duisburg": 2}
    zone = ["cyan", "green", "red", "yellow"]
    assert diff(robots(), robots()) == {}
    assert diff(robots(), robots(**changes, plants_out=50, zone=zone)) == {
        "culling": (False, True),
        "start_fuel.oil": (18, 3),
        "plants_out": ([], [50]),
        "plant_changes.25": (["coal", 2, 5], ["coal", 2, 6]),
        "links.Duisburg.Essen": (0, 2),
        "zone": ("any", zone),
    }
    assert {"edition", "map", "plants", "fuels"} <= diff(robots(), robots(edition="deluxe")).keys()


@pytest.mark.parametrize(
    "damage",
    [
        lambda described: described["rules"].update(market_size=99),
        lambda described: described["plants"][0].update(number=10**6),
        lambda described: described["board"]["links"].clear(),
        lambda described: described["zones"][0].pop(),
        lambda described: described["strategies"].pop(),
        lambda described: described.pop("board"),
    ],
)
def test_an_edited_description_never_reaches_the_core(damage):
    damage(described := robots().describe())
    with pytest.raises(InputError, match="the stored set-up is damaged"):
        setup_from_description(described)


def test_a_set_up_cannot_be_changed():
    with pytest.raises(TypeError, match="read-only"):
        robots().rules.tokens["coal"] = 1
