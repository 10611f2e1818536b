"""Buying, holding, burning and refilling fuel."""

from itertools import product

import pytest
from support.scenes import Scene


def test_fuel_is_bought_in_reverse_order_cheapest_first():
    scene = Scene([4, 8, 20, 21]).until("buy")
    assert (scene.view.order, scene.turn) == ((1, 0), (0, "buy"))
    assert scene.stock(0, coal=4) == 1 + 1 + 1 + 2
    assert scene.stock(1, coal=3) == 2 + 2 + 3
    assert scene.view.fuel["coal"] == 17


def test_a_plant_holds_twice_what_it_burns_and_no_other_fuel():
    scene = Scene.owning(8).until("buy", 0)
    assert scene.allows("buy", {"coal": 6})
    scene.refuses("buy", {"coal": 7}, why="does not fit")
    scene.refuses("buy", {"oil": 1}, why="does not fit")


@pytest.mark.parametrize(("coal", "oil"), [(4, 0), (2, 2), (0, 4)])
def test_a_hybrid_shares_its_room_between_its_fuels(coal, oil):
    scene = Scene.owning(5)
    scene.stock(0, coal=coal)
    scene.until("buy", 0)
    assert [count for count in range(6) if scene.allows("buy", {"oil": count})] == list(range(oil + 1))


def test_a_stock_is_legal_if_it_can_be_laid_out():
    scene = Scene.owning(4, 5, 9).until("buy", 0)
    for coal, oil in product(range(10), repeat=2):
        assert scene.allows("buy", {"coal": coal, "oil": oil}) == (max(coal - 4, 0) + max(oil - 2, 0) <= 4)


def test_fuel_must_be_on_sale_and_paid_for():
    scene = Scene.owning(11, start_fuel={"uranium": 1}).until("buy", 0)
    scene.refuses("buy", {"uranium": 2}, why="not that much")
    scene.refuses("buy", {"uranium": -1}, why="negative")
    scene.refuses("buy", {"gas": 1}, why="no fuel 'gas'")
    scene.refuses("buy", {}, "north", why="one fuel market")
    scene.leave(0, 15)
    scene.refuses("buy", {"uranium": 1}, why="costs more")
    scene.leave(0, 16)
    assert scene.stock(0, uranium=1) == 16


@pytest.mark.parametrize("storage", [True, False])
def test_coal_storage_sells_the_supply_at_8_while_it_lasts(storage):
    settings = {"start_fuel": {"coal": 1}, "tokens": {"coal": 4}, "prices": {"coal": [2, 3]}}
    scene = Scene.owning(8, coal_storage=storage, **settings).until("buy", 0)
    scene.refuses("buy", {"coal": 5 if storage else 2}, why="not that much")
    if storage:
        assert scene.stock(0, coal=4) == 3 + 8 + 8 + 8
        assert (scene.view.fuel["coal"], scene.view.supply["coal"]) == (0, 0)


def test_a_plant_is_fired_once_with_exactly_its_fuel():
    scene = Scene.owning(4, 5)
    scene.stock(0, coal=5, oil=1)
    scene.until("fire", 0)
    scene.refuses("fire", [4], {"coal": 1}, why="exactly")
    scene.refuses("fire", [4], {"coal": 4}, why="exactly")
    scene.refuses("fire", [4, 4], {"coal": 4}, why="twice")
    scene.refuses("fire", [4], {"coal": 1, "oil": 1}, why="exactly")
    scene.refuses("fire", [5], {"oil": 2}, why="does not have")
    scene.refuses("fire", [3], {"oil": 2}, why="not on this player's rack")
    supply = scene.view.supply
    scene.fire(0, 4, 5, coal=3, oil=1)
    assert scene.company(0).stock == {"coal": 2}
    assert scene.view.supply == {**supply, "coal": supply["coal"] + 3, "oil": supply["oil"] + 1}


@pytest.mark.parametrize(
    ("cities", "pay"), [(0, 10), (1, 22), (4, 54), (6, 73), (19, 148), (20, 150), (21, 150)]
)
def test_pay_is_for_the_cities_powered_up_to_those_owned(cities, pay):
    changes = {13: {"powers": 20}, 18: {"powers": 20}}
    scene = Scene.owning(
        13, 18, plant_changes=changes, end_cities=22, zone=["cyan", "green", "red", "yellow"]
    )
    scene.grow(0, cities)
    assert scene.fire(0, 13, 18) == pay


def test_cities_that_are_not_powered_pay_nothing():
    scene = Scene.owning(13, 18)
    scene.grow(0, 5)
    assert scene.fire(0, 18) == 33


def test_the_refill_of_five_players_in_the_original():
    scene = Scene([3, 4, 6, 8, 10, 20, 21, 22], edition="original", players=5)
    scene.stock(0, oil=2)
    scene.stock(1, coal=4)
    scene.stock(2, garbage=1)
    scene.stock(3, coal=3)
    scene.stock(4, coal=3)
    scene.fire(4, 10, coal=2)
    scene.fire(2, 6, garbage=1)
    scene.fire(1, 4, coal=2)
    scene.fire(0, 3, oil=2)
    assert [scene.price(fuel) for fuel in ("coal", "oil", "garbage", "uranium")] == [3, 2, 6, 10]
    assert scene.view.fuel["coal"] == 24 - 10 + 4


def test_the_refill_stops_at_the_last_place():
    scene = Scene(tokens={"oil": 40}, refill={"oil": 20}).end_round()
    assert (scene.view.fuel["oil"], scene.view.supply["oil"]) == (24, 16)


def test_a_turn_in_step_2_with_40_elektro():
    refill = {"coal": 0, "oil": 0}
    scene = Scene.owning(20, 26, start_fuel={"coal": 17, "oil": 18}, refill=refill, step2_cities=5)
    scene.build(1, "Aachen")
    scene.build(0, "Köln", "Düsseldorf", "Essen", "Duisburg", "Dortmund")
    scene.until("buy", 0).leave(0, 40)
    assert scene.view.step == 2
    assert (scene.view.fuel_cost({"coal": 3}), scene.view.fuel_cost({"oil": 2})) == (10, 6)
    assert scene.stock(0, coal=3, oil=2) == 16
    assert (scene.build(0, "Aachen"), scene.company(0).money) == (22, 2)
    assert scene.fire(0, 20, 26, coal=3, oil=2) == 73


@pytest.mark.parametrize(("switch", "plant", "added"), [(True, 39, 0), (True, 34, 2), (False, 39, 2)])
def test_the_nuclear_phase_out_ends_the_refill_of_uranium_for_good(switch, plant, added):
    scene = Scene.owning(plant, nuclear_phase_out=switch).next_round().end_round()
    assert (scene.view.fuel["uranium"], scene.view.fuel["garbage"]) == (2 + added, 9 + 2)
