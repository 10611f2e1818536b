"""One game, stepped move by move in the game's own names, and forked for experiments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.core.engine import CompiledGame
from pgsim.errors import IllegalMove
from pgsim.game.acts import ACTS, decode_act, encode_act
from pgsim.game.codec import VERBS, Codec, members
from pgsim.game.names import Decision
from pgsim.game.view import View
from pgsim.loading import names
from pgsim.loading.values import short_repr
from pgsim.model.events import EVENTS, RuleEvent
from pgsim.model.house_rule import MOMENTS
from pgsim.model.plant import Card


@dataclass(frozen=True)
class Deal:
    """A set-up's cards and first order. `reshuffled` may give only the top of the reshuffled deck."""

    order: Sequence[int]
    market: Sequence[Card]
    deck: Sequence[Card]
    reshuffled: Sequence[Card] = ()
    robots: Sequence[int] = ()
    step2_shuffles: Sequence[Sequence[Card]] = ()


@dataclass(frozen=True)
class Occurrence:
    """An event as the engine told it. `card` and `seat` are None where none is concerned."""

    event: RuleEvent
    card: Card | None
    seat: int | None
    amount: int


class Match:
    """A game that waits at a decision. It comes from `Simulator.deal` or `Simulator.lay_out`."""

    def __init__(self, game: CompiledGame, codec: Codec, zone: int | None = None) -> None:
        self._game, self._codec = game, codec
        self._zone: int = game.snapshot(0).facts()["zone"] if zone is None else zone

    @property
    def round(self) -> int:
        """The round under way, or just over; 0 before the first."""
        return self._game.turn[0]

    @property
    def decision(self) -> Decision:
        """What the game waits for."""
        return Decision(self._game.turn[1])

    @property
    def actor(self) -> int:
        """The seat that must decide."""
        return self._game.turn[2]

    @property
    def house_rule(self) -> tuple[str, str]:
        """At a house rule's turn, its name and the moment."""
        index, moment = self._game.house_rule
        return self._codec.setup.house_rules[index].name, MOMENTS[moment]

    @property
    def house_rule_key(self) -> int:
        """What the house rules' chance follows from."""
        return self._game.house_rule_key

    @property
    def awaited(self) -> str | None:
        """Who must do what, as in "seat 2 to offer or pass". None between rounds and at the end."""
        if self.decision == Decision.HOUSE_RULE:
            return "the house rule {} to act or pass ({})".format(*self.house_rule)
        verbs = VERBS.get(self.decision)
        return f"seat {self.actor} to {' or '.join(verbs)}" if verbs else None

    def view(self, seat: int | None = None) -> View:
        """The position as a seat sees it, by default the one that must decide."""
        return View(self._game.snapshot(self.actor if seat is None else seat), self._codec)

    def copy(self) -> "Match":
        """A fork of the game, with the same hidden deck."""
        return Match(self._game.copy(), self._codec, self._zone)

    def begin_round(self) -> None:
        """Go on from the set-up, or from the end of a round."""
        self._game.begin_round()

    def apply(self, move: object) -> None:
        """Make a move in the form of a record, such as `[2, "offer", 4, 4]`, or raise IllegalMove."""
        if self.decision >= Decision.ROUND_OVER:
            raise IllegalMove(f"the {'round' if self.decision == Decision.ROUND_OVER else 'game'} is over")
        if not isinstance(move, list | tuple) or len(move) < 2:
            raise IllegalMove(f"{short_repr(move)} is not a move")
        seat, typed, *arguments = move
        is_act = self.decision == Decision.HOUSE_RULE
        verbs = {**ACTS, "pass": (0,)} if is_act else VERBS[self.decision]
        verb = typed if isinstance(typed, str) and typed in verbs else names.find(typed, verbs)
        is_its_turn = (
            names.find(seat, self.house_rule[:1]) if is_act else type(seat) is int and seat == self.actor
        )
        if not is_its_turn or verb is None:
            raise IllegalMove(f"it is for {self.awaited}")
        if len(arguments) not in verbs[verb]:
            raise IllegalMove(f"a move to {verb} has {verbs[verb][0] + 2} items")
        if is_act:
            self._game.apply(*encode_act(self._codec, verb, arguments))
        else:
            self._apply_move(seat, verb, arguments)

    def _apply_move(self, seat: int, verb: str, arguments: Sequence[Any]) -> None:
        if verb == "scrap":
            self._codec.check_scrap(arguments[0], self._game.snapshot(seat).lot()["card"])
        slots = self.slots(seat) if verb in ("scrap", "attach", "fire") else []
        self._game.apply(*self._codec.encode(verb, arguments, self._zone, slots))

    def keep_rows(self, number: int, auctions: NDArray[Any], rounds: NDArray[Any]) -> None:
        """From here on, `apply` fills these rows of the result tables, as the game of that number."""
        self._game.keep_rows(number, auctions, rounds)

    def write_rows(self, game: NDArray[Any], seats: NDArray[Any]) -> tuple[int, int]:
        """Fill in the game as it stands. Returns how many rows of auctions and of rounds have been kept."""
        return self._game.write_rows(game, seats)

    def take_events(self) -> list[Occurrence]:
        """What the rules have done since the last call. The first call starts the listening."""
        return [
            Occurrence(EVENTS[event], self._codec.cards.get(card), None if seat < 0 else seat, amount)
            for event, card, seat, amount in self._game.take_events()
        ]

    def take_turn(self) -> bool:
        """Let the players take one turn, or hold one bidding. False once the game has stopped."""
        return self._game.take_turn()

    def let_house_rules_act(self) -> None:
        """Run their code, until it is a player's turn or the round is over."""
        while self.decision == Decision.HOUSE_RULE:
            self._game.take_turn()

    def rehearse_house_rule(self, key: int) -> None:
        """Run the code of the rule whose turn it is, so that its state moves on, but drop its acts."""
        self._game.rehearse_house_rule(key)

    def play_until(self, decision: Decision, round: int = 1, seat: int | None = None) -> bool:
        """Let the players go on to such a decision, in that round or later. False if the game stops first."""
        return self._game.play_until(round, decision, -1 if seat is None else seat)

    def play_out(self, key: int, playouts: int = 1) -> NDArray[np.float64]:
        """Win shares by playout and seat, NaN if unfinished. Each playout redeals what is hidden.

        Forks that are played out with the same key get the same decks, as far as their positions allow.
        """
        wins = np.empty((playouts, self._codec.setup.players))
        self._game.play_out(key, wins)
        return wins

    def redeal(self, key: int) -> None:
        """Replace the hidden deck by another that fits all that any player knows."""
        self._game.redeal(key)

    def give_cash(self, seat: int, amount: int) -> None:
        """An experiment: money from nowhere."""
        self._game.give_cash(seat, amount)

    def move_to_place(self, seat: int, place: int) -> None:
        """An experiment, at a turn to offer: put a seat in this place (1 is first) for this round."""
        self._game.move_to_place(seat, place - 1)

    def sell(self, plant: object, price: int) -> None:
        """An experiment, at a turn to offer: that seat gets a plant on sale at this price, unopposed."""
        self._game.sell(self._codec.code(plant), price)

    def audit(self) -> str | None:
        """Play to the end, checking every move and invariant. Returns the first fault."""
        return self._game.audit()

    def position(self) -> dict[str, Any]:
        """The core's Position: all that the players know between them."""
        return self._game.position()

    def order_now(self) -> list[int]:
        """The player order, were it worked out now."""
        return self._game.snapshot(0).order_now()

    def objection_to(self, what: int, bid: int, tokens: int) -> str | None:
        """Why a move in the core's numbers is not allowed, if it is not."""
        return self._game.snapshot(self.actor).objection_to(what, bid, tokens)

    def overflow(self, seat: int) -> int:
        """How many of a seat's tokens have no room. Only a position that was typed in can have any."""
        return int(self._game.snapshot(seat).company(seat)["overflow"])

    def hidden_deck(self) -> list[Card]:
        """The true deck, top first. No player is shown this."""
        return [self._codec.cards[code] for code in self._game.hidden_deck()]

    def reshuffled(self) -> list[Card] | None:
        """The deck as it lay after the Step 3 card; None if that has caused no shuffle."""
        codes = self._game.shuffles()[0]
        return None if codes is None else [self._codec.cards[code] for code in codes]

    def step2_shuffles(self) -> list[list[Card]]:
        """The deck as it lay after each shuffle that the card has caused for Step 2."""
        return [[self._codec.cards[code] for code in codes or ()] for codes in self._game.shuffles()[1:]]

    def after(self) -> dict[str, Any]:
        """The position as a record states it after a round."""
        view = self.view(0)
        state: dict[str, Any] = {
            "step": view.step,
            "market": [plant.card for plant in view.market],
            "fuel": dict(view.fuel),
            "money": [company.money for company in view.companies],
            "cities": [company.cities for company in view.companies],
            "plants": [[plant.card for plant in company.plants_and_mines] for company in view.companies],
            "stock": [dict(company.stock) for company in view.companies],
        }
        if view.north_fuel is not None:
            state["north"] = dict(view.north_fuel)
        if "espionage" in view.rules.promos:
            state["spy"] = view.spy
        return state

    def result(self) -> dict[str, list[int]]:
        """The score as a record states it, were the game to end here."""
        powered, winners = self._game.snapshot(0).outcome()
        money = [company.money for company in self.view(0).companies]
        return {"powered": powered, "money": money, "winners": members(winners)}

    def play_rounds(self) -> list[dict[str, Any]]:
        """Play to the end, and return the rounds of its record."""
        rounds: list[dict[str, Any]] = []
        moves: list[list[Any]] = []

        def note(decision: int, seat: int, what: int, bid: int, tokens: int) -> None:
            if decision == Decision.HOUSE_RULE:
                moves.append([self.house_rule[0], *decode_act(self._codec, (what, bid, tokens))])
                return
            if decision < Decision.ROUND_OVER:
                on_rack = decision in (Decision.SCRAP, Decision.ATTACH, Decision.FIRE)
                slots = self.slots(seat) if on_rack else []
                moves.append([seat, *self._codec.decode(decision, (what, bid, tokens), self._zone, slots)])
                return
            rounds.append({"moves": moves.copy()})
            moves.clear()
            if decision == Decision.ROUND_OVER:
                rounds[-1]["after"] = self.after()

        self._game.observe(note)
        return rounds

    def slots(self, seat: int) -> list[int]:
        """The core's numbers for a seat's plants, with 0 for an empty slot."""
        slots: list[int] = self._game.snapshot(seat).company(seat)["slots"]
        return slots
