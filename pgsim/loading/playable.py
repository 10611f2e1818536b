"""Whether a set-up's zones can be played: laid out at all, and then started and ended by the players."""

from collections.abc import Sequence
from dataclasses import replace

from pgsim.errors import InputError
from pgsim.loading import zones
from pgsim.loading.deck_checks import check_deck
from pgsim.model.board import Zone, parts, zone_cities
from pgsim.model.rules import TRUST_START_HOUSES, Rules
from pgsim.model.setup import Setup
from pgsim.notices import warn
from pgsim.words import count


def check_layout(setup: Setup) -> None:
    """Refuse a set-up that cannot be laid out in each of its zones. A record needs no more than this."""
    rules, board = setup.rules, setup.board
    for plants in dict.fromkeys(map(setup.plants_in, setup.zones)):
        check_deck(rules, plants)
    for zone in setup.zones:
        zones.check_valid(board, zone, rules)
        if len(zone) != rules.regions:
            raise InputError(
                f"{zones.label(zone)} has {len(zone)} regions, but the rules need {rules.regions}"
            )
        zones.check_fits(board, zone, rules)


def check_trust_can_start(setup: Setup, zone: Zone) -> None:
    """Refuse a zone with no room for the Trust's first houses."""
    rules = setup.rules
    room = sum(bool(_starting_spaces(rules, city)) for city in zone_cities(setup.board, zone))
    if rules.trust and room < TRUST_START_HOUSES:
        raise InputError(
            f"the Trust starts with {TRUST_START_HOUSES} houses, but {_label(setup, zone)} has only "
            f"{count(room, 'city', 'cities')} that it may start in"
        )


def with_playable_zones(setup: Setup) -> Setup:
    """The set-up without the zones in which somebody could not start, or nobody could end the game."""
    check_layout(setup)
    _check_price_caps(setup.rules)
    faults = {zone: fault for zone in setup.zones if (fault := _fault(setup, zone))}
    if not faults:
        return setup
    first = next(iter(faults.values()))
    if len(faults) == len(setup.zones):
        raise InputError(first)
    warn(f"Of {len(setup.zones)} zones, {len(faults)} cannot be played and are left out. For one, {first}.")
    return replace(setup, zones=tuple(zone for zone in setup.zones if zone not in faults))


def _fault(setup: Setup, zone: Zone) -> str | None:
    try:
        _check_start(setup, zone)
        check_trust_can_start(setup, zone)
        _check_end(setup, zone)
    except InputError as error:
        return str(error)
    return None


def _check_price_caps(rules: Rules) -> None:
    if rules.price_caps is None:
        return
    markets = [rules.prices, *([rules.north.prices] if rules.north else [])]
    traded = [fuel for fuel in rules.fuels if not (fuel == "uranium" and rules.uranium_mines)]
    cheapest = min(prices[fuel][0] for prices in markets for fuel in traded if fuel in prices)
    for step, cap in enumerate(rules.price_caps[: 1 if rules.beginner else 3], 1):
        if cap < cheapest:
            raise InputError(
                f"price_caps: no fuel could be bought in Step {step}, as its cap is {cap} "
                f"and the lowest price is {cheapest}"
            )


def _check_start(setup: Setup, zone: Zone) -> None:
    rules, cities = setup.rules, zone_cities(setup.board, zone)
    if rules.start_cities:
        room = sum(_starting_spaces(rules, city) for city in cities if city in rules.start_cities)
        if room < setup.players:
            raise InputError(
                f"the start_cities in {_label(setup, zone)} have {count(room, 'space')} in Step 1, "
                f"but there are {setup.players} players"
            )
        return
    room = sum(bool(_starting_spaces(rules, city)) for city in cities)
    if room < (needed := setup.players + TRUST_START_HOUSES * rules.trust):
        which = " to start in" * (room < len(cities))
        raise InputError(
            f"{_label(setup, zone)} has only {room} cities{which}, "
            f"but the first houses need {needed} empty ones"
        )


def _check_end(setup: Setup, zone: Zone) -> None:
    rules = setup.rules
    if rules.beginner or rules.full_zone or 0 < rules.end_by_round <= rules.round_limit:
        return
    problem = f"the end cannot be reached: end_cities is {rules.end_cities}, but"
    if rules.end_cities > (most := sum(bool(_spaces(rules, city)) for city in _reachable(setup, zone))):
        which = " that one player can build in" * (most < len(zone_cities(setup.board, zone)))
        raise InputError(f"{problem} {_label(setup, zone)} has only {most} cities{which}")
    if rules.end_cities > rules.houses:
        raise InputError(f"{problem} houses is {rules.houses}")


def _reachable(setup: Setup, zone: Zone) -> Sequence[str]:
    """The zone's cities, but for those on an island where no network can start."""
    rules = setup.rules
    if rules.route_cap is not None:
        return zone_cities(setup.board, zone)
    starts = {city for city in rules.start_cities or setup.board.cities if not _is_abroad(rules, city)}
    islands = [part for part in parts(setup.board, zone) if starts.intersection(part)]
    return [city for part in islands for city in part]


def _spaces(rules: Rules, city: str) -> Sequence[int]:
    """What each of a city's spaces costs, whenever it opens."""
    return sum(rules.city_spaces[city], ()) if city in rules.city_spaces else rules.house_costs


def _is_abroad(rules: Rules, city: str) -> bool:
    return city in rules.city_spaces and not any(_spaces(rules, city))


def _starting_spaces(rules: Rules, city: str) -> int:
    """The spaces of Step 1, in a city that is not abroad."""
    if city not in rules.city_spaces:
        return 1
    return 0 if _is_abroad(rules, city) else len(rules.city_spaces[city][0])


def _label(setup: Setup, zone: Zone) -> str:
    return f"{zones.label(zone)} of {setup.board.name}"
