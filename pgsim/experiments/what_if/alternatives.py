"""The alternatives of a what-if: moves and experiments, in words or in the form of a record."""

import re
from collections.abc import Sequence
from typing import Any

from pgsim.errors import IllegalMove, InputError
from pgsim.game.codec import VERBS, whole_number
from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.loading import names
from pgsim.loading.values import short_repr
from pgsim.model.plant import FUELS

Step = list[Any]  # a move of a record, whose seat is None for whoever must decide

EXPERIMENTS = {"get": "get PLANT PRICE", "cash": "cash AMOUNT", "place": "place N"}
ALL_VERBS = dict.fromkeys([*(verb for verbs in VERBS.values() for verb in verbs), *EXPERIMENTS])
FILLERS = (
    "for",
    "at",
    "with",
    "and",
    "plant",
    "plants",
    "in",
    "the",
    "to",
    "nothing",
    "from",
    "mine",
    "mines",
)
_STEP = re.compile(r"(?:(?:seat\s*)?(\d)\s*:?\s*)?(\S+)\s*(.*)", re.IGNORECASE | re.DOTALL)


def read_steps(alternative: object) -> list[Step]:
    """An alternative's steps: from text such as "build Essen; pass", from a move, or from a list of moves."""
    if isinstance(alternative, str):
        return [_from_words(text.strip()) for text in alternative.split(";") if text.strip()]
    if not isinstance(alternative, list | tuple):
        raise InputError(f"an alternative is text or a list of moves, not {short_repr(alternative)}")
    if all(isinstance(step, str | list | tuple) for step in alternative):
        return [step for part in alternative for step in read_steps(part)]
    if len(alternative) < 2:
        raise InputError(f"{short_repr(alternative)} is not a move")
    return [[alternative[0], names.match(alternative[1], ALL_VERBS, "move"), *alternative[2:]]]


def _from_words(text: str) -> Step:
    found = _STEP.fullmatch(text)
    assert found  # any word will do
    seat, verb = found[1] and int(found[1]), names.match(found[2], ALL_VERBS, "move")
    if verb in ("build", "trust"):
        city = re.sub(r"(?i)^in\s+", "", found[3])
        second = verb == "build" and re.fullmatch(r"(?is)(.*[^\s,])[\s,]+new", city)
        return [seat, verb, second[1], "new"] if second else [seat, verb, city]
    words = [word for word in found[3].lower().replace(",", " ").split() if word not in FILLERS]
    items: list[Any] = []
    tokens: dict[str, int] = {}
    for word in words:
        if (fuel := names.find(word, FUELS)) and items and isinstance(items[-1], int):
            tokens[fuel] = tokens.get(fuel, 0) + items.pop()
        else:
            items.append(int(word) if re.fullmatch(r"[+-]?\d{1,9}", word) else word)
    arguments = {"buy": [tokens, *items], "fire": [items, tokens], "scrap": [*items, tokens]}
    if verb == "sell" and not tokens:
        return [seat, verb, items]
    return [seat, verb, *arguments.get(verb, [*items, tokens] if tokens else items)]


def in_words(steps: Sequence[Step]) -> str:
    """The reverse of `read_steps`."""

    def words(item: object) -> str:
        if isinstance(item, dict):
            return " ".join(f"{count} {fuel}" for fuel, count in item.items())
        return " ".join(map(str, item)) if isinstance(item, list | tuple) else str(item)

    return "; ".join(" ".join(filter(None, map(words, step[1:]))) for step in steps)


def in_full_words(steps: Sequence[Step]) -> str:
    """The same with the fillers that make it read well: "buy nothing", "fire 4 10 with 4 coal"."""

    def words(step: Step) -> str:
        if step[1] in ("buy", "fire", "sell") and not step[2]:
            return f"{step[1]} nothing"
        if step[1] in ("fire", "scrap") and step[3]:
            return in_words([[*step[:3], "with", step[3]]])
        return in_words([step])

    return "; ".join(map(words, steps))


def go_on_to_a_player(match: Match) -> None:
    """Pass over the turns of house rules and the break between rounds, or raise IllegalMove at the end."""
    match.let_house_rules_act()
    if match.decision == Decision.ROUND_OVER:
        match.begin_round()
        match.let_house_rules_act()
    if match.decision == Decision.GAME_OVER:
        raise IllegalMove("the game is over")


def take_step(match: Match, step: Step) -> None:
    """Make a move or an experiment, or raise IllegalMove."""
    go_on_to_a_player(match)
    seat, verb, *arguments = step
    seat = match.actor if seat is None else seat
    if verb == "offer" and len(arguments) == 1:
        view = match.view()
        bids = [view.minimum_bid(plant) for plant in view.market if plant.card == arguments[0]]
        arguments += bids or [0]
    if verb not in EXPERIMENTS:
        match.apply([seat, verb, *arguments])
    elif len(arguments) != EXPERIMENTS[verb].count(" "):
        raise IllegalMove(f"write it as {EXPERIMENTS[verb]}")
    else:
        _experiment(match, whole_number(seat), verb, arguments)


def _experiment(match: Match, seat: int, verb: str, arguments: Sequence[Any]) -> None:
    players, amount = len(match.view().order), whole_number(arguments[-1])
    if not 0 <= seat < players:
        raise IllegalMove(f"the seats are 0 to {players - 1}")
    if verb == "cash":
        match.give_cash(seat, amount)
    elif verb == "place":
        if not 1 <= amount <= players:
            raise IllegalMove(f"the places are 1 to {players}")
        match.move_to_place(seat, amount)
    elif (match.decision, match.actor) != (Decision.OFFER, seat):
        raise IllegalMove("a seat can get a plant only at its turn to offer")
    else:
        match.sell(arguments[0], amount)
