"""The map of a game: one of pgsim's where the zone is the same, or else the site's own board."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pgsim.errors import InputError
from pgsim.game.site.cities import match_cities
from pgsim.game.site.state import SiteMap, State
from pgsim.loading import names
from pgsim.loading.boards import LINKS, build_board, change_tolls, region_rows
from pgsim.loading.catalogue import MAPS
from pgsim.loading.maps import load_map
from pgsim.loading.values import error_context, short_repr
from pgsim.model.board import Board, routes, zone_cities
from pgsim.model.limits import MAX_ZONE_CITIES
from pgsim.words import listed


@dataclass(frozen=True)
class PlayedBoard:
    """The site's zone in pgsim's names, beside the shipped board whose rules it is played by."""

    shipped: Board
    zone: Board
    city_names: Mapping[str, str]  # by the site's name

    @property
    def is_shipped(self) -> bool:
        """Whether the zone is whole regions of the shipped board, with the same cost for every route."""
        regions = self.zone.regions
        return zone_cities(self.shipped, regions) == self.zone.cities and np.array_equal(
            routes(self.shipped, regions), routes(self.zone, regions)
        )

    def as_recorded(self) -> dict[str, Any]:
        """A record's `board`: the zone, and the shipped regions outside it, as the map's rules name them."""
        inside, regions = set(self.zone.cities), dict[str, list[str]]()
        for region, cities in self.shipped.regions.items():
            if region not in self.zone.regions and (rest := [city for city in cities if city not in inside]):
                regions[region] = rest
        outside = {city for cities in regions.values() for city in cities}
        kept = [
            link for link in self.shipped.links if outside & {*link[:2]} and {*link[:2]} <= inside | outside
        ]
        regions |= {region: list(cities) for region, cities in self.zone.regions.items()}
        tolls = {"tolls": dict(self.zone.tolls)} if self.zone.tolls else {}
        return {"regions": regions, "links": [list(link) for link in (*self.zone.links, *kept)], **tolls}

    def differences(self) -> list[str]:
        """The cities and links that only one of the two has, or at another cost."""
        ours = set(zone_cities(self.shipped, self.zone.regions))
        links = {link for link in self.shipped.links if {*link[:2]} <= ours} ^ set(self.zone.links)
        tolls = {city for city in ours if self.shipped.tolls.get(city) != self.zone.tolls.get(city)}
        cities = sorted(ours ^ set(self.zone.cities) | tolls)
        return [*cities, *sorted({f"{a} to {b}" for a, b, _ in links})]


def find_board(state: State, edition: str) -> PlayedBoard:
    """Where pgsim has a classic and a redrawn board of the map, the one that is more like the site's."""
    if len(state.map.cities) > MAX_ZONE_CITIES:
        raise InputError(f"the zone has more cities than the limit of {MAX_ZONE_CITIES}")
    name = _map_name(state.map.name)
    choices = [choice for choice in (name, f"{name}-recharged") if choice in MAPS.names()]
    if state.options.randomize_map:
        return _played(state.map, load_map(name, None).board, {})
    shipped = [load_map(choice, None).board for choice in choices[:: -1 if edition == "recharged" else 1]]
    boards = [_played(state.map, board, match_cities(state.map, board)) for board in shipped]
    return min(boards, key=lambda board: (not board.is_shipped, len(board.differences()), _respelt(board)))


def _respelt(board: PlayedBoard) -> int:
    return sum(names.fold(theirs) != names.fold(ours) for theirs, ours in board.city_names.items())


def _map_name(typed: str) -> str:
    if name := names.find(typed.replace("&", "").replace("ü", "ue"), MAPS.names()):
        return name
    if name := names.nearest(typed, MAPS.names(), cutoff=0.9):
        return name
    raise InputError(f"pgsim does not have the map {short_repr(typed)}; it has {listed(MAPS.names(), 40)}")


def _played(site: SiteMap, shipped: Board, found: Mapping[str, str]) -> PlayedBoard:
    city_names = {city.name: found.get(city.name, city.name) for city in site.cities}
    links = [[*(city_names.get(end, end) for end in link.nodes), link.cost] for link in site.connections]
    tolls = {city: toll for city, toll in shipped.tolls.items() if city in found.values()}
    tolls |= {city_names[c.name]: c.connection_cost for c in site.cities if c.connection_cost is not None}
    with error_context("map"):
        regions = region_rows(_regions(site, shipped, city_names))
        zone = build_board(shipped.name, regions, LINKS.rows(_cheapest(links), "connections"))
        return PlayedBoard(shipped, change_tolls(zone, tolls), city_names)


def _cheapest(links: list[list[Any]]) -> list[list[Any]]:
    """Of a link that is listed twice, only the cheaper is ever used."""
    dearest_first = sorted(links, key=lambda link: -link[2])
    return list({frozenset(link[:2]): link for link in dearest_first}.values())


def _regions(site: SiteMap, shipped: Board, city_names: Mapping[str, str]) -> dict[str, list[str]]:
    """Each under the name that pgsim gives the region of most of its cities, as rules name regions."""
    region_of = {city: region for region, cities in shipped.regions.items() for city in cities}
    theirs = defaultdict(list)
    for city in site.cities:
        theirs[city.region].append(city_names[city.name])
    regions: dict[str, list[str]] = defaultdict(list)
    for name, cities in theirs.items():
        ours = Counter(region_of[city] for city in cities if city in region_of)
        regions[ours.most_common(1)[0][0] if ours else name] += cities
    return regions
