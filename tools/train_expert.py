"""Make the shipped weights of `expert` from nothing: python -m tools.train_expert

It takes about an hour of CPU. If it is stopped, the same command carries on.
After boards or inputs have been added, `--start expert` goes on from the shipped weights instead.
"""

import argparse
import shutil
from pathlib import Path
from random import Random
from typing import Any

import tomli_w

from pgsim.errors import InputError
from pgsim.loading.catalogue import PRESETS
from pgsim.loading.editions import shipped_pairs
from pgsim.loading.networks import network_table
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import EXPERT, FORMAT, resolve_strategy
from pgsim.loading.text import write_text
from pgsim.model.network import Network
from pgsim.model.rules import PROMOS
from pgsim.model.setup import Setup
from pgsim.training.train.learner import Learning
from pgsim.training.train.loop import Schedule, train_network
from pgsim.training.train.self_play import SelfPlay
from tools.random_rules import house_rules, map_switches, some_of

GAMES = 840_000
TABLES = 1000
USUAL_SHARE, MARKET_SHARE = 0.12, 0.05  # of the tables: the default game, and that with other market rules
PLAYER_COUNTS = (2, 2, 3, 3, 4, 4, 4, 5, 5, 6, 6)
DESCRIPTION = "The learned player: a small network judges the table after each move. Strong, and slower"
PROGRESS = Path(__file__).parents[1] / "build" / "expert-progress"
LEARNING = Learning(averaged_steps=150)
FIXED_OPENING, HOME_BOARDS = ("original", "megawatts"), ("germany", "france")


def market_rules(random: Random) -> dict[str, Any]:
    """Any of the rules that clear the plant market, or none of them."""
    rules: dict[str, Any] = {switch: random.random() < 0.35 for switch in ("culling", "unsold_removal")}
    rules["discount_token"] = random.random() < 0.5
    return rules | random.choice(
        [{}, {"discount_share": 100}, {"discount_removal": False}, {"discount_share": 50}]
    )


def changed_rules(random: Random, game: Setup) -> dict[str, Any]:
    """Changes of the kinds that studies make, each at its own rate."""
    rules = game.rules
    changes = [
        (0.20, {"promos": random.sample(PROMOS, random.randint(3, len(PROMOS)))}),
        (0.15, market_rules(random)),
        (0.08, {"end_cities": rules.end_cities + random.choice((-2, -1, 1))}),
        (0.05, {"step2_cities": rules.step2_cities + random.choice((-2, -1, 1, 2))}),
        (0.05, {"start_money": random.randint(35, 80)}),
        (0.03, {"beginner": True}),
        (0.10, some_of(random, map_switches(random, game), 0.08)),
        (0.16, random.choice(house_rules(random, game))),
        (0.10, {"trust": not rules.trust} if game.players == 2 else {}),
    ]
    return {key: value for rate, change in changes if random.random() < rate for key, value in change.items()}


def draw_table(random: Random, pairs: list[dict[str, Any]]) -> Setup:
    """One of the tables that the expert learns at."""
    roll = random.random()
    if roll < USUAL_SHARE + MARKET_SHARE:
        return resolve_setup({} if roll < USUAL_SHARE else market_rules(random))
    game = random.choice(pairs) | {"players": random.choice(PLAYER_COUNTS)}
    try:
        return resolve_setup(game | changed_rules(random, resolve_setup(game)))
    except InputError:  # the changes do not fit this game
        return resolve_setup(game)


def draw_finishing_table(random: Random, pairs: list[dict[str, Any]]) -> Setup:
    """A third have a fixed opening market, where a mistake in round 1 is the same in every game."""
    if random.random() < 0.67:
        return draw_table(random, pairs)
    boards = HOME_BOARDS if random.random() < 0.5 else [pair["map"] for pair in pairs]
    fixed = [pair for pair in pairs if pair["edition"] in FIXED_OPENING and pair["map"] in boards]
    return resolve_setup(random.choice(fixed) | {"players": random.choice((2, 2, 5, 6, 6))})


def learn(start: Network | None, games: int) -> Network:
    """The first stage. From nothing, it begins by watching."""
    random, pairs = Random(1), shipped_pairs()
    self_play = SelfPlay([draw_table(random, pairs) for _ in range(TABLES)], None, seed=1)
    watched, rate = (0, 1.2e-3) if start else (games // 50, 3e-3)
    schedule = Schedule(games, watched, rate, 8e-5, learning=LEARNING)
    return train_network(self_play, start, schedule, PROGRESS / "learning")


def finish(network: Network, games: int) -> Network:
    """The second stage, in smaller steps."""
    random, pairs = Random(2), shipped_pairs()
    self_play = SelfPlay([draw_finishing_table(random, pairs) for _ in range(TABLES)], None, seed=2)
    return train_network(
        self_play, network, Schedule(games, 0, 4e-4, 5e-5, learning=LEARNING), PROGRESS / "finishing"
    )


def main() -> None:
    """Train, and write the preset."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--out", type=Path, default=PRESETS.folder / f"{EXPERT}.toml")
    parser.add_argument("--start", help="a learned player to go on from")
    options = parser.parse_args()
    start = resolve_strategy(options.start, 4).network if options.start else None
    network = finish(learn(start, options.games * 6 // 7), options.games // 7)
    preset = {
        "format": FORMAT,
        "description": DESCRIPTION,
        "kind": "learned",
        "network": network_table(network),
    }
    write_text(options.out, tomli_w.dumps(preset, multiline_strings=True))
    shutil.rmtree(PROGRESS)


if __name__ == "__main__":
    main()
