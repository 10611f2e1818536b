"""Outages, and the duty to power."""

import pytest
from support.scenes import Scene

MARKET = (3, 4, 5, 25, 30, 31, 32, 33)


def six_cities(other_houses, **settings):
    """Of four players, seat 0 builds six houses and can power five. Seat 1 builds the others."""
    scene = Scene(MARKET, players=4, outage_penalty=3, **settings)
    scene.buy(0, 25)
    scene.stock(0, coal=2)
    scene.grow(1, other_houses)
    scene.grow(0, 6)
    assert scene.view.houses_built == 6 + other_houses
    return scene


@pytest.mark.parametrize(("other_houses", "pay"), [(2, 64), (3, 46)])
def test_more_than_two_houses_a_player_cause_an_outage(other_houses, pay):
    assert six_cities(other_houses).fire(0, 25, coal=2) == pay


def test_an_outage_takes_no_more_than_the_pay_and_lasts_one_round():
    scene = six_cities(3)
    assert (scene.fire(0), scene.fire(1)) == (0, 1)
    assert scene.next_round().fire(0, 25, coal=2) == 64


@pytest.mark.parametrize(("other_houses", "pay"), [(2, 0), (3, 46)])
def test_the_last_round_is_paid_only_after_an_outage(other_houses, pay):
    scene = six_cities(other_houses, end_cities=6)
    before = scene.company(0).money
    assert scene.result()["money"][0] == before + pay


def test_a_player_who_must_power_fires_for_as_many_cities_as_possible():
    scene = Scene.owning(4, 13, must_power=True)
    scene.stock(0, coal=2)
    scene.build(0, "Essen", "Duisburg")
    scene.until("fire", 0)
    for plants, tokens in ([], {}), ([13], {}), ([4], {"coal": 2}):
        scene.refuses("fire", plants, tokens, why="as many cities as possible")
    assert scene.fire(0, 4, 13, coal=2) == 33


def test_plants_beyond_the_cities_need_not_be_fired():
    scene = Scene.owning(4, 13, must_power=True)
    scene.stock(0, coal=2)
    scene.build(0, "Essen")
    assert scene.fire(0, 13) == 22
