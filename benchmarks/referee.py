"""Have an independent checker read pgsim's own games.

python -m benchmarks.referee "path/to/checker --its-options" --games 20000

The checker is given one file of records, and its exit status becomes this script's. The games go round
every edition, board and player count. Switches, promo cards, players, and a map and plants of the
user's own are mixed in at random.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Any

from pgsim.errors import InputError
from pgsim.game.records.files import write_records
from pgsim.game.simulator import Simulator
from pgsim.loading.editions import shipped_pairs
from pgsim.loading.setup import resolve_setup
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.model.rules import PROMOS
from pgsim.model.setup import Setup
from tools.random_rules import house_rules, map_switches, some_of

Settings = dict[str, Any]

SWITCHES = (
    "discount_token",
    "culling",
    "unsold_removal",
    "step2_in_bureaucracy",
    "step2_replaced",
    "cities_break_ties",
    "nuclear_phase_out",
    "coal_storage",
    "fifth_eco_on_sale",
    "smallest_leaves_each_round",
    "trust",
)
PLAYERS = ("robot", "balanced", {"name": "noisy", "noise": 15}, {"name": "wild", "noise": 50})


def shipped_games() -> list[Settings]:
    """Every edition, on every board that it plays on, with every player count."""
    return [pair | {"players": players} for pair in shipped_pairs() for players in PLAYER_COUNTS]


def own_map(random: Random) -> Settings:
    """A grid of 60 cities in six regions, with links at random costs."""
    cities = [(f"Città {x}/{y}", f"strip {x // 2}") for x in range(12) for y in range(5)]
    pairs = [(n, n + 5) for n in range(55)] + [(n, n + 1) for n in range(60) if n % 5 < 4]
    links = [(cities[a][0], cities[b][0], random.randrange(20)) for a, b in pairs]
    return {"name": "grid", "cities": cities, "links": links}


def own_plants(random: Random) -> Settings:
    """Some plants changed, some added, and one left out."""
    kinds = ("coal", "oil", "uranium", "hybrid", "eco")
    fuels = {number: random.choice(kinds) for number in random.sample(range(16, 60), 8)}
    changes = {
        number: [fuel, random.randint(1, 3) * (fuel != "eco"), number // 8 + random.randrange(2)]
        for number, fuel in fuels.items()
    }
    return {"plant_changes": changes, "plants_out": [random.randint(28, 38)]}


def mixed_in(random: Random, game: Settings, strategies: Sequence[object]) -> Settings:
    """The changes to one shipped game."""
    players = game["players"]
    changes: Settings = {"strategies": random.choices(strategies, k=random.choice((1, players)))}
    if random.random() < 0.6:
        changes |= {switch: random.random() < 0.5 for switch in random.sample(SWITCHES, 5)}
    if random.random() < 0.5:
        changes["discount_minimum"] = random.choice((1, 1, 4, 9, 30))
        changes["discount_share"] = random.choice((0, 0, 33, 50, 100))
        changes["discount_removal"] = random.random() < 0.5
    if random.random() < 0.6:
        changes["promos"] = random.sample(PROMOS, random.randint(1, len(PROMOS)))
    rarer = [
        {"beginner": True},
        {"opening_market": random.choice(("fixed", "random"))},
        {"step2_cities": random.randint(2, 14)},
        {"plant_limit": random.randint(2, 5)},
        {"start_money": random.randint(30, 120), "start_bonus": random.choices(range(10), k=players)},
        own_plants(random),
        *[{"map": own_map(random)}] * (game["edition"] != "deluxe"),
    ]
    for change in rarer:
        if random.random() < 0.1:
            changes |= change
    return changes


def mixed_setup(random: Random, game: Settings, strategies: Sequence[object]) -> Setup:
    """With some map switches and house rules too. What cannot be played is drawn again."""
    while True:
        with suppress(InputError):
            changed = game | mixed_in(random, game, strategies)
            setup, rate = resolve_setup(changed), random.choice((0, 0.05, 0.15, 0.4))
            lent = some_of(random, [*map_switches(random, setup), *house_rules(random, setup)], rate)
            return resolve_setup(changed | lent)


def finished_games(seed: int, each: int, strategies: Sequence[object]) -> Iterator[dict[str, Any]]:
    """Records without end, `each` from a set-up."""
    random, games = Random(seed), shipped_games()
    for lap in count():
        for game in random.sample(games, len(games)):
            simulator = Simulator(mixed_setup(random, game, strategies))
            first = lap * each
            records = (simulator.record(seed, number) for number in range(first, first + each))
            yield from (record for record in records if "result" in record)


def main() -> int:
    """Write the games, and run the checker on them."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checker", help="its command; the file of records is added at the end")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--each", type=int, default=10, help="games from each set-up")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--strategy", action="append", help="seat only these; may be repeated")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="keep the records here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = options.keep or Path(folder, "games.jsonl")
        games = finished_games(options.seed, options.each, options.strategy or PLAYERS)
        write_records(path, islice(games, options.games))
        return subprocess.run([*shlex.split(options.checker), str(path)], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
