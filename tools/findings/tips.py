"""The usual tips, each tested by making a seat follow it, and ignore it, in the same position.

The positions are chosen by the state of the table, and not by what the player would have done there.
"""

from collections.abc import Iterator, Sequence
from random import Random

from pgsim.experiments.forks import ForkRow, RealGame, chance
from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.game.player import Player
from pgsim.game.view import Company, House, View
from pgsim.model.plant import Plant
from tools.findings.other_rules import under_rules

PLAYOUTS = 4
MID_GAME = 13  # cities: once somebody has more, the round may be the last, in which no tip applies
FUEL_TURNS = 0.15  # the share of turns to buy fuel that are tested, to spread the playouts over many deals
HYBRID_FUELS = ("coal", "oil")


def stay_behind(game: RealGame) -> Iterator[ForkRow]:
    """Leave out a house that would pass a rival in the order: the last one powered, or the one after it."""
    for key, view in _turns(game, Decision.BUILD):
        route, me = _route(view), view.me
        for cities, house in (me.fuelled, "a powered house"), (me.fuelled + 1, "an unpowered house"):
            count, begins_step2 = cities - me.cities, view.step == 1 and cities >= view.rules.step2_cities
            if 0 < count <= len(route) and not begins_step2 and _passes_a_rival(view, cities):
                fewer, more = (_built(game.match, route[:each]) for each in (count - 1, count))
                case = f"{house}, {'in' if view.step == 1 else 'after'} Step 1"
                yield case, _gain(fewer, more, view.seat, key)


def stall_step2(game: RealGame) -> Iterator[ForkRow]:
    """As the round's last builder, stop one city short of the number that begins Step 2."""
    for key, view in _turns(game, Decision.BUILD):
        threshold = view.rules.step2_cities
        if max(company.cities for company in view.companies) >= threshold:
            return
        if not view.waiting and len(route := _route(view)) >= (needed := threshold - view.me.cities):
            usual = len(Player().build(view))
            stalled = _built(game.match, route[: min(usual, needed - 1)])
            begun = _built(game.match, route[: max(usual, needed)])
            case = f"{'can' if view.me.fuelled >= threshold else 'cannot'} power the city"
            yield case, _gain(stalled, begun, view.seat, key)


def stock_fuel(game: RealGame) -> Iterator[ForkRow]:
    """Buy a second round's fuel for the highest plant that burns any, rather than only this round's."""
    chooser = Random(game.key(0))
    for key, view in _turns(game, Decision.BUY):
        burning = [plant for plant in view.me.plants if plant.burns]
        if chooser.random() >= FUEL_TURNS or not burning:
            continue
        fuel, lean = _cheapest_fuel(view, burning[-1]), _lean_basket(game.match, view)
        stocked = lean | {fuel: lean.get(fuel, 0) + burning[-1].burns}
        cost = view.fuel_cost(stocked)
        if (
            cost is not None
            and cost <= view.me.money
            and _fuelled(game.match, stocked) == _fuelled(game.match, lean)
        ):
            case = f"the price is {'rising' if _demand(view, fuel) > _refill(view, fuel) else 'not rising'}"
            yield case, _gain(_bought(game.match, stocked), _bought(game.match, lean), view.seat, key)


def prefer_hybrids(game: RealGame) -> Iterator[ForkRow]:
    """Get a hybrid at its number, against getting the same card if it burned only coal, or only oil."""
    tried: set[Plant] = set()
    for key, view in _turns(game, Decision.OFFER, game.setup.rules.end_cities):
        for plant in view.on_sale:
            if plant.fuel == "hybrid" and plant.number <= view.me.money and plant not in tried:
                tried.add(plant)
                hybrid, *plain = (_with_plant(game, plant, fuel, key) for fuel in ("hybrid", *HYBRID_FUELS))
                yield f"plant {plant.number}", hybrid - sum(plain) / len(plain)


def _turns(game: RealGame, decision: Decision, most_cities: int = MID_GAME) -> Iterator[tuple[int, View]]:
    """Stop the game at each such decision, and yield a key for its playouts with the table."""
    match, turn = game.match, 0
    while match.play_until(decision):
        view, turn = match.view(), turn + 1
        if max(company.cities for company in view.companies) > most_cities:
            return
        yield game.key(turn), view
        match.take_turn()


def _gain(followed: Match, ignored: Match, seat: int, key: int) -> float:
    return chance(followed, seat, key, PLAYOUTS) - chance(ignored, seat, key, PLAYOUTS)


def _route(view: View) -> list[House]:
    """The houses that the player would build, and then the cheapest others, as far as its cash goes."""
    usual, route, money = list(Player().build(view)), list[House](), view.me.money
    while costs := view.house_costs(route):
        city = str(usual.pop(0)) if usual else min(costs, key=costs.__getitem__)
        if (money := money - costs[city]) < 0:
            break
        route.append(city)
    return route


def _passes_a_rival(view: View, cities: int) -> bool:
    """Whether that city puts the seat ahead of a rival who has already built, and so cannot answer."""
    mine = _highest(view.me)
    built = [rival for rival in view.rivals if rival.seat not in view.waiting]
    return any((cities - 1, mine) < (rival.cities, _highest(rival)) < (cities, mine) for rival in built)


def _highest(company: Company) -> int:
    return company.plants[-1].number


def _built(match: Match, houses: Sequence[House]) -> Match:
    fork, seat = match.copy(), match.actor
    for city in houses:
        fork.apply([seat, "build", city])
    fork.apply([seat, "pass"])
    return fork


def _bought(match: Match, basket: dict[str, int]) -> Match:
    fork = match.copy()
    fork.apply([match.actor, "buy", basket])
    return fork


def _fuelled(match: Match, basket: dict[str, int]) -> int:
    return _bought(match, basket).view(match.actor).me.fuelled


def _lean_basket(match: Match, view: View) -> dict[str, int]:
    """The player's own purchase, less each token without which it could power as many cities."""
    usual = Player().buy_fuel(view)
    basket = dict(usual[0] if isinstance(usual, tuple) else usual)
    fuelled = _fuelled(match, basket)
    for fuel in sorted(basket, key=lambda fuel: -(view.fuel_price(fuel) or 0)):
        while basket[fuel] and _fuelled(match, basket | {fuel: basket[fuel] - 1}) == fuelled:
            basket[fuel] -= 1
    return basket


def _cheapest_fuel(view: View, plant: Plant) -> str:
    fuels = HYBRID_FUELS if plant.fuel == "hybrid" else (plant.fuel,)
    return min(fuels, key=lambda fuel: view.fuel_price(fuel) or float("inf"))


def _demand(view: View, fuel: str) -> float:
    """What all the players' plants would burn in a round. A hybrid burns half of each of its fuels."""
    share = {fuel: 1, "hybrid": 0.5 * (fuel in HYBRID_FUELS)}
    return sum(plant.burns * share.get(plant.fuel, 0) for each in view.companies for plant in each.plants)


def _refill(view: View, fuel: str) -> int:
    return view.rules.refill[fuel][view.step - 1]


def _with_plant(game: RealGame, plant: Plant, fuel: str, key: int) -> float:
    """The chance of the seat whose turn it is, once it has the plant, which now burns this fuel."""
    fork = under_rules(game, ((f"plant_changes.{plant.number}.fuel", fuel),), key)
    fork.sell(plant.number, plant.number)
    return chance(fork, game.match.actor, key, PLAYOUTS)
