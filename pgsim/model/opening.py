"""Where the set-up puts the plants, as far as the rules fix it."""

from collections.abc import Iterable

from pgsim.model.plant import Plant
from pgsim.model.rules import Rules

LOWEST_OPENING_PLANT = 3
NEAR_TOP_OTHERS = 3  # the cards that the plants of near_top are shuffled with
STEP3_PILE = range(31, 36)  # the plants that a sorted deck shuffles with the Step 3 card


def box(rules: Rules, plants: Iterable[Plant]) -> list[int]:
    """The plants that are dealt or removed unseen."""
    return [plant.number for plant in plants if plant.number not in rules.step2_cards]


def stacked(rules: Rules) -> tuple[int, ...]:
    """The plants with a fixed place on the deck, under any plug cards that go on top."""
    return {"fixed": rules.top_cards, "random": rules.under_top_card}.get(rules.opening_market, ())


def lowest_market(rules: Rules, plants: Iterable[Plant]) -> list[int]:
    """The first market of a fixed or a sorted opening."""
    free = [n for n in box(rules, plants) if n >= LOWEST_OPENING_PLANT and n not in stacked(rules)]
    return free[: rules.market_size]


def near_top(rules: Rules, plants: Iterable[Plant]) -> set[int]:
    """Those of `near_top` that this opening shuffles in near the top."""
    if rules.opening_market != "fixed":
        return set()
    return set(rules.near_top) - {*lowest_market(rules, plants), *rules.top_cards, *rules.step2_cards}
