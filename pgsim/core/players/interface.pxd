"""What every kind of player is shown, and the form of its answers."""

from libc.stdint cimport uint8_t, uint64_t

from pgsim.core.lanes cimport LANES
from pgsim.core.rules.flow cimport Move
from pgsim.core.state cimport Decision, Table

cdef enum Kind:
    ROBOT
    HEURISTIC
    SEARCH
    LEARNED
    MASTER

cdef struct Route:
    int count
    uint8_t sites[LANES]  # as in rules/board.pxd
    int cost[LANES + 1]  # of the first n houses together

# A whole turn's answer.
cdef struct Choice:
    Move move    # for BID, `move.bid` is the seat's limit
    int houses   # for BUILD: how many of the route
    Route route

ctypedef void (*Choose)(const Agent* agent, Decision decision, Choice* choice) noexcept nogil

# The most that it would pay for any plant or promo card, whether or not that is being auctioned.
ctypedef int (*BidLimit)(const Agent* agent, int card) noexcept nogil

# The way into Python. It answers if the decision is hosted there. False gives the game up.
ctypedef bint (*Callback)(const Agent* agent, Decision decision, Choice* choice) noexcept nogil

# A player in its seat.
cdef struct Agent:
    const Table* table
    const void* parameters  # of a type that its kind knows, like the next
    void* memory            # shared with the others of its kind at this table
    Kind kind
    int seat
    int spied               # the top card, while this seat holds espionage
    int noise_seed          # tells its random stream from that of other players in this seat
    uint64_t key            # that stream
    Choose choose
    BidLimit bid_limit
    bint inlined            # the loop of play may call its kind's functions directly
    int hosted              # the decisions that Python answers, by bit
    int calls_back          # those, and any before which Python may stop the game
    Callback callback
    void* owner             # the callback's own
