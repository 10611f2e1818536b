"""Positions for tests of the rules, reached by legal moves from a chosen deal."""

import pytest

from pgsim.errors import IllegalMove
from pgsim.game.names import Decision
from pgsim.game.records.deals import read_deal
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.model.plant import PLANT_KINDS

MARKET = (3, 4, 5, 6, 7, 8, 9, 10)
ZONES = {
    "germany": ["cyan", "red", "yellow"],
    "spain-portugal": ["brown", "green", "yellow"],
    "central-europe": ["brown", "green", "yellow"],
}
PLAIN = {"edition": "recharged", "map": "germany", "players": 2, "trust": False, "discount_token": False}
ANY_DEAL = {
    "opening_market": "random",
    "plug_on_top": False,
    "opening_includes": [],
    "under_top_card": [],
    "removed_plugs": 0,
    "removed_sockets": 0,
}


class Scene:
    """Recharged for two rich players, with no Trust and no token, unless the settings say otherwise.

    `deck` is the top of the deck, and the other plants follow it, highest first. If it ends with "step3"
    it is the whole deck. Each verb goes on to that seat's next such turn, and until then everybody does
    as little as the rules allow.
    """

    def __init__(self, market=MARKET, deck=(), order=None, reshuffled=(), robots=(), **settings):
        settings = {**PLAIN, "start_money": 1000, "strategies": "robot", "highest_plug": 300, **settings}
        settings |= ANY_DEAL | {"market_size": len(market)}
        settings.setdefault("promos", [card for card in deck if isinstance(card, str) and card != "step3"])
        settings.setdefault("zone", ZONES.get(str(settings["map"])))
        setup = resolve_setup(settings)
        rest = [p.number for p in setup.plants if p.number not in (*market, *deck, *setup.rules.step2_cards)]
        if "step3" in deck:
            setup = resolve_setup(settings | {"plants_out": [*setup.rules.plants_out, *rest]})
        else:
            deck = [*deck, *reversed(rest), *["step3"] * (not setup.rules.beginner)]
        deal = {"order": order or range(setup.players), "market": market, "deck": deck}
        deal |= {"reshuffled": reshuffled, "robots": robots}
        self.match = Simulator(setup).lay_out(read_deal({key: list(deal[key]) for key in deal}, setup))
        self.match.begin_round()

    @classmethod
    def owning(cls, *plants, deck=(), **settings):
        """Seat 0 has bought these plants, one a round, and seat 1 plant 3. `deck` comes after them."""
        spare = [number for number in (50, 44, 37) if number not in (*plants, *deck)]
        first, *later = plants
        scene = cls(
            [3, first, *spare[:2]],
            [*later[:1], *spare[2:], *later[1:], *deck],
            never_buried=PLANT_KINDS,
            **settings,
        )
        scene.buy(0, first)
        scene.buy(1, 3)
        for plant in later:
            scene.buy(0, plant)
        return scene

    @property
    def view(self):
        return self.match.view()

    @property
    def market(self):
        return [plant.card for plant in self.view.market]

    @property
    def on_sale(self):
        return [plant.card for plant in self.view.on_sale]

    @property
    def deck(self):
        return self.match.hidden_deck()

    @property
    def turn(self):
        """Such as (1, "offer")."""
        return self.match.actor, self.match.decision.name.lower()

    def company(self, seat):
        return self.view.companies[seat]

    def plants(self, seat):
        return [plant.card for plant in self.company(seat).plants]

    def price(self, fuel):
        """That of the cheapest token on sale."""
        return self.view.rules.prices[fuel][-self.view.fuel[fuel]]

    def leave(self, seat, money):
        """Leave a seat with this much money."""
        self.match.give_cash(seat, money - self.company(seat).money)

    def move(self, *move):
        """A move by whoever must decide."""
        self.match.apply([self.match.actor, *move])

    def refuses(self, *move, why):
        with pytest.raises(IllegalMove, match=why):
            self.move(*move)

    def allows(self, *move):
        try:
            self.match.copy().apply([self.match.actor, *move])
        except IllegalMove:
            return False
        return True

    def until(self, decision, seat=None):
        """Idle up to a decision, such as "buy" or "round_over"."""
        while self.turn[1] != decision or seat not in (None, self.match.actor):
            assert self.match.round < 30, f"seat {seat} never has to {decision}"
            self._idle()
        return self

    def end_round(self):
        return self.until("round_over")

    def next_round(self):
        self.end_round().match.begin_round()
        return self

    def buy(self, seat, plant, bid=None):
        """Offer a plant, which nobody else wants."""
        self.until("offer", seat)
        offered = next(each for each in self.view.market if each.card == plant)
        self.move("offer", plant, bid or self.view.minimum_bid(offered))
        while self.view.auction and self.view.auction.card == plant:
            self.move("pass")

    def win(self, seat, card, bid=10):
        """Buy a promo card, which nobody else wants."""
        self.until("bid", seat)
        assert self.view.auction.card == card
        self.move("bid", bid)
        while self.view.auction and self.view.auction.card == card:
            self.move("pass")

    def stock(self, seat, *side, **tokens):
        """Buy fuel, and return its cost."""
        return -self.until("buy", seat)._gain(seat, "buy", tokens, *side)

    def build(self, seat, *cities):
        """Build without ending the turn, and return the cost."""
        self.until("build", seat)
        return -sum(self._gain(seat, "build", city) for city in cities)

    def grow(self, seat, cities):
        """Build in the cheapest cities until the seat has this many."""
        while self.until("build", seat).company(seat).cities < cities:
            costs = self.view.house_costs()
            self.move("build", min(costs, key=costs.get))

    def fire(self, seat, *plants, **tokens):
        """Fire plants, and return the income."""
        return self.until("fire", seat)._gain(seat, "fire", plants, tokens)

    def result(self):
        return self.until("game_over").match.result()

    def _gain(self, seat, *move):
        before = self.company(seat).money
        self.move(*move)
        return self.company(seat).money - before

    def _idle(self):
        match self.match.decision:
            case Decision.ROUND_OVER:
                self.match.begin_round()
            case Decision.PLACE_TRUST:
                self.move("trust", self.view.trust_sites[0])
            case Decision.OFFER if self.match.round == 1 and self.view.affordable:
                self.buy(self.match.actor, self.view.affordable[0].card)
            case Decision.BUY:
                self.move("buy", {})
            case Decision.FIRE:
                self.move("fire", [], {})
            case Decision.SELL:
                self.move("sell", [])
            case _:
                self.move("pass")
