"""A sentence for each single move of a game."""

from collections.abc import Sequence

from pgsim.game import phrases
from pgsim.game.names import Decision
from pgsim.game.records.turns import Turn


def describe_move(turn: Turn, names: Sequence[str]) -> str:
    """What was done in this turn, and who has bought what if it ends an auction."""
    if not turn.number:
        return f"Round {turn.round} begins."
    seat, verb, *what = turn.move
    if turn.decision == Decision.HOUSE_RULE:
        return f"The house rule {seat} {phrases.describe_act(verb, what, turn.after, names)}."
    if turn.decision == Decision.BID or verb == "offer":
        return _bidding(turn, names)
    return f"{names[seat]} {_deed(turn)}."


def _deed(turn: Turn) -> str:
    verb, *what = turn.move[1:]
    match verb:
        case "trust":
            return f"puts a house of the Trust in {turn.city}"
        case "scrap":
            return phrases.describe_scrap(*what)
        case "attach":
            return f"attaches the transformer to plant {what[0]}"
        case "buy" if turn.before.me.stock != turn.after.me.stock:
            where = " in the north" * ("north" in what)
            return f"buys {phrases.describe_tokens(what[0])} for {turn.paid}{where}"
        case "buy":
            return "is done with buying fuel" if turn.before.rules.one_token_turns else "buys no fuel"
        case "build":
            return f"builds in {turn.city} for {turn.paid}{', starting a second network' * (len(what) > 1)}"
        case "fire":
            return phrases.describe_firing(what[0], turn.before, -turn.paid)
        case "sell":
            return phrases.describe_sale(what[0], turn.before, -turn.paid)
    if turn.decision == Decision.OFFER:
        return "passes, and buys no plant in this round"
    return f"ends the turn with {phrases.describe_cities(turn.before.me.cities)}"


def _bidding(turn: Turn, names: Sequence[str]) -> str:
    seat, verb, *what = turn.move
    auction, goes_on = turn.before.auction, turn.after.auction
    card = auction.card if auction else what[0]
    lot, who = phrases.describe_lot(card, turn.before), names[seat]
    if goes_on and goes_on.card == card:
        if verb == "pass":
            return f"{who} drops out of the bidding for {lot}."
        return f"{who} offers {lot} at {what[1]}." if verb == "offer" else f"{who} bids {what[0]} for {lot}."
    if verb != "pass":
        return f"{who} buys {lot} for {what[-1]}."
    if auction is None or auction.leader is None:
        return f"{who} passes too, so nobody buys {lot}."
    return f"{who} drops out, and {names[auction.leader]} buys {lot} for {auction.price}."
