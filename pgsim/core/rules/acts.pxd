"""What a house rule may do to a game. Each act keeps what audit.pxd checks."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, has
from pgsim.core.rulebook cimport BEFORE_BUILDING, BEFORE_BUREAUCRACY, STEP3, STEP3_REMOVAL
from pgsim.core.rules.board cimport begin_step
from pgsim.core.rules.deck cimport pull_from_deck
from pgsim.core.rules.income cimport earn
from pgsim.core.rules.market cimport discard_lowest, leave_market, replace_taken_plant, reveal_step3
from pgsim.core.rules.shop cimport restock, take_off_market
from pgsim.core.rules.steps cimport change_market_for_step2, shrink_market
from pgsim.core.state cimport BEGIN_STEP3, GAME_OVER, NOTHING, RESUME_HOUSE_RULE, Game, Table, schedule
from pgsim.core.tokens cimport amount

cdef enum:
    MOST_MONEY = 100000  # far below the price that stands for sold out
    NORTH_FUEL = 4       # added to a fuel, for that in the north

# The order is that of ACTS in Python. What each is done to, and by how much:
cdef enum Act:
    PAY           # a seat; Elektro, negative to take them
    SET_ORDER     # the seats, a byte each, first player lowest
    ADD_FUEL      # a fuel; tokens from the supply to the market, negative for back
    REMOVE_PLANT  # a plant of the market
    START_STEP    # the Step
    END_GAME
    ACTS


cdef inline int within_limits(const Table* table, Act act, uint64_t target, int size) noexcept nogil:
    """How much of a valid act can be done, or 0 if it would change nothing. An act with no size has size 1."""
    if act == PAY:
        return max(size, -table.company[target].money)
    if act == ADD_FUEL:
        return tokens_within_limits(table, target // NORTH_FUEL, target % NORTH_FUEL, size)
    if act == SET_ORDER:
        return target != order_as_bytes(table)
    return <int>target > table.step if act == START_STEP else 1


cdef inline int tokens_within_limits(const Table* table, int side, int fuel, int count) noexcept nogil:
    cdef int on_sale = amount(table.fuel[side], fuel), places = table.rules.market[side].places[fuel]
    cdef int room = count if has(table.rules.glut, fuel) and places else places - on_sale
    return max(min(count, room, amount(table.supply, fuel)), -on_sale)


cdef inline uint64_t order_as_bytes(const Table* table) noexcept nogil:
    cdef uint64_t seats = 0
    for place in range(table.rules.players):
        seats |= <uint64_t>table.order[place] << 8 * place
    return seats


cdef inline void carry_out_act(Game* game, Act act, uint64_t target, int size) noexcept nogil:
    """The rule's turn goes on afterwards, once any card that the act has drawn is dealt with."""
    table = &game.table
    game.ledger.house_rule_acts[table.house_rule] += 1
    table.decision = NOTHING
    schedule(game, RESUME_HOUSE_RULE)
    if act == PAY:
        earn(game, target, size)
    elif act == SET_ORDER:
        for place in range(table.rules.players):
            table.order[place] = target >> 8 * place & 255
    elif act == ADD_FUEL and size > 0:
        restock(table, target // NORTH_FUEL, target % NORTH_FUEL, size)
    elif act == ADD_FUEL:
        take_off_market(table, target // NORTH_FUEL, target % NORTH_FUEL, -size)
    elif act == REMOVE_PLANT:
        leave_market(table, target)
        game.ledger.discarded |= bit(target)
        replace_taken_plant(game)
    elif act == START_STEP:
        force_step(game, target)
    else:
        table.decision = GAME_OVER
        table.last_firing_counts = table.moment != BEFORE_BUILDING and table.moment != BEFORE_BUREAUCRACY


cdef inline void force_step(Game* game, int step) noexcept nogil:
    if step == 2:
        force_step2(game)
    else:
        force_step3(game)


cdef inline void force_step2(Game* game) noexcept nogil:
    """With the change to the market, unless the Step 3 card has brought or will bring that."""
    table = &game.table
    begin_step(game, 2)
    if not (table.step2_shuffles or (table.step3_drawn and not has(table.market, STEP3))):
        change_market_for_step2(game)


cdef inline void force_step3(Game* game) noexcept nogil:
    """As if the lowest plant were replaced by the Step 3 card, which acts at once."""
    table = &game.table
    schedule(game, BEGIN_STEP3)
    if not table.step3_drawn:
        if not has(table.market, STEP3):
            discard_lowest(game, STEP3_REMOVAL)
            pull_from_deck(game, STEP3)
            table.market |= bit(STEP3)
        reveal_step3(game)
    if has(table.market, STEP3):
        shrink_market(game)
