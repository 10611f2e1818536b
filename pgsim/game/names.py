"""Names for the core's numbers. Each list is in the order of its enum in the .pxd files."""

from enum import IntEnum

STEP3 = 63
PASS = -1
SECOND_NETWORK = 64  # added to a city, for the house that starts one
FLUX_NUMBER = 333  # the flux generator, 33⅓, in the result tables

# The promo cards that follow STEP3. The flux generator is a plant, and espionage is never in the deck.
PROMOS = ("transformer", "theme-park", "supply-contract", "warehouse", "taxes", "shortage", "surplus")
PHASES = ("auction", "fuel", "building", "bureaucracy")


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
