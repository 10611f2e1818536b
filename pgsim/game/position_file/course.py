"""Where a position's round stands: the Step, the phase, whose turn it is, and any auction under way."""

from collections.abc import Sequence

from pgsim.errors import InputError
from pgsim.game.codec import as_bits, members
from pgsim.game.names import PENDING_ACTIONS, PHASES, PROMOS, STEP3, Decision
from pgsim.game.position_file.fields import AUCTION_KEYS, TRUST_KEYS, Fields, Raw
from pgsim.game.position_file.holdings import Places
from pgsim.loading import names
from pgsim.loading.readers import name_list
from pgsim.model.limits import MAX_MONEY, MAX_PLAYERS, MAX_ZONE_CITIES
from pgsim.model.plant import MINE
from pgsim.model.rules import TRUST_START_HOUSES
from pgsim.words import joined

AUCTION, FUEL, BUILDING, BUREAUCRACY = range(4)
NOBODY = -1
MOST_PENDING = 64
_TURNS = (Decision.OFFER, Decision.BUY, Decision.BUILD, Decision.FIRE)
_TRUST_PLACERS = (0, 1, 1, 0, 0, 1)  # by house, the place in the order

# After a promo auction the game does some things to the market, and then goes on in one of these ways.
# fmt: off
_GOES_ON = {
    "next_offer": AUCTION, "close_auction_phase": AUCTION, "open_fuel_phase": AUCTION,
    "open_auction_phase": AUCTION, "resume_building": BUILDING, "open_firing": BUREAUCRACY,
    "close_round": BUREAUCRACY, "open_first_round": BUREAUCRACY,
}
_NOT_IN_BETWEEN = (
    *_GOES_ON, "ban_at_setup", "approach_auction", "ask_first_buyer", "open_building_phase", "next_builder",
    "open_bureaucracy", "end_round", "resume_house_rule",
)
# fmt: on
_USUAL_WAY_ON = {AUCTION: "next_offer", BUILDING: "resume_building", BUREAUCRACY: "close_round"}


def read_stage(file: Fields) -> Raw:
    """The round, the Step, the phase and the plant market."""
    rules, market = file.codec.setup.rules, file.get("market", file.cards)
    step = file.number("step", 1, 1 if rules.beginner else 3)
    if any(card > STEP3 for card in market):
        raise InputError("market: it holds plants, and perhaps the Step 3 card")
    by_card = rules.step2_by_card and file.switch("step2_card_drawn", step > 1 or STEP3 in market)
    step3 = file.switch("step3_card_drawn", step == 3 or (STEP3 in market and not (by_card and step == 1)))
    if ((step == 3 or (STEP3 in market and not by_card)) and not step3) or (rules.beginner and step3):
        raise InputError("the Step 3 card cannot be where the file has it in this Step")
    return {
        "round": file.number("round", 1, rules.end_by_round or rules.round_limit),
        "step": step,
        "phase": PHASES.index(file.get("phase", lambda typed: names.match(typed, PHASES, "phase"))),
        "market": as_bits(market),
        "step2_shuffles": int(by_card),
        "step3_drawn": step3,
    }


def read_course(file: Fields, raw: Raw, order: Sequence[int]) -> tuple[Raw, Places]:
    """The rest of it, given the stage and the holdings, and the cards that it accounts for."""
    done = file.get("done", file.seats, [])
    course: Raw = raw | {"order": [*order, *[0] * MAX_PLAYERS][:MAX_PLAYERS], "pending": []}
    course |= {"lot": _lot(0, 0, NOBODY, 0), "waiting": as_bits(set(order) - set(done))}
    course |= _marks(file, course, done)
    places = [(card, "in the market") for card in file.get("market", file.cards)]
    if "auction" in file and "scrapping" in file:
        raise InputError("an auction is over before its buyer scraps, so give `auction` or `scrapping`")
    if "auction" in file:
        course |= file.get(
            "auction", lambda typed: _auction(file, file.inner(typed, AUCTION_KEYS), course, order)
        )
    else:
        course |= _scrapping(file, course) if "scrapping" in file else _turn(file, course, order)
    if (card := course["lot"]["card"]) and card not in members(course["market"]):
        places += [(card, "being sold")] * (course["decision"] != Decision.ATTACH)
    return _with_pending(course), places


def _lot(card: int, price: int, leader: int, bidders: int) -> Raw:
    return {
        "card": card,
        "minimum": price,
        "price": price,
        "leader": leader,
        "opener": leader,
        "bidders": bidders,
    }


def _marks(file: Fields, raw: Raw, done: Sequence[int]) -> Raw:
    """What a table remembers of the round so far, or of the game."""
    rules, in_auction = file.codec.setup.rules, raw["phase"] == AUCTION
    owned = as_bits(card for company in raw["company"] for card in members(company["plants"]))
    phased_out = rules.nuclear_phase_out and file.codec.codes.get(rules.phase_out_plant) in members(owned)
    trust = file.get("the_trust", lambda typed: file.inner(typed, TRUST_KEYS), file.inner({}, ()))
    unsure = in_auction and bool(done)
    return {
        "discounted": _discounted(file, raw, unsure),
        "plant_sold": file.switch("plant_sold", bool(done), "one was" * (unsure and rules.unsold_removal)),
        "pass_removes": rules.first_pass_removes and not file.switch("first_pass_made", False, "no" * unsure),
        "discount_unsold": file.switch("discount_unsold"),
        "trust_waits": rules.trust and trust.switch("waits", len(done) == ("scrapping" in file)),
        "houses_built": file.number(
            "houses_built", 0, MAX_PLAYERS * MAX_ZONE_CITIES, 0, _if_outage(file, raw)
        ),
        "taxes_due": file.switch("taxes_due"),
        "uranium_ended": file.switch("uranium_ended", phased_out),
        "spy": _spy(file, raw),
    }


def _if_outage(file: Fields, raw: Raw) -> str:
    return "none in this round" * bool(file.codec.setup.rules.outage_penalty and raw["phase"] >= BUILDING)


def _discounted(file: Fields, raw: Raw, unsure: bool) -> int:
    plants = [card for card in members(raw["market"]) if card < STEP3]
    is_out = file.codec.setup.rules.discount_token and raw["phase"] == AUCTION and bool(plants)
    note = f"the token is still on plant {file.codec.cards[plants[0]]}" if is_out and unsure else ""
    card = file.get("discounted", file.plant, plants[0] if is_out else 0, note)
    if card and not (is_out and card in plants):
        raise InputError(
            "discounted: the token lies on a plant of the market, in the auction, by rules that have it"
        )
    return card


def _spy(file: Fields, raw: Raw) -> int:
    if "espionage" not in file.codec.setup.rules.promos:
        return NOBODY
    last = raw["order"][len(file.names) - 1] if raw["round"] > 1 else NOBODY
    note = f"{file.names[last]}, the last player" * (last != NOBODY)
    return file.get("spy", lambda typed: NOBODY if typed is False else file.seat(typed), last, note)


def _turn(file: Fields, raw: Raw, order: Sequence[int]) -> Raw:
    """With no auction under way."""
    rules, phase = file.codec.setup.rules, raw["phase"]
    placed = len(members(raw["trust_network"]))
    if rules.trust and placed < TRUST_START_HOUSES:
        if (raw["round"], phase) != (1, AUCTION) or any(company["plants"] for company in raw["company"]):
            raise InputError(
                "two players play against the Trust: list its cities in [the_trust], or set trust = false"
            )
        return {"decision": Decision.PLACE_TRUST, "actor": order[_TRUST_PLACERS[placed]], "builder": 0}
    in_turn = list(order if phase in (AUCTION, BUREAUCRACY) else reversed(order))
    waiting = [seat for seat in in_turn if seat in members(raw["waiting"])]
    if not waiting:
        return _sale(file, raw)
    actor = file.get("turn", file.seat, waiting[0])
    is_free = (phase == BUILDING and "turn" in file) or (phase == FUEL and rules.one_token_turns)
    in_step = actor == waiting[0] and (phase == AUCTION or waiting == in_turn[-len(waiting) :])
    if actor not in waiting or not (is_free or in_step):
        turns = joined(file.names[seat] for seat in in_turn)
        raise InputError(f"`done` and `turn` do not fit this phase, in which the turns go {turns}")
    waits = raw["waiting"] & ~(1 << actor) if phase == BUILDING else raw["waiting"]
    return {"decision": _TURNS[phase], "actor": actor, "builder": actor, "waiting": waits}


def _sale(file: Fields, raw: Raw) -> Raw:
    """Mines sell once everybody has fired, or has built in the last round."""
    actor = file.get("turn", file.seat, NOBODY)
    cards = members(raw["company"][actor]["plants"]) if actor != NOBODY else []
    if raw["phase"] < BUILDING or not any(file.codec.plants[card].fuel == MINE for card in cards):
        raise InputError("everybody is done with this phase, so give the position at the start of the next")
    return {"decision": Decision.SELL, "actor": actor, "builder": actor}


def _after_sale(raw: Raw) -> Raw:
    return {"pending": ["next_offer", *["trust_takes_plant"] * raw["trust_waits"]], "trust_waits": False}


def _scrapping(file: Fields, raw: Raw) -> Raw:
    card, actor = file.get("scrapping", file.plant), file.get("turn", file.seat)
    plants = [file.codec.plants[each] for each in members(raw["company"][actor]["plants"])]
    is_full = sum(plant.fuel != MINE for plant in plants) == file.codec.setup.rules.plant_limit
    if raw["phase"] != AUCTION or not (card and is_full) or file.codec.plants[card].fuel == MINE:
        raise InputError("scrapping: it is the plant just bought, in the auction, by a player at the limit")
    course = {"decision": Decision.SCRAP, "actor": actor, "builder": 0, "lot": _lot(card, 0, actor, 0)}
    return course | _after_sale(raw) | {"waiting": raw["waiting"] & ~(1 << actor), "plant_sold": True}


def _auction(file: Fields, auction: Fields, raw: Raw, order: Sequence[int]) -> Raw:
    card = auction.get("plant", file.card)
    is_plant, everybody = card < STEP3, list(range(len(order)))
    leader = auction.get("leader", file.seat, None if is_plant else NOBODY)
    least = file.codec.setup.rules.promo_minimum - 1
    price = auction.number("bid", 0, 10 * MAX_MONEY, None if leader != NOBODY else least)
    may_bid = members(raw["waiting"]) if is_plant else everybody
    bidders = {leader, *auction.get("bidders", file.seats, may_bid, "nobody has dropped out")} - {NOBODY}
    if not bidders <= set(may_bid):
        raise InputError("a player who is done with the phase cannot bid")
    if leader != NOBODY and price > raw["company"][leader]["money"] and bidders != {leader}:
        raise InputError(f"{file.names[leader]} has bid more than it has")
    clockwise = everybody[leader + 1 :] + everybody[:leader] if leader != NOBODY else order[:1]
    actor = auction.get("turn", file.seat, next((seat for seat in clockwise if seat in bidders), leader))
    course = {"decision": Decision.BID, "actor": actor, "lot": _lot(card, price, leader, as_bits(bidders))}
    if not is_plant:
        course |= _promo_auction(file, auction, raw, course)
    elif raw["phase"] != AUCTION or card not in members(raw["market"]):
        raise InputError("the plant must be in the market, and the phase must be the auction")
    if course["decision"] == Decision.BID and (actor == leader or actor not in bidders):
        raise InputError("nobody is left to bid against the leader, so give the position after the sale")
    return {"builder": 0} | course | (_after_sale(raw) if is_plant else {})


def _promo_auction(file: Fields, auction: Fields, raw: Raw, course: Raw) -> Raw:
    """It interrupts a draw. Once the transformer is won and paid for, its owner has still to place it."""
    card, phase, leader = course["lot"]["card"], raw["phase"], course["lot"]["leader"]
    name = file.codec.cards[card]
    if name not in PROMOS[:4] or name not in file.codec.setup.rules.promos or phase == FUEL:
        raise InputError(f"{name} cannot be auctioned here")
    then = auction.get("then", _pending_actions, ["draw", _USUAL_WAY_ON[phase]])
    if _GOES_ON.get(then[-1]) != phase or any(action in _NOT_IN_BETWEEN for action in then[:-1]):
        raise InputError("then: the game cannot go on in this way")
    if {"bury_step2_card", "shrink_market", "drop_step3_card"} & set(then) and STEP3 not in members(
        raw["market"]
    ):
        raise InputError("then: that needs the Step 3 card in the market")
    builder = file.get("turn", file.seat) if phase == BUILDING else 0
    found = {
        "pending": then[::-1],
        "builder": builder,
        "waiting": raw["waiting"] & ~((phase == BUILDING) << builder),
    }
    owner = raw["company"][leader]
    is_won = leader != NOBODY and name == "transformer" and owner["promos"] & 1 and owner["plants"]
    return found | ({"decision": Decision.ATTACH, "actor": leader} if is_won else {})


def _pending_actions(typed: object) -> list[str]:
    actions = [names.match(action, PENDING_ACTIONS, "action") for action in name_list(typed)]
    if not 0 < len(actions) <= MOST_PENDING // 2:
        raise InputError(f"it lists 1 to {MOST_PENDING // 2} actions")
    return actions


def _with_pending(raw: Raw) -> Raw:
    """With what follows from where the Step 3 card is."""
    pending, card_waits = raw["pending"], STEP3 in members(raw["market"])
    if card_waits and raw["phase"] != AUCTION and not {"drop_step3_card", "shrink_market"} & set(pending):
        raise InputError("the Step 3 card stays in the market only until the end of the auction")
    has_acted = bool(raw["step2_shuffles"] or raw["step3_drawn"]) and not card_waits
    is_firing = raw["phase"] == BUREAUCRACY and raw["decision"] in (Decision.FIRE, Decision.SELL)
    return raw | {
        "pending": [*map(PENDING_ACTIONS.index, pending), *[0] * MOST_PENDING][:MOST_PENDING],
        "pending_count": len(pending),
        "ban_lifted": has_acted or "drop_step3_card" in pending,
        "update_skipped": is_firing and raw["step3_drawn"] and raw["step"] == 2,
    }
