"""A game in progress: flat, so that it is copied by assignment, and able to stop at any decision."""

from libc.stdint cimport int16_t, uint64_t, uint8_t

from pgsim.core.bits cimport has
from pgsim.core.lanes cimport LANES
from pgsim.core.rulebook cimport (
    CARDS, COUNTED_EVENTS, MAX_HOUSE_RULES, MAX_RACK, MAX_SEATS, TRANSFORMER, MarketInStep, Moment, RuleEvent, Rules,
    Zone,
)
from pgsim.core.tokens cimport FUELS, POWER, Tokens, amount

cdef enum:
    NOBODY = -1
    DECK_RING = 128
    TRUST_PLANTS = 3
    MOST_PENDING = 64
    SHUFFLES = 3  # Step 3's, then the two that Step 2 may bring

cdef enum Phase:
    AUCTION
    FUEL
    BUILDING
    BUREAUCRACY

# What the game waits for. The order is that of Decision in Python.
cdef enum Decision:
    NOTHING      # the engine has pending actions
    PLACE_TRUST
    OFFER
    BID
    SCRAP
    ATTACH
    BUY
    BUILD
    FIRE
    SELL
    HOUSE_RULE   # a house rule's turn to act
    ROUND_OVER
    GAME_OVER

# What the engine still has to do, in the order of PENDING_ACTIONS in Python.
# A draw can stop for a promo auction, so whatever follows a draw is scheduled before it, not called after it.
cdef enum PendingAction:
    DRAW
    TIDY_MARKET
    REPLACE_FOR_FLUX
    SHRINK_MARKET
    DROP_STEP3_CARD
    CUT_MARKET_FOR_STEP3
    BURY_STEP2_CARD
    CHANGE_MARKET_FOR_STEP2
    REPLACE_FOR_STEP2
    BEGIN_STEP2
    BEGIN_STEP3
    BAN_AT_SETUP
    OPEN_FIRST_ROUND
    APPROACH_AUCTION
    OPEN_AUCTION_PHASE
    TRUST_TAKES_PLANT
    NEXT_OFFER
    REPLACE_UNSOLD
    CLOSE_AUCTION_PHASE
    OPEN_FUEL_PHASE
    ASK_FIRST_BUYER
    OPEN_BUILDING_PHASE
    NEXT_BUILDER
    RESUME_BUILDING
    OPEN_BUREAUCRACY
    HOLD_STEP3_BACK
    PLAN_MARKET
    PLANNED_DRAW
    CUT_PLANNED_MARKET
    OPEN_FIRING
    BURY_PLANTS
    BURY_HIGHEST
    CLOSE_ROUND
    END_ROUND
    RESUME_HOUSE_RULE

cdef struct Company:
    int16_t reach[LANES]       # cheapest route from the network to each city, as keys; CLOSED in its own
    uint64_t network
    Tokens stock
    Tokens rack                # the load of all its plants
    Tokens room                # what they hold
    Tokens burned              # at its last firing
    uint64_t mines
    Tokens load[MAX_RACK]      # by slot, with the transformer's extra city
    uint8_t plant[MAX_RACK]    # ascending over `plant_limit` slots, so the empty ones come first
    uint8_t boosted            # the plant with the transformer
    uint8_t promos             # as in Rules.promos
    int money
    int cities                 # the theme park included
    uint8_t highest            # of its plants and mines
    uint8_t started_twice
    uint8_t powered            # at its last firing
    uint8_t padding[13]        # to 256 bytes, so that a shift finds a seat and its reach is aligned

cdef struct Trust:
    uint64_t network
    Tokens stock
    int houses
    uint8_t plant[TRUST_PLANTS]  # ascending, empty slots first

cdef struct Lot:
    int card
    int minimum
    int price    # the standing bid
    int leader   # NOBODY before the first bid on a promo card
    int opener
    int bidders  # the seats that have not dropped out, the leader among them

cdef struct DeckInView:
    uint8_t known[DECK_RING]  # by place: the card, or NO_CARD where nobody has seen it
    int top                   # places are these, modulo DECK_RING
    int bottom                # one past the last card
    uint64_t unseen           # the plants that may lie in the unknown places
    uint64_t maybe_removed    # the plants that may have left unseen; none once the deck's cards are all known
    int unseen_promos
    bint arranged             # as Rules.arranged, until it is shuffled
    bint top_is_plug

# Everything that every player may know.
cdef struct Table:
    Company company[MAX_SEATS]
    int16_t fee[LANES]        # the next house in each city, as keys; CLOSED if there is no space
    uint8_t houses[LANES]
    const Rules* rules
    const Zone* zone
    uint64_t market
    Tokens fuel[2]            # on sale, by Side
    Tokens supply
    Tokens dear_end[2]        # by Side: the places up to the dearest token's, which a glut slides down
    Tokens within_cap[2]      # those of them that are not too dear to be bought from
    const MarketInStep* in_step[2]
    const int* price_rows
    const int* price_end[2][FUELS + 1]  # the end of the market in the row that holds now
    int round
    int step
    int building_step         # that of this round's houses: a card that waits in the auction brings the next
    Phase phase
    Decision decision
    int actor
    int order[MAX_SEATS]
    int waiting               # the seats that have not had their turn in this phase
    int place                 # the actor's, in the fuel phase and the firing, where the order cannot change
    int builder               # whose building turn it is, which a promo auction may interrupt
    int bought_in[2]          # by Side: with one token a turn, the seats that have bought there in this phase
    int most_cities
    int houses_built          # in this round
    int outage                # what each city loses of this round's pay
    int discounted            # the plant under the discount token, or NO_CARD
    int discounted_bid        # its minimum
    int spy                   # who holds espionage
    int robots                # the seats that promo cards pass by
    Lot lot
    Trust trust
    DeckInView deck
    uint8_t pending[MOST_PENDING]  # a stack of PendingActions
    int pending_count
    int step2_shuffles        # so far; none until the card has been drawn for Step 2
    bint step3_drawn
    bint ban_lifted
    bint pass_removes         # nobody has passed yet in this auction phase, and the first to will remove a plant
    bint plant_sold           # in this auction phase
    bint discount_unsold      # in this round
    bint trust_waits          # for its plant or its fuel of this round
    bint update_skipped       # Step 2's replacement was the Step 3 card
    bint taxes_due
    bint uranium_ended
    bint house_rules_act      # false in a game that a player imagines
    Moment moment             # the last at which a house rule had a turn
    int house_rule            # and that rule
    bint last_firing_counts   # a house rule has ended the game between the firing and the next fuel phase

# Everything that nobody may know.
cdef struct Hidden:
    uint8_t deck[DECK_RING]
    uint64_t reshuffle_key
    bint scripted                      # a record gave the shuffles, or the top of them
    uint8_t shuffled_count[SHUFFLES]
    uint8_t shuffled[SHUFFLES][CARDS]  # as scripted, and once one has happened, as it fell

cdef struct Account:
    int start_order
    int step2_place
    int first_plant
    int first_city
    int plants_bought
    int spent_plants
    int spent_fuel
    int spent_cities
    int spent_promos
    int income

# What the results tell of a game. No rule reads it.
cdef struct Ledger:
    Account account[MAX_SEATS]
    int events[<int>COUNTED_EVENTS]
    int house_rule_acts[MAX_HOUSE_RULES]
    int step2_round
    int step3_round
    int overbid
    int lead_changes
    uint64_t discarded        # the plants that have left the game, seen or unseen

# Is told each event as it happens. emit() in events.pxd has the arguments.
ctypedef void (*Listener)(void* owner, RuleEvent event, int card, int seat, int amount) noexcept nogil

cdef struct Game:
    Table table
    Ledger ledger
    Hidden hidden
    Listener listener  # NULL for none
    void* listener_owner


cdef inline void schedule(Game* game, PendingAction action) noexcept nogil:
    game.table.pending[game.table.pending_count] = action
    game.table.pending_count += 1


cdef inline void schedule_times(Game* game, PendingAction action, int times) noexcept nogil:
    for _ in range(times):
        schedule(game, action)


cdef inline void ask(Table* table, int seat, Decision decision) noexcept nogil:
    table.actor = seat
    table.decision = decision


cdef inline int all_seats(const Table* table) noexcept nogil:
    return (1 << table.rules.players) - 1


cdef inline int capacity_of(const Company* company) noexcept nogil:
    return amount(company.rack, POWER)


cdef inline int highest_plant(const Table* table, int seat) noexcept nogil:
    return table.company[seat].highest


cdef inline bint owns(const Company* company, int promo) noexcept nogil:
    return has(company.promos, promo - TRANSFORMER)


cdef inline bint may_go_nuclear(const Table* table, int seat) noexcept nogil:
    return not table.zone.nuclear_ban or table.company[seat].network & table.zone.nuclear_cities != 0
