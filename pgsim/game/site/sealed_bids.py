"""Writes an auction by sealed bids as an open one with the same winner and price."""

from collections.abc import Mapping


def open_bids(limits: Mapping[int, int], minimum: int) -> dict[int, int]:
    """The one open bid of each seat that makes any, from its sealed bid.

    Both go clockwise from the opener, and a seat that passed has a limit of 0. The seats before the winner
    bid their limits, as far as each beats the last, and the winner then bids the price.
    """
    winner = max(limits, key=limits.__getitem__)  # the first of equals
    bids: dict[int, int] = {}
    for seat, limit in limits.items():
        if seat == winner:
            break
        if limit > max(bids.values(), default=0):
            bids[seat] = limit
    runner_up = max(limit for seat, limit in limits.items() if seat != winner)
    price = max(minimum, runner_up, max(bids.values(), default=0) + 1)
    return bids | {winner: min(price, limits[winner])}
