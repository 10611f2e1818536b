"""Set-ups follow the rules and are fair, and so are the decks that are dealt afresh in a game under way."""

from collections import Counter
from functools import cache
from itertools import permutations, product

import pytest
from scipy.stats import chisquare
from support.tables import GAMES, mixed_table

from pgsim.game.names import Decision
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup

PLANTS = {*range(3, 41), 42, 44, 46, 50}
PLUGS = set(range(3, 16))
ECO = {13, 18, 22, 27, 33, 37, 44, 50}
GARBAGE = {6, 14, 19, 24, 30, 38}


@cache
def deals(count=100, **settings):
    """The market, the deck, the zone and the first order of each deal."""
    games = Simulator(resolve_setup({"strategies": "robot", **settings}))
    matches = (games.deal(1, game) for game in range(count))
    views = ((match.view(0), match.hidden_deck()) for match in matches)
    return [([plant.card for plant in view.market], deck, view.zone, view.order) for view, deck in views]


def assert_even(outcomes, possible):
    """Each possible outcome comes up, no other does, and their counts differ only by chance."""
    counts = Counter(outcomes)
    assert counts.keys() == set(possible)
    assert chisquare(list(counts.values())).pvalue > 1e-4


@pytest.mark.parametrize(("players", "removed"), [(2, 8), (3, 8), (4, 4), (5, 0), (6, 0)])
def test_the_fixed_opening(players, removed):
    for market, deck, *_ in deals(edition="original", players=players):
        assert (market, deck[0], deck[-1]) == (list(range(3, 11)), 13, "step3")
        assert len(set(deck)) == len(deck) == 42 - 8 - removed + 1


@pytest.mark.parametrize(
    ("players", "plugs", "sockets"), [(2, 1, 5), (3, 2, 6), (4, 1, 3), (5, 0, 0), (6, 0, 0)]
)
def test_the_random_opening(players, plugs, sockets):
    for market, deck, *_ in deals(players=players):
        removed = PLANTS - {*market, *deck}
        assert (len(market), len(deck[:-1]), deck[-1]) == (8, 34 - plugs - sockets, "step3")
        assert {*market, deck[0]} <= PLUGS
        assert (len(removed & PLUGS), len(removed - PLUGS)) == (plugs, sockets)


@pytest.mark.parametrize(
    ("board", "fixed_top", "opening", "under_top", "never_removed", "out"),
    [
        ("france", [11], {11}, [], set(), {13}),
        ("quebec", [13, 18, 22], set(), [18, 22], ECO, set()),
        ("brazil", [13, 14], {6, 14}, [], GARBAGE, set()),
        ("spain-portugal", [13], set(), [], set(), {18, 22, 27}),
    ],
)
def test_what_a_board_changes(board, fixed_top, opening, under_top, never_removed, out):
    fixed, random = deals(map=board, players=3, edition="original"), deals(map=board, players=3)
    assert all(deck[: len(fixed_top)] == fixed_top for _, deck, *_ in fixed)
    assert all(
        opening <= set(market) and deck[1:][: len(under_top)] == under_top for market, deck, *_ in random
    )
    for market, deck, *_ in fixed + random:
        assert never_removed <= {*market, *deck} <= {*PLANTS, "step3"} - out


def test_europe_opens_with_nine_plug_cards_and_sets_none_on_top():
    dealt = deals(edition="deluxe", map="europe")
    assert all(len(market) == 9 and set(market) <= PLUGS for market, *_ in dealt)
    assert {deck[0] in PLUGS for _, deck, *_ in dealt} == {False, True}


def test_promo_cards_lie_anywhere_below_the_top_cards_and_above_step_3():
    dealt = deals(2000, edition="original", map="quebec", promos=("flux", "taxes", "espionage"))
    for card in ("flux", "taxes"):
        assert_even((deck.index(card) for _, deck, *_ in dealt), range(3, len(dealt[0][1]) - 1))
    assert not any("espionage" in deck for _, deck, *_ in dealt)


def test_every_card_is_as_likely_as_its_like_to_be_removed_or_shown():
    random, fixed = deals(4000), deals(2000, edition="original")
    removed = [card for market, deck, *_ in random for card in PLANTS - {*market, *deck}]
    assert_even((card for card in removed if card in PLUGS), PLUGS)
    assert_even((card for card in removed if card not in PLUGS), PLANTS - PLUGS)
    assert_even((card for market, *_ in random for card in market), PLUGS)
    assert_even((deck[0] for _, deck, *_ in random), PLUGS)
    unplaced = PLANTS - {*range(3, 11), 13}
    assert_even((card for _, deck, *_ in fixed for card in unplaced - set(deck)), unplaced)


def test_every_order_of_the_deck_is_as_likely():
    decks = [deck for _, deck, *_ in deals(4000, players=5)]
    for card in (16, 50):
        assert_even((deck.index(card) for deck in decks), range(1, 34))
    assert_even((deck[1] for deck in decks if deck[1] not in PLUGS), PLANTS - PLUGS)
    four = (20, 21, 22, 23)
    assert_even((tuple(card for card in deck if card in four) for deck in decks), permutations(four))


def test_every_zone_and_first_order_is_as_likely_and_they_are_independent():
    zones = resolve_setup({}).zones
    assert_even((zone for *_, zone, _ in deals(4000)), zones)
    assert_even((order for *_, order in deals(4000)), permutations(range(4)))
    assert_even(((zone, order[0]) for *_, zone, order in deals(4000)), product(zones, range(4)))
    assert_even(((deck[0], order[0]) for _, deck, _, order in deals(4000)), product(PLUGS, range(4)))


def test_the_step_3_shuffle_is_fair():
    games = Simulator(resolve_setup({"strategies": "robot"}))
    first_buried = []
    for game in range(600):
        match = games.deal(1, game)
        match.play_until(Decision.ROUND_OVER, round=4)
        buried = match.hidden_deck()[-4:]
        match.play_until(Decision.GAME_OVER)
        if match.reshuffled() and "step3" not in buried:
            first_buried.append(tuple(buried.index(card) for card in match.reshuffled() if card in buried))
    assert_even(first_buried, permutations(range(4)))


@pytest.mark.property
@pytest.mark.parametrize("game", GAMES)
def test_a_deck_that_is_dealt_afresh_fits_all_that_is_known(game):
    games = mixed_table(game)
    for number in range(2):
        match, turn = games.deal(1, number), 0
        while match.take_turn():
            if (turn := turn + 1) % 3:
                continue
            twin = match.copy()
            twin.redeal(key=turn)
            view = match.view(match.view(0).spy or 0)
            deck, true_deck = twin.hidden_deck(), match.hidden_deck()
            unknown = [card for card, known in zip(deck, view.deck, strict=True) if card != known]
            assert len(unknown) == view.deck.count(None)
            assert len(set(deck)) == len(deck)
            assert {card for card in unknown if card in PLANTS} <= {plant.card for plant in view.unseen}
            assert set(deck) - PLANTS == set(true_deck) - PLANTS
            if view.rules.opening_market == "random":
                assert len(set(deck) & PLUGS) == len(set(true_deck) & PLUGS)
                assert bool(set(deck[:1]) & PLUGS) == view.top_is_plug
            assert twin.audit() is None


def test_dealing_afresh_forgets_which_cards_were_removed_but_spares_the_protected():
    match = Simulator(resolve_setup({"map": "brazil", "players": 3})).deal(1, 0)
    sockets, removed, tops = PLANTS - PLUGS, [], []
    for key in range(1000):
        match.redeal(key)
        removed += sockets - set(match.hidden_deck())
        tops.append(match.hidden_deck()[0])
    assert_even(removed, sockets - GARBAGE)
    assert_even(tops, PLUGS - {plant.card for plant in match.view(0).market})
