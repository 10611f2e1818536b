"""Finds the site's cities on a board of pgsim's, although the site misspells many."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

from pgsim.game.site.state import SiteMap
from pgsim.loading.names import fold
from pgsim.model.board import Board, Link

# Of a likeness from 0 to 2. Neither a somewhat similar name nor a link or two is enough alone.
_LEAST_LIKENESS = 0.85

Links = Mapping[str, set[tuple[str, int]]]  # each city's neighbours, with the costs


def match_cities(site: SiteMap, board: Board) -> dict[str, str]:
    """The board's name for each of the site's cities that it has.

    Names that differ only in case, accents and spaces match at once. The others match by their spelling and
    their links to the cities found so far, the surest first.
    """
    free = {fold(city): city for city in board.cities}
    found = {city.name: free.pop(fold(city.name)) for city in site.cities if fold(city.name) in free}
    theirs, ours = _links((*link.nodes, link.cost) for link in site.connections), _links(board.links)
    spelling = {
        (city.name, candidate): SequenceMatcher(None, fold(city.name), folded).ratio()
        for city in site.cities
        if city.name not in found
        for folded, candidate in free.items()
    }
    while spelling:
        likeness, name, city = max(
            (ratio + _shared_links(theirs[name], ours[city], found), name, city)
            for (name, city), ratio in spelling.items()
        )
        if likeness < _LEAST_LIKENESS:
            break
        found[name] = city
        spelling = {pair: ratio for pair, ratio in spelling.items() if name != pair[0] and city != pair[1]}
    return found


def _links(links: Iterable[Link]) -> Links:
    by_city = defaultdict(set)
    for a, b, cost in links:
        by_city[a].add((b, cost))
        by_city[b].add((a, cost))
    return by_city


def _shared_links(
    theirs: set[tuple[str, int]], ours: set[tuple[str, int]], found: Mapping[str, str]
) -> float:
    """The share of a city's links to cities already found that the candidate has too."""
    known = {(found[city], cost) for city, cost in theirs if city in found}
    return len(known & ours) / len(known) if known else 0.0
