"""Two players against the Trust."""

import pytest
from support.scenes import Scene

RUHR = ("Essen", "Duisburg", "Düsseldorf", "Köln", "Aachen", "Dortmund")
BIG_HYBRID = {21: {"burns": 3}}


def with_trust(*cards, **settings):
    scene = Scene(*cards, trust=True, **settings)
    for city in RUHR:
        scene.move("trust", city)
    return scene


def held(scene):
    return [plant.card for plant in scene.view.trust_plants]


def test_the_players_place_six_linked_houses_one_two_two_one():
    scene = Scene(trust=True, order=[1, 0])
    for seat, city in zip((1, 0, 0, 1, 1, 0), RUHR, strict=True):
        assert scene.turn == (seat, "place_trust")
        if city != "Essen":
            scene.refuses("trust", "Essen", why="empty city")
            scene.refuses("trust", "Dresden", why="linked")
        scene.move("trust", city)
    assert (scene.turn, sorted(scene.view.trust_network)) == ((1, "offer"), sorted(RUHR))


def test_it_concerns_two_players_only():
    assert Scene(trust=True, players=3).turn == (0, "offer")


def test_it_takes_the_highest_plant_on_sale_once_a_round_after_the_first_replacement():
    scene = with_trust([3, 4, 5, 8, 9, 10, 11, 12], [6])
    scene.buy(0, 3)
    assert (held(scene), len(scene.market)) == ([8], 8)
    scene.buy(1, 4)
    assert held(scene) == [8]
    scene.next_round().move("pass")
    assert held(scene) == [8, 10]


def test_with_three_plants_it_takes_only_a_higher_one():
    deck = [30, 31, 32, 3, 4, 5, 6, 7, 8, 9, 10]
    scene = with_trust([15, 16, 17, 18, 19, 20, 21, 22], deck)
    racks = [held(scene.next_round()) for _ in range(4)]
    assert racks == [[19], [19, 20], [17, 19, 20], [17, 19, 20]]
    scene = with_trust(range(15, 23), range(23, 40))
    assert [held(scene.next_round()) for _ in range(4)][2:] == [[19, 21, 22], [21, 22, 23]]


def test_its_plant_is_no_sale_and_starts_no_phase_out():
    scene = with_trust([3, 4, 5, 6, 39, 40, 42, 44], unsold_removal=True).next_round()
    assert (held(scene), scene.view.uranium_ended, scene.market[0]) == ([39], False, 5)
    assert scene.until("buy").market[0] == 6


def taken(plant, **settings):
    """The fuel that the Trust takes for its first plant."""
    scene = with_trust([3, 4, 6, 7, plant, 50], plant_changes=BIG_HYBRID, **settings).until("buy")
    before = scene.view.fuel
    scene.move("buy", {})
    assert (held(scene), scene.turn[1]) == ([plant], "buy")
    return {
        fuel: count - scene.view.fuel[fuel]
        for fuel, count in before.items()
        if count != scene.view.fuel[fuel]
    }


@pytest.mark.parametrize(
    ("plant", "on_sale", "expected"),
    [
        (20, {}, {"coal": 3}),
        (20, {"coal": 2}, {"coal": 2}),
        (18, {}, {}),
        (21, {}, {"coal": 2, "oil": 1}),
        (21, {"coal": 1}, {"coal": 1, "oil": 2}),
        (21, {"oil": 0}, {"coal": 3}),
    ],
)
def test_it_takes_one_run_of_fuel_between_the_players_turns(plant, on_sale, expected):
    assert taken(plant, start_fuel=on_sale) == expected


@pytest.mark.parametrize(("oil", "left"), [(18, [23, 17, 8, 2]), (0, [23, 0, 7, 2])])
def test_for_the_flux_generator_it_goes_round_the_fuels(oil, left):
    scene = with_trust([3, 4, 6, 7, 8, 50], ["flux", 44], start_fuel={"oil": oil}).until("build")
    assert (held(scene), list(scene.view.fuel.values())) == (["flux"], left)


def test_each_hybrid_starts_afresh_and_the_fuel_returns_before_the_refill():
    scene = with_trust([3, 4, 6, 7, 21, 29], [50, 8, 46], plant_changes=BIG_HYBRID).next_round()
    assert scene.view.fuel["coal"] == 24
    before = scene.until("buy").view.fuel
    after = scene.until("build").view.fuel
    assert held(scene) == [21, 29]
    assert (before["coal"] - after["coal"], before["oil"] - after["oil"]) == (3, 1)


def test_it_takes_the_second_space_of_an_empty_city_while_it_has_houses():
    scene = with_trust(step2_cities=11, zone=["cyan", "green", "red", "yellow"])
    scene.until("build", 0).refuses("build", "Essen", why="no space")
    scene.build(0, "Münster")
    scene.grow(0, 11)
    network, trust = set(scene.company(0).network), set(scene.view.trust_network)
    assert (len(trust), len(network & trust)) == (16, 10)
    scene.build(1, "Dresden")
    open_cities = scene.next_round().until("build", 1).view.house_costs().keys()
    assert open_cities & network == network - trust
    assert scene.build(0, "Essen") == 6 + 15


def test_its_houses_start_no_step():
    scene = with_trust()
    scene.grow(0, 6)
    assert (len(scene.view.trust_network), scene.next_round().view.step) == (12, 1)
