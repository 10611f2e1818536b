"""Decks that the set-up arranges, as they are dealt and as they are dealt afresh in a game under way."""

import pytest

from pgsim.game.records.dealing import Dealing
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.model.rules import PROMOS

DECKS = {
    "sorted": {"map": "china"},
    "near_top": {"map": "russia", "edition": "original"},
    "spare_plugs_on_top": {"map": "russia"},
    "cards_under_step3": {"map": "uk-ireland"},
    "step2_by_card": {"map": "middle-east"},
}
EXTRAS = {"plain": (), "promos": [promo for promo in PROMOS if promo != "espionage"], "spy": PROMOS}


def games_of(deck, promos=(), **settings):
    return Simulator(resolve_setup({**DECKS[deck], "players": 3, "promos": promos, **settings}))


def dealt(deck, **settings):
    games = games_of(deck, **settings)
    matches = [games.deal(1, game) for game in range(60)]
    return [([plant.card for plant in match.view(0).market], match.hidden_deck()) for match in matches]


def redealt(match, key):
    twin = match.copy()
    twin.redeal(key)
    return twin.hidden_deck()


def positions(games, number, every):
    match, turn = games.deal(1, number), 0
    while match.take_turn():
        if (turn := turn + 1) % every == 0:
            yield match


def test_a_sorted_deck_has_the_step_3_card_among_31_to_35():
    deals = dealt("sorted", players=5)
    for market, deck in deals:
        assert (market, deck[:21]) == ([5, 6, 7, 8, 9], list(range(10, 31)))
        assert set(deck[21:26]) == {31, 32, 34, 35, "step3"}
    assert {deck.index("step3") for _, deck in deals} == set(range(21, 26))
    assert {deck[26] for _, deck in deals} == {36, 37, 38, 39, 40, 42, 44, 46, 50}


def test_plants_near_the_top_are_shuffled_with_three_others_under_the_top_card():
    assert {deck.index(10) for _, deck in dealt("near_top")} == {1, 2, 3, 4, 5}


def test_all_the_spare_plug_cards_lie_on_top():
    for market, deck in dealt("spare_plugs_on_top"):
        assert {*market, *deck[:5]} == set(range(3, 16)) - {6, 14}


def test_some_plants_lie_under_the_step_3_card_and_no_promo():
    for _, deck in dealt("cards_under_step3", promos=PROMOS):
        assert (deck[-3], type(deck[-2]), type(deck[-1])) == ("step3", int, int)


@pytest.mark.parametrize("extras", EXTRAS)
@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_dealt_afresh_is_one_that_the_set_up_could_have_dealt(deck, extras):
    games = games_of(deck, EXTRAS[extras])
    for number in range(3):
        first = games.deal(1, number)
        market, whole = [plant.card for plant in first.view(0).market], first.hidden_deck()
        dealing, drawn = Dealing(games.setup, first.view(0).zone), 0
        for match in positions(games, number, every=7):
            left = match.hidden_deck()
            while whole[drawn:] != left[: len(whole) - drawn]:
                drawn += 1
            if "step3" not in whole[drawn:]:
                break
            dealing.check(market, whole[:drawn] + redealt(match, drawn)[: len(whole) - drawn])
        assert drawn


@pytest.mark.property
@pytest.mark.parametrize("extras", EXTRAS)
@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_dealt_afresh_keeps_what_is_known_and_tells_nothing_else(deck, extras):
    games = games_of(deck, EXTRAS[extras])
    for match in (match for number in range(2) for match in positions(games, number, every=5)):
        view, true_deck = match.view(match.view(0).spy or 0), match.hidden_deck()
        twin = match.copy()
        twin.redeal(1)
        cards = twin.hidden_deck()
        unknown = {card for card, known in zip(cards, view.deck, strict=True) if card != known}
        assert len(unknown) == view.deck.count(None)
        assert len(set(cards)) == len(cards)
        assert {card for card in unknown if isinstance(card, int)} <= {plant.card for plant in view.unseen}
        assert {*filter(_is_named, cards)} == {*filter(_is_named, true_deck)}
        assert twin.view(0).top_is_plug == view.top_is_plug
        if cards and view.rules.opening_market == "random":
            assert (cards[0] in range(16)) == view.top_is_plug
        assert redealt(twin, 2) == redealt(match, 2)  # so the true deck has no part in it
        assert twin.audit() is None


def _is_named(card):
    return isinstance(card, str)


def test_after_step_2s_shuffle_only_the_step_3_cards_place_is_known():
    match = games_of("step2_by_card").deal(1, 0)
    while match.view(0).step == 1:
        assert match.take_turn()
    deck = match.hidden_deck()
    place = deck.index("step3")
    decks = [redealt(match, key) for key in range(200)]
    assert match.view(0).deck[: place + 1] == (*[None] * place, "step3")
    assert all(sorted(other[:place]) == sorted(deck[:place]) for other in decks)
    assert {other[1] for other in decks} >= {card for card in deck[:place] if card > 15}


def test_the_cards_under_the_step_3_card_stay_unknown_after_its_shuffle():
    games = games_of("cards_under_step3")
    match = games.deal(1, 0)
    while match.reshuffled() is None:
        assert match.take_turn()
    seen = {card for key in range(200) for card in redealt(match, key)}
    assert seen > set(match.hidden_deck())
