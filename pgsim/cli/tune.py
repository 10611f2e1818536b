"""pgsim tune"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.disk import claimed
from pgsim.loading import names
from pgsim.loading.strategy import DEFAULT, parameters, resolve_strategy
from pgsim.loading.strategy_names import named_pair
from pgsim.loading.values import number
from pgsim.model.strategy import Strategy
from pgsim.parallel import notice, workers
from pgsim.training.tune import GAMES, SPREAD, tune_to_file

MOVES_SHOWN = 6


def command(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The strategy file to write.")],
    against: Annotated[
        str | None, typer.Option(metavar="STRATEGY", help="A fixed opponent.  [default: self-play]")
    ] = None,
    edition: options.Edition = None,
    map: options.Map = None,
    players: options.Players = None,
    rules: options.Rules = None,
    strategies: options.Strategies = None,
    seed: options.Seed = 1,
    games: options.Games = None,
    hold: Annotated[
        list[str] | None,
        typer.Option(metavar="PARAMETER", help="Keep a parameter as it is. May be repeated."),
    ] = None,
    spread: Annotated[
        float, typer.Option(metavar="SHARE", help="The first steps' size, as a share of each range.")
    ] = SPREAD,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Search for strong parameters with CMA-ES, starting from --strategy, and write a strategy file.

    It plays 15 million games unless --games says otherwise. If it is stopped, the same command carries
    on. The result is measured on deals that the search never saw.

    Example:
      pgsim tune --map usa --against balanced --games 2e6 --out reply.toml
    """
    setup = options.game_setup(edition, map, players, rules, strategies)
    opponent = None
    if against is not None:
        opponent = resolve_strategy(against, setup.players, Path.cwd())
        if setup.rotations == 1:
            specs = strategies[0] if strategies else DEFAULT, against
            start, opponent = named_pair([setup.strategies[0], opponent], specs)
            setup = setup.with_strategies([start])
    held = [names.match(name, parameters(), "parameter") for name in hold or ()]
    spread = number(spread, "--spread", 0.001, 0.5)
    with claimed(out), workers(jobs, scheduler):
        try:
            tuning = tune_to_file(setup, out, opponent, games or GAMES, seed, spread, held)
        except KeyboardInterrupt:
            notice("Stopped. The same command carries on from the last whole generation.")
            raise
    if json:
        before = tuning.before and asdict(tuning.before)
        options.print_json(asdict(tuning.after) | {"before": before, "out": str(out)})
        return
    print("On fresh deals:", *filter(None, (tuning.before, tuning.after)), sep="\n  ")
    if moves := _largest_moves(setup.strategies[0], tuning.strategy):
        print("Moved most, for their ranges:", *moves, sep="\n  ")
    print(f"Written to {out}")


def _largest_moves(start: Strategy, tuned: Strategy) -> list[str]:
    old, new = start.parameters, tuned.parameters
    moved = [each for name, each in parameters().items() if old[name] != new[name]]
    moved.sort(key=lambda each: -abs(new[each.name] - old[each.name]) / (each.high - each.low))
    return [f"{each.name} from {old[each.name]} to {new[each.name]}" for each in moved[:MOVES_SHOWN]]
