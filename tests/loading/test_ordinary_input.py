"""What people type and save is read as they meant it, or they are told the right way."""

import json
import shlex

import openpyxl
import pytest
from support.material import ISLAND_CITIES, ISLAND_LINKS, ISLAND_RULES, coal_deck, csv_text, island, robots
from support.studies import pgsim_command

import pgsim
from pgsim.cli.options import game_setup
from pgsim.errors import InputError
from pgsim.loading.plants import load_deck
from pgsim.loading.values import parse_int
from pgsim.model.rules import PROMOS
from pgsim.study.plan import plan
from pgsim.study.shipped import shipped_studies

pytestmark = pytest.mark.filterwarnings("error::pgsim.notices.PgsimWarning")

DECK_HEADER = ["number", "fuel", "burns", "powers"]
CITY_SHEET = [["My island"], [], ["City", "Region", "Lat", "Lon"], *ISLAND_CITIES]
LINK_SHEET = [["from", "to", "cost"], *ISLAND_LINKS]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda line: pgsim_command(capsys, *shlex.split(line))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def faults(read, *arguments, **settings):
    with pytest.raises(InputError) as error:
        read(*arguments, **settings)
    return str(error.value).splitlines()


def test_other_words_for_fuels_are_understood_wherever_a_fuel_is_named(tmp_path):
    rows = [(3, "Trash", 1, 1), (4, "nuclear", 1, 1), (5, "Wind", "", 1), (6, "coal / oil", 2, 1)]
    (tmp_path / "deck.csv").write_text(csv_text(DECK_HEADER, rows))
    assert [plant.fuel for plant in load_deck("deck.csv", tmp_path)] == [
        "garbage",
        "uranium",
        "eco",
        "hybrid",
    ]
    assert robots(start_fuel__waste=3, never_buried="green") == robots(
        start_fuel__garbage=3, never_buried="eco"
    )


def test_a_hint_is_given_only_when_it_is_close():
    far, close = faults(load_deck, [(3, "grain", 1, 1), (4, "caol", 1, 1)], None)
    assert "Did you mean" not in far
    assert "Did you mean 'coal'" in close
    assert ("Allowed" in far, "Allowed" in close) == (True, False)


def test_a_map_and_a_deck_in_one_workbook(tmp_path):
    workbook(tmp_path / "island.xlsx", Towns=CITY_SHEET, Roads=LINK_SHEET, Deck=[DECK_HEADER, *coal_deck(40)])
    read = robots(tmp_path, map="island.xlsx", plants="island.xlsx", players=3, **ISLAND_RULES)
    assert read == robots(map=island(), plants=coal_deck(40), players=3)


def test_a_map_in_two_workbooks(tmp_path):
    workbook(tmp_path / "island-cities.xlsx", Sheet1=CITY_SHEET)
    workbook(tmp_path / "island-links.xlsx", Sheet1=LINK_SHEET)
    read = robots(tmp_path, map="island-links.xlsx", players=3, **ISLAND_RULES)
    assert read == robots(map=island(), players=3)


def test_a_workbook_is_never_guessed_at(tmp_path):
    old, new = [DECK_HEADER, (3, "oil", 2, 1)], [[], DECK_HEADER, (4, "oil", 2.5, 1)]
    assert (
        "'old' and 'new' all fit"
        in faults(load_deck, workbook(tmp_path / "a.xlsx", old=old, new=new), None)[0]
    )
    assert (
        "sheet 'Plants', row 3: burns"
        in faults(load_deck, workbook(tmp_path / "b.xlsx", old=old, Plants=new), None)[0]
    )
    (tmp_path / "c.xlsx").write_text("number,fuel")
    assert "cannot be read as a workbook" in faults(load_deck, tmp_path / "c.xlsx", None)[0]


@pytest.mark.parametrize(
    ("key", "file", "told"),
    [
        ("map", "a.json", "a TOML file, a workbook (.xlsx) or CSV files of cities and links here, not .json"),
        ("plants", "a.yaml", "a TOML file, a workbook (.xlsx) or a CSV file here, not .yaml"),
        ("strategies", "a.json", "a TOML file or file.py:Class here"),
        ("edition", "a.toml", "looks like JSON"),
    ],
)
def test_another_format_is_told_which_ones_are_read(tmp_path, key, file, told):
    (tmp_path / file).write_text('{"cities": []}')
    assert told in faults(robots, tmp_path, **{key: file})[0]


def test_all_the_faults_of_a_map_come_together():
    cities = [{"name": name, "region": "west", "x": 1} for name in ("Port", "Peak")]
    key, both, column = faults(
        robots, map={"regions": ["west"], "cities": cities, "connections": [["Port", "Peak", 9]]}
    )
    assert "unknown key 'connections'. Did you mean 'links'?" in key
    assert "not both" in both
    assert "cities: unknown key 'x'" in column
    links = [*ISLAND_LINKS, ("Faro", "Bergn", 1), ("Faro", "Linz", "far")]
    found = faults(robots, map=island(cities=[*ISLAND_CITIES, ("Faro", "south")], links=links, editions="x"))
    assert [line.split(": ")[1][:15] for line in found] == [
        "cities, row 10",
        "links, row 10",
        "links, row 11",
        "unknown edition",
    ]


def test_so_do_those_of_a_study_a_strategy_and_rules_up_to_a_limit(tmp_path):
    (tmp_path / "s.toml").write_text(
        'gmes = 1\nseed = "x"\n[game]\nmpa = 1\nculing = 1\n[compare]\nzoen = [1]'
    )
    found = faults(pgsim.Study, tmp_path / "s.toml")
    assert [line.startswith(str(tmp_path / "s.toml")) for line in found] == [True] * 5
    assert len(faults(robots, strategies={"nois": 1, "bid_shading": "x", "parameters": {"y": 1}})) == 3
    assert len(faults(robots, start_money=-1, culling="maybe")) == 2
    assert faults(load_deck, [(n, "oil", 0, 1) for n in range(1, 31)], None)[20:] == ["... and 10 more"]


def test_an_unknown_rule_gets_the_nearest_few():
    (message,) = faults(robots, start_cash=60)
    assert "start_money" in message
    assert "`pgsim list rules`" in message
    assert message.count(",") < 5


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("house_costs=10,15,25", "house_costs=[10,15,25]"),
        ("house_costs=10,100,100", "house_costs=[10,100,100]"),
        ("plants_out=13,50", "plants_out=[13,50]"),
        ("end_cities=18, 17, 16, 15, 14", "end_cities=16"),
        ("refill.coal=5,6,3", "refill.coal=[5,6,3]"),
        ("plant_changes.25=oil,1,6", 'plant_changes.25=["oil",1,6]'),
        ("start_money=1,000", "start_money=1000"),
        ("start_bonus.4=+3", "start_bonus=[0,0,0,3]"),
        ("promos=all", f"promos={json.dumps(PROMOS)}"),
    ],
)
def test_a_rule_as_it_is_typed_in_a_shell(typed, meant):
    assert game_setup(rules=[typed]) == game_setup(rules=[meant]) != game_setup()


def test_commas_part_strategies_but_not_the_name_of_a_file(tmp_path):
    assert robots(strategies="balanced,robot, robot,robot") == robots(strategies=["balanced", *["robot"] * 3])
    (tmp_path / "a,b.toml").write_text('like = "novice"')
    assert robots(tmp_path, strategies="a,b.toml").strategies[3].name == "a,b"


@pytest.mark.parametrize(("typed", "games"), [("10k", 10_000), ("1m", 10**6), ("2.5 M", 2_500_000)])
def test_thousands_and_millions(typed, games):
    assert parse_int(typed, "games", 1, 10**9) == games


@pytest.mark.parametrize("counts", ["3-6", "3,4", "3..6"])
def test_several_player_counts_are_pointed_to_a_study(run, counts):
    status, _, error = run(f"play --players {counts}")
    assert (status, "[across]" in error) == (2, True)


def test_a_report_stands_for_its_folder(run, tmp_path, blank_charts):
    (tmp_path / "s.toml").write_text('games = 8\ngame.strategies = "robot"')
    assert run("run s.toml --out base --jobs 1")[0] == 0
    assert json.loads(run("report base/report.html --json")[1])["folder"].endswith("base")
    assert "s.toml is a study" in run("report s.toml")[2]


def test_list_shows_a_file_of_the_users(run):
    run("list maps usa --to mine.toml")
    assert "name: mine\ncities: 42\n" in run("list maps mine.toml")[1]
    run("list plants base --to mine.csv")
    assert len(json.loads(run("list plants mine.csv --json")[1])["plants"][0]["plants"]) == 42
    assert "no map file" in run("list maps other.toml")[2]


def test_true_keeps_what_the_map_has():
    cells = plan(pgsim.Study(games=1, game={"map": "korea"}, compare={"north": [True, False]}))
    assert [cell.setup.rules.north for cell in cells] == [robots(map="korea").rules.north, None]
    assert "this map has none" in faults(robots, garbage_rebate_city=True)[0]


def test_a_plus_sign_adds_nothing_and_is_warned_of(tmp_path):
    with pytest.warns(UserWarning, match="To add 10 to the usual 50, write 60"):
        assert game_setup(rules=["start_money=+10"]).rules.start_money == 10
    with pytest.warns(UserWarning, match="sets it to 1. To add"):
        game_setup(rules=["plant_changes.25.powers=+1"])
    (tmp_path / "s.toml").write_text("games = 1\ngame.start_bonus = [0, +1]\ncompare.start_money = [50, +10]")
    with pytest.warns(UserWarning, match=r"start_money = \[50, \+10\]', \+ adds nothing") as caught:
        pgsim.Study(tmp_path / "s.toml")
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("key", "values"),
    [("start_bonus", [0, 1, 2, 3]), ("refill.coal", [5, 6, 4]), ("promos", ["flux", "taxes"])],
)
def test_one_list_that_became_many_arms_is_warned_of(key, values):
    with pytest.warns(UserWarning, match=rf"{len(values)} arms.*write {key} = \[\["):
        assert len(plan(pgsim.Study(games=1, compare={key: values}))) == len(values)


@pytest.mark.parametrize("name", shipped_studies())
def test_no_shipped_study_earns_a_warning(name):
    assert plan(pgsim.Study(name))
