"""From a study to its cells."""

import shutil

from pgsim import Study
from pgsim.loading.catalogue import DECKS, MAPS
from pgsim.study.plan import plan


def cells(**keys):
    return plan(Study(games=10, **keys))


def column(planned, key):
    return [cell.keys[key] for cell in planned]


def test_only_games_is_required():
    (cell,) = cells()
    assert (cell.setup.edition, cell.setup.map, cell.setup.players) == ("recharged", "germany", 4)
    assert {strategy.name for strategy in cell.setup.strategies} == {"balanced"}
    assert (cell.keys, cell.arm, cell.baseline) == ({}, "", 0)


def test_arms_are_every_combination_repeated_across():
    planned = cells(compare={"culling": [False, True], "start_money": [50, 60]}, across={"players": [3, 5]})
    played = [
        (cell.setup.players, cell.setup.rules.culling, cell.setup.rules.start_money) for cell in planned
    ]
    assert played == [(n, culling, money) for n in (3, 5) for culling in (False, True) for money in (50, 60)]
    assert played == [tuple(cell.keys.values()) for cell in planned]
    assert [(cell.group, cell.baseline) for cell in planned] == [(0, 0)] * 4 + [(1, 4)] * 4
    assert planned[3].arm == "culling = true, start_money = 60"


def test_the_outer_list_holds_the_values():
    planned = cells(compare={"promos": [[], ["Taxes", "flux"]]})
    assert [set(cell.setup.rules.promos) for cell in planned] == [set(), {"flux", "taxes"}]
    assert column(planned, "promos") == ["none", ", ".join(planned[1].setup.rules.promos)]


def test_nested_tables_and_dotted_keys_are_the_same_sweep():
    planned = cells(game={"start_fuel": {"oil": 10}}, compare={"start_fuel": {"coal": ["12", 24]}})
    assert planned == cells(game={"start_fuel.oil": 10}, compare={"Start fuel.Coal": [12, 24]})
    assert [(c.setup.rules.start_fuel["coal"], c.setup.rules.start_fuel["oil"]) for c in planned] == [
        (12, 10),
        (24, 10),
    ]


def test_one_plant_and_one_link_can_be_swept():
    planned = cells(compare={"plant_changes.25.powers": [5, 7], "links.Essen.Duisburg": [9]})
    assert [plant.powers for cell in planned for plant in cell.setup.plants if plant.number == 25] == [5, 7]
    assert [cost for *ends, cost in planned[0].setup.board.links if set(ends) == {"Essen", "Duisburg"}] == [9]
    assert column(planned, "plant_changes.25.powers") == [5, 7]


def test_named_arms_change_several_keys_and_overrule_the_game():
    arms = [{"name": "printed"}, {"name": "short", "end_cities": 14, "start_money": 70}]
    planned = cells(game={"start_money": 55}, arms=arms)
    assert [cell.keys for cell in planned] == [
        {"arm": "printed", "end_cities": 17, "start_money": 55},
        {"arm": "short", "end_cities": 14, "start_money": 70},
    ]
    assert [cell.arm for cell in planned] == ["printed", "short"]


def test_compared_editions_play_on_germany_if_they_can():
    planned = cells(compare={"edition": ["original", "Mégawatts", "recharged", "deluxe"]})
    assert [cell.setup.map for cell in planned] == ["germany", "germany", "germany", "north-america"]
    assert cells(game={"edition": "megawatts"})[0].setup.map == "france"
    named = cells(game={"map": "usa"}, compare={"edition": ["original", "megawatts"]})
    assert [cell.setup.map for cell in named] == ["usa", "usa"]


def test_a_strategy_defined_in_place_has_one_parameter_varied():
    seats = ["balanced"] * 3
    varied = {"strategies": {"miser": {"bid_shading": [10, 20]}}}
    planned = cells(
        strategies={"miser": {"noise": 3}}, game={"strategies": ["Miser", *seats]}, compare=varied
    )
    inline = cells(game={"strategies": [{"name": "miser", "noise": 3}, *seats]}, compare=varied)
    assert planned == inline
    for cell, shading in zip(planned, (10, 20), strict=True):
        miser, *others = cell.setup.strategies
        assert (miser.name, miser.parameters["noise"], miser.parameters["bid_shading"]) == (
            "miser",
            3,
            shading,
        )
        assert set(others) == set(cells()[0].setup.strategies)


def test_a_parameter_can_be_varied_for_every_seat():
    planned = cells(compare={"strategies.noise": [0, 5]})
    assert [{seat.parameters["noise"] for seat in cell.setup.strategies} for cell in planned] == [{0}, {5}]


def test_each_population_repeats_the_comparison_and_fills_any_table():
    planned = cells(
        populations={"plain": "robot", "mixed": ["balanced", "robot"]},
        across={"players": [3]},
        compare={"culling": [False, True]},
    )
    assert [(cell.population, cell.group) for cell in planned] == [("plain", 0)] * 2 + [("mixed", 1)] * 2
    assert [seat.name for seat in planned[2].setup.strategies] == ["balanced", "robot", "balanced"]


def test_own_material_is_found_beside_the_study(tmp_path):
    folder = tmp_path / "mes études"
    folder.mkdir()
    shutil.copy(MAPS.path("italy"), folder / "boot.toml")
    shutil.copy(DECKS.path("base"), folder / "deck.toml")
    (folder / "calm.toml").write_text("format = 1\n[parameters]\nnoise = 2\n")
    (folder / "study.toml").write_text(
        'games = 1\ngame = {plants = "deck.toml", strategies = "calm.toml"}\n'
        'compare.map = ["italy", "boot.toml"]'
    )
    shipped, own = plan(Study(folder / "study.toml"))
    assert (shipped.keys, own.keys) == ({"map": "italy"}, {"map": "boot"})
    assert own.setup.board.links == shipped.setup.board.links
    assert own.setup.strategies[0].parameters["noise"] == 2


def test_values_that_resolve_alike_are_told_apart_as_written():
    planned = cells(compare={"strategies": [[{"name": "x", "noise": 1}], [{"name": "x", "noise": 2}]]})
    assert column(planned, "strategies") == ["{name = x, noise = 1}", "{name = x, noise = 2}"]
