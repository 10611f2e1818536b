"""A record's header says what was played, without the user's files."""

import gzip
import importlib.util
import json
from pathlib import Path

import pytest
from support.material import coal_deck, island, robots

from pgsim.errors import InputError
from pgsim.loading.catalogue import EDITIONS, MAPS
from pgsim.loading.record_header import record_header
from pgsim.loading.setup import setup_from_record
from pgsim.model.diff import diff
from pgsim.model.frozen import as_json

SHARED = Path(__file__).parents[3] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference games and referee are absent")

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
]


def record_of(setup):
    return json.loads(json.dumps(record_header(setup) | {"regions": setup.zones[0]}))


@pytest.fixture(scope="module")
def assert_referee_agrees():
    spec = importlib.util.spec_from_file_location("referee_facts", SHARED / "referee" / "facts.py")
    spec.loader.exec_module(facts := importlib.util.module_from_spec(spec))

    def check(record, setup):
        theirs, ours = vars(facts.resolve(record)), as_json(setup.rules)
        plants = {n: plant for n, plant in theirs["plants"].items() if n not in theirs["plants_out"]}
        assert plants == {plant.number: plant.figures for plant in setup.plants}
        theirs = json.loads(json.dumps(theirs))
        for market in filter(None, (theirs, theirs["north"])):
            market["refill"] = {fuel: rows[setup.players - 2] for fuel, rows in market["refill"].items()}
        theirs["start_bonus"] = theirs["start_bonus"][: setup.players]
        theirs["promos"] = [promo for promo in facts.PROMOS if promo in theirs["promos"]]
        for key in ours.keys() & theirs.keys() - {"plants_out"}:
            by_fuel = isinstance(ours[key], dict) and key != "north"
            assert ours[key] == (
                {fuel: theirs[key][fuel] for fuel in ours["fuels"]} if by_fuel else theirs[key]
            )
        board = record.get("board") or facts.load(f"boards/{record['map']}")
        assert {region: sorted(cities) for region, cities in board["regions"].items()} == as_json(
            setup.board.regions
        )
        assert {(*sorted(link[:2]), link[2]) for link in board["links"]} == set(setup.board.links)

    return check


@pytest.mark.parametrize("settings", CHANGED)
def test_a_header_gives_back_the_same_game(settings):
    setup = robots(**settings)
    again = setup_from_record(record_of(setup))
    assert diff(setup, again).keys() <= {"edition", "zone", "plants_out"}
    assert again.plants == setup.plants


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
    assert_referee_agrees(record_of(setup), setup)


@needs_shared
@pytest.mark.parametrize("name", MAPS.names())
def test_the_shipped_data_is_the_referees(assert_referee_agrees, name):
    for edition in (
        ["deluxe"] if name in ("europe", "north-america") else ["original", "megawatts", "recharged"]
    ):
        for players in range(2, 7):
            record = {"edition": edition, "map": name, "players": players}
            assert_referee_agrees(record, robots(**record))


@needs_shared
def test_every_reference_game_has_the_referees_rules(assert_referee_agrees):
    records = []
    for path in (SHARED / "games").iterdir():
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            records += map(json.loads, lines)
    assert records
    for record in records:
        assert_referee_agrees(record, setup_from_record(record))
