"""Uranium mines."""

from support.scenes import Scene

TRACK = {"uranium": [2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]}
MINES = {"uranium_mines": True, "prices": TRACK, "start_fuel": {"uranium": 8}, "refill": {"uranium": 0}}


def owning(*cards, **settings):
    """Seat 0 has bought these cards, one a round, and seat 1 plant 3."""
    scene = Scene((3, *cards, 30, 31, 32), **MINES | settings)
    for card in cards:
        scene.buy(0, card)
    return scene


def sell(scene, seat, *mines):
    before = scene.until("sell", seat).company(seat).money
    scene.move("sell", list(mines))
    return scene.company(seat).money - before


def test_owners_sell_in_reverse_order_at_the_dearest_empty_place():
    scene = Scene((3, 11, 23, 28, 30, 31, 32, 33), **MINES)
    scene.buy(0, 11)
    scene.buy(1, 28)
    scene.buy(0, 23)
    assert scene.until("sell").view.order == (1, 0)
    assert (scene.turn, scene.view.fuel["uranium"], scene.view.mine_price) == ((0, "sell"), 8, 3)
    assert sell(scene, 0, 11, 23) == 15
    assert sell(scene, 1, 28) == 8
    assert scene.view.fuel["uranium"] == 11


def test_an_owner_may_sell_from_some_mines_or_from_none():
    scene = owning(11, 23)
    assert (sell(scene, 0), scene.view.fuel["uranium"]) == (0, 8)
    assert (sell(scene, 0, 23), scene.view.fuel["uranium"]) == (9, 9)


def test_only_the_players_own_mines_sell_and_each_once():
    scene = Scene((3, 11, 23, 28, 30, 31, 32, 33), **MINES)
    scene.buy(0, 11)
    scene.buy(1, 28)
    scene.buy(0, 3)
    scene.until("sell", 0)
    for other in 28, 23, 3:
        scene.refuses("sell", [other], why="only the player's own mines")
    scene.refuses("sell", [11, 11], why="sells twice")


def test_a_full_track_pays_nothing_and_the_refill_takes_tokens_off_it():
    scene = owning(11, start_fuel={"uranium": 12}, refill={"uranium": 3})
    assert sell(scene, 0, 11) == 0
    assert (scene.view.fuel["uranium"], scene.view.mine_price) == (9, 3)


def test_mines_sell_after_the_last_building_phase_too():
    scene = owning(11, end_cities=1)
    scene.build(0, "Essen")
    assert sell(scene, 0, 11) == 6
    assert scene.turn[1] == "game_over"


def test_nobody_buys_uranium():
    scene = owning(11, deck=["warehouse"])
    scene.win(0, "warehouse")
    scene.until("buy", 0).refuses("buy", {"uranium": 1}, why="nobody buys uranium")
    assert scene.allows("buy", {"coal": 1})


def test_a_mine_holds_nothing_powers_nothing_and_is_not_fired():
    scene = owning(11).until("buy", 0)
    scene.refuses("buy", {"coal": 1}, why="does not fit")
    scene.build(0, "Essen")
    scene.until("fire", 0).refuses("fire", [11], {}, why="not on this player's rack")
    assert (scene.company(0).capacity, scene.fire(0)) == (0, 10)


def test_a_mine_ranks_like_a_plant_but_is_outside_the_limit_and_cannot_be_scrapped():
    scene = owning(4, 11, 5, plant_limit=1)
    assert (scene.turn, scene.view.order) == ((0, "scrap"), (0, 1))
    scene.refuses("scrap", 11, {}, why="not on this player's rack")
    scene.move("scrap", 4, {})
    assert (scene.plants(0), [mine.card for mine in scene.company(0).mines]) == ([5], [11])


def test_a_mine_does_not_take_the_transformer():
    scene = owning(4, 11, deck=[40, 42, 44, "transformer"])
    scene.win(0, "transformer")
    scene.refuses("attach", 11, why="not on this player's rack")
    assert scene.allows("attach", 4)


def test_a_player_with_only_mines_cannot_bid_for_the_transformer():
    scene = owning(11, deck=["transformer"]).until("bid", 0)
    scene.refuses("bid", 10, why="may not bid")


def test_a_mine_is_no_uranium_plant_for_other_rules():
    scene = Scene((3, 4, 5, 11, 30, 31, 32, 33), nuclear_regions=["red"], step1_banned=["uranium"], **MINES)
    assert scene.allows("offer", 11, 11)


def test_the_trust_takes_a_mine_as_a_plant_and_no_uranium_for_it():
    scene = Scene((3, 4, 5, 6, 11, 30, 31, 32), trust=True, **MINES).until("build")
    assert ([plant.card for plant in scene.view.trust_plants], scene.view.fuel["uranium"]) == ([11], 8)
