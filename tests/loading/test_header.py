"""A record's header says what was played, without the user's files."""

import gzip
import importlib.util
import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from support.material import coal_deck, island, robots

from pgsim.errors import InputError
from pgsim.loading.catalogue import EDITIONS, MAPS
from pgsim.loading.record_header import record_header
from pgsim.loading.setup import setup_from_record
from pgsim.model.board import routes, zone_cities
from pgsim.model.diff import diff
from pgsim.model.frozen import as_json
from pgsim.model.plant import by_number

SHARED = Path(__file__).parents[3] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference games and referee are absent")

HEADER = ("edition", "map", "players", "regions", "rules", "board", "house_rules")
NORTH = {"prices": {"oil": [1, 2]}, "start_fuel": {"oil": 1}, "refill": {"oil": [1, 0, 1]}}
CHANGED = [
    {"players": 2, "trust": False, "end_cities": [20, 17, 17, 15, 14]},
    {"refill.coal.step2": 1, "prices.uranium": [3, 4], "start_bonus.2": 5, "promos": ["taxes", "flux"]},
    {"map": "korea", "north.refill.oil": 2},
    {"map": "korea", "north": False},
    {"north": NORTH},
    {"map": "central-europe", "nuclear_regions": False, "garbage_rebate_city": "Linz"},
    {"map": "quebec", "plants_out": [13, 18], "plant_changes.25.powers": 6},
    {"map": "france", "plants_out": []},
    {"map": "france", "plants": coal_deck(45), "links.Paris 1.Paris 2": 3},
    {"map": island(), "players": 3, "edition": {"like": "megawatts", "start_money": 80}},
    {"map": island(name="europe")},
    {"map": island(), "edition": "deluxe", "start_fuel.gas": 3, "refill.gas": [1, 2, 3]},
    {"zone": ["cyan", "red", "yellow"]},
    {"map": "japan", "start_cities": False, "second_network": False, "city_spaces": False},
    {"map": "japan", "city_spaces.Tokyo": False, "city_spaces.Kobe.step2": 5, "second_network": 7},
    {"map": "india", "extra_burn": {"garbage": 0, "oil": 1}, "price_caps.1": 4},
    {"map": "india", "extra_burn": False, "price_caps": False, "must_power": False},
    {"map": "bremen", "tolls.Mitte": 9, "tolls.Vahr": False, "plants_out": [[11], [], [], [12], []]},
    {"map": "bremen", "tolls": False, "players": 5},
    {"map": "china", "players": 2, "market_size.2": 4, "planned_market": 0, "plants_out.2": [3]},
    {"map": "middle-east", "glut": False, "step1_banned": "eco", "place_income": [-1, 0, 1, 2, 3]},
    {"map": "russia", "plants_out": [10], "route_cap": 0, "order_by": "money"},
    {"map": "northern-europe", "regional_plants": False},
    {"map": "northern-europe", "regional_plants.brown": False, "regional_plants.red.7": False},
    {"map": "northern-europe", "plant_changes.32.powers": 9, "plant_changes.10": ["oil", 1, 1]},
    {"map": "northern-europe", "plants": coal_deck(41), "plants_out": [19], "uranium_mines": True},
    {"regional_plants.red.25.powers": 7, "tolls.Essen": 2, "city_spaces.Köln": [[], [0], [1, 2]]},
]


def record_of(setup, zone=None):
    zone = zone or setup.zones[0]
    return json.loads(json.dumps(record_header(setup, zone) | {"regions": zone}))


@pytest.fixture(scope="module")
def facts():
    spec = importlib.util.spec_from_file_location("referee_facts", SHARED / "referee" / "facts.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


@pytest.fixture(scope="module")
def assert_referee_agrees(facts):
    def check(record, setup):
        theirs, ours = vars(facts.resolve(record)), as_json(setup.rules)
        plants = {n: plant for n, plant in theirs["plants"].items() if n not in theirs["plants_out"]}
        assert plants == {
            plant.number: plant.figures for plant in setup.printed_plants_in(record.get("regions", ()))
        }
        theirs = json.loads(json.dumps(theirs))
        for market in filter(None, (theirs, theirs["north"])):
            market["refill"] = {fuel: rows[setup.players - 2] for fuel, rows in market["refill"].items()}
        for key in "start_bonus", "place_income":
            theirs[key] = theirs[key][: setup.players]
        for key in "city_spaces", "extra_burn":  # an entry that is null or 0 is as good as none
            theirs[key] = {name: entry for name, entry in theirs[key].items() if entry}
        theirs["promos"] = [promo for promo in facts.PROMOS if promo in theirs["promos"]]
        for key in ours.keys() & theirs.keys() - {"plants_out", "regional_plants"}:
            by_fuel = key in ("tokens", "prices", "start_fuel", "refill")
            assert ours[key] == (
                {fuel: theirs[key][fuel] for fuel in ours["fuels"]} if by_fuel else theirs[key]
            )
        board = record.get("board") or facts.load(f"boards/{record['map']}")
        assert {region: sorted(cities) for region, cities in board["regions"].items()} == as_json(
            setup.board.regions
        )
        assert {(*sorted(link[:2]), link[2]) for link in board["links"]} == set(setup.board.links)
        assert board.get("tolls", {}) == setup.board.tolls

    return check


@pytest.mark.parametrize("settings", CHANGED)
def test_a_header_gives_back_the_same_game(settings):
    setup = robots(**settings)
    for zone in setup.zones:
        again = setup_from_record(record_of(setup, zone))
        assert again.plants_in(zone) == setup.plants_in(zone)
        if setup.rules.regional_plants:  # cards that this zone does not play with need not match
            rules = replace(again.rules, regional_plants=setup.rules.regional_plants)
            again = replace(again, plants=setup.plants, rules=rules)
        assert diff(setup, again).keys() <= {"edition", "zone", "plants_out"}


def test_in_a_record_the_plants_of_a_region_replace_all_that_it_had():
    rules = {"regional_plants": {"brown": {"25": ["eco", 0, 1]}}}
    regional = setup_from_record(
        record_of(robots(map="northern-europe")) | {"rules": rules}
    ).rules.regional_plants
    assert by_number(regional["brown"]) == {"25": ["eco", 0, 1]}
    assert len(regional["red"]) == 2


def test_a_header_holds_only_what_differs():
    header = record_header(
        robots(map="italy", culling=True, start_money=50, refill__oil=[1, 2, 3], plants_out=13)
    )
    assert header["rules"] == {
        "culling": True,
        "refill": {"oil": [[1, 2, 3]] * 5},
        "plants_out": [13],
        "top_cards": [],
    }
    assert "board" not in header


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"regions": ["red"]}, "has 1 regions, but the rules need 4"),
        ({"rules": {"cullng": True}}, "Did you mean 'culling'"),
        ({"rules": 3}, "must be a table"),
        ({"board": []}, "regions and links"),
        ({"map": str(MAPS.path("usa"))}, "unknown map"),
        ({"edition": str(EDITIONS.path("original"))}, "unknown edition"),
        ({"rules": {"plants": "deck.csv"}}, "unknown deck"),
    ],
)
def test_a_bad_header_is_refused_and_names_no_file_to_open(change, cause):
    with pytest.raises(InputError, match=cause):
        setup_from_record(record_of(robots()) | change)


@needs_shared
@pytest.mark.parametrize("settings", CHANGED)
def test_the_referee_reads_a_header_as_it_was_meant(assert_referee_agrees, settings):
    setup = robots(**settings)
    for zone in setup.zones:
        assert_referee_agrees(record_of(setup, zone), setup)


@needs_shared
@pytest.mark.parametrize("name", MAPS.names())
def test_the_shipped_data_is_the_referees(assert_referee_agrees, name):
    for edition in (
        ["deluxe"] if name in ("europe", "north-america") else ["original", "megawatts", "recharged"]
    ):
        for players in range(2, 7):
            record = {"edition": edition, "map": name, "players": players}
            setup = robots(**record)
            assert_referee_agrees(record | {"regions": setup.zones[-1]}, setup)


@needs_shared
@pytest.mark.parametrize("name", MAPS.names())
def test_the_zones_and_routes_are_the_referees(facts, name):
    edition = "deluxe" if name in ("europe", "north-america") else "original"
    for players in 2, 4, 5:
        record = {"edition": edition, "map": name, "players": players}
        setup, rules = robots(**record), facts.resolve(record)
        whole = facts.zone(name, tuple(setup.board.regions))[2]
        theirs = {
            zone: facts.zone(name, zone)[2] for zone in combinations(setup.board.regions, rules.regions)
        }
        assert list(setup.zones) == [z for z in theirs if facts.is_playable(theirs[z], rules, whole.copy)]
        for zone in setup.zones:
            cities = zone_cities(setup.board, zone)
            assert routes(setup.board, zone).tolist() == [
                [theirs[zone][a][b] for b in cities] for a in cities
            ]


@needs_shared
def test_every_reference_game_has_the_referees_rules(assert_referee_agrees):
    records = []
    for path in SHARED.glob("*games/*.jsonl*"):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            records += map(json.loads, lines)
    assert records
    headers = {json.dumps([record.get(key) for key in HEADER]): record for record in records}
    for record in headers.values():
        assert_referee_agrees(record, setup_from_record(record))
