"""What a promo card is worth to its owner: the game is played on with the card, and without it."""

from collections.abc import Iterator

from pgsim.experiments.forks import PLAYOUTS, ForkRow, RealGame, chance
from pgsim.experiments.value.plant_forks import TurnToOffer, can_buy, seated_players, turns_to_offer
from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.model.plant import FLUX
from tools.findings.other_rules import under_rules

AUCTIONED = ("transformer", "theme-park", "supply-contract", "warehouse")
FREE, AT_MINIMUM = "as a gift", "at the minimum bid"
NOBODY = -1


def auctioned_card(game: RealGame) -> Iterator[ForkRow]:
    """One bidder gets the card, as a gift or at the minimum bid, against a game in which nobody gets it."""
    match = game.match
    while match.play_until(Decision.BID):
        view = match.view()
        if (auction := view.auction) and auction.card in AUCTIONED:
            price, key = view.rules.promo_minimum, game.key(0)
            seat = auction.bidders[game.deal % len(auction.bidders)]
            if view.companies[seat].money >= price and view.companies[seat].plants:
                without = chance(_sold(match, NOBODY, price), seat, key, PLAYOUTS)
                paid, free = _sold(match, seat, price), _sold(match, seat, price, refund=price)
                yield AT_MINIMUM, chance(paid, seat, key, PLAYOUTS) - without
                yield FREE, chance(free, seat, key, PLAYOUTS) - without
            return
        match.take_turn()


def flux(game: RealGame) -> Iterator[ForkRow]:
    """The first seat that could offer the plant gets it, free or at its number, against going without."""
    for view, _ in turns_to_offer(game.match):
        if FLUX in view.on_sale and can_buy(view, FLUX):
            turn = TurnToOffer(game.match, view, game.key(0), seated_players(game))
            yield FREE, turn.gain(FLUX, 0)
            yield AT_MINIMUM, turn.gain(FLUX, FLUX.number)
            return


def espionage(game: RealGame) -> Iterator[ForkRow]:
    """Its first holder's chance as round 2 opens, against the same seat's in a game without the card."""
    if game.match.play_until(Decision.OFFER, 2) and (seat := game.match.view().spy) is not None:
        key = game.key(0)
        held = under_rules(game, (("promos", "espionage"),), key)
        without = under_rules(game, (), key, spy=NOBODY)
        yield FREE, chance(held, seat, key, PLAYOUTS) - chance(without, seat, key, PLAYOUTS)


def _sold(match: Match, buyer: int, price: int, refund: int = 0) -> Match:
    """The game after the auction, in which only the buyer bids."""
    fork, auction = match.copy(), match.view().auction
    if refund:
        fork.give_cash(buyer, refund)
    while auction and (now := fork.view().auction) and now.card == auction.card:
        fork.apply([buyer, "bid", price] if fork.actor == buyer else [fork.actor, "pass"])
    return fork
