"""What holds for the compiled players however they are tuned."""

from functools import cache
from random import Random

import pytest
from support.tables import GAMES, NOISY, QUICK_MASTER, SEARCHER, simulator

from pgsim.game.names import Decision
from pgsim.game.records.replay import replay
from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.game.view import View
from pgsim.loading.setup import with_named_strategies
from pgsim.loading.strategy import parameters

BESIDE = {"noise_seed": NOISY, "search_budget": SEARCHER, "auction_cash_weight": {"auction_cash_late": 250}}


@cache
def table(game):
    return simulator(game).setup


def changes_a_game(name, game, strategy):
    """Whether the two ends of a parameter's range play differently."""
    parameter, games = parameters()[name], 60
    ends = (parameter.low, parameter.high)
    if name == "search_budget":
        ends, games = (10, 60), 1
    setups = [with_named_strategies(table(game), [{**strategy, name: value}]) for value in ends]
    return len({signature(Simulator(setup).play(1, 0, games)) for setup in setups}) > 1


@pytest.mark.parametrize("name", parameters())
def test_every_parameter_changes_some_game(name):
    assert any(changes_a_game(name, game, BESIDE.get(name, {})) for game in GAMES)


@pytest.mark.property
@pytest.mark.parametrize("game", GAMES)
def test_parameters_at_the_ends_of_their_ranges_make_only_legal_moves(game):
    random = Random(game)
    tuned = [each for each in parameters().values() if each.tuned]
    for number in range(12):
        seats = [{each.name: random.choice((each.low, each.high)) for each in tuned} for _ in range(6)]
        named = [{"name": f"corner {seat}", **values} for seat, values in enumerate(seats)]
        setup = with_named_strategies(table(game), named[: table(game).players])
        assert replay(Simulator(setup).record(1, number)).audit() is None


def seen(view):
    """Everything that a view tells."""
    names = [name for name in dir(View) if not name.startswith("_") and not callable(getattr(View, name))]
    return {name: getattr(view, name) for name in names}


def moves_before_a_draw(match):
    """What the compiled players do from here until a card is drawn or the round ends."""
    fork, deck, made = match.copy(), match.hidden_deck(), []

    def note(decision, seat, what, *amounts):
        if decision >= Decision.ROUND_OVER or fork.hidden_deck() != deck:
            raise StopIteration
        made.append((seat, what, *(() if decision in (Decision.ATTACH, Decision.PLACE_TRUST) else amounts)))

    with pytest.raises(StopIteration):
        fork._game.observe(note)
    return made


@pytest.mark.property
@pytest.mark.parametrize("game", ["recharged", "trust", "promos"])
@pytest.mark.parametrize("strategy", ["robot", "balanced", NOISY, SEARCHER, "expert", QUICK_MASTER], ids=str)
def test_no_player_sees_or_decides_differently_between_two_decks_that_fit(strategy, game):
    match, compared, last = simulator(game, strategy).deal(1, 0), 0, None
    while match.take_turn():
        if match.decision >= Decision.ROUND_OVER or last == (last := (match.round, match.hidden_deck())):
            continue
        twin = match.copy()
        twin.redeal(key=compared)
        compared += twin.hidden_deck() != match.hidden_deck()
        assert seen(twin.view()) == seen(match.view())
        assert moves_before_a_draw(twin) == moves_before_a_draw(match)
    assert compared > 10
