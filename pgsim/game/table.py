"""The table as a house rule has it: a View that stays up to date, and that can act on the game."""

from collections.abc import Iterable
from typing import Any, NoReturn

from pgsim.core.engine import HouseRuleCallback
from pgsim.errors import IllegalMove
from pgsim.game.acts import encode_act
from pgsim.game.codec import Codec, whole_number
from pgsim.game.view import Company, View
from pgsim.loading.values import short_repr
from pgsim.model.plant import Plant


class IllegalAct(IllegalMove):
    """Its message is the act, and then why it is not allowed."""


def _needs_a_seat(*_: object, **__: object) -> NoReturn:
    """Not for a house rule, which has no seat. Use `companies[seat]` or `view(seat)`."""
    raise IllegalMove("a house rule has no seat of its own; use table.companies[seat] or table.view(seat)")


class Table(View):
    """What every player may know, and the acts of a house rule. It is valid only during the rule's method.

    It has every member of a `View`, except those that need a seat of its own.
    Wherever a seat is asked for, its company will do. An act that would change nothing is not counted.
    """

    _callback: HouseRuleCallback

    def __init__(self, callback: HouseRuleCallback, codec: Codec) -> None:
        super().__init__(callback.snapshot(0), codec)
        vars(self)["_callback"] = callback

    def __repr__(self) -> str:
        return f"<Table in round {self.round}, {self.phase}>"

    seat = me = rivals = affordable = property(_needs_a_seat)
    fuel_cost = house_costs = second_network_costs = _needs_a_seat

    def view(self, seat: int | Company) -> View:
        """The table as that seat has it now: what its houses and its fuel would cost, for example."""
        return View(self._callback.snapshot(whole_number(_number_of(seat))), self._codec)

    def pay(self, seat: int | Company, amount: int) -> int:
        """Give a seat Elektro from the bank; a negative amount takes them. Cash stops at 0.

        Returns the change in the seat's cash.
        """
        return self._act("pay", _number_of(seat), amount)

    def set_order(self, seats: Iterable[int | Company]) -> None:
        """Set the player order, first player first, until the rules next work it out."""
        self._act("set_order", [*map(_number_of, seats)])

    def add_fuel(self, fuel: str, count: int, north: bool = False) -> int:
        """Move tokens from the supply to the market or, with a negative count, the cheapest ones back.

        That goes as far as there are tokens and places. Returns the change in the tokens on sale.
        """
        return self._act("add_fuel", fuel, count, *["north"] * bool(north))

    def remove_plant(self, plant: Plant | int) -> None:
        """Take a plant of the market out of the game. It is replaced as a plant that is bought would be."""
        self._act("remove_plant", plant)

    def begin_step(self, step: int) -> None:
        """Begin Step 2 or Step 3 now, with its change to the plant market, unless it has begun."""
        self._act("begin_step", step)

    def end_game(self) -> None:
        """End the game now, and score it as usual.

        Between the firing and the next fuel phase, a seat scores at least the cities that it last powered.
        """
        self._act("end_game")

    def _act(self, verb: str, *arguments: Any) -> int:
        try:
            done = self._callback.act(*encode_act(self._codec, verb, arguments))
        except IllegalMove as objection:
            raise IllegalAct(f"{verb}({', '.join(map(_shown, arguments))}), but {objection}") from None
        if done:
            fresh = {
                "_snapshot": self._callback.snapshot(0),
                "_codec": self._codec,
                "_callback": self._callback,
            }
            object.__setattr__(self, "__dict__", fresh)  # without what the view has cached
        return done


def _number_of(seat: int | Company) -> int:
    return seat.seat if isinstance(seat, Company) else seat


def _shown(argument: object) -> str:
    return short_repr(argument.card if isinstance(argument, Plant) else argument)
