"""Makes the presets in pgsim/data/strategies. Run the steps in this order, each in a process of its own.

python tuning/presets.py balanced   # four players
python tuning/presets.py extras     # the parameters that only some rules bring into play
python tuning/presets.py counts     # the other player counts
python tuning/presets.py styles     # the presets with a habit
"""

import tomllib
from collections.abc import Mapping
from typing import Any

import tomli_w
import typer
from habits import measure

from pgsim.lab.duel import play_duel
from pgsim.lab.evolution import Arena, live_parameters
from pgsim.lab.tune import evolve
from pgsim.model.library import DATA
from pgsim.model.rules import PROMOS
from pgsim.model.setup import resolve_setup
from pgsim.model.strategy import Strategy, parameters, resolve_strategy

PRESETS = DATA / "strategies"
CHECK_GAMES = 40_000
CHECK_SEED = 999

# Each style moves these parameters from balanced's values towards the ones given.
STYLES: dict[str, tuple[str, str, dict[str, int]]] = {
    "builder": (
        "Builds early, ahead of its plants, and does not mind going first",
        "cities in rounds 1 to 4",
        {
            "ahead_early": -10,
            "ahead_growth": 0,
            "place_early": -20,
            "first_houses": 12,
            "auction_cash_early": 0,
        },
    ),
    "staller": (
        "Holds its houses back to stay late in the order, and puts off Step 2",
        "place in the order, rounds 2 to 9",
        {
            "place_early": 70,
            "place_late": 200,
            "first_place_charge": 20,
            "low_plant": 20,
            "low_first_plant": 250,
            "stall": 10,
        },
    ),
    "hoarder": (
        "Keeps its plants stocked, and drives the price of fuel up",
        "tokens kept after a round",
        {"stock_trigger": 200, "stock_rounds": 100, "stock_reserve": 0, "stock_first": 60},
    ),
    "tycoon": (
        "Passes over the small plants and waits for big ones",
        "number of the plants bought",
        {"stopgap_charge": 30, "slot_charge": 25, "discount_appetite": -10, "keeper_size": 100},
    ),
    "bargainer": (
        "Seldom raises, and goes for the discounted plant",
        "price over the number",
        {"bid_shading": 0, "bid_shading_first": 0, "discount_appetite": 15},
    ),
}
DISTANCE = 1.1  # in standard deviations of the habit: a little over what a style must show

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None)


def _arena(weight: float, **settings: object) -> Arena:
    return Arena(resolve_setup(settings), weight=weight)


def _arenas(players: int) -> list[Arena]:
    """Mostly the default game, with enough of the others that no arm of a study is foreign to the player."""
    return [
        _arena(4, players=players),
        _arena(1, players=players, discount_token=False, map="usa"),
        _arena(1, players=players, edition="megawatts"),
        _arena(1, players=players, edition="original"),
    ]


def _tuned(start: Strategy, arenas: list[Arena], games: int, seed: int, **options: Any) -> Strategy:
    found = evolve(start, arenas, games, seed, **options)
    print(play_duel(arenas[0].setup, found, start, CHECK_GAMES, CHECK_SEED), flush=True)
    return found


def _update_balanced(key: str, values: Mapping[str, Any]) -> None:
    path = PRESETS / "balanced.toml"
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    table[key] = {**table.get(key, {}), **values}
    path.write_text(tomli_w.dumps(table), encoding="utf-8")


@app.command()
def balanced(games: int = 6_000_000, seed: int = 1, spread: float = 0.06) -> None:
    found = _tuned(resolve_strategy("balanced", 4), _arenas(4), games, seed, spread=spread)
    _update_balanced("parameters", found.parameters)


@app.command()
def extras(games: int = 600_000, seed: int = 2) -> None:
    start = resolve_strategy("balanced", 4)
    held = live_parameters(start, [arena.setup for arena in _arenas(4)])
    arenas = [_arena(3, promos=list(PROMOS)), _arena(1, map="central-europe"), _arena(0.5, players=2)]
    _update_balanced("parameters", _tuned(start, arenas, games, seed, spread=0.2, held=held).parameters)


@app.command()
def counts(games: int = 2_400_000, seed: int = 3, spread: float = 0.08) -> None:
    common = resolve_strategy("balanced", 4).parameters
    for players in (2, 3, 5, 6):
        found = _tuned(resolve_strategy("balanced", players), _arenas(players), games, seed, spread=spread)
        changes = {name: value for name, value in found.parameters.items() if value != common[name]}
        _update_balanced("players", {str(players): changes})


@app.command()
def styles() -> None:
    """Each style goes just far enough towards its extreme to show its habit, by bisection."""
    usual = resolve_strategy("balanced", 4).parameters
    for name, (description, habit, extreme) in STYLES.items():

        def blend(share: float, extreme: Mapping[str, int] = extreme) -> dict[str, int]:
            return {
                key: round(usual[key] + share * (extreme[key] - usual[key]))
                for key in parameters()
                if key in extreme
            }

        weak, strong = 0.0, 1.0
        for _ in range(6):
            middle = (weak + strong) / 2
            _, habits = measure({"name": name, **blend(middle)}, games=4000, seed=1)
            weak, strong = (weak, middle) if abs(habits[habit].distance) >= DISTANCE else (middle, strong)
        table = {"format": 1, "description": description, "like": "balanced", "parameters": blend(strong)}
        (PRESETS / f"{name}.toml").write_text(tomli_w.dumps(table), encoding="utf-8")
        print(name, blend(strong), flush=True)


if __name__ == "__main__":
    app()
