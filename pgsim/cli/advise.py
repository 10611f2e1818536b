"""pgsim advise"""

from pgsim.cli import options
from pgsim.cli.outputs import Picture, Sheet, deliver


def command(
    file: options.PositionFile,
    game: options.GameNumber = 1,
    round: options.Round = None,
    move: options.MoveNumber = 1,
    house_rules: options.HouseRules = None,
    games: options.Games = None,
    seed: options.Seed = 1,
    to: Sheet = None,
    picture: Picture = None,
    json: options.Json = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Give the best few moves in a position, and at an auction the most that is worth paying.

    Each move is played on --games times among a varied mix of strong players, by what its seat may know.

    Example:
      pgsim play --records game.jsonl
      pgsim advise game.jsonl --round 4
    """
    from pgsim.real_games import ADVICE_GAMES, advise

    finding = advise(
        file,
        game=game,
        round=round,
        move=move,
        house_rules=house_rules,
        games=games or ADVICE_GAMES,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    deliver(finding, to, picture, json)
