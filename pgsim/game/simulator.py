"""Plays the games of a set-up: in batches for result tables, or one at a time."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import cache, cached_property, lru_cache, partial
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.core import engine
from pgsim.core.engine import CompiledSetup, Lineup, row_formats
from pgsim.errors import InputError
from pgsim.game import columns
from pgsim.game.codec import as_bits
from pgsim.game.house_rule_host import HouseRuleHost
from pgsim.game.match import Deal, Match
from pgsim.game.names import FLUX_NUMBER, PROMOS, Decision
from pgsim.game.networks import compiled_network
from pgsim.game.packing import packed
from pgsim.game.play_command import play_command
from pgsim.game.player import Player
from pgsim.game.python_seat import PythonSeat, player_class
from pgsim.game.samples import Samples, Sampling
from pgsim.loading.record_header import record_header
from pgsim.loading.strategy import parameters
from pgsim.model.board import Zone
from pgsim.model.network import Network
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy

__all__ = ["FLUX_NUMBER", "PROMOS", "RECORD_FORMAT", "Rows", "Simulator"]

RECORD_FORMAT = 1

SLICE_SECONDS = 0.2  # between looks at Ctrl-C, at most
_DETAIL_SLICE = 250
GAME_ROW, SEAT_ROW, _AUCTION_ROW, _ROUND_ROW = map(columns.row_type, row_formats())
_PROMO_SALES = 4
_TABLES_A_SEAT = 70  # in a game, with room to spare


@dataclass(frozen=True)
class Rows:
    """The four result tables of a batch, each as columns. They are unpacked when first read."""

    setup: Setup
    first: int
    raw: tuple[NDArray[Any], ...]

    @classmethod
    def empty(cls, setup: Setup) -> "Rows":
        """Tables with every column and no row."""
        return cls(
            setup, 0, tuple(np.empty(0, row) for row in (GAME_ROW, SEAT_ROW, _AUCTION_ROW, _ROUND_ROW))
        )

    @cached_property
    def games(self) -> columns.Columns:
        """A row a game."""
        return columns.games(self.raw[0], self.first, self.setup)

    @cached_property
    def seats(self) -> columns.Columns:
        """A row a seat of a game."""
        return columns.seats(self.raw[1], self.first, self.setup)

    @cached_property
    def auctions(self) -> columns.Columns:
        """A row a sale."""
        return columns.auctions(self.raw[2])

    @cached_property
    def rounds(self) -> columns.Columns:
        """A row a seat in a round."""
        return columns.rounds(self.raw[3], packed(self.setup)[1].fuels, self.setup)

    def by_strategy(self, column: str) -> NDArray[Any]:
        """A column of the seats table, by game and by index in `setup.strategies`."""
        players = self.setup.players
        by_seat = self.raw[1][column].reshape(-1, players)
        rotation = np.arange(self.first, self.first + len(by_seat))[:, None] % self.setup.rotations
        return np.take_along_axis(by_seat, (np.arange(players) + rotation) % players, 1)

    def wins(self) -> NDArray[np.float64]:
        """Win shares in that form. NaN if unfinished."""
        return self.by_strategy("win")


class Simulator:
    """Game `n` is deal `n // rotations`, with the strategies moved `n % rotations` seats clockwise.

    `others` are the same set-up with its players tuned otherwise. All then take the deals in turn.
    """

    def __init__(self, setup: Setup, *others: Setup) -> None:
        self.setup, self._setups = setup, (setup, *others)
        self._runs_python = setup.runs_python
        compiled, self._codec = packed(setup)
        for strategy in (strategy for each in self._setups for strategy in each.strategies):
            _check_parameters(strategy)
        self._rotations, self._slice = setup.rotations, games_a_slice(setup)
        self._lineups = [seat_strategies(compiled, each.strategies, self._rotations) for each in self._setups]

    def __reduce__(self) -> tuple[type, tuple[Setup, ...]]:
        return Simulator, self._setups

    def play(self, seed: int, first: int, count: int, detail: int = 0, stop: Event | None = None) -> Rows:
        """Games `first` to `first + count - 1`. Those below `detail` also get auctions and rounds."""
        players = self.setup.players
        games, seats = np.empty(count, GAME_ROW), np.empty(count * players, SEAT_ROW)
        auctions, rounds = [np.empty(0, _AUCTION_ROW)], [np.empty(0, _ROUND_ROW)]
        done = 0
        while done < count:
            if stop is not None and stop.is_set():
                raise KeyboardInterrupt
            game = first + done
            end = done + min(self._games_at_once(game, detail), count - done)
            batch = (
                seed,
                game,
                self._hosts(seed, game),
                stop,
                games[done:end],
                seats[done * players : end * players],
            )
            if game < detail:
                sales, turns = detail_room(self.setup, end - done)
                sold, taken = self._lineup(game).play(*batch, sales, turns)
                auctions.append(sales[:sold].copy())
                rounds.append(turns[:taken].copy())
            else:
                self._lineup(game).play(*batch)
            done = end
        return Rows(self.setup, first, (games, seats, np.concatenate(auctions), np.concatenate(rounds)))

    def _games_at_once(self, game: int, detail: int) -> int:
        if self._runs_python:
            return 1
        most = self._slice if len(self._lineups) == 1 else self._rotations - game % self._rotations
        return min(most, detail - game, _DETAIL_SLICE) if game < detail else most

    def _lineup(self, game: int = 0) -> Lineup:
        return self._lineups[game // self._rotations % len(self._lineups)]

    def sample(self, seed: int, deals: range, teacher: Network, how: Sampling) -> Samples:
        """Training data from each deal's first game, as seat 0 sees it. `teacher` judges the tables."""
        players, network, done = self.setup.players, compiled_network(teacher), 0
        samples = Samples.empty(len(deals) * players * _TABLES_A_SEAT * how.keep // 100 + 1, players)
        for part in [range(deal, deal + 1) for deal in deals] if self._runs_python else [deals]:
            hosts, room = self._hosts(seed, part.start * self.setup.rotations), vars(samples[done:]).values()
            if done < len(samples):
                done += engine.sample_games(self._lineup(), hosts, seed, part, network, *astuple(how), *room)
        return samples[:done]

    def deal(self, seed: int, game: int, stop: Event | None = None) -> Match:
        """The same game that `play` plays, before its first round."""
        return Match(self._lineup(game).deal(seed, game, self._hosts(seed, game), stop), self._codec)

    def lay_out(self, deal: Deal, stop: Event | None = None) -> Match:
        """A game in the set-up's first zone, from a deal that fits the rules."""
        piles = (deal.market, deal.deck, deal.reshuffled, *deal.step2_shuffles)
        market, deck, *shuffles = ([self._codec.code(card) for card in cards] for cards in piles)
        compiled = self._lineup().lay_out(
            list(deal.order),
            as_bits(market),
            deck,
            shuffles,
            as_bits(deal.robots),
            self._hosts(None, 0),
            stop,
        )
        return Match(compiled, self._codec)

    def lay_out_position(self, position: dict[str, Any], gone: int, key: int) -> Match:
        """A game in the set-up's first zone, from the core's Position. `key` deals what is hidden."""
        return Match(
            self._lineup().lay_out_position(position, gone, key, self._hosts(None, 0), None), self._codec, 0
        )

    def record(self, seed: int, game: int) -> dict[str, Any]:
        """The same game that `play` plays, as a record."""
        match, setup = self.deal(seed, game), self.setup
        seated = [
            setup.strategies[(seat - game % setup.rotations) % setup.players] for seat in range(setup.players)
        ]
        start = match.view(0)
        record = {"format": RECORD_FORMAT, **self._header(start.zone), "seed": seed, "game": game}
        record["strategies"] = [strategy.name for strategy in seated]
        if setup.rules.promos:
            record["robots"] = [seat for seat, each in enumerate(seated) if not each.traits.takes_promos]
        record |= {"regions": list(start.zone), "order": list(start.order)}
        record |= {"market": [plant.card for plant in start.market], "deck": match.hidden_deck()}
        if setup.house_rules:
            record["house_rule_key"] = f"{match.house_rule_key:016x}"
        rounds = match.play_rounds()
        if (reshuffled := match.reshuffled()) is not None:
            record["reshuffled"] = reshuffled
        if shuffles := match.step2_shuffles():
            record["step2_shuffles"] = shuffles
        record["rounds"] = rounds
        if match.decision == Decision.GAME_OVER:
            record["result"] = match.result()
        return record

    @cached_property
    def _header(self) -> Callable[[Zone], dict[str, Any]]:
        return cache(partial(record_header, self.setup))

    @cached_property
    def _classes(self) -> list[tuple[type[Player], int] | None]:
        return [player_class(strategy) for strategy in self.setup.strategies]

    def _hosts(self, seed: int | None, game: int) -> list[Any]:
        """One for each seat, and then one for the house rules."""
        if not self._runs_python:
            return [None] * self.setup.players
        named = partial(self._name_game, seed, game)
        seats = [
            found and (PythonSeat(strategy.name, found[0], self._codec, *named()), found[1])
            for strategy, found in zip(self.setup.strategies, self._classes, strict=True)
        ]
        return [*seats, HouseRuleHost(self.setup.house_rules, self._codec, named)]

    def _name_game(self, seed: int | None, game: int) -> tuple[str, str]:
        """Its name in an error, and how to play it again."""
        if seed is None:
            return "a given deal", ""
        return (
            f"game {game} of seed {seed}",
            f"To play it again: {self._play_command} --seed {seed} --game {game}",
        )

    @cached_property
    def _play_command(self) -> str:
        return play_command(self.setup)


def detail_room(setup: Setup, games: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Empty rows for all the auctions and the rounds that so many games can have."""
    room = games * (setup.players * setup.rules.round_limit + _PROMO_SALES)
    return np.empty(room, _AUCTION_ROW), np.empty(room, _ROUND_ROW)


def games_a_slice(setup: Setup) -> int:
    """How many games the core may play without a look at Ctrl-C."""
    return max(int(SLICE_SECONDS / setup.game_seconds), 1)


def seat_strategies(compiled: CompiledSetup, strategies: Sequence[Strategy], rotations: int) -> Lineup:
    """The core's table of these players, whose parameters must be in range."""
    players = {each: compiled_player(compiled, each) for each in dict.fromkeys(strategies)}
    return Lineup(compiled, [players[each] for each in strategies], rotations)


def compiled_player(compiled: CompiledSetup, strategy: Strategy) -> engine.CompiledPlayer:
    """The core's player for a strategy, without any Python class that it has."""
    network = compiled_network(strategy.network) if strategy.traits.has_network else None
    kind: Callable[..., engine.CompiledPlayer] = getattr(engine, strategy.traits.compiled)
    return kind(compiled, dict(strategy.parameters), network)


@lru_cache(maxsize=256)
def _check_parameters(strategy: Strategy) -> None:
    """A stored strategy may come from a release with other parameters, which the core could overflow on."""
    for name, each in parameters().items() if strategy.traits.has_parameters else ():
        if not each.low <= strategy.parameters.get(name, each.low - 1) <= each.high:
            raise InputError(
                f"{strategy.name} has no {name} from {each.low} to {each.high}, so it cannot play"
            )
