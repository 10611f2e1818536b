"""A review's mistakes in the game's words, for its page and its short text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from pgsim.errors import InputError
from pgsim.experiments.review.result import Review
from pgsim.experiments.what_if.alternatives import Step, read_steps
from pgsim.game.names import Decision
from pgsim.game.phrases import describe_cards, describe_tokens
from pgsim.game.records.turns import Turn
from pgsim.report import wording
from pgsim.study.metrics.metric import SHARE
from pgsim.words import count, joined

POINTS = "Costs are in percentage points of the player's chance of winning, with 95% confidence intervals."


@dataclass(frozen=True)
class Mistake:
    """`played` and `better` would follow "chose to"."""

    round: int
    move: int
    seat: int
    played: str
    better: str
    cost: str
    interval: str


def worded_mistakes(review: Review, turns: Iterable[Turn]) -> list[Mistake]:
    """Worst first. A move's words depend on its turn: a pass may end a bidding or a seat's building."""
    by_place = {(turn.round, turn.number): turn for turn in turns}
    mistakes = []
    for row in review.mistakes.iter_rows(named=True):
        turn, cost = by_place[row["round"], row["move"]], {**row, "estimate": row["cost"]}
        played, better = (_in_words(row[key], turn) for key in ("played", "better"))
        figures = (wording.number(cost[key], SHARE, wording.decimals(cost, SHARE)) for key in ("low", "high"))
        size = wording.estimate(cost, SHARE).removesuffix("%")
        mistakes.append(
            Mistake(turn.round, turn.number, row["seat"], played, better, size, " to ".join(figures))
        )
    return mistakes


def summary(review: Review) -> str:
    """How many decisions were judged, and how many were mistakes."""
    judged, found = count(review.decisions, "decision"), review.mistakes.height
    if not review.decisions:
        return "The record has no decision to judge."
    if not found:
        return f"No mistake is confirmed in the {judged} judged."
    return f"{count(found, 'mistake')} {'is' if found == 1 else 'are'} confirmed in the {judged} judged."


def _in_words(alternative: str, turn: Turn) -> str:
    """Text that is no list of moves is shown as it is."""
    try:
        steps = read_steps(alternative)
    except InputError:
        return alternative
    if turn.decision == Decision.BUILD and {step[1] for step in steps} <= {"build", "pass"}:
        return _building(steps)
    parts = [_run_of(verb, list(run), turn) for verb, run in groupby(steps, lambda step: step[1])]
    return ", then ".join(parts) if parts and all(parts) else alternative


def _building(steps: Sequence[Step]) -> str:
    cities = [f"{step[2]}{' (a second network)' * (len(step) > 3)}" for step in steps if step[1] == "build"]
    return f"build in {joined(cities)}" if cities else "build nothing"


def _run_of(verb: str, steps: Sequence[Step], turn: Turn) -> str:
    """Of several bids in a row, only the last matters."""
    parts = [_step(step, turn) for step in (steps[-1:] if verb in ("bid", "pass") else steps)]
    return ", then ".join(parts) if all(parts) else ""


def _step(step: Step, turn: Turn) -> str:
    """One move; empty if it has none of the usual forms."""
    auction = turn.before.auction
    lot = f" for {_lot(auction.card)}" if auction else ""
    match step[1:]:
        case ["pass"]:
            return f"drop out of the bidding{lot}" if auction else "pass"
        case ["offer", card, *bid] if len(bid) < 2:
            return f"offer plant {card}" + (f" at {bid[0]}" if bid else "")
        case ["bid", int(amount)]:
            return f"bid {amount}{lot}"
        case ["scrap", card, dict(lost)]:
            return f"scrap plant {card}" + (f" and give up {describe_tokens(lost)}" if lost else "")
        case ["attach", card]:
            return f"attach the transformer to plant {card}"
        case ["buy", dict(tokens), *side] if side in ([], ["north"]):
            return f"buy {describe_tokens(tokens)}{' in the north' * len(side)}" if tokens else "buy no fuel"
        case ["fire", list(plants), dict(tokens)]:
            fuel = f" with {describe_tokens(tokens)}" if tokens else ""
            return f"fire {describe_cards('plant', plants)}{fuel}" if plants else "fire no plant"
        case ["sell", list(mines)]:
            return f"sell from {describe_cards('mine', mines)}" if mines else "sell no uranium"
        case ["trust", city]:
            return f"put a house of the Trust in {city}"
    return ""


def _lot(card: int | str) -> str:
    return f"plant {card}" if isinstance(card, int) or card == "flux" else f"the {card.replace('-', ' ')}"
