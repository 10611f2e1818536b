"""The forms that a rule's value can take, each with its range. loading/readers.py reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pgsim.model.limits import MAX_BURNS, MAX_FUEL_PLACES, MAX_HOUSE_COST, MAX_PRICE, MAX_TOKENS
from pgsim.model.plant import BURNING_KINDS

STEPS = ("step1", "step2", "step3")


@dataclass(frozen=True)
class Form:
    """One form of value."""

    name: str  # which chooses its reader
    allowed: str  # in words
    arguments: tuple[Any, ...] = ()  # for the reader


def integer(low: int, high: int) -> Form:
    """One whole number."""
    return Form("integer", f"{low:,} to {high:,}", (low, high))


def by_players(entry: Form) -> Form:
    """One value for every player count, a list of five, or a table of some counts."""
    return Form("by_players", f"{entry.allowed}; or five, for 2 to 6 players", (entry,))


def numbers(shortest: int, longest: int, low: int, high: int, first: int = 1) -> Form:
    """A list of whole numbers. A table changes entries by their place, counted from `first`."""
    count = str(longest) if shortest == longest else f"{shortest} to {longest}"
    return Form(
        "numbers", f"{count} numbers, each {low:,} to {high:,}", (shortest, longest, low, high, first)
    )


def by_fuel(entry: Form) -> Form:
    """A table by fuel, merged fuel by fuel."""
    return Form("by_fuel", f"by fuel: {entry.allowed}", (entry,))


def choice(*options: str) -> Form:
    """One of a few names."""
    return Form("choice", " or ".join(options), (options,))


def subset(options: Sequence[str]) -> Form:
    """Any of a few names, or "all", kept in the order of `options`."""
    return Form("subset", f"any of {', '.join(options)}; or all", (options,))


def cards(most: int) -> Form:
    """Plants by number, in the order given."""
    return Form("cards", f"up to {most} plants", (most,))


def optional(entry: Form) -> Form:
    """A value, false for none, or true for the one that the game has."""
    return Form("optional", f"{entry.allowed}; or false", (entry,))


_PLACES = numbers(1, MAX_FUEL_PLACES, 1, MAX_PRICE)
_STEP_ROW = numbers(len(STEPS), len(STEPS), 0, MAX_TOKENS)

SWITCH = Form("switch", "true or false")
TOKENS = by_fuel(integer(0, MAX_TOKENS))
PRICES = by_fuel(Form("prices", _PLACES.allowed, (_PLACES,)))
REFILL = by_fuel(by_players(Form("steps", f"a row of {_STEP_ROW.allowed}", (_STEP_ROW,))))
MARKET_TABLES = {"prices": PRICES, "start_fuel": TOKENS, "refill": REFILL}
MARKET = Form("market", "a table of prices, start_fuel and refill")
HYBRID = Form("hybrid", "two fuels")
DECK = Form("deck", "a shipped deck, or a TOML, CSV or .xlsx file")
PLANT_CHANGES = Form("plant_changes", "by number: [fuel, burns, powers], or some of them by name")
CITY = Form("city", "a city")
CITIES = Form("cities", "cities")
REGIONS = Form("regions", "regions")
EXTRA_BURN = Form("by_kind", f"by kind of plant: 0 to {MAX_BURNS}", (BURNING_KINDS, integer(0, MAX_BURNS)))
REGIONAL_PLANTS = Form("regional_plants", "by region and number: [fuel, burns, powers]")
CITY_SPACES = Form("city_spaces", f"by city: a list of costs for each Step, each 0 to {MAX_HOUSE_COST}")
