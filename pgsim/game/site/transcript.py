"""Puts a log through the engine, and writes down the moves as far as they follow the rules."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from pgsim.errors import IllegalMove, InputError
from pgsim.game.names import Decision
from pgsim.game.records.replay import start
from pgsim.game.seen_cards import Guesses
from pgsim.game.site.cards import dealt_cards
from pgsim.game.site.checks import differences
from pgsim.game.site.headers import Header
from pgsim.game.site.log import Dropped, EndOfLog, Entry, Log
from pgsim.game.site.state import State
from pgsim.game.site.turns import RecordMove, Turns
from pgsim.loading.setup import setup_from_record
from pgsim.model.plant import Card
from pgsim.words import printable


@dataclass(frozen=True)
class Stop:
    """Where an import stops short of its log's end: before this move of this round, both from 1."""

    round: int
    move: int
    seat: int
    cause: str
    is_fault: bool  # and not a player who has dropped out

    def __str__(self) -> str:
        return f"round {self.round}, move {self.move}, seat {self.seat}: {self.cause}"


class Transcript:
    """One attempt at a record. Raises InputError if the header's set-up cannot have dealt the cards."""

    def __init__(self, state: State, entries: Sequence[Entry], header: Header) -> None:
        self._state, self._header, self._log = state, header, Log(entries)
        setup = setup_from_record(header.keys)
        self._deal = {"order": list(range(setup.players)), **dealt_cards(state, entries, setup)}
        ends_with_step3 = not (setup.rules.cards_under_step3 or setup.rules.planned_market)
        is_whole = bool(state.power_plants_deck) or (ends_with_step3 and "step3" in self._deal["deck"])
        try:
            self._match = start(header.keys | self._deal, setup, partial=not is_whole)
        except IllegalMove as fault:
            cause = str(fault).removeprefix("set-up: ")
            raise InputError(
                f"its deck is not one that {printable(state.map.name)} can have: {cause}"
            ) from None
        self._whole_deck = self._match.hidden_deck()
        # A move is tried on the scout first, so that the game never gets past the last good one.
        self._scout = self._match.copy()
        self._guesses = Guesses(self._scout, self._deal)
        self._turns = Turns(self._match, self._log, header.board.city_names, bool(state.options.fast_bid))
        self._rounds: list[dict[str, Any]] = []
        self._entered: list[Card | None] = []
        self.notes, self.differences = list(header.notes), list[str]()
        self.stop = self._follow()

    @property
    def moves(self) -> int:
        """How many the record has."""
        return sum(len(entry["moves"]) for entry in self._rounds)

    @property
    def is_faultless(self) -> bool:
        """Whether the log broke no rule, and led to the site's figures."""
        return not (self.differences or (self.stop and self.stop.is_fault))

    def record(self) -> dict[str, Any]:
        """The record. Unless the game is over, it lists only the cards that the file shows."""
        match, deal = self._match, self._deal
        is_over = match.decision == Decision.GAME_OVER

        def shown(pile: list[Card], listed: Sequence[Card]) -> list[Card]:
            return pile if is_over else [card for card in pile if card in listed]

        record = self._header.keys | {"order": deal["order"], "market": deal["market"]}
        record["deck"] = self._whole_deck if is_over else deal["deck"]
        if (reshuffled := match.reshuffled()) is not None:
            record["reshuffled"] = shown(reshuffled, deal.get("reshuffled", ()))
        if shuffles := match.step2_shuffles():
            record["step2_shuffles"] = list(map(shown, shuffles, deal.get("step2_shuffles", ([], []))))
        record["rounds"] = [entry for entry in self._rounds if entry["moves"]] or self._rounds
        return record | ({"result": match.result()} if is_over else {})

    def _follow(self) -> Stop | None:
        try:
            while self._match.decision != Decision.GAME_OVER:
                taken = self._log.moves_taken
                self._advance()
        except EndOfLog:
            if self._state.is_finished:
                return self._stop("the site ends the game here, but by the rules it goes on")
            if taken < self._log.moves_taken or self._turns.has_read_ahead:
                self.notes.append("The record stops before the turn that is under way.")
                return None
        except Dropped as drop:
            return self._stop(str(drop), drop.seat)
        except IllegalMove as fault:
            return self._stop(str(fault))
        if self._match.decision != Decision.SCRAP:  # the site has handed over the plant, the engine has not
            self.differences = differences(self._state, self._match, self._header.board.city_names)
        return None

    def _stop(self, cause: str, dropped: int | None = None) -> Stop:
        seat = self._match.actor if dropped is None else dropped
        number = len(self._rounds[-1]["moves"]) + 1
        return Stop(len(self._rounds), number, seat, printable(cause), is_fault=dropped is None)

    def _advance(self) -> None:
        match = self._match
        if match.decision == Decision.ROUND_OVER:
            self._begin_round()
            return
        if match.decision == Decision.OFFER:
            self._check_draws()
        try:
            move = self._turns.next_move()
        except IllegalMove:
            if self._state.players[match.actor].is_dropped and not self._log.announces_drops:
                raise Dropped(match.actor) from None
            raise
        self._try(move)
        match.apply(move)
        self._rounds[-1]["moves"].append(move)

    def _begin_round(self) -> None:
        if self._rounds:
            self._rounds[-1]["after"] = self._match.after()
        self._match.begin_round()
        self._scout.begin_round()
        if not self._rounds:
            self._match.take_events()  # starts the listening
        self._rounds.append({"moves": []})

    def _try(self, move: RecordMove) -> None:
        spelled = json.dumps(move[1:], ensure_ascii=False)
        try:
            self._scout.apply(move)
            self._guesses.check(spelled)
        except IllegalMove as fault:
            raise IllegalMove(f"{spelled[:100]}: {fault}") from None
        except InputError:
            raise IllegalMove(f"after {spelled} the rules draw a card, but the site shows none") from None
        if self._scout.decision == Decision.GAME_OVER and self._log.has_more_moves:
            raise IllegalMove(f"by the rules {spelled} ends the game, but on the site it goes on")

    def _check_draws(self) -> None:
        """Nobody may choose from a market that the site's players did not have."""
        self._entered += [
            each.card for each in self._match.take_events() if each.event.name == "plant_enters"
        ]
        if not self._log.shows_draws or self._log.is_interrupted:
            return
        for theirs, ours in zip_longest(self._log.entered, self._entered):
            if theirs != ours:
                site, rules = (f"plant {card}" if card else "no further plant" for card in (theirs, ours))
                raise IllegalMove(f"{site} has entered the market on the site, but {rules} by the rules")
