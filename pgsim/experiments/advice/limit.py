"""The most that a card is worth paying: the price at which getting it is as good as the best other move."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from pgsim.experiments.advice.weighing import weigh
from pgsim.experiments.playouts import Wins, key_of
from pgsim.experiments.what_if.source import AnyPosition
from pgsim.game.match import Match
from pgsim.game.mix import Choice, mix_for
from pgsim.game.names import Decision
from pgsim.model.plant import Card
from pgsim.model.setup import Setup

PRICES = 4  # tried in each pass, which lies between two neighbours of the pass before
SHARE = 4  # a price gets a quarter of the playouts of a move
WIDEST = 60  # Elektro above the lowest price, for all the first pass's prices but its highest


def highest_price(
    position: AnyPosition, card: Card, prices: range, without: Choice, playouts: int, seed: int
) -> int:
    """The last of `prices` that does better than the choice `without`, or else the first."""
    tried = sorted({*_spread(prices[0], min(prices[-1], prices[0] + WIDEST)), prices[-1]})
    for stage in "rough", "fine", "finer", "finest":
        weigher = partial(_gains, position.setup, card, tried, without)
        gains = weigh(position, weigher, (seed, stage), -(-playouts // SHARE)).mean(axis=0)
        if gains[0] <= 0 or gains.min() > 0:
            return tried[0 if gains[0] <= 0 else -1]
        too_dear = int(np.argmax(gains <= 0))
        low, high = tried[too_dear - 1 : too_dear + 1]
        # Where both choices always lose, every dear price gains 0, and no line finds the first of them.
        if stage != "rough" and gains[too_dear] < 0:
            return int(np.interp(0, [gains[too_dear], gains[too_dear - 1]], [high, low]))
        tried = _spread(low, high)
    return low


def _spread(low: int, high: int) -> list[int]:
    return sorted({round(price) for price in np.linspace(low, high, PRICES)})


def _gains(
    setup: Setup, card: Card, prices: Sequence[int], without: Choice, match: Match, key: int, playouts: int
) -> Wins:
    """By playout and price. The deck is dealt again first, as a sale draws a card."""
    mix, seat, gains = mix_for(setup), match.actor, np.empty((playouts, len(prices)))
    for playout in range(playouts):
        dealt, players = match.copy(), key_of(key, playout)
        dealt.redeal(key_of(players))
        sold = [mix.weigh(_sold(dealt, card, price), [None], seat, players, 1).flat[seat] for price in prices]
        gains[playout] = np.array(sold) - mix.weigh(dealt, [without], seat, players, 1).flat[seat]
    return gains


def _sold(match: Match, card: Card, price: int) -> Match:
    """A fork in which the seat that must decide bids this price, and every rival drops out."""
    fork, seat = match.copy(), match.actor
    fork.apply([seat, "offer", card, price] if match.decision == Decision.OFFER else [seat, "bid", price])
    while (lot := fork.view(seat).auction) and fork.decision == Decision.BID and lot.card == card:
        fork.apply([fork.actor, "pass"])
    return fork
