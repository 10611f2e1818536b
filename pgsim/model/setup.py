"""A Setup is everything that fixes a game but its seed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from pgsim.model.board import Board, Zone
from pgsim.model.frozen import as_json
from pgsim.model.house_rule import HouseRuleSpec
from pgsim.model.kinds import HOUSE_RULE_SECONDS, PYTHON_SECONDS
from pgsim.model.plant import MINE, Plant
from pgsim.model.rules import Rules
from pgsim.model.strategy import Strategy
from pgsim.model.user_class import UserClass


@dataclass(frozen=True)
class Setup:
    """The rules, board, plants, zones and strategies of a table."""

    edition: str
    map: str
    players: int
    rules: Rules
    board: Board
    plants: tuple[Plant, ...]  # ascending, with the changes made and plants_out gone
    zones: tuple[Zone, ...]
    strategies: tuple[Strategy, ...]  # one a seat
    base_edition: str  # the shipped edition that `edition` is, or starts from
    house_rules: tuple[HouseRuleSpec, ...] = ()  # those in Python, in the order in which they act

    @property
    def rotations(self) -> int:
        """How often each deal is played, so that unlike strategies sit in every seat."""
        return 1 if all(map(self.strategies[0].plays_like, self.strategies)) else self.players

    @property
    def user_classes(self) -> list[UserClass]:
        """Those of its players and of its house rules."""
        found = [each.python for each in self.strategies] + [rule.python for rule in self.house_rules]
        return list(dict.fromkeys(filter(None, found)))

    @property
    def runs_python(self) -> bool:
        """Whether a game runs Python code, so that only processes can play games side by side."""
        return bool(self.house_rules) or any(strategy.python for strategy in self.strategies)

    @property
    def can_adapt(self) -> bool:
        """Whether some seat's player can be tuned or trained."""
        return any(strategy.traits.adapts_by for strategy in self.strategies)

    @property
    def game_seconds(self) -> float:
        """What a game takes of a CPU, roughly and on the slow side."""
        slowest = max(strategy.traits.seconds for strategy in self.strategies)
        in_python = PYTHON_SECONDS * any(strategy.python for strategy in self.strategies)
        return slowest + in_python + HOUSE_RULE_SECONDS * len(self.house_rules)

    @property
    def sample_games(self) -> int:
        """How many games to play for a quick check that nothing has changed."""
        return min(max(round(2 / self.game_seconds), 4), 1000)

    def plants_in(self, zone: Iterable[str]) -> tuple[Plant, ...]:
        """The plants as they are played in a zone: with its regional plants, and with any mines."""
        plants = self.printed_plants_in(zone)
        if not self.rules.uranium_mines:
            return plants
        return tuple(Plant(p.number, MINE, 0, p.powers) if p.fuel == "uranium" else p for p in plants)

    def printed_plants_in(self, zone: Iterable[str]) -> tuple[Plant, ...]:
        """The cards that a zone is played with. Of two regions with one number, the later by name counts."""
        regional = {
            p.number: p for region in sorted(zone) for p in self.rules.regional_plants.get(region, ())
        }
        return tuple(regional.get(plant.number, plant) for plant in self.plants)

    def with_strategies(self, strategies: Iterable[Strategy]) -> "Setup":
        """The same game with other players: one strategy for all seats, or one for each."""
        seats = tuple(strategies)
        return replace(self, strategies=seats * self.players if len(seats) == 1 else seats)

    def describe(self) -> dict[str, Any]:
        """The whole set-up as JSON data."""
        described: dict[str, Any] = as_json(replace(self, strategies=(), house_rules=()))
        if not self.board.tolls:  # so that such a board is described alike by every release
            del described["board"]["tolls"]
        if self.house_rules:
            described["house_rules"] = [rule.describe() for rule in self.house_rules]
        else:
            del described["house_rules"]
        return described | {"strategies": [strategy.describe() for strategy in self.strategies]}
