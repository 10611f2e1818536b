"""Buying a token a turn, caps and surcharges, plants that burn more, and a glut."""

from support.scenes import Scene

MARKET = (3, 4, 5, 20, 21, 22, 23, 24)


def with_coal_plant(**settings):
    """Seat 0 has plant 20, which holds 6 coal, and seat 1 plant 3."""
    scene = Scene(MARKET, **settings)
    scene.buy(0, 20)
    return scene


def test_players_buy_a_token_a_turn_in_reverse_order_until_each_is_out():
    scene = Scene(players=3, one_token_turns=True).until("buy")
    turns = []
    for tokens in {"oil": 1}, {"coal": 1}, {"oil": 1}, {"oil": 1}, {}, {"coal": 1}, {}, {"coal": 1}, {}:
        turns.append(scene.match.actor)
        scene.move("buy", tokens)
    assert turns == [0, 1, 2, 0, 1, 2, 0, 2, 2]
    assert scene.turn == (0, "build")
    assert [dict(company.stock) for company in scene.view.companies] == [
        {"oil": 2},
        {"coal": 1},
        {"coal": 2, "oil": 1},
    ]


def test_a_turn_buys_no_more_than_one_token():
    scene = Scene.owning(5, one_token_turns=True).until("buy", 0)
    scene.refuses("buy", {"coal": 2}, why="a turn buys one token")
    scene.refuses("buy", {"coal": 1, "oil": 1}, why="a turn buys one token")


def test_token_by_token_a_player_keeps_to_one_market_each_round():
    scene = Scene.owning(5, map="korea", one_token_turns=True)
    scene.stock(0, "north", coal=1)
    scene.until("buy", 0).refuses("buy", {"coal": 1}, why="one market each round")
    assert scene.allows("buy", {"coal": 1}, "north")
    scene.next_round().stock(0, coal=1)
    scene.until("buy", 0).refuses("buy", {"coal": 1}, "north", why="one market each round")


def test_the_trust_takes_all_its_fuel_before_the_first_players_first_token():
    scene = Scene((3, 4, 5, 7, 8, 9, 10, 11), trust=True, one_token_turns=True)
    assert scene.until("buy", 0).view.fuel["coal"] == 24
    assert [plant.card for plant in scene.view.trust_plants] == [8]
    scene.move("buy", {"oil": 1})
    assert scene.view.fuel["coal"] == 21
    scene.move("buy", {"coal": 1})
    scene.move("buy", {"oil": 1})
    assert scene.view.fuel["coal"] == 20


def test_no_token_above_the_steps_cap_is_bought():
    scene = with_coal_plant(price_caps=[1, 2, 8], step2_cities=1, refill={"coal": 0}).until("buy", 0)
    scene.refuses("buy", {"coal": 4}, why="price cap")
    assert (scene.view.fuel_cost({"coal": 3}), scene.view.fuel_cost({"coal": 4})) == (3, None)
    scene.build(0, "Essen")
    assert scene.next_round().stock(0, coal=6) == 3 + 6


def test_the_cap_holds_for_coal_from_the_storage():
    settings = {"coal_storage": True, "start_fuel": {"coal": 0}}
    capped = with_coal_plant(price_caps=[7, 7, 7], **settings).until("buy", 0)
    capped.refuses("buy", {"coal": 1}, why="price cap")
    assert with_coal_plant(price_caps=[8, 8, 8], **settings).stock(0, coal=2) == 16


def test_the_trust_takes_no_token_above_the_cap():
    scene = Scene((3, 4, 5, 7, 8, 9, 10, 11), trust=True, price_caps=[1, 8, 8], start_fuel={"coal": 23})
    assert scene.until("build").view.fuel["coal"] == 21


def test_the_surcharge_comes_in_step_3_and_the_cap_concerns_the_price_before_it():
    assert with_coal_plant(step3_surcharge=2).stock(0, coal=3) == 3
    scene = with_coal_plant(deck=["step3"], step3_surcharge=2, price_caps=[1, 1, 1]).until("buy", 0)
    scene.refuses("buy", {"coal": 4}, why="price cap")
    assert (scene.view.step, scene.stock(0, coal=3)) == (3, 9)


def test_the_surcharge_is_paid_on_coal_from_the_storage():
    scene = with_coal_plant(deck=["step3"], step3_surcharge=2, coal_storage=True, start_fuel={"coal": 1})
    assert scene.stock(0, coal=2) == 10 + 10


def test_a_plant_with_an_extra_burn_needs_more_and_holds_no_more():
    scene = Scene.owning(14, extra_burn={"garbage": 1}).until("buy", 0)
    scene.refuses("buy", {"garbage": 5}, why="does not fit")
    assert (scene.view.me.plants[0].burns, scene.view.burns(14), scene.view.burns(3)) == (2, 3, 2)
    scene.stock(0, garbage=4)
    scene.build(0, "Essen")
    scene.until("fire", 0).refuses("fire", [14], {"garbage": 2}, why="do not burn exactly")
    assert scene.fire(0, 14, garbage=3) == 22
    assert scene.company(0).fuelled == 0


def test_in_a_glut_the_tokens_slide_a_place_for_each_that_the_supply_lacks():
    scene = Scene(map="middle-east", players=4, market=(3, 4, 5, 7, 8, 9, 10, 12), start_fuel={"oil": 22})
    scene.stock(0, oil=4)
    view = scene.until("fire").view
    assert (view.fuel["oil"], view.fuel_price("oil"), view.supply["oil"]) == (18, 3, 2)
    view = scene.end_round().view
    assert (view.fuel["oil"], view.fuel_price("oil")) == (20, 1)


def test_after_a_glut_the_dear_places_stay_empty_until_the_fuel_has_sold_out():
    settings = {"tokens": {"coal": 6}, "start_fuel": {"coal": 6}, "refill": {"coal": 3}, "glut": ["coal"]}
    scene = with_coal_plant(**settings).next_round()
    assert scene.stock(0, coal=6) == 3 * 6 + 3 * 7
    assert scene.view.fuel_price("coal") is None
    scene.fire(0, 20, coal=3)
    assert scene.next_round().stock(0, coal=3) == 3 * 8


def test_in_a_glut_the_cheapest_price_has_room_for_any_number():
    assert with_coal_plant(glut=["coal"], refill={"coal": 5}).next_round().stock(0, coal=6) == 6
    assert with_coal_plant(refill={"coal": 5}).next_round().stock(0, coal=6) == 9
