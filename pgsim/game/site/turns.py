"""Turns the site's moves into a record's. The engine says what is due, so a `Pass` is never ambiguous."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from pgsim.errors import IllegalMove
from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.game.site.figures import our_fuel
from pgsim.game.site.log import EndOfLog, Firing, House, Log, Move
from pgsim.game.site.sealed_bids import open_bids
from pgsim.game.view import View

RecordMove = list[Any]


class Turns:
    """Reads the log for a game. Whoever asks for a move makes it before asking for the next."""

    def __init__(self, match: Match, log: Log, city_names: Mapping[str, str], sealed: bool) -> None:
        self._match, self._log, self._city_names, self._sealed = match, log, city_names, sealed
        self._rules = match.view(0).rules
        self._bids: dict[int, int] = {}  # still to be made, in an auction that was sealed
        self._firings: dict[int, list[Firing]] = defaultdict(list)  # read ahead of their seat's turn
        self._done_firing: set[int] = set()
        self._in_auction: list[int] = []  # the seats in the phase at the last turn to offer, in order
        self._leaving = -1  # the one of them that passed then, or has bid last

    @property
    def has_read_ahead(self) -> bool:
        """Whether some moves of the bureaucracy wait for the turn of an earlier seat."""
        return bool(self._done_firing or any(self._firings.values()))

    def next_move(self) -> RecordMove:
        """The move for the decision that the game waits at."""
        read = {
            Decision.OFFER: self._offer,
            Decision.BID: self._bid,
            Decision.SCRAP: self._scrap,
            Decision.BUY: self._buy,
            Decision.BUILD: self._build,
            Decision.FIRE: self._fire,
            Decision.SELL: self._sell,
        }[self._match.decision]
        move = [self._match.actor, *read(self._match.actor)]
        if self._match.decision == Decision.OFFER or move[1] == "bid":
            self._leaving = self._match.actor
        return move

    def _offer(self, seat: int) -> RecordMove:
        move = self._log.take([seat], "ChoosePowerPlant", "Pass")
        view, plant = self._match.view(), move.data
        self._in_auction = [other for other in view.order if other in view.waiting]
        if move.name == "Pass":
            return ["pass"]
        if len(view.waiting) == 1:
            bid = view.minimum_bid(plant)
            _check_price(f"plant {plant}", self._log.paid, bid)
        elif self._sealed:
            self._bids = self._read_sealed_bids(view, plant)
            bid = self._bids.pop(seat, 0)
        else:
            bid = self._log.take([seat], "Bid").data
        return ["offer", plant, bid]

    def _read_sealed_bids(self, view: View, plant: int) -> dict[int, int]:
        clockwise = sorted(view.waiting, key=lambda seat: (seat < view.seat, seat))
        limits: dict[int, int] = {}
        while silent := [seat for seat in clockwise if seat not in limits]:
            move = self._log.take(silent, "Bid", "Pass")
            limits[move.seat] = move.data if move.name == "Bid" else 0
            if limits[move.seat] > view.companies[move.seat].money:
                raise IllegalMove(f"the sealed bid of seat {move.seat} is more than the player has")
        bids = open_bids({seat: limits[seat] for seat in clockwise}, view.minimum_bid(plant))
        _check_price(f"plant {plant}", self._log.paid, max(bids.values()))
        return bids

    def _bid(self, seat: int) -> RecordMove:
        if self._sealed:
            return ["bid", self._bids.pop(seat)] if seat in self._bids else ["pass"]
        move = self._log.take([seat], "Bid", "Pass")
        if self._log.paid is not None and (auction := self._match.view().auction):
            _check_price(f"plant {auction.card}", self._log.paid, auction.price)
        return ["bid", move.data] if move.name == "Bid" else ["pass"]

    def _scrap(self, seat: int) -> RecordMove:
        """The site logs the fuel given up only where the player had a choice."""
        move = self._log.take([seat], "DiscardPowerPlant")
        company = self._match.view().me
        kind = next((plant.fuel for plant in company.plants if plant.number == move.data), "")
        logged = Counter(
            dict(zip(self._rules.hybrid if kind == "hybrid" else [kind], move.extra, strict=False))
        )
        while self._log.comes_next(seat, "DiscardResources"):
            logged[our_fuel(self._log.take([seat], "DiscardResources").data, self._rules)] += 1
        fuels = self._rules.hybrid if kind in ("hybrid", *self._rules.hybrid) else [kind]
        ranges = {fuel: range(logged[fuel], company.stock.get(fuel, 0) + 1) for fuel in fuels}
        legal = [lost for lost in _choices(ranges) if self._is_legal([seat, "scrap", move.data, lost])]
        if len(legal) > 1 and self._log.is_over:  # the player has still to choose
            raise EndOfLog
        return ["scrap", move.data, max(legal, key=lambda lost: lost.get(kind, 0), default=dict(+logged))]

    def _is_legal(self, move: RecordMove) -> bool:
        try:
            self._match.copy().apply(move)
        except IllegalMove:
            return False
        return True

    def _skip_idle_passes(self) -> None:
        """When the market is sold out the phase is over, but on the site those still in it must pass."""
        for seat in self._in_auction:
            if seat != self._leaving and self._log.comes_next(seat, "Pass"):
                self._log.take([seat], "Pass")
        self._in_auction = []

    def _buy(self, seat: int) -> RecordMove:
        self._skip_idle_passes()
        bought: list[Move] = []
        while (move := self._log.take([seat], "BuyResource", "Pass")).name != "Pass":
            bought.append(move)
            if self._rules.one_token_turns and not self._log.comes_next(seat, "Pass"):
                break
        sides = {move.data.side == "north" for move in bought}
        if len(sides) > 1:
            raise IllegalMove("a player buys in one market each round")
        tokens = dict(Counter(our_fuel(move.data.resource, self._rules) for move in bought))
        prices = [move.price for move in bought if move.price is not None]
        if bought and len(prices) == len(bought):
            _check_price("the fuel", sum(prices), self._match.view().fuel_cost(tokens, north=True in sides))
        return ["buy", tokens, *["north"] * (True in sides)]

    def _build(self, seat: int) -> RecordMove:
        move = self._log.take([seat], "Build", "Pass")
        if move.name == "Pass":
            return ["pass"]
        house, view = move.data, self._match.view()
        city = self._city_names.get(house.name, house.name)
        linked, apart = view.house_costs().get(city), view.second_network_costs().get(city)
        is_new = _starts_network(house, linked, apart)
        _check_price(f"the house in {city}", house.price, apart if is_new else linked)
        return ["build", city, *["new"] * is_new]

    def _fire(self, seat: int) -> RecordMove:
        """On the site all seats fire at once."""
        waiting = self._match.view().waiting
        while seat not in self._done_firing:
            firing = [other for other in waiting if other not in self._done_firing]
            move = self._log.take(firing, "UsePowerPlant", "Pass")
            if move.name == "Pass":
                self._done_firing.add(move.seat)
            else:
                self._firings[move.seat].append(move.data)
        self._done_firing.remove(seat)
        firings = self._firings.pop(seat, [])
        burned = Counter(our_fuel(fuel, self._rules) for each in firings for fuel in each.resources_spent)
        return ["fire", sorted(each.power_plant for each in firings), dict(burned)]

    def _sell(self, seat: int) -> RecordMove:
        """The site sells from every mine without asking."""
        return ["sell", [mine.number for mine in self._match.view(seat).me.mines]]


def _choices(ranges: Mapping[str, range]) -> Iterator[dict[str, int]]:
    for counts in product(*ranges.values()):
        yield {fuel: count for fuel, count in zip(ranges, counts, strict=True) if count}


def _starts_network(house: House, linked: int | None, apart: int | None) -> bool:
    """The site marks the start of a second network only where the player asked for it."""
    if apart is None:
        return False
    return bool(house.free_jump) or linked is None or house.price == apart != linked


def _check_price(what: str, theirs: int | None, ours: int | None) -> None:
    """What has no price by the rules is left for the engine to refuse, which says why."""
    if theirs is not None and ours is not None and theirs != ours:
        raise IllegalMove(f"{what} costs {theirs} on the site, but {ours} by the rules")
