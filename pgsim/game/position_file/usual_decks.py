"""Where the cards usually are at some point of a game, by which those that a file leaves out are sampled."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

from pgsim.game.codec import members
from pgsim.game.match import Match
from pgsim.game.names import STEP3, Decision
from pgsim.game.position_file.fields import Raw
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import with_named_strategies
from pgsim.loading.strategy import DEFAULT
from pgsim.model.setup import Setup

GAMES = 200


@dataclass(frozen=True)
class KnownDeck:
    """A deck's places, as a file gives them."""

    on_top: list[int]  # with 0 for an unknown card among them
    cards_left: int  # above the Step 3 card and the buried ones
    buried: list[int]

    @classmethod
    def of(cls, deck: Raw) -> "KnownDeck":
        """From the core's DeckPosition."""
        known = deck["known"][: deck["size"]]
        unknown = [place for place, card in enumerate(known) if not card]
        end = known.index(STEP3) if STEP3 in known else unknown[-1] + 1 if unknown else len(known)
        last_known = max((place for place in range(end) if known[place]), default=-1)
        buried = [card for card in known[end:] if card not in (0, STEP3)]
        return cls(known[: last_known + 1], end - (deck["unseen"] >> STEP3), buried)


@dataclass(frozen=True)
class UsualDecks:
    """Some games' decks, and how often each card was buried in them, or still to be drawn."""

    decks: list[KnownDeck]
    buried: Counter[int]
    to_come: Counter[int]


@lru_cache(maxsize=16)
def usual_decks(setup: Setup, round: int, step: int, step3_drawn: bool) -> UsualDecks:
    """From each game, the start of the round that is most like this one."""
    simulator = Simulator(with_named_strategies(replace(setup, house_rules=()), [DEFAULT]))
    found = [_nearest(simulator.deal(0, game), round, step, step3_drawn) for game in range(GAMES)]
    decks = [KnownDeck.of(deck) for deck in found]
    to_come = Counter[int]()
    for deck, known in zip(found, decks, strict=True):
        promos = [STEP3 + 1 + promo for promo in members(deck["unseen_promos"])]
        to_come.update([*members(deck["unseen"]), *promos, *known.on_top])
    return UsualDecks(decks, Counter(card for deck in decks for card in deck.buried), to_come)


def _nearest(match: Match, round: int, step: int, step3_drawn: bool) -> Raw:
    starts = [match.position()]
    while match.round <= round + 2 and match.play_until(Decision.OFFER, match.round + 1):
        starts.append(match.position())

    def distance(start: Raw) -> tuple[bool, float]:
        return bool(start["step3_drawn"]) != step3_drawn, abs(start["round"] - round) + (
            start["step"] != step
        ) / 2

    deck: Raw = min(starts, key=distance)["deck"]
    return deck
