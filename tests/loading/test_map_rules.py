"""The rules that maps bring: how they are typed, resolved and stored, and which mixtures are refused."""

import json

import pytest
from support.material import ISLAND_LINKS, chain, coal_deck, island, robots

import pgsim
from pgsim.errors import InputError
from pgsim.experiments.balance.spec import read_goal
from pgsim.loading.catalogue import MAPS
from pgsim.loading.editions import shipped_pairs
from pgsim.loading.export import as_toml
from pgsim.loading.record_header import record_header
from pgsim.loading.setup import setup_from_record
from pgsim.loading.stored import setup_from_description
from pgsim.loading.text import parse_value
from pgsim.model.board import NO_ROUTE, routes, zone_cities
from pgsim.model.diff import diff
from pgsim.model.plant import Plant
from pgsim.model.rules import DEFAULTS
from pgsim.notices import PgsimWarning
from pgsim.study.plan import plan

NO_SPACES = [[], [], []]
ABROAD = [[0], [], []]
# The ring is cut at both ends of the north.
TWO_ISLANDS = island(links=[link for link in ISLAND_LINKS if link[0] not in ("St. Ives", "Zürich")])


def route(setup, start, end):
    cities = zone_cities(setup.board, setup.board.regions)
    return routes(setup.board, setup.board.regions)[cities.index(start), cities.index(end)]


@pytest.mark.parametrize(
    ("settings", "rule", "value"),
    [
        ({"map": "china", "players": 2}, "market_size", 3),
        ({"map": "china", "players": 2, "edition": "original"}, "market_size", 2),
        ({"map": "china", "players": 5}, "plants_out", (3, 4, 33)),
        ({"plants_out": [3, 4, 5, 6, 50], "removed_plugs": 0}, "plants_out", (3, 4, 5, 6, 50)),
        ({"plants_out.4": 50}, "plants_out", (50,)),
        ({"plants_out.5": [50]}, "plants_out", ()),
        ({"map": "russia", "plants_out": 10}, "near_top", (11,)),
        ({"route_cap": 0}, "route_cap", 0),
        ({"second_network": "0"}, "second_network", 0),
        ({"map": "australia", "route_cap": True}, "route_cap", 20),
        ({"map": "japan", "start_cities": []}, "start_cities", None),
        ({"map": "india", "price_caps": "off"}, "price_caps", None),
        ({"map": "india", "price_caps.2": 6}, "price_caps", (3, 6, 8)),
        ({"map": "india", "extra_burn.Oil": 2}, "extra_burn", {"oil": 2, "garbage": 1}),
        ({"map": "india", "extra_burn.trash": 0}, "extra_burn", {}),
        ({"glut": "all", "edition": "deluxe"}, "glut", ("coal", "gas", "oil", "uranium")),
        ({"place_income": [-3, 0, 3], "players": 2}, "place_income", (-3, 0)),
        ({"place_income": False}, "place_income", ()),
        ({"start_bonus": False}, "start_bonus", ()),
        ({"city_spaces.koln": ["5 + 6", "none", 7]}, "city_spaces", {"Köln": ((5, 6), (), (7,))}),
        ({"map": "usa", "city_spaces.St. Louis": ABROAD}, "city_spaces", {"St. Louis": ((0,), (), ())}),
    ],
)
def test_a_rule_as_it_may_be_typed(settings, rule, value):
    assert getattr(robots(**settings).rules, rule) == value


def test_a_table_by_city_merges_city_by_city():
    spaces = robots(map="japan", city_spaces__tokyo__step2=15, city_spaces__Kobe=False).rules.city_spaces
    assert spaces["Tokyo"] == ((10, 10), (15,), (20,))
    assert set(robots(map="japan", city_spaces=True).rules.city_spaces) - set(spaces) == {"Kobe"}


def test_a_zone_plays_with_its_regions_plants_and_the_users_changes_on_top():
    setup = robots(map="northern-europe", plant_changes__10__powers=9, plants_out=39)
    assert setup.rules.regional_plants["purple"] == (Plant(10, "uranium", 2, 9),)
    assert Plant(10, "uranium", 2, 9) in setup.plants_in(["purple", "red"])
    assert Plant(10, "coal", 2, 9) in setup.plants_in(["red"])


def test_every_uranium_plant_of_the_zone_is_a_mine():
    plants = robots(map="northern-europe", uranium_mines=True).plants_in(["purple"])
    assert [plant.number for plant in plants if plant.fuel == "mine"] == [10, 11, 17, 23, 28, 34]
    assert Plant(10, "mine", 0, 3) in plants


def test_a_route_pays_the_toll_of_each_city_that_it_enters():
    bremen = robots(map="bremen")
    assert (route(bremen, "Seehausen", "Gröpelingen"), route(bremen, "Gröpelingen", "Seehausen")) == (17, 23)
    assert route(robots(map="bremen", tolls__hofen=False), "Seehausen", "Gröpelingen") == 8


def test_islands_make_a_zone_only_under_a_rule_that_allows_it():
    with pytest.raises(InputError, match=r"the map island is not connected: .* Bergen, St. Ives and Århus"):
        robots(map=TWO_ISLANDS)
    assert route(robots(map=TWO_ISLANDS, second_network=5), "Bergen", "Faro") == NO_ROUTE
    assert len(robots(map="australia").zones) == 5
    assert len(robots(route_cap=9).zones) == 15
    assert robots(second_network=5).zones == robots().zones
    assert robots(map="uk-ireland", second_network=False).zones == (("brown", "pink", "red", "yellow"),)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"start_cities": ["Esen"]}, "start_cities: unknown city 'Esen'. Did you mean 'Essen'"),
        ({"city_spaces.Esen": ABROAD}, "city_spaces: unknown city 'Esen'"),
        ({"tolls.Esen": 1}, "tolls: unknown city 'Esen'"),
        ({"tolls.Essen": -1}, "the toll of Essen must be a whole number"),
        ({"regional_plants.rde.25.powers": 1}, "regional_plants: unknown region 'rde'"),
        ({"regional_plants.red.41": ["eco", 0, 1]}, "regional_plants.red: there is no plant 41"),
        ({"regional_plants.red.25": ["gas", 1, 1]}, "plant 25 burns gas"),
        ({"regional_plants.red": [[25, "eco", 0, 1], [25, "eco", 0, 2]]}, "plant 25 is listed twice"),
        ({"regional_plants.red": [[[25], "eco", 0, 1]]}, "a plant's number must be"),
        ({"city_spaces.Essen": [10, 15]}, "the spaces that open in each Step"),
        ({"city_spaces.Essen.step2": 5}, "give all three Steps"),
        ({"city_spaces.Essen": [[1] * 7, [], []]}, "7 spaces, more than the limit of 6"),
        ({"city_spaces.Essen": [101, [], []]}, "from 0 to 100"),
        ({"price_caps.1": 3}, "price_caps is off"),
        ({"price_caps": [3, 0, 8]}, "no fuel could be bought in Step 2"),
        ({"extra_burn.eco": 1}, "unknown kind of plant"),
        ({"extra_burn.coal": 7}, "plant 8 burns 10, more than the limit of 9"),
        (
            {"plants": [(n, "coal", 9, 1) for n in range(3, 45)], "storage_runs": 4, "plant_limit": 4},
            "could hold 144 tokens",
        ),
        ({"cards_under_step3": 30}, "the shuffled deck has only 29"),
        ({"map": "russia", "edition": "original", "removed_fixed": 32}, "only 31 such plants"),
        ({"start_cities": ["Essen", "Köln"]}, "in Step 1, but there are 4 players"),
        ({"map": chain(20), "start_cities": "c0", "city_spaces.c0": [[0] * 6, [], []]}, "have 0 spaces"),
        (
            {"map": chain(20), "city_spaces": {f"c{n}": [[], 5, 5] for n in range(17)}},
            "only 3 cities to start in",
        ),
        (
            {"map": chain(20), "players": 2, "start_cities": "c0,c1"}
            | {"city_spaces": {f"c{n}": ABROAD for n in range(5, 20)}},
            "the Trust starts with 6 houses, but .* only 5 cities",
        ),
        ({"map": chain(17), "city_spaces.c3": NO_SPACES}, "only 16 cities that one player can build in"),
        (
            {"map": TWO_ISLANDS, "players": 3, "second_network": 0, "start_cities": "Århus,Bergen,St. Ives"},
            "only 3 cities that one player can build in",
        ),
        ({"map": chain(9), "end_by_round": 61}, "the end cannot be reached"),
        ({"zone": ["green", "purple"], "second_network": 0}, "is not connected"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        robots(**settings)


@pytest.mark.parametrize("rule", [{"full_zone": True}, {"end_by_round": 9}])
def test_another_end_lets_end_cities_exceed_the_zone(rule):
    assert robots(map=chain(9), **rule).rules.end_cities == 17


def test_rules_of_another_opening_are_ignored():
    setup = robots(map="china", top_cards=[5, 6], removed_fixed=60, cards_under_step3=60, near_top=7)
    assert setup.plants == robots(map="china").plants


def test_zones_that_cannot_be_played_are_left_out_with_a_warning():
    with pytest.warns(PgsimWarning, match="cannot be played and are left out"):
        zones = robots(start_cities=["Essen", "Duisburg", "Dortmund", "Münster"]).zones
    assert zones == tuple(zone for zone in robots().zones if "red" in zone)


@pytest.mark.filterwarnings("error")
def test_no_shipped_game_loses_a_zone():
    assert all(robots(**pair, players=players).zones for pair in shipped_pairs() for players in range(2, 7))


def test_a_record_need_not_be_of_a_game_that_could_end():
    rules = {"end_cities": 40, "price_caps": [0, 0, 0], "start_cities": ["Essen"]}
    record = record_header(robots()) | {"regions": robots().zones[0], "rules": rules}
    assert setup_from_record(record).rules.end_cities == 40


@pytest.mark.parametrize("name", MAPS.names())
def test_a_stored_game_is_read_back_as_it_was(name):
    edition = "deluxe" if name in ("europe", "north-america") else "recharged"
    setup = robots(map=name, edition=edition, plant_changes__10__powers=4)
    assert setup_from_description(json.loads(json.dumps(setup.describe()))) == setup


def test_a_game_stored_without_these_rules_is_the_same_game():
    described = robots(map="korea").describe()
    described["rules"] = {key: value for key, value in described["rules"].items() if key not in DEFAULTS}
    assert "tolls" not in described["board"]
    assert setup_from_description(described) == robots(map="korea")


def test_differences_are_named_by_the_keys_that_set_them():
    changed = robots(
        map="bremen", tolls__Mitte=2, city_spaces__Findorff=False, regional_plants__red__7__powers=5
    )
    assert diff(robots(map="bremen"), changed) == {
        "tolls.Mitte": (1, 2),
        "city_spaces.Findorff": ([[8], [14], []], None),
        "regional_plants.red.7": (None, ["oil", 3, 5]),
    }
    assert diff(robots(), robots(map="japan"))["city_spaces"] == (
        "0 cities",
        "15 cities, with 15 differences",
    )


def test_a_table_by_city_is_written_as_toml():
    table = {"St. Louis": [[1], [], []], "Köln": False}
    assert parse_value(as_toml(table)) == table


@pytest.mark.parametrize(
    ("key", "values", "labels"),
    [
        ("second_network", [False, 0, "5"], ["false", "0", "5"]),
        ("city_spaces", [True, False], ["true", "false"]),
        ("city_spaces.Tokyo", [False, [[5], [], [9]]], ["false", "[5], [], [9]"]),
        ("extra_burn.coal", [0, 1], [0, 1]),
        ("tolls.Tokyo", [0, 4], [0, 4]),
        ("price_caps", [False, [3, 5, 8]], ["false", "3, 5, 8"]),
    ],
)
def test_a_study_varies_them(key, values, labels):
    cells = plan(pgsim.Study(games=1, game={"map": "japan", "strategies": "robot"}, compare={key: values}))
    assert [cell.keys[key] for cell in cells] == labels
    assert len({cell.setup for cell in cells}) == len(values)


def test_balance_knows_where_each_number_stands():
    move = {
        "route_cap": [5, 30],
        "extra_burn.coal": [0, 2],
        "price_caps.2": [4, 8],
        "city_spaces.Agra.step2": [1, 9],
    }
    game = {"map": "india", "strategies": "robot", "city_spaces.Agra": [10, 7, 20]}
    goal = read_goal(pgsim.Study(games=10, game=game, balance={"move": move, "target": {"rounds": 9}}))
    assert [goal.present(rule) for rule in goal.ranges] == [31, 0, 5, 7]
    assert [goal.is_off(rule) for rule in goal.ranges] == [True, False, False, False]


def test_a_deck_too_small_from_plant_3_up_is_refused():
    with pytest.raises(InputError, match="needs 8 plants, but the deck has 7"):
        robots(
            edition="original", plants=[(1, "eco", 0, 1), (2, "eco", 0, 1), *coal_deck(7)], removed_fixed=0
        )
