"""The user's own maps, decks and editions, in files."""

from itertools import combinations
from math import dist

import pytest
from support.material import (
    ISLAND_CITIES,
    ISLAND_LINKS,
    ISLAND_RULES,
    chain,
    coal_deck,
    csv_text,
    island,
    robots,
    write_island,
)

from pgsim.errors import InputError
from pgsim.loading.catalogue import MAPS
from pgsim.loading.maps import load_map
from pgsim.loading.plants import load_deck
from pgsim.model.diff import diff
from pgsim.model.plant import Plant


def write(folder, name, text):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    "spec",
    [
        "island-cities.csv",
        "Island-Links.CSV",
        ["island-links.csv", "island-cities.csv"],
        {"name": "island", "cities": "island-cities.csv", "links": "island-links.csv"},
        "mes cartes\\island.toml",
        "mes cartes/island",
    ],
)
def test_each_way_to_name_a_map_gives_one_board(tmp_path, spec):
    write_island(tmp_path)
    write(
        tmp_path, "mes cartes/island.toml", 'Cities = "../island-cities.csv"\nlinks = "../island-links.csv"'
    )
    assert robots(tmp_path, map=spec, **ISLAND_RULES) == robots(map=island())


@pytest.mark.filterwarnings("ignore:.*read as Windows-1252")
def test_a_folder_of_sheets_saved_by_a_european_excel(tmp_path):
    (folder := tmp_path / "island").mkdir()
    cities = csv_text(["Name", "Region", "Lat", "Long"], ISLAND_CITIES[::-1], ";").replace(".", ",")
    both_ways = [*ISLAND_LINKS, *((b.upper(), a, f"{cost},00") for a, b, cost in ISLAND_LINKS)]
    links = csv_text(["From", "To", "Cost (Elektro)"], both_ways, "\t")
    (folder / "Cities.csv").write_bytes(("Island;;;\r\n" + cities.replace("St,", "St.")).encode("cp1252"))
    (folder / "links.csv").write_bytes(links.encode("utf-16"))
    assert load_map("island", tmp_path).board == robots(map=island()).board


@pytest.mark.parametrize("spelling", ["NORTH", "north.", " Nörth"])
def test_a_region_keeps_the_spelling_of_most_of_its_rows(spelling):
    cities = [
        (city, spelling if city == "Bergen" else region, *site) for city, region, *site in ISLAND_CITIES
    ]
    assert robots(map=island(cities=cities)) == robots(map=island())


def test_a_fault_in_a_sheet_names_the_file_and_line(tmp_path):
    write_island(tmp_path)
    write(tmp_path, "island-links.csv", "Links\nfrom,to,cost\n\nFaro,Linz,-3\n")
    with pytest.raises(InputError, match=r"island-links\.csv, line 4: the cost from Faro to Linz"):
        load_map("island-cities.csv", tmp_path)


def test_a_map_has_rules_of_its_own_and_for_one_edition(tmp_path):
    text = """
        links = [{from = "A", to = "B", cost = 3}, ["B", "C", 0]]
        regions = {west = ["A", "B"], east = "C"}
        [rules]
        regions = 2
        end_cities = 3
        [rules."Mégawatts"]
        end_cities = 2
    """
    write(tmp_path, "tiny.toml", text)
    ends = [
        robots(tmp_path, map="tiny.toml", players=3, edition=e).rules.end_cities
        for e in ("original", "megawatts")
    ]
    assert ends == [3, 2]


def test_an_own_map_never_passes_for_the_shipped_one_of_its_name(tmp_path):
    write(tmp_path, "germany.toml", MAPS.path("usa").read_text(encoding="utf-8"))
    assert robots(tmp_path, map="germany") == robots()
    assert diff(robots(map="usa"), robots(tmp_path, map="germany.toml")) == {"map": ("usa", "germany (own)")}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("deck.csv", "Number;Fuel;Burns;Powers\n13;Eco;;1\n4;coal;2;1\n"),
        ("deck.toml", 'plants = [[13, "eco", 0, 1], [4, "coal", "2", 1.0]]'),
        ("deck.toml", '[plants]\n4 = ["coal", 2, 1]\n13 = {fuel = "eco", powers = 1}'),
        ("deck.toml", 'plants = [{number = 4, fuel = "coal", burns = 2, powers = 1}, [13, "eco", 0, 1]]'),
    ],
)
def test_each_form_of_a_deck(tmp_path, name, text):
    write(tmp_path, name, text)
    assert load_deck(name, tmp_path) == (Plant(4, "coal", 2, 1), Plant(13, "eco", 0, 1))


def test_an_edition_finds_its_own_files_and_keeps_its_ancestors_map_rules(tmp_path):
    write(tmp_path, "sub/deck.csv", csv_text(["number", "fuel", "burns", "powers"], coal_deck(30)))
    write(tmp_path, "sub/rich.toml", 'like = "Recharged"\nmap = "usa"\nplants = "deck.csv"\nstart_money = 70')
    write(tmp_path, "richer.toml", 'like = "sub/rich.toml"\n[start_fuel]\nuranium = 5')
    setup = robots(tmp_path, edition="richer.toml")
    assert (setup.edition, setup.base_edition, setup.map, len(setup.plants)) == (
        "richer",
        "recharged",
        "usa",
        30,
    )
    assert (setup.rules.start_money, setup.rules.start_fuel["uranium"], setup.rules.coal_storage) == (
        70,
        5,
        True,
    )
    assert robots(tmp_path, edition="richer.toml", map="france").rules.start_fuel["uranium"] == 8


def test_an_edition_can_decline_what_a_map_adds_for_its_ancestor():
    assert not robots(edition={"like": "recharged", "nuclear_phase_out": False}).rules.nuclear_phase_out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('like = "mine.toml"', "circle"),
        ('liek = "original"', "mine.toml: unknown key 'liek'. Did you mean 'like'"),
        ('like = "orignal"', "mine.toml: .*Did you mean 'original'"),
        ('like = "original"\nhouses = 0', "mine.toml: houses must be"),
    ],
)
def test_a_fault_in_an_edition_names_its_file(tmp_path, text, cause):
    write(tmp_path, "mine.toml", text)
    with pytest.raises(InputError, match=cause) as refusal:
        robots(tmp_path, edition="mine.toml")
    assert str(refusal.value).count("mine.toml") == 1


@pytest.mark.parametrize(
    "spec",
    [
        *MAPS.names(),
        chain(20, cost=0),
        chain(2),
        island(cities=[row[:2] for row in ISLAND_CITIES]),
        island(cities=[ISLAND_CITIES[0], *(row[:2] for row in ISLAND_CITIES[1:])]),
    ],
)
def test_no_two_cities_are_drawn_in_one_place(spec):
    board = load_map(spec, None).board
    assert tuple(board.positions()) == board.cities
    gaps = [dist(a, b) for a, b in combinations(board.positions().values(), 2)]
    assert min(gaps) > max(gaps) / 40


@pytest.mark.parametrize("name", MAPS.names())
def test_every_shipped_city_has_a_site_near_the_cities_that_it_links_to(name):
    board = load_map(name, None).board
    assert set(board.sites) == set(board.cities)
    width = max(dist(a, b) for a, b in combinations(board.sites.values(), 2))
    assert max(dist(board.sites[a], board.sites[b]) for a, b, _ in board.links) < width / 2


def test_north_is_up():
    at = load_map("germany", None).board.positions()
    assert max(at, key=lambda city: at[city][1]) == "Flensburg"
    assert min(at, key=lambda city: at[city][0]) == "Aachen"
