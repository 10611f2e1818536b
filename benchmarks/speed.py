"""The core's speed on one thread, as ratios from interleaved runs.

    python benchmarks/speed.py baseline "build/baseline germany.txt {games}"
    python benchmarks/speed.py rules
    python benchmarks/speed.py expert

The baseline's command must play `{games}` four-player games of Recharged on germany. Its CPU time is
measured from outside, so it need print nothing.
"""

import os
import resource
import shlex
import subprocess
import time
from collections.abc import Callable, Mapping
from statistics import median

import typer

from pgsim.core.engine import vector_paths
from pgsim.game.networks import compiled_network
from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.editions import shipped_pairs
from pgsim.loading.setup import resolve_setup
from pgsim.model.rules import PROMOS

PLAYERS = ("robot", "balanced")

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None)


def _timer(settings: Mapping[str, object], games: int, per_turn: bool = False) -> Callable[[int], float]:
    """Gives the games, or the rounds times seats, of a CPU-second."""
    simulator = Simulator(resolve_setup(settings))

    def speed(seed: int) -> float:
        started = time.thread_time()
        rows = simulator.play(seed, 0, games)
        seconds = time.thread_time() - started
        return (int(rows.games["rounds"].sum()) * simulator.setup.players if per_turn else games) / seconds

    return speed


def _command_speed(command: str, games: int) -> float:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    started = cpu()
    subprocess.run(shlex.split(command.format(games=games)), check=True, stdout=subprocess.DEVNULL)
    return games / (cpu() - started)


@app.command()
def baseline(command: str, runs: int = 9, games: int = 30_000) -> None:
    """Each compiled player's games a CPU-second over the baseline's."""
    if "{games}" not in command:
        command += " {games}"
    timers = {player: _timer({"strategies": player}, games) for player in PLAYERS}
    speeds: dict[str, list[float]] = {name: [] for name in ("baseline", *PLAYERS)}
    for run in range(runs):
        speeds["baseline"].append(_command_speed(command, 2 * games))
        for player, timer in timers.items():
            speeds[player].append(timer(run))
    for name, measured in speeds.items():
        ratios = [own / base for own, base in zip(measured, speeds["baseline"], strict=True)]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{name:9} {median(measured):8,.0f} games a CPU-second, ratio {median(ratios):.2f} ({spread})")


@app.command()
def rules(runs: int = 7, games: int = 500) -> None:
    """The slowest editions, boards and promo sets against the default game, by round and seat."""
    tables = shipped_pairs()
    tables += [{"promos": list(PROMOS)}, *({"promos": [promo]} for promo in PROMOS)]
    tables += [{"beginner": True}, *({"players": players} for players in (2, 3, 5, 6))]
    for player in PLAYERS:
        usual, ratios = _timer({"strategies": player}, games, per_turn=True), []
        for table in tables:
            timer = _timer({**table, "strategies": player}, games, per_turn=True)
            ratios.append((median(timer(run) / usual(run) for run in range(runs)), str(table)))
        print(f"{player}, the slowest of {len(ratios)}:")
        for ratio, name in sorted(ratios)[:4]:
            print(f"  {ratio:.2f}  {name}")


@app.command()
def expert(runs: int = 9, games: int = 150) -> None:
    """Four experts against four `balanced`, on each vector path of this machine."""
    balanced = _timer({}, 80 * games)
    for path in vector_paths():
        os.environ["PGSIM_VECTOR_PATH"] = path
        compiled_network.cache_clear()
        timer = _timer({"strategies": "expert"}, games)
        pairs = [(timer(run), balanced(run)) for run in range(runs)]
        ratios = [usual / own for own, usual in pairs]
        played = signature(Simulator(resolve_setup({"strategies": "expert"})).play(1, 0, games))
        print(
            f"{path:9} {median(own for own, _ in pairs):5,.0f} games a CPU-second, 1/{median(ratios):.0f} of "
            f"balanced's ({min(ratios):.0f} to {max(ratios):.0f}), signature {played}"
        )


if __name__ == "__main__":
    app()
