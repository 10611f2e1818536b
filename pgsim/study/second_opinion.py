"""Which cells `expert` plays again as a check on a study's own players, and how many games of each."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from pgsim.loading.strategy import EXPERT, resolve_strategy
from pgsim.model.setup import Setup
from pgsim.notices import warn
from pgsim.study.keys import STRATEGY_PREFIX
from pgsim.study.labels import Label
from pgsim.study.plan import Cell, baseline_first

UNASKED_FROM_GAMES = 10_000  # a cell
FEWEST_GAMES = 300
MOST_CELLS = 32  # unless the study gives a number of games
# Half as much time again at most. The stated costs overstate quick players up to twice as much as experts.
SHARE_OF_STATED_COST = 0.25


def names_players(key: str) -> bool:
    """Whether a varied key says who plays. Another `noise_seed` is the same player with other luck."""
    is_parameter = key.startswith(STRATEGY_PREFIX) and not key.endswith(".noise_seed")
    return is_parameter or key in ("strategies", "population")


def game_keys(cell: Cell) -> dict[str, Label | None]:
    """The varied keys that still mean something when experts take every seat."""
    return {key: value for key, value in cell.keys.items() if not names_players(key)}


def same_players(arm: Cell, baseline: Cell) -> bool:
    """Whether the arm's effect is one of rules alone, which other players can measure too."""
    return all(arm.keys[key] == baseline.keys[key] for key in arm.keys if names_players(key))


def without_players(setup: Setup) -> Setup:
    """The rules, the board and the deck."""
    return replace(setup, strategies=())


def plan_second_opinion(
    cells: Sequence[Cell], games: int, asked: bool | int | None, seed: int
) -> tuple[list[Cell], int]:
    """The experts' cells and the games of each, for a study of so many `games` a cell. There may be none."""
    if asked == 0 or (asked is None and games < UNASKED_FROM_GAMES):
        return [], 0
    groups = _checkable(cells)
    if asked is None:
        groups = [group for group in groups if _compares_rules(group) and not _seats_learned_players(group)]
    if not groups:
        if asked:
            warn(
                "No second opinion is played. It checks other players than `expert`, and arms that "
                "have the same players as their baseline."
            )
        return [], 0
    groups = list({tuple(game_keys(group[0]).values()): group for group in groups}.values())
    if asked is not None and asked is not True:
        return _for_experts(groups), min(asked, games)
    chosen = _for_experts(_sample(groups, seed))
    seconds = SHARE_OF_STATED_COST * games * sum(cell.setup.game_seconds for cell in cells)
    affordable = round(seconds / sum(cell.setup.game_seconds for cell in chosen))
    return chosen, min(max(affordable, FEWEST_GAMES), games)


def _checkable(cells: Sequence[Cell]) -> list[list[Cell]]:
    """The groups in which experts have anything to add, each with the arms that they can check."""
    found = []
    for _, members in groupby(cells, lambda cell: cell.group):
        baseline, *arms = baseline_first(members)
        group = [baseline, *(arm for arm in arms if same_players(arm, baseline))]
        if (len(group) > 1 or not arms) and any(cell.setup != _with_experts(cell.setup) for cell in group):
            found.append(group)
    return found


def _compares_rules(group: Sequence[Cell]) -> bool:
    return any(without_players(arm.setup) != without_players(group[0].setup) for arm in group[1:])


def _seats_learned_players(group: Sequence[Cell]) -> bool:
    return all(strategy.network for strategy in group[0].setup.strategies)


def _sample(groups: Sequence[Sequence[Cell]], seed: int) -> list[list[Cell]]:
    """At most `MOST_CELLS`: whole groups, or else one baseline and some of its arms."""
    random, size = Random(seed), len(groups[0])

    def some(places: range, most: int) -> list[int]:
        return sorted(sorted(places, key=lambda _: random.random())[:most])  # the same in every Python

    arms = some(range(1, size), MOST_CELLS - 1)
    chosen = some(range(len(groups)), max(MOST_CELLS // size, 1))
    return [[groups[group][place] for place in (0, *arms)] for group in chosen]


def _with_experts(setup: Setup) -> Setup:
    return setup.with_strategies([resolve_strategy(EXPERT, setup.players)])


def _for_experts(groups: Sequence[Sequence[Cell]]) -> list[Cell]:
    """These cells as a study of their own."""
    cells: list[Cell] = []
    for number, group in enumerate(groups):
        first = len(cells)
        cells += [
            Cell(index, game_keys(cell), cell.arm, number, None, first, _with_experts(cell.setup))
            for index, cell in enumerate(group, first)
        ]
    return cells
