"""The best moves in a position, by playouts among the mix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from pgsim.experiments.advice.limit import highest_price
from pgsim.experiments.advice.weighing import at_a_turn, weigh
from pgsim.experiments.playouts import Wins, estimates
from pgsim.experiments.what_if.alternatives import in_full_words
from pgsim.experiments.what_if.source import AnyPosition
from pgsim.game.match import Match
from pgsim.game.mix import Choice, Mix, Move, mix_for
from pgsim.game.names import Decision
from pgsim.model.plant import Card
from pgsim.model.setup import Setup

BEST_FEW = 5
SCREENING_SHARE = 5  # where there are more than a few moves, each first gets a fifth of the playouts


@dataclass(frozen=True)
class Advice:
    """`moves` has the best first. At an auction, `limit` is the most that `card` is worth paying.

    Where it is best to offer no plant, there is no card and the limit is 0.
    """

    position: AnyPosition
    match: Match
    moves: pl.DataFrame
    card: Card | None
    limit: int | None
    games: int
    seed: int


def advice(position: AnyPosition, games: int, seed: int) -> Advice:
    """Each move that is shown is played out `games` times, on playouts that did not choose it."""
    mix, match = mix_for(position.setup), at_a_turn(position.reach()[0])
    choices = _distinct(mix, match)
    if len(choices) > BEST_FEW:
        screened = _weigh(position, choices, (seed, "screening"), -(-games // SCREENING_SHARE)).mean(axis=0)
        choices = [choices[index] for index in np.argsort(-screened, kind="stable")[:BEST_FEW]]
    wins = _weigh(position, choices, (seed, "measuring"), games)
    ranked = np.argsort(-wins.mean(axis=0), kind="stable")
    best_first = [choices[index] for index in ranked]
    moves = [mix.moves_of(match, choice) for choice in best_first]
    card = _card_at_stake(match, moves[0][0])
    no_card = 0 if match.decision == Decision.OFFER else None
    limit = no_card if card is None else _limit(position, match, card, best_first, games, seed)
    return Advice(position, match, _table(match, moves, wins[:, ranked]), card, limit, games, seed)


def _distinct(mix: Mix, match: Match) -> list[Choice]:
    """Of the limits that all begin with the same raise, the expert's own."""
    found: dict[str, Choice] = {}
    for choice in mix.candidates(match):
        found.setdefault(in_full_words(mix.moves_of(match, choice)), choice)
    return list(found.values())


def _weigh(position: AnyPosition, choices: Sequence[Choice], purpose: object, playouts: int) -> Wins:
    """The chances of the seat that must decide, by playout and choice."""
    return weigh(position, partial(_own_chances, position.setup, choices), purpose, playouts)


def _own_chances(setup: Setup, choices: Sequence[Choice], match: Match, key: int, playouts: int) -> Wins:
    return mix_for(setup).weigh(match, choices, match.actor, key, playouts)[:, :, match.actor]


def _card_at_stake(match: Match, best: Move) -> Card | None:
    lot = match.view().auction
    return lot.card if lot else best[2] if best[1] == "offer" else None


def _limit(
    position: AnyPosition, match: Match, card: Card, ranked: Sequence[Choice], games: int, seed: int
) -> int:
    """Where it is best to drop out, that is the standing bid. Otherwise it is at least the best move's."""
    mix, view = mix_for(position.setup), match.view()
    moves = [mix.moves_of(match, choice)[0] for choice in ranked]
    if view.auction and moves[0][1] == "pass":
        return view.auction.price
    others = [choice for choice, move in zip(ranked, moves, strict=True) if move[1:3] != moves[0][1:3]]
    prices = mix.prices(match, card)
    if not others or len(prices) == 1:
        return prices[0]
    return highest_price(position, card, prices, others[0], games, seed)


def _table(match: Match, turns: Sequence[Sequence[Move]], wins: Wins) -> pl.DataFrame:
    """`loss` is against the best move. With one token a turn, `basket` is what the move is the start of."""
    by_token = match.decision == Decision.BUY and match.view().rules.one_token_turns
    words = pl.DataFrame(
        {"move": [in_full_words(_first_token(turn) if by_token else turn) for turn in turns]}
    )
    if by_token:
        words = words.with_columns(
            basket=pl.Series([in_full_words(turn).removeprefix("buy ") for turn in turns])
        )
    chances = estimates(list(wins.T)).rename({"estimate": "win_share"})
    losses = estimates(list((wins[:, :1] - wins[:, 1:]).T), gains=True) if len(turns) > 1 else chances.clear()
    none = pl.DataFrame([[None] * 3], dict.fromkeys(("loss", "loss_low", "loss_high"), float), orient="row")
    losses.columns = none.columns
    return pl.concat([words, chances, pl.concat([none, losses])], how="horizontal")


def _first_token(turn: Sequence[Move]) -> list[Move]:
    [[seat, verb, tokens, *side]] = turn
    return [[seat, verb, dict.fromkeys(list(tokens)[:1], 1), *side]]
