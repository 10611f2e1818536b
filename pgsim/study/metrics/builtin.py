"""The table of metrics. A metric added here is estimated, compared, charted and listed everywhere."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import inf
from operator import attrgetter

import numpy as np
import polars as pl

from pgsim.game.columns import acts_column
from pgsim.loading import names
from pgsim.model.events import COUNTED_EVENTS, RuleEvent
from pgsim.model.setup import Setup
from pgsim.stats.possible import Range
from pgsim.study.metrics.course import COURSE, OF_A_ROUND
from pgsim.study.metrics.metric import SHARE, Array, Games, Metric
from pgsim.study.plan import Cell

ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")


def _has_steps(setup: Setup) -> bool:
    return not setup.rules.beginner


def _is_mixed(setup: Setup) -> bool:
    return len({strategy.name for strategy in setup.strategies}) > 1


def _rounds(setup: Setup) -> Range:
    return 1, setup.rules.round_limit


def _cities(setup: Setup) -> Range:
    return 0, setup.rules.houses


def _that_reached(step: int) -> Callable[[Games], Array]:
    return lambda games: games.finished & (games[f"step{step}_round"] > 0)


# fmt: off
def _step(step: int) -> list[Metric]:
    column = f"step{step}_round"
    return [
        Metric(f"step{step}_reached", f"Reach Step {step}", f"Games that come to Step {step} before they end",
               SHARE, 0.02, f"Step {step} is reached {{}} [more|less] often",
               (column,), _that_reached(step), varies=_has_steps),
        Metric(column, f"Round of Step {step}",
               f"The round of Step {step}'s change to the market, in the games that reach it",
               "rounds", 0.1, f"in the games that reach it, Step {step} comes {{}} rounds [later|earlier]",
               (column,), per=_that_reached(step), applies=_has_steps, limits=_rounds, has_histogram=True),
    ]


def _wins_from(column: str, place: int, name: str, label: str, meaning: str, who: str) -> Metric:
    """The win share of the player whose `column` is `place`. Place 0 stands for the last."""
    return Metric(name, label, meaning, SHARE, 0.01, f"{who} wins {{}} [more|less] often",
                  (column, "seats.win"), lambda games: games.win_where(column, place or games.setup.players),
                  applies=lambda setup: place <= setup.players, has_par=True)


def _order(place: int, nth: str) -> Metric:
    metric = _wins_from("seats.start_order", place, f"win_order_{place or nth}",
                        f"{nth.capitalize()} in order wins",
                        f"Win share of the {nth} player in round 1's order", f"the player who starts {nth}")
    return replace(metric, family="win_order", family_label="wins by first order")


def _at_step2(place: int, name: str, nth: str, who: str) -> Metric:
    meaning = f"Win share of the player in {nth} place as Step 2 begins, in the games that reach it"
    metric = _wins_from("seats.step2_place", place, f"step2_{name}_wins", f"Step 2 {name} wins", meaning,
                        f"{who} at the start of Step 2")
    return replace(metric, columns=(*metric.columns, "step2_round"), per=_that_reached(2), applies=_has_steps)


def _against_par(metric: Metric) -> Metric:
    return replace(
        metric, name=f"{metric.name}_vs_par", label=f"{metric.label} (× even share)",
        meaning=f"{metric.meaning}, times the number of players", unit="par", smallest_effect=0.04,
        change=metric.change.replace("{} [more|less] often", "[more|less] often, by {}"),
        value=lambda games: metric.measure(games)[0] * games.setup.players,
        limits=lambda setup: (0, setup.players), wanted=lambda arm, baseline: arm.players != baseline.players,
        has_par=False, family="vs_par", family_label="")


def _seat_wins(name: str, label: str, strategy: Callable[[Setup], str]) -> Metric:
    def seats(setup: Setup) -> list[int]:
        return [index for index, each in enumerate(setup.strategies) if each.name == strategy(setup)]

    return Metric(name, f"{label} wins",
                  f"Win share of a seat played by {label}, in the games that it played", SHARE, 0.01,
                  "a seat played by {label} {} [more|less] often", ("seats.strategy", "seats.win"),
                  lambda games: games.win_where("seats.strategy", *seats(games.setup)),
                  per=lambda games: games.finished * len(seats(games.setup)),
                  limits=lambda setup: (0, 1 / max(len(seats(setup)), 1)),  # one win between them at most
                  applies=lambda setup: bool(seats(setup)), varies=_is_mixed, has_par=True)


def strategy_wins(name: str) -> Metric:
    """The win share of a seat that is played by the strategy of that name."""
    metric = _seat_wins(f"win_strategy_{name}", name, lambda _: name)
    return replace(metric, strategy=name, family="win_strategy")


def _counter(event: RuleEvent) -> Metric:
    name = f"fired_{event.name}"
    return Metric(name, event.name.replace("_", " ").replace("p2", "p 2").capitalize(),
                  f"How often in a game {event.happening}",
                  "times", 0.05, f"{event.happening} {{}} [more|fewer] times a game", (name,),
                  limits=lambda _: (0, 1 if event.at_most_once else inf), counts_rule=True, family="fired",
                  varies=lambda setup: _is_on(event.rule, setup))


def _acts_counter(house_rule: str) -> Metric:
    name = acts_column(house_rule)
    return Metric(name, house_rule, f"How often in a game the house rule {house_rule} acts",
                  "times", 0.05, f"{house_rule} acts {{}} [more|fewer] times a game", (name,),
                  counts_rule=True, family="fired",
                  varies=lambda setup: any(rule.name == house_rule for rule in setup.house_rules))


def _is_on(rule: str, setup: Setup) -> bool:
    value = attrgetter(rule)(setup.rules)
    return value is not None if rule == "second_network" else bool(value)  # a fee of 0 is on


BY_ORDER = [_order(place, nth) for place, nth in enumerate(ORDINALS, start=1)]
_AT_STEP2 = [_at_step2(1, "leader", "first", "the leader"),
             _at_step2(0, "last", "last", "the last-placed player")]

_TABLE = [
    Metric("rounds", "Rounds", "The length of a game",
           "rounds", 0.1, "games are {} rounds [longer|shorter]", ("rounds",),
           limits=_rounds, has_histogram=True),
    *_step(2),
    *_step(3),
    Metric("winner_powered", "Winner's cities", "Cities powered by the winner",
           "cities", 0.1, "the winner powers {} [more|fewer] cities", ("winner_powered",),
           limits=_cities, has_histogram=True),
    Metric("margin", "Winning margin", "Cities powered by the winner, less those of the runner-up",
           "cities", 0.1, "the winning margin is {} cities [wider|narrower]", ("margin",),
           limits=_cities, has_histogram=True),
    Metric("decided_on_money", "Decided on money", "Games in which money broke a tie for the win",
           SHARE, 0.02, "money decides the game {} [more|less] often", ("decided_on_money",)),
    Metric("lead_changes", "Lead changes", "How often first place in the order changes hands after round 2",
           "times", 0.1, "the lead changes {} [more|fewer] times a game", ("lead_changes",),
           limits=lambda setup: (0, setup.rules.round_limit - 1)),
    Metric("ender_won", "Whoever ends it wins", "Games won by a player with enough cities to end the game",
           SHARE, 0.02, "a player who ends the game wins it {} [more|less] often", ("ender_won",)),
    Metric("plants_sold", "Plants sold", "Plants bought by the players in a game",
           "plants", 0.25, "the players buy {} [more|fewer] plants", ("plants_sold",),
           # Each card is sold once at most, and a player buys one a round.
           limits=lambda setup: (0, min(len(setup.plants) + len(setup.rules.promos),
                                        setup.players * setup.rules.round_limit))),
    Metric("overbid", "Price above plant number", "The price paid for a plant, less the number printed on it",
           "Elektro", 0.25, "a plant's price above its number is {} Elektro [higher|lower]",
           ("overbid", "plants_sold"), per=lambda games: games["plants_sold"] * games.finished,
           # Only the discount token lets a plant go for less than its number.
           limits=lambda setup: (1 - max(plant.number for plant in setup.plants)
                                 if setup.rules.discount_token else 0, inf)),
    *BY_ORDER,
    *_AT_STEP2,
    *COURSE,
    *map(_against_par, [BY_ORDER[0], _order(0, "last"), *_AT_STEP2]),
    replace(_seat_wins("win_first_strategy", "the first strategy", lambda setup: setup.strategies[0].name),
            label="Wins of the strategy listed first",
            change="the strategy listed first wins {} [more|less] often",
            wanted=lambda arm, baseline: arm.strategies[0].name != baseline.strategies[0].name),
]

_UNFINISHED = Metric(
    "unfinished", "Unfinished games", "Games stopped at the round limit; every other metric leaves them out",
    SHARE, 0.005, "games stop at the round limit {} [more|less] often",
    ("finished",), lambda games: ~games.finished, per=lambda games: np.ones(len(games), dtype=bool))
# fmt: on


def all_metrics(strategies: Iterable[str] = (), house_rules: Iterable[str] = ()) -> dict[str, Metric]:
    """Every metric by name, in the order shown, with one for each strategy and each house rule."""
    metrics = [*_TABLE, *map(strategy_wins, strategies), _UNFINISHED, *map(_counter, COUNTED_EVENTS)]
    return {metric.name: metric for metric in [*metrics, *map(_acts_counter, house_rules)]}


def metrics_for(cells: Sequence[Cell]) -> list[Metric]:
    """The metrics that can tell something about these cells."""
    setups = {cell.index: cell.setup for cell in cells}
    strategies = dict.fromkeys(strategy.name for cell in cells for strategy in cell.setup.strategies)
    house_rules = dict.fromkeys(rule.name for cell in cells for rule in cell.setup.house_rules)
    return [
        metric
        for metric in all_metrics(strategies, house_rules).values()
        if any(metric.wanted(cell.setup, setups[cell.baseline]) for cell in cells)
        and any(metric.applies(cell.setup) and metric.varies(cell.setup) for cell in cells)
    ]


def catalogue() -> pl.DataFrame:
    """Every metric with its meaning, its unit and its default smallest effect of interest."""
    metrics = [*all_metrics(["NAME"], ["NAME"]).values(), *(make("N") for make in OF_A_ROUND.values())]
    rows = [(m.name, m.meaning, m.unit, m.smallest_effect) for m in metrics]
    return pl.DataFrame(rows, ["metric", "meaning", "unit", "smallest_effect"], orient="row")


def by_metric(settings: Mapping[str, float], metrics: Sequence[Metric], what: str) -> dict[str, float]:
    """A study's figures by metric, with families spelled out. A metric's own figure beats its family's."""
    families = [metric.family for metric in metrics if metric.family]
    allowed = dict.fromkeys([metric.name for metric in metrics] + families)
    given = {names.match(name, allowed, what): figure for name, figure in settings.items()}
    return {
        metric.name: given[key] for metric in metrics for key in (metric.family, metric.name) if key in given
    }
