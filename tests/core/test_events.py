"""The engine's events, and their words."""

import re
from collections import Counter
from pathlib import Path

from pgsim.game.simulator import PROMOS, Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.model.events import COUNTED_EVENTS, EVENTS

RULEBOOK = Path(__file__).parents[2] / "pgsim" / "core" / "rulebook.pxd"
OTHER_NAMES = {
    "north_purchase": "north",
    "promo_drawn": "promos",
    "first_pass_removal": "first_pass_removes",
    "planned_removal": "planned_market",
    "step1_ban": "step1_banned",
    "uranium_sold": "uranium_mines",
    "second_network_begun": "second_network",
}


def test_the_words_are_in_the_order_of_the_cores_events():
    block = RULEBOOK.read_text(encoding="utf-8").partition("cdef enum RuleEvent:")[2].partition("\n\n")[0]
    names = [OTHER_NAMES.get(name, name) for name in re.findall(r"^    (\w+)", block.lower(), re.MULTILINE)]
    assert names.index("counted_events") == len(COUNTED_EVENTS)
    assert [name for name in names if name != "counted_events"] == [event.name for event in EVENTS]


def test_a_listener_hears_what_the_counters_count_and_not_what_a_fork_does():
    simulator = Simulator(resolve_setup({"map": "korea", "players": 2, "culling": True, "promos": PROMOS}))
    rows = simulator.play(1, 0, 10).games
    for game in range(10):
        match = simulator.deal(1, game)
        match.take_events()
        while match.take_turn():
            match.copy().take_turn()
        heard = Counter()
        for occurrence in match.take_events():
            heard[occurrence.event.name] += occurrence.amount
        assert heard["trust"] > 0
        for event in COUNTED_EVENTS:
            assert event.name == "cities_break_ties" or heard[event.name] == rows[f"fired_{event.name}"][game]
