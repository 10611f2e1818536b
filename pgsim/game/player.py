"""The base class of players written in Python."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from pgsim.errors import IllegalMove
from pgsim.game.names import Decision
from pgsim.game.view import House, View
from pgsim.model.plant import Plant

Tokens = Mapping[str, int]


class Player:
    """Override any decisions. The others, and `super()`, are those of its `base_strategy`.

    That is a preset such as "expert", a strategy file or a table, written out in the class itself.
    A new instance is made, with no arguments, for each seat of each game. Wherever a plant is to be
    returned, its number will do.
    """

    base_strategy: ClassVar[object] = "balanced"
    _key = 0

    @cached_property
    def random(self) -> Random:
        """Random numbers that depend on the seed, the deal and the seat alone."""
        return Random(self._key)

    def offer(self, view: View) -> Plant | int | None:
        """The plant to open the bidding on, at its minimum, or None to pass."""
        verb, *arguments = _usual_move(view, Decision.OFFER)
        return None if verb == "pass" else view._codec.plant(arguments[0])

    def bid_limit(self, view: View, plant: Plant) -> int:
        """The most to pay for a plant. Raises are made by one, up to this or the player's cash."""
        return view._snapshot.usual_limit(view._codec.code(plant))

    def promo_limit(self, view: View, card: str) -> int:
        """The same for a promo card."""
        return view._snapshot.usual_limit(view._codec.code(card))

    def scrap(self, view: View, bought: Plant) -> Plant | int | tuple[Plant | int, Tokens]:
        """The plant to scrap, or that and the fuel to give up with it."""
        return view._codec.plant(_usual_move(view, Decision.SCRAP)[1])

    def attach(self, view: View) -> Plant | int:
        """The plant that gets the transformer."""
        return view._codec.plant(_usual_move(view, Decision.ATTACH)[1])

    def buy_fuel(self, view: View) -> Tokens | tuple[Tokens, str]:
        """The tokens to buy, by fuel; or those and "north" for that market.

        With `one_token_turns` they are bought a token a turn. The player is asked again once it has them
        all, or can no longer have the rest, until it answers with none.
        """
        _, tokens, *side = _usual_move(view, Decision.BUY)
        return (tokens, side[0]) if side else dict(tokens)

    def build(self, view: View) -> Sequence[House]:
        """The cities to build in, in order. `(city, "new")` starts the second network."""
        _check_turn(view, Decision.BUILD)
        sites = [view._codec.site_names(view._facts["zone"], site) for site in view._snapshot.usual_choice()]
        return [(city, new[0]) if new else city for city, *new in sites]

    def fire(self, view: View) -> Sequence[Plant | int] | tuple[Sequence[Plant | int], Tokens]:
        """The plants to fire, or those and the fuel to burn."""
        _, cards, burned = _usual_move(view, Decision.FIRE)
        return [view._codec.plant(card) for card in cards], burned

    def sell(self, view: View) -> Sequence[Plant | int]:
        """The mines that sell their uranium."""
        return [view._codec.plant(card) for card in _usual_move(view, Decision.SELL)[1]]

    def place_trust(self, view: View) -> str:
        """The city for one of the Trust's starting houses."""
        return str(_usual_move(view, Decision.PLACE_TRUST)[1])


def _check_turn(view: View, decision: Decision) -> None:
    if view._facts["decision"] != decision:
        raise IllegalMove(f"it is not this seat's turn to {decision.name.lower().replace('_', ' ')}")


def _usual_move(view: View, decision: Decision) -> list[Any]:
    _check_turn(view, decision)
    what, bid, tokens = view._snapshot.usual_choice()
    slots = view._snapshot.company(view.seat)["slots"]
    return view._codec.decode(decision, (what, bid, tokens), view._facts["zone"], slots)
