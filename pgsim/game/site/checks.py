"""Compares the position that the site states with the one that its log leads to."""

from collections.abc import Iterator, Mapping

from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.game.site.figures import our_fuel
from pgsim.game.site.state import FUELS, SitePlayer, State
from pgsim.game.view import Company, View
from pgsim.words import printable

Pair = tuple[str, object, object]  # what it is; on the site, if the file says; in pgsim


def differences(state: State, match: Match, city_names: Mapping[str, str]) -> list[str]:
    """A sentence for each figure that differs, in a game that has been followed to the end of its log."""
    view, is_over = match.view(0), match.decision == Decision.GAME_OVER
    pairs = list(_market_pairs(state, view, is_over))
    for seat, (player, company) in enumerate(zip(state.players, view.companies, strict=True)):
        own = list(_company_pairs(player, company, view, city_names))
        if is_over:
            own.append(("score", player.cities_powered, match.result()["powered"][seat]))
        pairs += [(f"seat {seat}'s {what}", theirs, ours) for what, theirs, ours in own]
    return [
        printable(f"{what}: {theirs} on the site, {ours} in pgsim")
        for what, theirs, ours in pairs
        if theirs not in (None, ours)
    ]


def _market_pairs(state: State, view: View, is_over: bool) -> Iterator[Pair]:
    if not is_over:  # the site may still change the market after the last house
        theirs = sorted(plant.number for plant in state.market)
        yield "the plant market", theirs or None, [plant.number for plant in view.market]
    for name in FUELS[:3] if view.rules.uranium_mines else FUELS:
        fuel = our_fuel(name, view.rules)
        yield f"{fuel} on sale", getattr(state, f"{name}_market"), view.fuel[fuel]


def _company_pairs(
    player: SitePlayer, company: Company, view: View, city_names: Mapping[str, str]
) -> Iterator[Pair]:
    yield "money", player.money if player.money >= 0 else None, company.money
    if player.cities is not None:
        theirs, ours = {city_names.get(city.name, city.name) for city in player.cities}, set(company.network)
        yield "cities that only one side has", sorted(theirs - ours), sorted(ours - theirs)
    if player.power_plants is not None:
        plants = sorted(plant.number for plant in player.power_plants)
        yield "plants", plants, [plant.number for plant in company.plants_and_mines]
    for name in FUELS:
        fuel = our_fuel(name, view.rules)
        yield fuel, getattr(player, f"{name}_left"), company.stock.get(fuel, 0)
