"""The fork at the auction: the seat whose turn it is gets a plant at a price, or goes without it."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from pgsim.core.codec import PowerPlant
from pgsim.core.match import Match
from pgsim.core.names import Decision
from pgsim.core.player import Player
from pgsim.core.view import View
from pgsim.lab.forks import RealGame, Row, chance, lot_number

ANY, FIRST_ROUND = "any", "round 1"
STAGES = (FIRST_ROUND, "Step 1", "Step 2", "Step 3")
PLAYOUTS = 2  # at each price: positions differ so much that many are better than a close look at few

Lot = tuple[int, str]  # a plant as the result tables number it, and a stage or ANY


class Trial(NamedTuple):
    """How a lot is tried: at this share of its turns, at `centre` less and plus `spread` Elektro."""

    centre: int
    spread: int
    share: float


def _turns_to_offer(match: Match) -> Iterator[tuple[View, str]]:
    while match.play_until(Decision.OFFER):
        view = match.view()
        yield view, FIRST_ROUND if view.round == 1 else STAGES[view.step]
        match.take_turn()


def _can_buy(view: View, plant: PowerPlant) -> bool:
    barred = view.rules.nuclear_regions is not None and plant not in view.affordable
    return plant.number <= view.me.money and not barred


def survey(game: RealGame) -> Iterator[Row]:
    """(game, plant, stage, whether the seat can buy it at its number), for each plant at each turn."""
    for view, stage in _turns_to_offer(game.match):
        for plant in view.on_sale:
            yield game.number, lot_number(plant), stage, _can_buy(view, plant)


def fork_plants(trials: Mapping[Lot, Trial], game: RealGame) -> Iterator[Row]:
    """(plant, stage, gain at the lower price, at the higher, at the number, whether short of cash).

    The turns are chosen by the plant's number alone. A seat that cannot pay a higher price pays all it
    has: to leave it out would judge high prices on rich seats only.
    """
    chooser, players = Random(game.key(game.rotation)), _players(game)
    for turn, (view, stage) in enumerate(_turns_to_offer(game.match), 1):
        for plant in view.on_sale:
            for lot in (lot_number(plant), ANY), (lot_number(plant), stage):
                trial = trials.get(lot)
                if trial and chooser.random() < trial.share and _can_buy(view, plant):
                    declined = game.match.copy()
                    go_without(declined, plant, players)
                    key, at = game.key(turn), trial.centre
                    without = chance(declined, view.seat, key, PLAYOUTS)
                    prices = at - trial.spread, at + trial.spread, plant.number
                    gains = [_buying(game.match, view, plant, price, key) - without for price in prices]
                    yield *lot, *gains, view.me.money < at


def _buying(match: Match, view: View, plant: PowerPlant, price: int, key: int) -> float:
    bought = match.copy()
    bought.give_cash(view.seat, max(-price, 0))
    bought.sell(plant, min(max(price, 0), view.me.money))
    return chance(bought, view.seat, key, PLAYOUTS)


def _players(game: RealGame) -> list[Player]:
    setup = game.setup
    seated = [setup.strategies[(seat - game.rotation) % setup.players] for seat in range(setup.players)]
    return [strategy.python.load()() if strategy.python else Player() for strategy in seated]


def go_without(match: Match, plant: PowerPlant, players: list[Player]) -> None:
    """Play the auction phase on as usual, but the seat to move neither offers nor bids on this plant."""
    seat, round = match.actor, match.round
    while (decision := match.decision) <= Decision.ATTACH and match.round == round:
        view = match.view()
        if view.phase != "auction" or seat not in view.waiting:
            return
        lot, player = view.auction, players[view.seat]
        if lot and lot.card == plant.card and seat in lot.bidders:
            raises = view.seat != seat and plant in view.affordable
            raises = raises and min(player.bid_limit(view, plant), view.me.money) > lot.price
            match.apply([view.seat, "bid", lot.price + 1] if raises else [view.seat, "pass"])
        elif decision == Decision.OFFER and view.seat == seat and _would_offer(player, view, plant):
            match.apply([seat, *_second_choice(player, view, plant)])
        else:
            match.take_turn()


def _would_offer(player: Player, view: View, plant: PowerPlant) -> bool:
    return player.offer(view) in (plant, plant.card)


def _second_choice(player: Player, view: View, plant: PowerPlant) -> list[object]:
    """The other plant on which the player would bid most over its minimum; or a pass, if it wants none."""
    limits = {other: player.bid_limit(view, other) for other in view.affordable if other != plant}
    wanted = [other for other in limits if limits[other] > 0 or view.round == 1]
    if not wanted and view.round > 1:
        return ["pass"]
    best = max(wanted, key=lambda other: limits[other] - view.minimum_bid(other), default=plant)
    return ["offer", best.card, view.minimum_bid(best)]
