"""Makes the presets in pgsim/data/strategies. Run the steps in this order, each in a process of its own.

python tuning/presets.py balanced         # four players; then again, with the replies that beat it
python tuning/presets.py extras           # the parameters that only some rules bring into play
python tuning/presets.py counts 2 3 5 6   # the other player counts
python tuning/presets.py clogged          # what changes without the discount token
python tuning/presets.py styles           # the presets with a habit

Each carries on from the presets as they are.
"""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import tomli_w
import typer
from habits import measure
from league import Climber, Fixture, climb

from pgsim.loading.catalogue import DATA
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import Strategy, parameters, resolve_strategy
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.model.rules import PROMOS
from pgsim.parallel import progress, workers
from pgsim.training.duel import play_duel
from pgsim.training.space import live_parameters

PRESETS = DATA / "strategies"
CHECK_GAMES = 40_000
CHECK_SEED = 999
CHALLENGER_WEIGHT = 5

# Each style moves these parameters from balanced's values towards the ones given.
STYLES: dict[str, tuple[str, str, dict[str, int]]] = {
    "builder": (
        "Builds early, ahead of its plants, and does not mind going first",
        "cities in rounds 1 to 4",
        {
            "ahead_early": -10,
            "ahead_growth": 0,
            "place_early": -20,
            "city_early": 40,
        },
    ),
    "staller": (
        "Holds its houses back to stay late in the order, and puts off Step 2",
        "place in the order, rounds 2 to 9",
        {
            "place_early": 140,
            "place_mid": 160,
            "place_late": 450,
            "last_place_early": 10,
            "first_place_charge": 20,
            "first_place": 50,
            "stall": 20,
        },
    ),
    "hoarder": (
        "Keeps its plants stocked, and drives the price of fuel up",
        "tokens kept after a round",
        {"stock_trigger": 160, "stock_rounds": 100, "stock_reserve": 0, "stock_first": 60},
    ),
    "tycoon": (
        "Passes over the small plants and waits for big ones",
        "number of the plants bought",
        {
            "stopgap_charge": 19,
            "slot_charge": 12,
            "discount_appetite": -6,
            "keeper_size": 89,
            "first_plant_power": 250,
            "low_first_plant": -65,
        },
    ),
    "bargainer": (
        "Seldom raises, and goes for the discounted plant",
        "price over the number",
        {"bid_shading": 30, "bid_shading_first": 20, "discount_appetite": 15, "stopgap_charge": -3},
    ),
}
DISTANCE = 1.1  # in standard deviations of the habit: a little over what a style must show

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None)


def _fixture(weight: float, **settings: object) -> Fixture:
    return Fixture(resolve_setup(settings), weight)


def _fixtures(players: int) -> list[Fixture]:
    """Mostly the default game, with enough of the others that no arm of a study is foreign to the player."""
    return [
        _fixture(7, players=players),
        _fixture(1, players=players, discount_token=False, map="usa"),
        _fixture(1, players=players, edition="megawatts"),
        _fixture(1, players=players, edition="original"),
    ]


def _live(start: Strategy, fixtures: Sequence[Fixture], held: Sequence[str] = ()) -> tuple[str, ...]:
    return live_parameters(start, [fixture.setup for fixture in fixtures], held)


def _tuned(champion: Climber, fixtures: Sequence[Fixture], games: int, seed: int, rate: float) -> Strategy:
    with workers(), progress(games, "Tuning") as advance:
        for played in climb(champion, fixtures, games, seed, (rate, rate / 3)):
            advance(played)
    found = champion.settled()
    print(play_duel(fixtures[0].setup, found, champion.start, CHECK_GAMES, CHECK_SEED), flush=True)
    return found


def _store(found: Mapping[int, Mapping[str, int]]) -> None:
    """Gives `balanced` these parameters for these player counts. The other counts play as before."""
    path = PRESETS / "balanced.toml"
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    old = table["parameters"]
    table["parameters"] = common = dict(found.get(4, old))
    by_count = {int(count): old | changes for count, changes in table.get("players", {}).items()} | dict(
        found
    )
    table["players"] = {
        str(count): {name: value for name, value in values.items() if value != common[name]}
        for count, values in sorted(by_count.items())
        if count != 4
    }
    path.write_text(tomli_w.dumps(table), encoding="utf-8")


@app.command()
def balanced(
    replies: Annotated[list[Path] | None, typer.Argument()] = None,
    group: list[str] | None = None,
    games: int = 10_000_000,
    seed: int = 1,
    rate: float = 0.025,
) -> None:
    """Each of REPLIES, a file from `pgsim tune --against balanced`, joins the league as a challenger.

    With --group only those groups of parameters move, which allows a higher --rate.
    """
    start, fixtures = resolve_strategy("balanced", 4), _fixtures(4)
    names = _live(
        start, fixtures, [n for n, each in parameters().items() if group and each.group not in group]
    )
    for reply in replies or ():
        challenger = Climber(resolve_strategy(reply, 4), names)
        fixtures.append(Fixture(fixtures[0].setup, CHALLENGER_WEIGHT, challenger))
    _store({4: _tuned(Climber(start, names), fixtures, games, seed, rate).parameters})


@app.command()
def extras(games: int = 1_500_000, seed: int = 2, rate: float = 0.3) -> None:
    start = resolve_strategy("balanced", 4)
    fixtures = [_fixture(3, promos=list(PROMOS)), _fixture(1, map="central-europe"), _fixture(0.5, players=2)]
    champion = Climber(start, _live(start, fixtures, held=_live(start, _fixtures(4))))
    found = _tuned(champion, fixtures, games, seed, rate).parameters
    moved = {name: found[name] for name in champion.names}
    _store({count: {**resolve_strategy("balanced", count).parameters, **moved} for count in PLAYER_COUNTS})


@app.command()
def counts(players: list[int], games: int = 4_000_000, seed: int = 3, rate: float = 0.05) -> None:
    for count in players:
        start, fixtures = resolve_strategy("balanced", count), _fixtures(count)
        _store(
            {count: _tuned(Climber(start, _live(start, fixtures)), fixtures, games, seed, rate).parameters}
        )


@app.command()
def clogged(games: int = 1_000_000, seed: int = 4, rate: float = 0.06) -> None:
    for count in PLAYER_COUNTS:
        start = resolve_strategy("balanced", count)
        fixtures = [
            _fixture(weight, players=count, discount_token=False, culling=culling, unsold_removal=unsold)
            for weight, culling, unsold in ((6, False, False), (1, True, False), (1, False, True))
        ] + [_fixture(1, players=count, edition="original")]
        names = [name for name, each in parameters().items() if each.group == "clogged market"]
        champion = Climber(start, [*names, "wait_without_token", "wait_for_culling"])
        _store({count: _tuned(champion, fixtures, games, seed, rate).parameters})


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
