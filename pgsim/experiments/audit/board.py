"""How often each link is paid for, and each city built in."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from pgsim.experiments.experiment import Experiment, Tables
from pgsim.experiments.forks import ForkRow, RealGame
from pgsim.model.board import Board, Zone, routes, zone_cities
from pgsim.stats.by_deal import mean_by_deal

_COLUMNS = {"city": str, "other": str, "used": float}
_HOPS = 1000  # more than any route has


@lru_cache(maxsize=1024)
def _cheapest_routes(board: Board, zone: Zone) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
    """Their lengths, and the city before the last on each. Of two that cost alike, that with fewer links."""
    index = {city: number for number, city in enumerate(zone_cities(board, zone))}
    lengths = np.zeros((len(index), len(index)))
    for one, other, cost in board.links:
        for start, end in ((one, other), (other, one)) if one in index and other in index else ():
            lengths[index[start], index[end]] = (cost + board.tolls.get(end, 0)) * _HOPS + 1
    found: tuple[NDArray[np.float64], NDArray[np.int32]] = shortest_path(lengths, return_predecessors=True)
    return found


def links_to(
    board: Board, zone: Zone, network: Sequence[str], city: str, cap: int | None
) -> set[frozenset[str]]:
    """The links that a network pays for to reach a city: none if the cap on a route is cheaper."""
    cities, (lengths, before) = zone_cities(board, zone), _cheapest_routes(board, zone)
    end = cities.index(city)
    start = min(map(cities.index, network), key=lambda own: lengths[own, end])
    if cap is not None and lengths[start, end] >= (cap + 1) * _HOPS:
        return set()
    links = set()
    while end != start:
        links.add(frozenset((cities[end], cities[end := before[start, end]])))
    return links


def survey_board(game: RealGame) -> Iterator[ForkRow]:
    """(city, other city, whether paid for) for each link in play, and (city, None, whether built in)."""
    board, zone = game.setup.board, game.match.view(0).zone
    networks: dict[int, list[str]] = {}
    paid: set[frozenset[str]] = set()
    for seat, verb, *what in (move for entry in game.match.play_rounds() for move in entry["moves"]):
        if verb == "build":
            if seat in networks and len(what) == 1:
                paid |= links_to(board, zone, networks[seat], what[0], game.setup.rules.route_cap)
            networks.setdefault(seat, []).append(what[0])
    cities, built = zone_cities(board, zone), {city for network in networks.values() for city in network}
    yield from ((a, b, float({a, b} in paid)) for a, b, _ in board.links if a in cities and b in cities)
    yield from ((city, None, float(city in built)) for city in cities)


def board_use(experiment: Experiment, games: int) -> Tables:
    """`links` and `cities`, the least used first. A share is of the games in which it is `in_play`."""
    board, before = experiment.setup.board, experiment.forked
    rows = experiment.rows(survey_board, _COLUMNS, games, "Following the building")
    used = mean_by_deal(rows, "used", ["city", "other"], share=True).select(
        "city", "other", "estimate", "low", "high", in_play=pl.col("rows") / (experiment.forked - before)
    )
    links = pl.DataFrame(
        [(*link, _detour(board, *link)) for link in board.links],
        {"city": str, "other": str, "cost": int, "detour": int},
        orient="row",
    )
    regions = [(city, region) for region, cities in board.regions.items() for city in cities]
    cities = pl.DataFrame(regions, ["city", "region"], orient="row")
    links = _with_use(links, used, ["city", "other"], "paid_for")
    cities = _with_use(cities, used.filter(pl.col("other").is_null()).drop("other"), ["city"], "built_in")
    saved = (pl.col("detour") - pl.col("cost")).fill_null(0)
    return {
        "links": links.sort("paid_for", saved, "city", "other", nulls_last=True),
        "cities": cities.sort("built_in", "city", nulls_last=True),
    }


def _with_use(rows: pl.DataFrame, used: pl.DataFrame, keys: list[str], name: str) -> pl.DataFrame:
    named = used.rename({"estimate": name, "low": f"{name}_low", "high": f"{name}_high"})
    return rows.join(named, keys, how="left").with_columns(pl.col("in_play").fill_null(0))


def _detour(board: Board, one: str, other: str, cost: int) -> int | None:
    """The cheapest route between a link's cities on the whole board, if that is not the link."""
    route = routes(board, board.regions)[board.cities.index(one), board.cities.index(other)]
    cheapest = int(route) - board.tolls.get(other, 0)
    return cheapest if cheapest < cost else None
