"""The fuel markets as fields of the core's Rules, and the rows of prices that they point into."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.core.engine import PRICE_CONSTANTS
from pgsim.game.codec import Codec, as_bits
from pgsim.game.packing.arrays import padded
from pgsim.game.packing.cards import burns
from pgsim.model.limits import MAX_FUEL_PLACES
from pgsim.model.rules import FuelMarket, Rules

_PRICE_ROW, _ROW_END, _SOLD_OUT = PRICE_CONSTANTS
_STEPS = (1, 2, 3)


class PriceRows:
    """Running totals of prices, from which the core takes any bill as a difference."""

    def __init__(self) -> None:
        self._rows: list[list[int]] = []
        self._first: dict[tuple[Any, ...], int] = {}
        self.add((), _SOLD_OUT, glut=False)

    def add(self, prices: Sequence[int], beyond: int, glut: bool) -> int:
        """The row for a market and its storage. In a glut a row follows for each place that it can slide."""
        key = (tuple(prices), beyond, glut)
        if key not in self._first:
            self._first[key] = len(self._rows)
            for places in range(len(prices), -1 if glut else len(prices) - 1, -1):
                cheaper = [prices[0] if prices else _SOLD_OUT] * (_ROW_END - places)
                self._rows.append(padded([0, *cheaper, *prices[:places]], _PRICE_ROW, beyond))
        return self._first[key]

    def array(self) -> NDArray[np.intc]:
        """All of them, end to end."""
        return np.cumsum(self._rows, axis=1).astype(np.intc).ravel()


def fuel_fields(codec: Codec, rows: PriceRows) -> dict[str, Any]:
    """For a codec of one zone's plants."""
    rules, fuels = codec.setup.rules, codec.fuels
    south = FuelMarket(prices=rules.prices, start_fuel=rules.start_fuel, refill=rules.refill)
    north = rules.north or FuelMarket(prices={}, start_fuel={}, refill={})
    cramped = any(burns(rules, plant) > rules.storage_runs * plant.burns for plant in codec.plants.values())
    glut = [fuel for fuel in fuels if _has_glut(rules, fuel)]
    return {
        "market": [_market(codec, south, rows), _market(codec, north, rows)],
        "plain_fuel": not (rules.north or cramped or "flux" in rules.promos)
        and (np.diff([*rules.payment, rules.payment[-1]], 2) <= 0).all()
        and not (rules.coal_storage and rules.coal_storage_price < max(rules.prices["coal"])),
        "cramped": cramped,
        "glut": as_bits(map(fuels.index, glut)),
        "plain_refill": not (glut or rules.uranium_mines),
        "sides": 2 if rules.north else 1,
        "tokens": codec.pack([rules.tokens[fuel] for fuel in fuels]),
        "fuel_order": [fuels.index(fuel) for fuel in rules.fuels],
        "uranium": fuels.index("uranium"),
        "stored_fuel": fuels.index("coal") if rules.coal_storage else -1,
        "rebated_fuel": fuels.index(_rebated(fuels)),
    }


def _rebated(fuels: Sequence[str]) -> str:
    """Any fuel will do where there is no garbage, as no city then has the rebate."""
    return "garbage" if "garbage" in fuels else fuels[0]


def _is_traded(rules: Rules, fuel: str) -> bool:
    return not (fuel == "uranium" and rules.uranium_mines)


def _has_glut(rules: Rules, fuel: str) -> bool:
    return fuel in rules.glut and _is_traded(rules, fuel)


def _paid(rules: Rules, fuel: str, step: int, price: int, rebate: int = 0) -> int:
    """What a token costs whose place has this price."""
    if not _is_traded(rules, fuel) or (rules.price_caps and price > rules.price_caps[step - 1]):
        return int(_SOLD_OUT)
    return price + rules.step3_surcharge * (step == 3) - rebate


def _market(codec: Codec, market: FuelMarket, rows: PriceRows) -> dict[str, Any]:
    rules, fuels = codec.setup.rules, codec.fuels
    in_step = [_market_in_step(codec, market, step, rows) for step in _STEPS]
    return {
        "places": [len(market.prices.get(fuel, ())) for fuel in fuels],
        "price": [padded(market.prices.get(fuel, ()), MAX_FUEL_PLACES + 1) for fuel in fuels],
        "start": codec.pack([market.start_fuel.get(fuel, 0) for fuel in fuels]),
        "in_step": in_step,
        "level": all(step["price_row"][0] == step["price_row"][1] for step in in_step)
        and not any(_has_glut(rules, fuel) for fuel in rules.hybrid)
        and not (rules.garbage_rebate_city and "garbage" in rules.hybrid)
        and not (rules.nuclear_regions is not None and "uranium" in rules.hybrid),
    }


def _market_in_step(codec: Codec, market: FuelMarket, step: int, rows: PriceRows) -> dict[str, Any]:
    rules, fuels = codec.setup.rules, codec.fuels

    def paid(fuel: str, rebate: int = 0) -> list[int]:
        return [_paid(rules, fuel, step, price, rebate) for price in market.prices.get(fuel, ())]

    def row(fuel: str, rebate: int = 0) -> int:
        stored = rules.coal_storage and fuel == "coal"
        beyond = _paid(rules, fuel, step, rules.coal_storage_price) if stored else _SOLD_OUT
        return rows.add(paid(fuel, rebate), beyond, _has_glut(rules, fuel))

    def next_two(fuel: str) -> list[int]:
        prices = [price + rules.step3_surcharge * (step == 3) for price in market.prices.get(fuel, ())] or [0]
        return [sum(pair) for pair in pairwise(padded(prices, MAX_FUEL_PLACES + 2, prices[-1]))]

    return {
        "refill": [market.refill.get(fuel, (0, 0, 0))[step - 1] for fuel in fuels],
        "beyond_cap": [paid(fuel).count(_SOLD_OUT) for fuel in fuels],
        "next_two": [next_two(fuel) for fuel in fuels],
        "price_row": [*map(row, fuels), row(_rebated(fuels), rebate=1)],
    }
