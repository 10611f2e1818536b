"""The best moves in a position, by playouts among the mix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
import polars as pl

from pgsim.experiments.playouts import Wins, estimates, key_of
from pgsim.experiments.what_if.alternatives import go_on_to_a_player, in_words
from pgsim.experiments.what_if.source import AnyPosition, as_input_error
from pgsim.game.match import Match
from pgsim.game.mix import Choice, Mix, Move, mix_for
from pgsim.game.names import Decision
from pgsim.model.plant import Card
from pgsim.parallel import map_unordered, pieces

BEST_FEW = 5
TASK_PLAYOUTS = 100
SCREENING_SHARE = 5  # where there are more than a few moves, each first gets a fifth of the playouts


@dataclass(frozen=True)
class Advice:
    """`moves` has the best first. At an auction, `limit` is the most that `card` is worth paying."""

    position: AnyPosition
    match: Match
    moves: pl.DataFrame
    card: Card | None
    limit: int | None
    games: int
    seed: int


def advice(position: AnyPosition, games: int, seed: int) -> Advice:
    """Each move that is shown is played on `games` times, on playouts that did not choose it."""
    mix, match = mix_for(position.setup), _at_a_turn(position.reach()[0])
    choices = _distinct(mix, match)
    if len(choices) > BEST_FEW:
        screened = _weigh(position, choices, (seed, "screening"), -(-games // SCREENING_SHARE)).mean(axis=0)
        choices = [choices[index] for index in np.argsort(-screened, kind="stable")[:BEST_FEW]]
    wins = _weigh(position, choices, (seed, "measuring"), games)
    ranked = np.argsort(-wins.mean(axis=0), kind="stable")
    moves = [mix.moves_of(match, choices[index]) for index in ranked]
    card = _card_at_stake(match, moves[0][0])
    limit = None if card is None else _limit(mix, match, card, moves[0][0])
    return Advice(position, match, _table(match, moves, wins[:, ranked]), card, limit, games, seed)


def _at_a_turn(match: Match) -> Match:
    with as_input_error():
        go_on_to_a_player(match)
    return match


def _distinct(mix: Mix, match: Match) -> list[Choice]:
    """Of the limits that all begin with the same raise, the expert's own."""
    found: dict[str, Choice] = {}
    for choice in mix.candidates(match):
        found.setdefault(in_words(mix.moves_of(match, choice)), choice)
    return list(found.values())


def _weigh(position: AnyPosition, choices: Sequence[Choice], purpose: object, playouts: int) -> Wins:
    """The chances of the seat that must decide, by playout and choice."""
    play = partial(_play, position, choices, purpose)
    tasks = pieces(range(playouts), TASK_PLAYOUTS)
    done = dict(map_unordered(play, tasks, processes=position.setup.runs_python))
    return np.concatenate([done[first] for first in sorted(done)])


def _play(
    position: AnyPosition, choices: Sequence[Choice], purpose: object, playouts: range
) -> tuple[int, Wins]:
    matches, weights = zip(*position.readings(), strict=True)
    drawn = Random(key_of(purpose, playouts.start)).choices(range(len(matches)), weights, k=len(playouts))
    wins = []
    for reading, times in Counter(drawn).items():
        match, key = _at_a_turn(matches[reading]), key_of(purpose, playouts.start, reading)
        wins.append(mix_for(position.setup).weigh(match, choices, match.actor, key, times)[:, :, match.actor])
    return playouts.start, np.concatenate(wins)


def _card_at_stake(match: Match, best: Move) -> Card | None:
    lot = match.view().auction
    return lot.card if lot else best[2] if best[1] == "offer" else None


def _limit(mix: Mix, match: Match, card: Card, best: Move) -> int:
    """The expert's, kept in line with the playouts: at least the best move's bid, or below the next one."""
    view, limit = match.view(), mix.limit(match, card)
    if best[1] == "pass":
        return min(limit or view.auction.price, view.auction.price) if view.auction else 0
    return max(min(limit, view.me.money), int(best[-1]))


def _table(match: Match, turns: Sequence[Sequence[Move]], wins: Wins) -> pl.DataFrame:
    """`loss` is against the best move. With one token a turn, `basket` is what the move is the start of."""
    by_token = match.decision == Decision.BUY and match.view().rules.one_token_turns
    words = pl.DataFrame({"move": [in_words(_first_token(turn) if by_token else turn) for turn in turns]})
    if by_token:
        words = words.with_columns(basket=pl.Series([in_words(turn).removeprefix("buy ") for turn in turns]))
    chances = estimates(list(wins.T)).rename({"estimate": "win_share"})
    losses = estimates(list((wins[:, :1] - wins[:, 1:]).T), gains=True) if len(turns) > 1 else chances.clear()
    none = pl.DataFrame([[None] * 3], dict.fromkeys(("loss", "loss_low", "loss_high"), float), orient="row")
    losses.columns = none.columns
    return pl.concat([words, chances, pl.concat([none, losses])], how="horizontal")


def _first_token(turn: Sequence[Move]) -> list[Move]:
    [[seat, verb, tokens, *side]] = turn
    return [[seat, verb, dict.fromkeys(list(tokens)[:1], 1), *side]]
