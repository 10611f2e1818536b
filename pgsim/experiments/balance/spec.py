"""A study's [balance] table: the rule values that may move, and the target."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, isnan, log10
from pathlib import Path

from pgsim.errors import InputError
from pgsim.game.player_checks import warn_if_unrepeatable, warn_of_misspelt_methods
from pgsim.game.simulator import Rows
from pgsim.loading import names
from pgsim.loading.house_rules import FIELD_PREFIX, field_value
from pgsim.loading.setup import resolve_setup
from pgsim.loading.values import as_list, as_table, error_context, flag, number, parse_int
from pgsim.model.limits import MAX_GAMES
from pgsim.model.rules import DEFINITIONS
from pgsim.model.setup import Setup
from pgsim.parallel.budget import default_games, games_to_play
from pgsim.study.keys import read_game, read_sizes
from pgsim.study.labels import one_line
from pgsim.study.metrics.added import with_added
from pgsim.study.metrics.builtin import by_metric
from pgsim.study.metrics.metric import Metric, tables_of
from pgsim.study.plan import Cell, plan
from pgsim.study.spec import Study

KEYS = ("move", "target", "tolerance", "search_games")
GAMES = default_games(400_000, with_experts=10_000)
SEARCH_GAMES = 12  # for each game that confirms
WIDEST = 10_000
MOST_MOVED = 12
FEWEST_STEPS = 20  # in the range of a field that takes fractions

Point = tuple[int, ...]  # a value for each rule that may move


@dataclass(frozen=True)
class RuleRange:
    """A rule value that may move. A switch is 0 or 1."""

    key: str
    low: int
    high: int
    is_switch: bool
    decimals: int | None = None  # for a field that takes fractions: a setting counts units of the last place

    def value(self, setting: int) -> float | bool:
        """A setting as a study would give it."""
        if self.decimals is not None:
            return round(setting / 10.0**self.decimals, self.decimals)
        return bool(setting) if self.is_switch else setting


@dataclass(frozen=True)
class Target:
    """A metric's mean is to be within `tolerance` of `value`."""

    metric: Metric
    value: float
    tolerance: float


@dataclass(frozen=True)
class Goal:
    """All that a search needs to know."""

    before: Setup
    settings: Mapping[str, object]  # the study's [game], but for who plays
    folder: Path
    ranges: tuple[RuleRange, ...]
    targets: tuple[Target, ...]
    games: int
    search_games: int
    seed: int

    def changes(self, point: Point) -> dict[str, float | bool]:
        """The rule values of a point."""
        return {rule.key: rule.value(setting) for rule, setting in zip(self.ranges, point, strict=True)}

    def setup(self, changes: Mapping[str, object]) -> Setup:
        """The study's game with these rule values."""
        setup = resolve_setup({**self.settings, **changes, "strategies": "robot"}, self.folder)
        return replace(setup, strategies=self.before.strategies)

    def is_off(self, rule: RuleRange) -> bool:
        """Whether a number is one that the study's own game does without."""
        return not rule.is_switch and getattr(self.before.rules, rule.key, 0) is None

    def value_before(self, rule: RuleRange) -> object:
        """The rule's value in the study's own game."""
        if rule.key.startswith(FIELD_PREFIX):
            return field_value(self.before.house_rules, rule.key)
        return False if self.is_off(rule) else rule.value(self.present(rule))

    def present(self, rule: RuleRange) -> int:
        """The rule's setting in the study's own game, which may be outside its range."""
        if isinstance(field := field_value(self.before.house_rules, rule.key), int | float):
            return round(field * 10.0 ** (rule.decimals or 0))
        if self.is_off(rule):
            return rule.high + 1  # a cap or a fee that is off is as if out of reach
        before = _numbers(self.before)
        low, high = (_numbers(self.setup({rule.key: rule.value(end)})) for end in (rule.low, rule.high))
        return next((int(before.get(place, 0)) for place in high if low.get(place) != high[place]), rule.low)


def _numbers(setup: Setup) -> dict[tuple[object, ...], int]:
    """Every number of the rules and plants, by where it stands: a dotted key may mean any of them."""

    def inside(value: object, place: tuple[object, ...]) -> Iterator[tuple[tuple[object, ...], int]]:
        if isinstance(value, int):
            yield place, value
        elif isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from inside(item, (*place, key))

    described = setup.describe()
    return dict(inside([described["rules"], described["plants"]], ()))


def read_goal(study: Study) -> Goal:
    """The goal of a study, with every mistake in it refused."""
    with study.naming_file():
        if not study.balance:
            raise InputError("there is no [balance] table. `pgsim new NAME --like balance-order` writes one.")
        if study.compare or study.across or study.arms or study.populations or study.retune:
            raise InputError(
                "[balance] works on the one game of [game]: leave out [compare], [across], [[arms]], "
                "[populations] and retune."
            )
    cells = plan(study)
    warn_of_misspelt_methods(cells[0].setup.strategies)
    warn_if_unrepeatable([cells[0].setup], study.seed)
    with study.naming_file(), error_context("[balance]"):
        table = names.match_keys(study.balance, KEYS)
        games = games_to_play(study.games or GAMES, cells[0].setup)
        goal = Goal(
            cells[0].setup,
            {key: value for key, value in study.game.items() if key.partition(".")[0] != "strategies"},
            study.folder,
            tuple(_ranges(table.get("move", {}), cells[0].setup)),
            tuple(_targets(table, _metrics(study, cells, table), cells[0].setup.players)),
            games,
            parse_int(
                table.get("search_games", min(SEARCH_GAMES * games, MAX_GAMES)), "search_games", 1, MAX_GAMES
            ),
            study.seed,
        )
        for rule in goal.ranges:
            for end in (rule.low, rule.high):
                with error_context(f"move: {rule.key} = {one_line(rule.value(end))}"):
                    goal.setup({rule.key: rule.value(end)})
    return goal


def _ranges(move: object, setup: Setup) -> Iterator[RuleRange]:
    ranges = read_game(move, "move")
    if not 1 <= len(ranges) <= MOST_MOVED:
        raise InputError(f"move must name 1 to {MOST_MOVED} rule values, such as move.end_cities = [14, 20]")
    for key, typed in ranges.items():
        is_field = key.startswith(FIELD_PREFIX)
        if key.partition(".")[0] not in DEFINITIONS and not is_field:
            raise InputError(f"move: {key} is not a rule. Compare its values in [compare] instead.")
        if len(ends := as_list(typed)) != 2:
            raise InputError(f"move: {key} needs its lowest and its highest value, such as [0, 10]")
        found = _field_range(key, ends, setup) if is_field else _whole_range(key, ends)
        if found.low == found.high:
            raise InputError(f"move: {key} has no room to move. A fixed value belongs in [game].")
        yield found


def _whole_range(key: str, ends: Sequence[object]) -> RuleRange:
    is_switch = any(isinstance(end, bool) for end in ends)
    low, high = sorted(
        flag(end, key) if is_switch else parse_int(end, f"move: each end of {key}", -WIDEST, WIDEST)
        for end in ends
    )
    return RuleRange(key, int(low), int(high), is_switch)


def _field_range(key: str, ends: Sequence[object], setup: Setup) -> RuleRange:
    """The search takes whole steps, so a fraction moves by a power of ten."""
    field = field_value(setup.house_rules, key)
    if isinstance(field, str | tuple):
        raise InputError(f"move: {key} is not one number. Compare its values in [compare] instead.")
    if field is None:
        with error_context("move"):  # which names the rule or the field that is unknown
            resolve_setup({"house_rules": setup.house_rules, key: ends[0]})
    if not isinstance(field, float):
        return _whole_range(key, [flag(end, key) for end in ends] if isinstance(field, bool) else ends)
    low, high = sorted(number(end, f"move: each end of {key}", -WIDEST, WIDEST) for end in ends)
    decimals = -floor(log10(max(high - low, 1e-9) / FEWEST_STEPS))
    low, high = (round(end * 10.0**decimals, 6) for end in (low, high))
    return RuleRange(key, ceil(low), floor(high), False, decimals)


def _metrics(study: Study, cells: list[Cell], table: Mapping[str, object]) -> list[Metric]:
    """All that can be a target. The games of a search are not stored, so each can have its detail."""
    tables, aimed = tables_of(Rows.empty(cells[0].setup)), as_table(table.get("target", {}), "target")
    return with_added(
        cells,
        study.metrics,
        lambda name: tables.rows(name, range(0), True).collect_schema(),
        MAX_GAMES,
        aimed,
    )


def _targets(table: Mapping[str, object], metrics: list[Metric], players: int) -> Iterator[Target]:
    typed = as_table(table.get("target", {}), "target")
    if not typed:
        raise InputError('give a target, such as target.rounds = 9 or target.win_order = "par"')
    is_par = {name: float(bool(names.find(value, ("par", "equal")))) for name, value in typed.items()}
    figures = {
        name: 1 / players if is_par[name] else number(value, f'target.{name} (a number, or "par")', -1e6, 1e6)
        for name, value in typed.items()
    }
    values, par = (by_metric(each, metrics, "metric in target") for each in (figures, is_par))
    aimed = [metric for metric in metrics if metric.name in values]
    tolerance = table.get("tolerance", {})
    sizes = tolerance if isinstance(tolerance, Mapping) else dict.fromkeys(values, tolerance)
    tolerances = by_metric(read_sizes(sizes, "tolerance"), aimed, "target in tolerance")
    for metric in aimed:
        target = Target(metric, values[metric.name], tolerances.get(metric.name, metric.smallest_effect))
        if isnan(target.tolerance):
            raise InputError(
                f"say how near is near enough, with tolerance.{metric.name} or its smallest_effect"
            )
        if par[metric.name] and not metric.has_par:
            raise InputError(f"{metric.name} has no par; give its target as a number")
        if metric.is_share and not (0 <= target.value <= 1 and target.tolerance < 0.5):
            raise InputError(
                f"{metric.name} is a share from 0 to 1: write 25% as 0.25, and one point as 0.01"
            )
        yield target
