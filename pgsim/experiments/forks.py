"""Real games, stopped at a decision, forked and played on. This is the part that workers run."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pgsim.game.match import Match
from pgsim.game.names import FLUX_NUMBER, Decision
from pgsim.game.simulator import Simulator
from pgsim.model.plant import Plant
from pgsim.model.setup import Setup
from pgsim.parallel import stop_event

PLAYOUTS = 8  # of an alternative: enough to outweigh the Python around them, and few for one position

ForkRow = tuple[Any, ...]


@dataclass(frozen=True)
class RealGame:
    """A game to be forked, before its first round."""

    match: Match
    setup: Setup
    seed: int
    number: int
    deal: int
    rotation: int

    def key(self, fork: int) -> int:
        """The key of one fork's playouts. Its alternatives share it, and so get the same decks."""
        return (self.seed * 0x9E3779B97F4A7C15 + (self.deal << 20) + fork) % 2**64


Fork = Callable[[RealGame], Iterable[ForkRow]]


def lot_number(plant: Plant) -> int:
    """A plant as the result tables number it."""
    return FLUX_NUMBER if plant.card == "flux" else plant.number


def chance(match: Match, seat: int, key: int, playouts: int) -> float:
    """A seat's mean win share over some playouts. Nobody wins one that stops at the round limit."""
    wins: list[float] = match.play_out(key, playouts)[:, seat].tolist()
    return sum(win for win in wins if win > 0) / playouts


def fork_deals(setup: Setup, seed: int, fork: Fork, deals: range) -> tuple[int, list[ForkRow]]:
    """How many games these deals have, and what `fork` yields for them, each row after its deal."""
    simulator, stop, rows = Simulator(setup), stop_event(), []
    rotations = setup.rotations
    numbers = range(deals.start * rotations, deals.stop * rotations)
    for number in numbers:
        if stop and stop.is_set():
            raise KeyboardInterrupt
        game = RealGame(simulator.deal(seed, number, stop), setup, seed, number, *divmod(number, rotations))
        rows += [(game.deal, *row) for row in fork(game)]
    return len(numbers), rows


def round_openings(match: Match, last_round: int) -> Iterator[int]:
    """Stop the game at each round's first turn to offer, and yield the round."""
    while match.play_until(Decision.OFFER, match.round + 1) and match.round <= last_round:
        yield match.round


def fork_order(last_round: int, game: RealGame) -> Iterator[ForkRow]:
    """One seat a round is put in every place: (round, place, gain over the mean, last over first)."""
    players = game.setup.players
    for round in round_openings(game.match, last_round):
        seat, wins = (game.deal + round) % players, []
        for place in range(1, players + 1):
            moved = game.match.copy()
            moved.move_to_place(seat, place)
            wins.append(chance(moved, seat, game.key(round), PLAYOUTS))
        for place, win in enumerate(wins, 1):
            yield round, place, win - sum(wins) / players, win - wins[0] if place == players else None


def fork_cash(last_round: int, amount: int, game: RealGame) -> Iterator[ForkRow]:
    """Each seat in turn gets a gift: (round, its place, its gain, its win share without the gift)."""
    for round in round_openings(game.match, last_round):
        as_it_is = np.nan_to_num(game.match.play_out(game.key(round), PLAYOUTS)).mean(axis=0)
        for place, seat in enumerate(game.match.view().order, 1):
            richer = game.match.copy()
            richer.give_cash(seat, amount)
            yield (
                round,
                place,
                chance(richer, seat, game.key(round), PLAYOUTS) - as_it_is[seat],
                as_it_is[seat],
            )


def fork_first_plant(game: RealGame) -> Iterator[ForkRow]:
    """At one of round 1's turns to offer, the seat gets each plant at its number: (plant, gain)."""
    match = game.match
    for turn in range(game.deal % game.setup.players + 1):
        if (turn and not match.take_turn()) or not match.play_until(Decision.OFFER) or match.round > 1:
            return
    view, key = match.view(), game.key(0)
    usual = chance(match, view.seat, key, 2 * PLAYOUTS)
    for plant in view.affordable:
        if plant.number <= view.me.money:
            sold = match.copy()
            sold.sell(plant, plant.number)
            yield lot_number(plant), chance(sold, view.seat, key, PLAYOUTS) - usual


def fork_city(closely: tuple[str, ...], game: RealGame) -> Iterator[ForkRow]:
    """One builder of round 1 starts in each open city: (city, zone, pick, gain over their mean).

    The city of its own choice is None. Those named in `closely` get more playouts, and the others fewer.
    """
    match, pick = game.match, game.deal % game.setup.players + 1
    if not match.play_until(Decision.BUILD) or not match.play_until(
        Decision.BUILD, 1, match.view().order[-pick]
    ):
        return
    view, key, wins = match.view(), game.key(0), dict[str | None, float]()
    for city, cost in view.house_costs().items():
        if cost <= view.me.money:
            built = match.copy()
            built.apply([view.seat, "build", city])
            playouts = 4 * PLAYOUTS if city in closely else PLAYOUTS // (4 if closely else 2)
            wins[city] = chance(built, view.seat, key, playouts)
    if wins:
        at_random = sum(wins.values()) / len(wins)
        wins[None] = chance(match, view.seat, key, PLAYOUTS)
        yield from ((city, ", ".join(view.zone), pick, win - at_random) for city, win in wins.items())
