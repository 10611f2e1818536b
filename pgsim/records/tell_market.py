"""What happened to the plant market between two moments of a game, and why."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from pgsim.core.codec import FLUX, Card
from pgsim.core.match import Match
from pgsim.core.view import View
from pgsim.words import joined

STEP2 = "the market changes for Step 2"
FLUX_DRAWN = "the flux generator is drawn"
UNSOLD = "unsold under the discount token"
EVENTS = {
    "taxes": "The taxes card is drawn: everybody pays a fifth of their cash before the next firing.",
    "shortage": "The shortage card is drawn: some of the cheapest fuel leaves the market.",
    "surplus": "The surplus card is drawn: some of the dearest fuel is added to the market.",
    "step3": "The Step 3 card is drawn, and the deck is shuffled.",
}


def _do(cards: Collection[Card], verb: str) -> str:
    return f"Plant {joined(cards)} {verb}s" if len(cards) == 1 else f"Plants {joined(cards)} {verb}"


@dataclass(frozen=True)
class Moment:
    """A position with its hidden deck."""

    view: View
    deck: list[Card]

    @classmethod
    def of(cls, match: Match) -> "Moment":
        """The game as it stands."""
        return cls(match.view(0), match.hidden_deck())

    @property
    def market(self) -> list[Card]:
        """The plants of the market."""
        return [plant.card for plant in self.view.market]


class MarketWatcher:
    """The engine keeps no log, so the reasons are worked out from the position before and after."""

    def __init__(self, match: Match) -> None:
        self._before = self._after = Moment.of(match)
        self._sold_this_round = False
        self._step2_changed = False
        self._step3_waits = False

    def begin_round(self, match: Match) -> None:
        """Take note of a new round, and of its discount token."""
        self._after, self._sold_this_round = Moment.of(match), False

    def news(self, match: Match, bought: Card | None, round_over: bool) -> Iterator[str]:
        """Sentences on all that has happened since the last call, in which a player `bought` a plant."""
        self._before, self._after = before, after = self._after, Moment.of(match)
        self._sold_this_round |= bought is not None
        causes = self._causes(round_over)
        stacked = after.view.rules.step2_cards if STEP2 in causes else ()
        drawn = [card for card in [*stacked, *before.deck] if card not in after.deck]
        trust = [plant.card for plant in after.view.trust_plants if plant not in before.view.trust_plants]
        if trust:
            yield f"The Trust takes plant {joined(trust)}."
        if buried := [card for card in before.market if card in after.deck]:
            yield f"Plant {joined(buried)} goes under the deck."
        kept = {bought, *trust, *buried, *after.market}
        plants = [card for card in [*before.market, *drawn] if isinstance(card, int) or card == "flux"]
        yield from self._departures([card for card in plants if card not in kept], causes)
        if new := [card for card in after.market if card not in before.market]:
            yield f"{_do(new, 'enter')} the market."
        yield from (EVENTS[card] for card in drawn if isinstance(card, str) and card in EVENTS)
        if after.view.uranium_ended and not before.view.uranium_ended:
            yield "The nuclear phase-out begins: no more uranium is added."
        if after.view.step != before.view.step:
            yield f"Step {after.view.step} begins."

    def _causes(self, round_over: bool) -> list[str]:
        """The rules, besides culling and the token, that can have taken the lowest plant out."""
        before, after, rules = self._before, self._after, self._after.view.rules
        self._step3_waits |= "step3" in before.deck and "step3" not in after.deck
        step3_now = self._step3_waits and after.view.phase != "auction"
        self._step3_waits &= not step3_now
        step2_now = not self._step2_changed and (step3_now or after.view.step > 1)
        self._step2_changed |= step2_now
        closed = before.view.phase == "auction" != after.view.phase
        unsold = closed and rules.unsold_removal and not (self._sold_this_round or before.view.discounted)
        each_round = before.view.step == 3 or rules.smallest_leaves_each_round
        due = {
            "no plant was sold": unsold,
            FLUX_DRAWN: "flux" in before.deck and "flux" not in after.deck,
            STEP2: step2_now,
            "the market shrinks for Step 3": step3_now,
            "the smallest plant goes each round": round_over and each_round,
        }
        return [cause for cause, holds in due.items() if holds]

    def _departures(self, cards: list[Card], causes: list[str]) -> Iterator[str]:
        before, after = self._before.view, self._after.view
        most_cities = max(company.cities for company in after.companies)
        token = before.discounted
        by_reason: dict[str, list[Card]] = {}
        for card in cards:
            number = card if isinstance(card, int) else FLUX.number + 1 / 3
            if after.rules.culling and number <= most_cities:
                reason = f"culled, as a player has {most_cities} cities"
            elif token and card == token.card and after.phase != "auction":
                reason = f"{FLUX_DRAWN}, or it is {UNSOLD}" if FLUX_DRAWN in causes else UNSOLD
            elif token and card not in self._before.market and number < token.number:
                reason = "drawn below the discounted plant, it takes the token along"
            else:
                reason = ", and ".join(causes)
            by_reason.setdefault(reason, []).append(card)
        for reason, gone in by_reason.items():
            yield f"{_do(gone, 'leave')} the game: {reason}."
