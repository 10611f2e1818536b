"""The table of metrics. A metric added here is estimated, compared, charted and listed everywhere."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter, itemgetter

import numpy as np
import polars as pl

from pgsim.loading import names
from pgsim.model.events import COUNTED_EVENTS, RuleEvent
from pgsim.model.setup import Setup
from pgsim.study.metrics import possible
from pgsim.study.metrics.games import Array, Games
from pgsim.study.metrics.metric import SHARE, Metric
from pgsim.study.plan import Cell

ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
WIN_ORDER, WIN_STRATEGY, VS_PAR, FIRED = "win_order", "win_strategy", "vs_par", "fired"

# What each counter of the core counts, and the rule without which it stays at 0.
PLAIN_COLUMNS = ["rounds", "winner_powered", "margin", "plants_sold", "overbid", "lead_changes"]
GAME_COLUMNS = ["finished", "step2_round", "step3_round", "decided_on_money", "ender_won", *PLAIN_COLUMNS]


def _has_steps(setup: Setup) -> bool:
    return not setup.rules.beginner


def _is_mixed(setup: Setup) -> bool:
    return len({strategy.name for strategy in setup.strategies}) > 1


def _that_reached(step: int) -> Callable[[Games], Array]:
    return lambda games: games.finished & games.reached(step)


# fmt: off
def _step(step: int) -> list[Metric]:
    return [
        Metric(f"step{step}_reached", f"Reach Step {step}", f"Games that come to Step {step} before they end",
               SHARE, 0.02, f"Step {step} is reached {{}} [more|less] often",
               lambda games: games.reached(step), varies=_has_steps),
        Metric(f"step{step}_round", f"Round of Step {step}",
               f"The round of Step {step}'s change to the market, in the games that reach it",
               "rounds", 0.1, f"in the games that reach it, Step {step} comes {{}} rounds [later|earlier]",
               itemgetter(f"step{step}_round"), per=_that_reached(step), applies=_has_steps,
               limits=possible.rounds),
    ]


COURSE = [
    Metric("rounds", "Rounds", "The length of a game",
           "rounds", 0.1, "games are {} rounds [longer|shorter]", itemgetter("rounds"),
           limits=possible.rounds),
    *_step(2),
    *_step(3),
    Metric("winner_powered", "Winner's cities", "Cities powered by the winner",
           "cities", 0.1, "the winner powers {} [more|fewer] cities", itemgetter("winner_powered"),
           limits=possible.cities),
    Metric("margin", "Winning margin", "Cities powered by the winner, less those of the runner-up",
           "cities", 0.1, "the winning margin is {} cities [wider|narrower]", itemgetter("margin"),
           limits=possible.cities),
    Metric("decided_on_money", "Decided on money", "Games in which money broke a tie for the win",
           SHARE, 0.02, "money decides the game {} [more|less] often", itemgetter("decided_on_money")),
    Metric("lead_changes", "Lead changes",
           "How often first place in the order changes hands after round 2",
           "times", 0.1, "the lead changes {} [more|fewer] times a game", itemgetter("lead_changes"),
           limits=possible.lead_changes),
    Metric("ender_won", "Ender wins", "Games won by a player who reached the end threshold",
           SHARE, 0.02, "a player who ends the game wins it {} [more|less] often", itemgetter("ender_won")),
    Metric("plants_sold", "Plants sold", "Plants bought by the players in a game",
           "plants", 0.25, "the players buy {} [more|fewer] plants", itemgetter("plants_sold"),
           limits=possible.plants_sold),
    Metric("overbid", "Price over number", "The price of a sold plant, less its number",
           "Elektro", 0.25, "a plant's price over its number is {} Elektro [higher|lower]",
           itemgetter("overbid"), per=lambda games: games["plants_sold"] * games.finished,
           limits=possible.overbid),
]

AT_STEP2 = [
    Metric("step2_leader_wins", "Step 2 leader wins",
           "Win share of the player in first place as Step 2 begins, in the games that reach it",
           SHARE, 0.01, "the leader at the start of Step 2 wins {} [more|less] often",
           lambda games: games.win_where("step2_place", 1),
           per=_that_reached(2), applies=_has_steps, has_par=True),
    Metric("step2_last_wins", "Step 2 last wins",
           "Win share of the player in last place as Step 2 begins, in the games that reach it",
           SHARE, 0.01, "the last-placed player at the start of Step 2 wins {} [more|less] often",
           lambda games: games.win_where("step2_place", games.setup.players),
           per=_that_reached(2), applies=_has_steps, has_par=True),
]

LAST_IN_ORDER = Metric(
    "win_order_last", "Last in order wins", "Win share of the last player in round 1's order",
    SHARE, 0.01, "the player who starts last wins {} [more|less] often",
    lambda games: games.win_where("start_order", games.setup.players))

UNFINISHED = Metric(
    "unfinished", "Unfinished games", "Games stopped at the round limit; every other metric leaves them out",
    SHARE, 0.005, "games stop at the round limit {} [more|less] often",
    lambda games: ~games.finished, per=lambda games: np.ones(len(games), dtype=bool))


def _order(place: int) -> Metric:
    nth = ORDINALS[place - 1]
    return Metric(f"{WIN_ORDER}_{place}", f"{nth} in order wins",
                  f"Win share of the {nth} player in round 1's order",
                  SHARE, 0.01, f"the player who starts {nth} wins {{}} [more|less] often",
                  lambda games: games.win_where("start_order", place),
                  applies=lambda setup: place <= setup.players, has_par=True, family=WIN_ORDER)


def _strategy(name: str, label: str, seats: Callable[[Setup], list[int]]) -> Metric:
    return Metric(name, f"{label} wins",
                  f"Win share of a seat played by {label}, in the games that it played",
                  SHARE, 0.01, "a seat played by {label} {} [more|less] often",
                  lambda games: games.win_where("strategy", *seats(games.setup)),
                  per=lambda games: games.finished * len(seats(games.setup)),
                  applies=lambda setup: bool(seats(setup)), varies=_is_mixed, has_par=True,
                  family=WIN_STRATEGY, limits=lambda setup: possible.share_of_seat(len(seats(setup))))


def _counter(event: RuleEvent) -> Metric:
    name = f"{FIRED}_{event.name}"
    return Metric(name, event.name.replace("_", " ").replace("p2", "p 2").capitalize(),
                  f"How often in a game {event.happening}",
                  "times", 0.05, f"{event.happening} {{}} [more|fewer] times a game", itemgetter(name),
                  varies=lambda setup: bool(attrgetter(event.rule)(setup.rules)), family=FIRED,
                  limits=lambda _: possible.SHARE if event.at_most_once else possible.COUNT)
# fmt: on


def _seats_of(name: str, setup: Setup) -> list[int]:
    return [index for index, strategy in enumerate(setup.strategies) if strategy.name == name]


def _named_strategy(name: str) -> Metric:
    return _strategy(f"{WIN_STRATEGY}_{name}", name, lambda setup: _seats_of(name, setup))


def _against_par(metric: Metric) -> Metric:
    return replace(
        metric,
        name=f"{metric.name}_{VS_PAR}",
        label=f"{metric.label.removesuffix(' wins')} vs par",
        meaning=f"{metric.meaning}, times the number of players",
        unit="par",
        change=metric.change.replace("{} [more|less] often", "[more|less] often, by {}"),
        smallest_effect=0.04,
        value=lambda games: metric.value(games) * games.setup.players,
        has_par=False,
        family=VS_PAR,
        limits=possible.times_par,
    )


BY_ORDER = [_order(place) for place in range(1, len(ORDINALS) + 1)]
FIRST_STRATEGY = replace(
    _strategy(
        "win_first_strategy", "the first strategy", lambda setup: _seats_of(setup.strategies[0].name, setup)
    ),
    label="First strategy wins",
    change="the strategy listed first wins {} [more|less] often",
    family="",
)
AGAINST_PAR = [_against_par(metric) for metric in (BY_ORDER[0], LAST_IN_ORDER, *AT_STEP2)]
RULES = [_counter(event) for event in COUNTED_EVENTS]


def metrics_for(cells: Sequence[Cell]) -> list[Metric]:
    """The metrics that can tell something about these cells, in the order in which they are shown."""
    setups = {cell.index: cell.setup for cell in cells}
    pairs = [(cell.setup, setups[cell.baseline]) for cell in cells]
    strategies = dict.fromkeys(strategy.name for cell in cells for strategy in cell.setup.strategies)
    candidates = _table(
        strategies,
        against_par=any(arm.players != baseline.players for arm, baseline in pairs),
        first_strategy=any(arm.strategies[0].name != baseline.strategies[0].name for arm, baseline in pairs),
    )
    return [m for m in candidates if any(m.applies(setup) and m.varies(setup) for setup in setups.values())]


def _table(strategies: Iterable[str], *, against_par: bool, first_strategy: bool) -> list[Metric]:
    return [
        *COURSE,
        *BY_ORDER,
        *AT_STEP2,
        *(AGAINST_PAR if against_par else []),
        *([FIRST_STRATEGY] if first_strategy else []),
        *map(_named_strategy, strategies),
        UNFINISHED,
        *RULES,
    ]


def catalogue() -> pl.DataFrame:
    """Every metric with its meaning, its unit and its default smallest effect of interest."""
    rows = [
        (metric.name, metric.meaning, metric.unit, metric.smallest_effect)
        for metric in _table(["NAME"], against_par=True, first_strategy=True)
    ]
    return pl.DataFrame(rows, ["metric", "meaning", "unit", "smallest_effect"], orient="row")


def by_metric(settings: Mapping[str, float], metrics: Sequence[Metric], what: str) -> dict[str, float]:
    """A study's figures by metric, with families spelled out. A metric's own figure beats its family's."""
    families = [metric.family for metric in metrics if metric.family]
    allowed = dict.fromkeys([metric.name for metric in metrics] + families)
    given = {names.match(name, allowed, what): figure for name, figure in settings.items()}
    return {
        metric.name: given[key] for metric in metrics for key in (metric.family, metric.name) if key in given
    }


def check_settings(
    cells: Sequence[Cell],
    smallest_effects: Mapping[str, float],
    precision: float | Mapping[str, float] | None,
) -> None:
    """Refuse a study that names a metric which its cells do not have."""
    metrics = metrics_for(cells)
    by_metric(smallest_effects, metrics, "metric in smallest_effects")
    if isinstance(precision, Mapping):
        by_metric(precision, metrics, "metric in precision")
