"""City spaces, tolls, route caps, start cities, second networks and full zones."""

import pytest
from support.scenes import Scene

WEST, EAST = ("a", "b", "c"), ("x", "y", "z")
ISLANDS = {
    "cities": [*((city, "west") for city in WEST), *((city, "east") for city in EAST)],
    "links": [("a", "b", 2), ("b", "c", 30), ("x", "y", 4), ("y", "z", 5)],
    "rules": {"regions": 2, "second_network": 20, "step2_cities": 6, "end_cities": 6},
}
ABROAD = [[0], [], []]
LATE = [[], [15], [20]]


def islands(**settings):
    return Scene(map=ISLANDS, **settings)


def test_a_city_has_the_spaces_that_are_listed_for_it():
    scene = Scene(players=3, city_spaces={"Essen": [[7, 9], [], [25]]}, step2_cities=1)
    assert scene.build(0, "Essen") == 7
    assert scene.build(1, "Duisburg", "Essen") == 10 + 9
    scene.build(2, "Münster")
    scene.refuses("build", "Essen", why="no space in this Step")
    assert scene.next_round().until("build", 2).view.step == 2
    scene.refuses("build", "Essen", why="no space in this Step")


def test_a_city_may_be_closed_in_step_1_but_routes_pass_through_it():
    scene = Scene(city_spaces={"Essen": LATE}, step2_cities=2).until("build", 0)
    scene.refuses("build", "Essen", why="no space in this Step")
    assert scene.build(0, "Duisburg", "Düsseldorf") == 10 + 12
    assert scene.next_round().build(0, "Essen") == 15


def test_no_network_starts_abroad_where_a_house_costs_only_its_route():
    scene = Scene(city_spaces={"Essen": ABROAD}).until("build", 0)
    scene.refuses("build", "Essen", why="cannot start abroad")
    assert scene.build(0, "Düsseldorf", "Essen") == 10 + 2


@pytest.mark.parametrize(
    ("start", "end", "cost"), [("Seehausen", "Gröpelingen", 25), ("Gröpelingen", "Seehausen", 31)]
)
def test_a_route_pays_the_toll_of_each_city_that_it_enters(start, end, cost):
    scene = Scene(map="bremen", players=5)
    assert (scene.build(0, start), scene.build(0, end)) == (8, cost)


def test_no_route_crosses_the_sea():
    scene = islands()
    scene.build(0, "a")
    scene.refuses("build", "x", why="no route leads")
    assert scene.view.house_costs() == {"b": 12, "c": 42}


def test_no_route_costs_more_than_the_cap_even_where_there_is_none():
    scene = islands(route_cap=20, second_network=False)
    scene.build(0, "a")
    assert scene.view.house_costs() == {"b": 12, "c": 30, "x": 30, "y": 30, "z": 30}
    free = Scene(route_cap=0)
    assert free.build(0, "Aachen", "Dresden") == 20


def test_a_network_starts_in_a_start_city_even_beside_another_house():
    scene = Scene(players=3, start_cities=["Essen", "Köln"], city_spaces={"Essen": [[10, 12], [], []]})
    scene.until("build", 0).refuses("build", "Münster", why="one of the start cities")
    assert (scene.build(0, "Essen"), scene.build(1, "Essen")) == (10, 12)
    assert scene.until("build", 2).view.house_costs() == {"Köln": 10}


def test_with_start_cities_a_house_of_round_1_can_only_start_a_network():
    scene = Scene(start_cities=["Essen", "Köln"], second_network=0)
    scene.build(0, "Essen")
    for city in "Duisburg", "Köln":
        scene.refuses("build", city, why="in round 1 a house can only start")
    scene.refuses("build", "Duisburg", "new", why="one of the start cities")
    assert scene.view.second_network_costs() == {"Köln": 10}
    assert scene.next_round().build(0, "Duisburg") == 10


def test_a_second_network_costs_its_fee_and_routes_then_run_from_both():
    scene = islands()
    scene.build(0, "a")
    view = scene.view
    assert (view.me.has_second_network, view.second_network_costs()) == (False, dict.fromkeys(EAST, 30))
    assert view.house_costs([("x", "new")]) == {"b": 12, "c": 42, "y": 14, "z": 19}
    scene.move("build", "x", "new")
    assert (scene.view.me.has_second_network, scene.view.me.money) == (True, view.me.money - 30)
    assert scene.build(0, "y", "b") == 14 + 12


def test_a_second_network_needs_the_rule_a_first_network_and_the_cash():
    plain = Scene()
    plain.build(0, "Essen")
    plain.refuses("build", "Dresden", "new", why="no second network")
    scene = islands().until("build", 0)
    scene.refuses("build", "x", "new", why="needs a first")
    scene.build(0, "a")
    scene.refuses("build", "x", "old", why='only "new" may follow')
    scene.leave(0, 29)
    scene.refuses("build", "x", "new", why="costs more than the player has")


def test_a_second_network_is_started_once():
    scene = Scene(start_cities=["Essen", "Köln", "Dresden"], second_network=0)
    scene.build(0, "Essen")
    scene.move("build", "Köln", "new")
    scene.refuses("build", "Dresden", "new", why="already")
    assert scene.view.second_network_costs() == {}


def test_a_second_network_needs_an_empty_city_out_of_reach_and_not_abroad():
    scene = islands(step2_cities=1, city_spaces={"z": ABROAD})
    scene.build(0, "a")
    scene.build(1, "x")
    assert scene.next_round().until("build", 0).view.step == 2
    scene.refuses("build", "b", "new", why="no route from the first reaches")
    scene.refuses("build", "x", "new", why="empty city")
    scene.refuses("build", "z", "new", why="abroad")
    assert scene.view.second_network_costs() == {"y": 30}


@pytest.mark.parametrize(
    ("full_zone", "by_card", "step"), [(True, False, 2), (False, False, 1), (True, True, 1)]
)
def test_step_2_begins_when_no_space_of_step_1_is_free(full_zone, by_card, step):
    scene = islands(full_zone=full_zone, step2_by_card=by_card)
    scene.build(0, *WEST)
    scene.build(1, *EAST)
    assert scene.end_round().view.step == step


def test_the_game_ends_when_a_player_is_in_every_city():
    scene = islands(full_zone=True, route_cap=20, end_cities=10)
    scene.build(0, *WEST, *EAST)
    assert (scene.result()["winners"], scene.match.round) == ([1], 1)


def test_the_game_ends_in_step_3_when_nobody_could_build():
    scene = islands(
        deck=["step3"], full_zone=True, city_spaces={city: [[10], [], []] for city in WEST + EAST}
    )
    scene.build(0, *WEST)
    scene.build(1, "x", "y")
    scene.leave(1, 0)
    assert scene.end_round().turn[1] == "round_over"
    scene.leave(1, 100)
    scene.build(1, "z")
    assert (scene.until("game_over").match.round, scene.view.step) == (2, 3)


def test_a_beginner_game_ends_when_no_space_of_step_1_is_free():
    scene = islands(beginner=True, beginner_cities=5, city_spaces={"z": LATE})
    scene.build(0, *WEST)
    scene.build(1, "x", "y")
    assert scene.until("game_over").match.round == 1


def test_the_trust_starts_only_at_home_in_a_space_of_step_1():
    scene = Scene(trust=True, city_spaces={"Essen": LATE, "Köln": ABROAD})
    for city in "Essen", "Köln":
        scene.refuses("trust", city, why="open in Step 1, not abroad")
    scene.move("trust", "Duisburg")  # whose one link is to Essen
    assert scene.allows("trust", "Dresden")


def test_the_trust_follows_only_into_a_city_with_a_second_space():
    scene = Scene(trust=True, city_spaces={"Dresden": [[10], [], []]})
    for city in "Essen", "Duisburg", "Düsseldorf", "Köln", "Aachen", "Dortmund":
        scene.move("trust", city)
    scene.build(0, "Dresden", "Leipzig")
    assert {"Dresden", "Leipzig"} & set(scene.view.trust_network) == {"Leipzig"}
