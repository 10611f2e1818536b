"""The mix: varied strong players, among whom a position is played on for chances that people can trust."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.core.engine import CompiledMix
from pgsim.game.codec import RawMove
from pgsim.game.match import Match
from pgsim.game.names import PASS, Decision
from pgsim.game.packing import packed
from pgsim.game.simulator import compiled_player
from pgsim.loading.strategy import EXPERT, resolve_strategy
from pgsim.model.plant import Card
from pgsim.model.setup import Setup

MIX = "mix"
ANY_SEAT = -1

# Each seat of each playout draws one of these: a preset, and its noise in Elektro.
MEMBERS = (
    *((EXPERT, noise) for noise in (0, 0, 2, 2, 4, 4, 8)),
    ("balanced", 0),
    ("balanced", 4),
    ("hoarder", 2),
)

Choice = RawMove | list[int] | int  # a whole turn: a move, the sites to build on, or a bidder's limit
Move = list[Any]  # as in a record


@lru_cache(maxsize=8)
def mix_for(setup: Setup) -> "Mix":
    """That of a set-up, whoever is seated there."""
    return Mix(setup)


class Mix:
    """Its methods take games of its set-up."""

    def __init__(self, setup: Setup) -> None:
        compiled, self._codec = packed(setup)
        specs = [{"like": name, "name": MIX, "noise": noise} for name, noise in MEMBERS]
        players = [compiled_player(compiled, resolve_strategy(spec, setup.players)) for spec in specs]
        self._mix, self._players = CompiledMix(players, players[0]), setup.players

    def candidates(self, match: Match) -> list[Choice]:
        """The choices that are worth playouts for whoever must decide, the expert's own first."""
        found: list[Choice] = self._mix.candidates(match._game)
        if lot := match.view().auction:
            limits = [limit for limit in found if isinstance(limit, int) and limit > lot.price]
            may_raise = [lot.price + 1] * (match.objection_to(0, lot.price + 1, 0) is None)
            drop_out: list[Choice] = [(PASS, 0, 0)]
            raises: list[Choice] = list(dict.fromkeys([*limits, *may_raise]))
            return raises + drop_out if limits[:1] == found[:1] else drop_out + raises
        return found

    def prices(self, match: Match, card: Card) -> range:
        """What the seat that must decide may bid for a card, which it can afford."""
        view = match.view()
        lowest = view.auction.price + 1 if view.auction else view.minimum_bid(self._codec.plant(card))
        is_unopposed = match.decision == Decision.OFFER and len(view.waiting) == 1
        return range(lowest, 1 + (lowest if is_unopposed else view.me.money))

    def weigh(
        self, match: Match, choices: Sequence[Choice | None], viewer: int, key: int, playouts: int
    ) -> NDArray[np.float64]:
        """Chances by playout, choice and seat. None leaves the choice to the mix.

        Each playout has a deck that fits what `viewer` knows, and its own players, for all the choices alike.
        """
        wins = np.empty((playouts, len(choices), self._players))
        self._mix.weigh(match._game, list(choices), viewer, key % 2**64, wins)
        return wins

    def moves_of(self, match: Match, choice: Choice) -> list[Move]:
        """A choice as a record would have it. A limit begins with a raise of one."""
        view, seat = match.view(), match.actor
        if isinstance(choice, int):
            return [[seat, "bid", (view.auction.price if view.auction else 0) + 1]]
        if isinstance(choice, list):
            return [*([seat, "build", *self._codec.site_names(0, site)] for site in choice), [seat, "pass"]]
        return [[seat, *self._codec.decode(match.decision, choice, 0, match.slots(seat))]]

    def choice_of(self, match: Match, moves: Sequence[Move]) -> Choice:
        """The reverse, for a turn's legal moves. Single tokens add up to one basket."""
        encoded = [self._codec.encode(verb, rest, 0, match.slots(seat)) for seat, verb, *rest in moves]
        if match.decision == Decision.BUILD:
            return [site for site, _, _ in encoded if site != PASS]
        what, bid, _ = encoded[0]
        return what, bid, sum(tokens for _, _, tokens in encoded)
