"""Who sits at a cell's table: the study's own strategies, populations and varied parameters."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path

from pgsim.errors import InputError
from pgsim.loading.names import fold
from pgsim.loading.strategy import resolve_strategy
from pgsim.loading.values import as_list
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.notices import warn
from pgsim.study.keys import STRATEGY_PREFIX


class Seating:
    """Seats the players of one study's cells, and notices what no cell used."""

    def __init__(self, defined: Mapping[str, Mapping[str, object]], folder: Path) -> None:
        self._defined = {fold(name): {**table, "name": name} for name, table in defined.items()}
        self._folder = folder
        self._unseated = {fold(name): f"[strategies.{name}]" for name in defined}
        self._varied: dict[str, str] = {}
        self._seated: dict[str, str] = {}

    def spell_out(self, strategies: object) -> list[object]:
        """Strategies with the study's own names replaced by their definitions."""
        return [self._definition(strategy, self._defined) for strategy in as_list(strategies)]

    def _definition(self, strategy: object, defined: Mapping[str, Mapping[str, object]]) -> object:
        if isinstance(strategy, str) and (name := fold(strategy)) in defined:
            self._unseated.pop(name, None)
            # Inside its own definition, a name means the preset.
            return self._definition(
                defined[name], {key: table for key, table in defined.items() if key != name}
            )
        if isinstance(strategy, Mapping):
            return {
                key: self._definition(value, defined) if fold(str(key)) == "like" else value
                for key, value in strategy.items()
            }
        return strategy

    def populate(self, setup: Setup, population: Sequence[object]) -> Setup:
        """Seat a population's strategies in turn, until the table is full."""
        members = [resolve_strategy(spec, setup.players, self._folder) for spec in self.spell_out(population)]
        # Not renamed, as stored results of such a study could then not be extended.
        for name in sorted({a.name for a in members for b in members if a.name == b.name and a != b}):
            warn(f"Two strategies of a population are named {name!r} and count as one. Give each a `name`.")
        return setup.with_strategies(tuple(islice(cycle(members), setup.players)))

    def vary(self, setup: Setup, changes: Mapping[str, object]) -> Setup:
        """Apply `strategies.NAME.PARAMETER`, or `strategies.PARAMETER` for every seat."""
        self._seated |= {fold(strategy.name): strategy.name for strategy in setup.strategies}
        for key, value in changes.items():
            name, _, parameter = key.removeprefix(STRATEGY_PREFIX).rpartition(".")
            if name:
                self._varied[fold(name)] = key
            setup = setup.with_strategies(
                tuple(
                    self._changed(strategy, parameter, value, setup.players)
                    if fold(name) in ("", fold(strategy.name))
                    else strategy
                    for strategy in setup.strategies
                )
            )
        return setup

    def _changed(self, strategy: Strategy, parameter: str, value: object, players: int) -> Strategy:
        return resolve_strategy(
            {"like": strategy, "name": strategy.name, parameter: value}, players, self._folder
        )

    def check_all_used(self) -> None:
        """Refuse a strategy that was defined or varied, yet plays in no cell."""
        unused = [
            *self._unseated.values(),
            *(key for name, key in self._varied.items() if name not in self._seated),
        ]
        if unused:
            raise InputError(
                f"{unused[0]} concerns a strategy that has no seat. Those that play: "
                f"{', '.join(self._seated.values())}. Seat it with `strategies` in [game]."
            )
