"""Compares the thresholds, tables and plant cards that the site played with to pgsim's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pgsim.game.site.state import FUELS, SitePlant, State
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.model.rules import Rules
from pgsim.model.setup import Setup

_PLANT_KINDS = dict(enumerate((*FUELS, "hybrid", "eco", "fusion")))


@dataclass(frozen=True)
class Figure:
    """A rule's value, or one entry of its table, on the site and in pgsim."""

    rule: str
    entry: str | None
    theirs: Any
    ours: Any

    def __str__(self) -> str:
        name = f"plant {self.entry}" if self.rule == "plant_changes" else self.rule
        name += f" of {self.entry}" if self.entry in FUELS or self.entry == "gas" else ""
        return f"{name} is {self.theirs} on the site and {self.ours} in pgsim"


def our_fuel(fuel: str, rules: Rules) -> str:
    """The site has no gas: with Deluxe's plants its garbage stands for that."""
    return "gas" if fuel == "garbage" and "gas" in rules.fuels else fuel


def differing_figures(state: State, setup: Setup) -> list[Figure]:
    """Those that the file gives, and that are not pgsim's."""
    rules = setup.rules
    figures = (
        Figure(
            "step2_cities", None, None if rules.step2_by_card else state.cities_to_step2, rules.step2_cities
        ),
        Figure("end_cities", None, state.cities_to_end_game, rules.end_cities),
        Figure(
            "payment", None, (state.payment_table or [])[: len(rules.payment)] or None, list(rules.payment)
        ),
        *_fuel_figures(state, rules),
        *_north_figures(state, rules),
        *plant_figures(state, setup),
    )
    return [figure for figure in figures if figure.theirs not in (None, figure.ours)]


def as_rules(figures: Sequence[Figure]) -> dict[str, Any]:
    """The site's side of them, as a record's `rules`. The north's tables stay pgsim's."""
    rules: dict[str, Any] = {}
    for figure in figures:
        value = [figure.theirs for _ in PLAYER_COUNTS] if figure.rule == "refill" else figure.theirs
        if figure.entry is None:
            rules[figure.rule] = value
        elif not figure.rule.startswith("north"):
            rules.setdefault(figure.rule, {})[figure.entry] = value
    return rules


def plant_figures(state: State, setup: Setup) -> Iterator[Figure]:
    """Each plant that both have."""
    shown = state.plants
    for plant in setup.printed_plants_in(setup.zones[0]):
        if (card := shown.get(plant.number)) and (theirs := _printed(card, setup.rules)):
            both_free = theirs[1] == plant.burns == 0  # the site's versions disagree on what fusion is
            theirs[0] = plant.fuel if both_free else theirs[0]
            yield Figure("plant_changes", str(plant.number), theirs, list(plant.figures))


def _printed(card: SitePlant, rules: Rules) -> list[Any] | None:
    if card.type not in _PLANT_KINDS or card.cost is None or card.cities_powered is None:
        return None
    kind = our_fuel(_PLANT_KINDS[card.type], rules)
    if kind == "uranium" and rules.uranium_mines:
        return None
    return [kind, card.cost - rules.extra_burn.get(kind, 0), card.cities_powered]


def _fuel_figures(state: State, rules: Rules) -> Iterator[Figure]:
    for column, name in enumerate(FUELS):
        fuel = our_fuel(name, rules)
        if fuel == "uranium" and rules.uranium_mines:  # the site keeps the mines' track apart
            continue
        yield Figure("refill", fuel, _refill(state.resource_resupply, column), list(rules.refill[fuel]))
        yield Figure("prices", fuel, getattr(state.map, f"{name}_prices"), list(rules.prices[fuel]))
        yield Figure("start_fuel", fuel, _at(state.map.starting_resources, column), rules.start_fuel[fuel])
        yield Figure("tokens", fuel, _at(state.map.starting_supply, column), rules.tokens[fuel])


def _north_figures(state: State, rules: Rules) -> Iterator[Figure]:
    if north := rules.north:
        for column, fuel in enumerate(FUELS[:3]):
            refill = _refill(state.resource_resupply_north, column)
            yield Figure("north.refill", fuel, refill, list(north.refill[fuel]))
            prices = getattr(state.map, f"{fuel}_prices_north")
            yield Figure("north.prices", fuel, prices, list(north.prices[fuel]))


def _refill(rows: Sequence[str] | None, column: int) -> list[int | None] | None:
    """From a text for each Step, such as "[5, 3, 2, 1]"."""
    by_step = [_at([int(number) for number in re.findall(r"\d+", row)], column) for row in rows or ()]
    return by_step if len(by_step) == 3 and None not in by_step else None


def _at(numbers: Sequence[int] | None, place: int) -> int | None:
    return numbers[place] if numbers and place < len(numbers) else None
