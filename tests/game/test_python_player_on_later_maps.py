"""Python players where there are mines, second networks and turns of one token."""

import pytest
from support.tables import LATER_MAPS, SEARCHER

from pgsim import Player
from pgsim.errors import PlayerError
from pgsim.game.player_checks import DECISIONS
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup


def through_super(name):
    return lambda self, *arguments: getattr(Player, name)(self, *arguments)


Deferring = type("Deferring", (Player,), {name: through_super(name) for name in DECISIONS})


def rounds(board, strategies, game=0, **settings):
    setup = resolve_setup({"map": board, "players": 3, "strategies": strategies, **settings})
    return Simulator(setup).record(1, game)["rounds"]


def moves(player, board, verb, **settings):
    """Those of seat 0, by round."""
    played = rounds(board, [player, "robot", "robot"], **settings)
    return [[move[2:] for move in entry["moves"] if move[:2] == [0, verb]] for entry in played]


@pytest.mark.parametrize("base", [{}, {"kind": "robot"}, {"kind": "learned"}], ids=str)
@pytest.mark.parametrize("board", LATER_MAPS)
def test_super_is_the_compiled_player_game_for_game(board, base):
    assert rounds(board, {"like": Deferring, **base}) == rounds(board, {"like": "balanced", **base})


def test_so_it_is_for_a_search_with_all_the_new_moves():
    rules = {"one_token_turns": True, "uranium_mines": True, "round_limit": 5}
    assert rounds("japan", {"like": Deferring, **SEARCHER}, **rules) == rounds("japan", SEARCHER, **rules)


def test_a_player_starts_a_second_network():
    class Twice(Player):
        def build(self, view):
            if view.round > 1:
                return []
            first = min(view.house_costs())
            return [first, (max(view.second_network_costs([first])), "new")]

    [first], [_, new] = moves(Twice, "japan", "build", start_money=100)[0]
    assert (type(first), new) == (str, "new")


class Miner(Player):
    def offer(self, view):
        return next((plant for plant in view.affordable if plant.fuel == "mine"), super().offer(view))

    def bid_limit(self, view, plant):
        return 1000 if plant.fuel == "mine" else super().bid_limit(view, plant)


def test_a_player_chooses_the_mines_that_sell():
    class Patient(Miner):
        def sell(self, view):
            return view.me.mines[:1] if view.round % 2 else []

    sales = {round: sold[0][0] for round, sold in enumerate(moves(Patient, "australia", "sell"), 1) if sold}
    assert len(sales) > 2
    assert all(len(mines) == round % 2 for round, mines in sales.items())


def test_a_basket_is_bought_a_token_a_turn_and_then_the_player_is_asked_again():
    stocks = []

    class Shopper(Player):
        def offer(self, view):
            return view.affordable[0]

        def bid_limit(self, view, plant):
            return 20 if plant.fuel == "oil" else 0

        def buy_fuel(self, view):
            stocks.append(sum(view.me.stock.values()))
            return {} if view.me.stock else {"oil": 3}

    [bought] = moves(Shopper, "india", "buy", round_limit=1, price_caps=False, opening_market="fixed")
    assert ([sum(tokens.values()) for [tokens] in bought], stocks) == ([1, 1, 1, 0], [0, 3])


@pytest.mark.parametrize(
    ("board", "method", "answer", "cause"),
    [
        ("australia", "sell", [50], "only the player's own mines sell"),
        ("australia", "sell", None, "not a list of mines"),
        ("uk-ireland", "build", lambda view: [(min(view.house_costs()), "new")], "needs a first"),
        ("uk-ireland", "build", lambda view: [(min(view.house_costs()), 2)], 'only "new" may follow'),
        ("uk-ireland", "build", [("a", "new", "b")], "there is no city"),
        ("india", "buy_fuel", {"coal": 20}, "price cap"),
    ],
)
def test_an_illegal_answer_is_refused_with_its_cause(board, method, answer, cause):
    wrong = type("Wrong", (Miner,), {method: lambda _, view: answer(view) if callable(answer) else answer})
    with pytest.raises(PlayerError, match=f"Wrong.{method} returned .* but .*{cause}"):
        moves(wrong, board, method)


def test_a_view_has_the_plants_of_its_own_zone():
    games = Simulator(resolve_setup({"map": "northern-europe", "players": 3}))
    views = [games.deal(1, game).view(0) for game in range(12)]
    assert all({*view.market, *view.unseen} == set(games.setup.plants_in(view.zone)) for view in views)
    assert len({games.setup.plants_in(view.zone) for view in views}) > 1


def test_where_there_are_none_of_these_rules_a_view_says_so():
    view = Simulator(resolve_setup({})).deal(1, 0).view(0)
    assert (view.mine_price, view.second_network_costs(), view.step2_card_drawn) == (0, {}, False)
    assert (view.fuel_price("Oil"), view.fuel_price("oil", north=True)) == (3, None)
