"""Default game counts and task sizes, where a learned player makes each game far slower."""

from pgsim.loading.values import parse_int
from pgsim.model.kinds import KINDS
from pgsim.model.limits import MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.parallel.feedback import notice
from pgsim.words import count


class DefaultGames(int):
    """A default number of games, which `games_to_play` can tell from a number that was asked for."""

    with_experts: int


def default_games(games: int, *, with_experts: int) -> DefaultGames:
    """So many games, and fewer where experts play."""
    default = DefaultGames(games)
    default.with_experts = with_experts
    return default


def games_to_play(games: object, setup: Setup) -> int:
    """The games that were asked for, or else the default that suits these players."""
    if not isinstance(games, DefaultGames):
        return parse_int(games, "games", 1, MAX_GAMES)
    if not (seconds := _learned_seconds(setup)):
        return int(games)
    fewer = max(round(games.with_experts * KINDS["learned"].seconds / seconds), 2)
    notice(
        f"A learned player is slow, so the default is {count(fewer, 'game')}, not {games:,}. --games sets it."
    )
    return fewer


def task_size(usual: int, setup: Setup) -> int:
    """How much to give a task, so that it takes as long as `usual` does with rules of thumb."""
    seconds = _learned_seconds(setup)
    return max(round(usual * KINDS["heuristic"].seconds / seconds), 1) if seconds else usual


def _learned_seconds(setup: Setup) -> float:
    """Those of a game of the slowest player that has a network; 0 if none has."""
    return max(each.traits.seconds * each.traits.has_network for each in setup.strategies)
