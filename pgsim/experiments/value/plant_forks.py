"""The fork at the auction: the seat whose turn it is gets a plant at a price, or goes without it."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from pgsim.experiments.forks import ForkRow, RealGame, chance, lot_number
from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.game.player import Player
from pgsim.game.view import View
from pgsim.loading.user_classes import load_class
from pgsim.model.plant import Plant

ANY, FIRST_ROUND = "any", "round 1"
STAGES = (FIRST_ROUND, "Step 1", "Step 2", "Step 3")
PLAYOUTS = 2  # at each price: positions differ so much that many are better than a close look at few

Lot = tuple[int, str]  # a plant as the result tables number it, and a stage or ANY


class PriceProbe(NamedTuple):
    """How a lot is tried: at this share of its turns, at `centre` less and plus `spread` Elektro."""

    centre: int
    spread: int
    share: float
    at_number: float  # the share of its turns at which it is tried at its number too


def turns_to_offer(match: Match) -> Iterator[tuple[View, str]]:
    """Stop the game at each, and yield the table with its stage."""
    while match.play_until(Decision.OFFER):
        view = match.view()
        yield view, FIRST_ROUND if view.round == 1 else STAGES[view.step]
        match.take_turn()


def can_buy(view: View, plant: Plant) -> bool:
    """At its number."""
    barred = view.rules.nuclear_regions is not None and plant not in view.affordable
    return plant.number <= view.me.money and not barred


def survey(game: RealGame) -> Iterator[ForkRow]:
    """(game, plant, stage, whether the seat can buy it at its number), for each plant at each turn."""
    for view, stage in turns_to_offer(game.match):
        for plant in view.on_sale:
            yield game.number, lot_number(plant), stage, can_buy(view, plant)


def fork_plants(probes: Mapping[Lot, PriceProbe], game: RealGame) -> Iterator[ForkRow]:
    """(plant, stage, gain at the lower price, at the higher, at the number, whether short of cash).

    The turns are chosen by the plant's number alone. A seat that cannot pay a higher price pays all it
    has: to leave it out would judge high prices on rich seats only.
    """
    chooser, players = Random(game.key(game.rotation)), seated_players(game)
    for turn, (view, stage) in enumerate(turns_to_offer(game.match), 1):
        draw, fork = chooser.random(), None  # one draw for all, so that plants share the work of a turn
        for plant in view.on_sale:
            number = lot_number(plant)
            for lot in (number, ANY), (number, stage):
                probe = probes.get(lot)
                if probe and draw < probe.share and can_buy(view, plant):
                    fork = fork or TurnToOffer(game.match, view, game.key(turn), players)
                    cheap, dear = (fork.gain(plant, probe.centre + sign * probe.spread) for sign in (-1, 1))
                    at_number = fork.gain(plant, plant.number) if draw < probe.at_number else None
                    yield *lot, cheap, dear, at_number, view.me.money < probe.centre


class TurnToOffer:
    """One turn to offer."""

    def __init__(self, match: Match, view: View, key: int, players: list[Player]) -> None:
        self._match, self._seat, self._money = match, view.seat, view.me.money
        self._key, self._players = key, players
        self._usual = match.copy()
        self._usual.play_until(Decision.BUY)
        self._usual_rack = self._usual.view(self._seat).me.plants_and_mines
        self._without: dict[Plant | None, float] = {}

    def gain(self, plant: Plant, price: int) -> float:
        """The seat's win share with the plant at this price, less that without it."""
        bought = self._match.copy()
        if price < 0:
            bought.give_cash(self._seat, -price)
        bought.sell(plant, min(max(price, 0), self._money))
        return chance(bought, self._seat, self._key, PLAYOUTS) - self._going_without(plant)

    def _going_without(self, plant: Plant) -> float:
        """The auction as it would have gone, unless the seat would have got this plant."""
        barred = plant if plant in self._usual_rack else None
        if barred not in self._without:
            declined = self._usual
            if barred:
                go_without(declined := self._match.copy(), barred, self._players)
            self._without[barred] = chance(declined, self._seat, self._key, PLAYOUTS)
        return self._without[barred]


def seated_players(game: RealGame) -> list[Player]:
    """By seat, for asking what each would do."""
    setup = game.setup
    seated = [setup.strategies[(seat - game.rotation) % setup.players] for seat in range(setup.players)]
    return [load_class(strategy.python)() if strategy.python else Player() for strategy in seated]


def go_without(match: Match, plant: Plant, players: list[Player]) -> None:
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


def _would_offer(player: Player, view: View, plant: Plant) -> bool:
    return player.offer(view) in (plant, plant.card)


def _second_choice(player: Player, view: View, plant: Plant) -> list[object]:
    """The other plant on which the player would bid most over its minimum; or a pass, if it wants none."""
    limits = {other: player.bid_limit(view, other) for other in view.affordable if other != plant}
    wanted = [other for other in limits if limits[other] > 0 or view.round == 1]
    if not wanted and view.round > 1:
        return ["pass"]
    best = max(wanted, key=lambda other: limits[other] - view.minimum_bid(other), default=plant)
    return ["offer", best.card, view.minimum_bid(best)]
