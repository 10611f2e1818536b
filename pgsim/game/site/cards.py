"""Works out the deal from the cards that were drawn, and from those left where the file shows them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from pgsim.game.records.dealing import Dealing
from pgsim.game.site.log import Entry, Event, Move
from pgsim.game.site.state import STEP3, State
from pgsim.model import opening
from pgsim.model.plant import Card
from pgsim.model.setup import Setup

_DRAWS = ("entered", "turned away")


def dealt_cards(state: State, entries: Sequence[Entry], setup: Setup) -> dict[str, Any]:
    """A record's `market`, `deck` and shuffles, as far as they are known.

    A shuffle's list gives an order. It may hold cards that came into the deck later; the engine skips them.
    """
    rules, events = setup.rules, [entry for entry in entries if isinstance(entry, Event)]
    if known := [card.number for card in state.known_cards]:
        market, drawn = known[: rules.market_size], known[rules.market_size :]
    else:
        market = _opening_market(state, entries, setup)
        drawn = list(_logged_draws(events, _cards_above_step3(setup), setup))
    cards = [*drawn, *(card.number for card in state.power_plants_deck)]
    first, *later = _piles(cards)
    under = [card for card in _once(cards[len(first) :]) if card not in (*market, *first)]
    deck = [card for card in (*first, *under) if card not in rules.step2_cards]
    deal: dict[str, Any] = {"market": sorted(market), "deck": _as_cards(deck)}
    if rules.step2_by_card and later:
        deal["step2_shuffles"] = _step2_shuffles(later.pop(0), drawn[len(first) :], events)
    if later and not rules.planned_market:
        deal["reshuffled"] = _once(later[0])
    return deal


def _piles(cards: Sequence[int]) -> list[list[int]]:
    """The cards up to and including the Step 3 card, and then those after each of its drawings."""
    piles: list[list[int]] = [[]]
    for card in cards:
        if card != STEP3 or len(piles) == 1:
            piles[-1].append(card)
        if card == STEP3:
            piles.append([])
    return piles


def _step2_shuffles(pile: list[int], drawn: Sequence[int], events: Sequence[Event]) -> list[list[int]]:
    """A plant drawn after the first shuffle can be banned, buried and shuffled again in the second."""
    kinds = [event.kind for event in events]
    early = 0
    if "step 2 by card" in kinds:  # it is logged after the first draw that follows the second shuffle
        late = 1 + sum(kind in _DRAWS for kind in kinds[kinds.index("step 2 by card") :])
        early = max(sum(card != STEP3 for card in drawn) - late, 0)
    return [_once(pile), _once(pile[early:])]


def _once(cards: Sequence[int]) -> list[int]:
    return list(dict.fromkeys(cards))


def _as_cards(numbers: Sequence[int]) -> list[Card]:
    return ["step3" if number == STEP3 else number for number in numbers]


def _opening_market(state: State, entries: Sequence[Entry], setup: Setup) -> list[int]:
    """A random one is the plants that turn up without having been drawn."""
    if setup.rules.opening_market != "random":
        return opening.lowest_market(setup.rules, setup.plants)
    was_drawn: dict[int, bool] = {}
    for entry in entries:
        if isinstance(entry, Move) and entry.name == "ChoosePowerPlant":
            was_drawn.setdefault(entry.data, False)
        elif isinstance(entry, Event) and entry.kind not in ("paid", "dropped"):
            for number in entry.numbers:
                was_drawn.setdefault(number, entry.kind in _DRAWS)
    for plant in state.market:
        was_drawn.setdefault(plant.number, False)
    return [number for number, drawn in was_drawn.items() if not drawn]


def _cards_above_step3(setup: Setup) -> float:
    """In a sorted deck their number is not fixed."""
    if setup.rules.opening_market == "sorted":
        return math.inf
    dealing = Dealing(setup, setup.zones[0])
    return dealing.completed(dealing.lowest, []).index("step3")


def _logged_draws(events: Sequence[Event], above: float, setup: Setup) -> Iterator[int]:
    """The draws, with the Step 3 card, which is not logged: it comes when those above it are gone."""
    drawings_left, buried, shuffling = 1 + setup.rules.step2_by_card, 0, False
    for event in events:
        is_draw = event.kind in _DRAWS
        if drawings_left and (event.kind == "step 3" or (is_draw and not above)):
            yield STEP3
            drawings_left -= 1
            above, shuffling = buried, True
        if is_draw:
            yield event.numbers[0]
            above -= event.numbers[0] not in setup.rules.step2_cards
        elif event.kind == "buried":
            buried += 1
            above += shuffling  # until Step 2 begins, the card is not yet under the deck again
        elif event.kind == "step 2 by card":
            shuffling = False
