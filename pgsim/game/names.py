"""Names for the core's numbers. Each list is in the order of its enum in the .pxd files."""

from enum import IntEnum

STEP3 = 63
PASS = -1
SECOND_NETWORK = 64  # added to a city, for the house that starts one
FLUX_NUMBER = 333  # the flux generator, 33⅓, in the result tables

# The promo cards that follow STEP3. The flux generator is a plant, and espionage is never in the deck.
PROMOS = ("transformer", "theme-park", "supply-contract", "warehouse", "taxes", "shortage", "surplus")
PHASES = ("auction", "fuel", "building", "bureaucracy")
# fmt: off
PENDING_ACTIONS = (
    "draw", "tidy_market", "replace_for_flux", "shrink_market", "drop_step3_card", "cut_market_for_step3",
    "bury_step2_card", "change_market_for_step2", "replace_for_step2", "begin_step2", "begin_step3",
    "ban_at_setup", "open_first_round", "approach_auction", "open_auction_phase", "trust_takes_plant",
    "next_offer", "replace_unsold", "close_auction_phase", "open_fuel_phase", "ask_first_buyer",
    "open_building_phase", "next_builder", "resume_building", "open_bureaucracy", "hold_step3_back",
    "plan_market", "planned_draw", "cut_planned_market", "open_firing", "bury_plants", "bury_highest",
    "close_round", "end_round", "resume_house_rule",
)
# fmt: on


class Decision(IntEnum):
    """What a game waits for."""

    PLACE_TRUST = 1
    OFFER = 2
    BID = 3
    SCRAP = 4
    ATTACH = 5
    BUY = 6
    BUILD = 7
    FIRE = 8
    SELL = 9
    HOUSE_RULE = 10
    ROUND_OVER = 11
    GAME_OVER = 12
