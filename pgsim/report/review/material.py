"""What does not change in a game, as the page draws it: the board and the fuel tracks."""

from collections.abc import Mapping, Sequence
from typing import Any

from pgsim.game.view import View
from pgsim.model.board import zone_cities
from pgsim.report.review.layout import lay_out


def board_data(view: View) -> dict[str, Any]:
    """The zone's regions, cities and links. A toll follows its city's name."""
    board = view.board
    cities = zone_cities(board, view.zone)
    labels = {city: f"{city} ({board.tolls[city]})" if city in board.tolls else city for city in cities}
    places, size = lay_out(board, labels)
    return {
        "size": size,
        "regions": [(region, board.regions[region]) for region in view.zone],
        "cities": [(city, labels[city], *places[city], _spaces(view, city)) for city in cities],
        "links": [link for link in board.links if link[0] in places and link[1] in places],
        "tolls": bool(board.tolls),
    }


def fuel_tracks(view: View) -> dict[str, Mapping[str, Sequence[int]]]:
    """Each market's prices by fuel, cheapest first. A glut's fuel slides along its track, so it gets none."""
    rules = view.rules
    markets = {"fuel": rules.prices, "north": rules.north.prices if rules.north else {}}
    return {
        market: {fuel: track for fuel, track in prices.items() if fuel not in rules.glut}
        for market, prices in markets.items()
    }


def _spaces(view: View, city: str) -> list[tuple[int, int]]:
    """The cost of each space for a house, and the Step in which it opens."""
    by_step = view.rules.city_spaces.get(city) or [(cost,) for cost in view.rules.house_costs]
    return [(cost, step) for step, costs in enumerate(by_step, 1) for cost in costs]
