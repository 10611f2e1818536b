"""Seats a Python player at a compiled game: puts the questions, and checks the answers."""

import traceback
from collections.abc import Mapping
from typing import Any

import numpy as np

from pgsim.core.engine import TableSnapshot
from pgsim.errors import IllegalMove, InputError, PlayerError
from pgsim.game.codec import MOST_BID, VERBS, Codec, RawMove, as_bits
from pgsim.game.house_rule import HouseRule
from pgsim.game.names import PASS, STEP3, Decision
from pgsim.game.player import Player
from pgsim.game.view import View
from pgsim.loading.user_classes import load_class
from pgsim.loading.values import short_repr
from pgsim.model.strategy import Strategy

_NUMBERS = (int, float, np.integer, np.floating)
_METHODS = {
    Decision.PLACE_TRUST: ("place_trust",),
    Decision.OFFER: ("offer",),
    Decision.BID: ("bid_limit", "promo_limit"),
    Decision.SCRAP: ("scrap",),
    Decision.ATTACH: ("attach",),
    Decision.BUY: ("buy_fuel",),
    Decision.BUILD: ("build",),
    Decision.FIRE: ("fire",),
    Decision.SELL: ("sell",),
}


def player_class(strategy: Strategy) -> tuple[type[Player], int] | None:
    """A strategy's Python class, with the decisions that it overrides as bits."""
    if strategy.python is None:
        return None
    found = load_class(strategy.python)
    if not issubclass(found, Player):
        hint = ". A house rule belongs in `house_rules`, or --rule house_rules=FILE.py:Class"
        raise InputError(
            f"{found.__name__} is not a subclass of pgsim.Player{hint * issubclass(found, HouseRule)}"
        )
    return found, as_bits(
        decision
        for decision, methods in _METHODS.items()
        if any(getattr(found, method) is not getattr(Player, method) for method in methods)
    )


class PythonSeat:
    """One Python player in one game. `again` says how to play that game again."""

    def __init__(self, name: str, kind: type[Player], codec: Codec, game: str, again: str) -> None:
        self._name, self._kind, self._codec, self._game, self._again = name, kind, codec, game, again
        self._player: Player | None = None

    def __call__(self, snapshot: TableSnapshot, decision: int) -> RawMove | list[int]:
        view = View(snapshot, self._codec)
        method, arguments = _question(view, decision)
        try:
            if self._player is None:
                self._player = self._kind.__new__(self._kind)
                self._player._key = view._facts["key"]  # first, so that `__init__` may use `random`
                self._kind.__init__(self._player)
            answer = getattr(self._player, method)(view, *arguments)
        except (Exception, SystemExit) as error:
            fault = f"raised {type(error).__name__}: {error}{line_at_fault(error)}"
            raise self._error(view, method, fault) from error
        try:
            return _checked(view, decision, answer)
        except IllegalMove as objection:
            raise self._error(view, method, f"returned {short_repr(answer)}, but {objection}") from None

    def _error(self, view: View, method: str, fault: str) -> PlayerError:
        where = f"seat {view.seat} of {self._game}, round {view.round}"
        return PlayerError(f"{self._name}.{method} {fault}. That was in {where}. {self._again}")


def _question(view: View, decision: int) -> tuple[str, tuple[Any, ...]]:
    if decision not in (Decision.BID, Decision.SCRAP):
        return _METHODS[Decision(decision)][0], ()
    card = view._snapshot.lot()["card"]
    if card > STEP3:
        return "promo_limit", (view._codec.cards[card],)
    return "bid_limit" if decision == Decision.BID else "scrap", (view._codec.plants[card],)


def line_at_fault(error: BaseException) -> str:
    """The last line in the user's own file, not one deep in a library that it called."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""


def _checked(view: View, decision: int, answer: Any) -> RawMove | list[int]:
    if decision == Decision.BID:
        return 0, _limit(answer), 0
    if decision == Decision.BUILD:
        if not isinstance(answer, list | tuple):
            raise IllegalMove("a list of cities is needed")
        sites = view._codec.sites(view._facts["zone"], answer)
        _refuse(view._snapshot.objection_to_houses(sites))
        return sites
    move = _move(view, decision, answer)
    _refuse(view._snapshot.objection_to(*move))
    return move


def _refuse(objection: str | None) -> None:
    if objection:
        raise IllegalMove(objection)


def _limit(answer: Any) -> int:
    """A limit may be any real number, infinity too."""
    if isinstance(answer, bool) or not isinstance(answer, _NUMBERS) or answer != answer:
        raise IllegalMove("a number is needed")
    return 0 if answer < 0 else MOST_BID if answer > MOST_BID else int(answer)


def _move(view: View, decision: int, answer: Any) -> RawMove:
    """Fuel to give up or to burn is chosen for a player who names none."""
    codec, snapshot, zone = view._codec, view._snapshot, view._facts["zone"]
    slots = snapshot.company(view.seat)["slots"]
    if decision == Decision.OFFER:
        if answer is None:
            return PASS, 0, 0
        return codec.encode("offer", (answer, view.minimum_bid(answer)), zone, slots)
    if decision == Decision.BUY:
        with_market = isinstance(answer, tuple) and len(answer) == 2
        return codec.encode("buy", answer if with_market else (answer,), zone, slots)
    if decision in (Decision.ATTACH, Decision.PLACE_TRUST, Decision.SELL):
        [verb] = VERBS[Decision(decision)]
        return codec.encode(verb, (answer,), zone, slots)
    with_fuel = isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], Mapping)
    if decision == Decision.SCRAP:
        codec.check_scrap(answer[0] if with_fuel else answer, snapshot.lot()["card"])
    if with_fuel:
        return codec.encode("scrap" if decision == Decision.SCRAP else "fire", answer, zone, slots)
    if decision == Decision.SCRAP:
        return codec.slot(slots, answer), 0, snapshot.least_to_give_up(codec.slot(slots, answer))
    fired = codec.slot_set(slots, answer)
    burned = snapshot.fuel_to_burn(fired)
    if burned is None:
        raise IllegalMove("the player lacks the fuel for these plants")
    return fired, 0, burned
