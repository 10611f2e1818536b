"""The refill of the fuel markets."""

from pgsim.core.bits cimport has
from pgsim.core.events cimport announce, emit
from pgsim.core.rulebook cimport GLUT, GLUT_SLIDE, NORTH, NO_CARD, SOUTH
from pgsim.core.rules.shop cimport fill_places, is_traded, move_dear_end, restock, take_off_market
from pgsim.core.state cimport NOBODY, Game, Table
from pgsim.core.tokens cimport FUELS, amount


cdef inline int refill_of(const Table* table, int side, int fuel) noexcept nogil:
    """What the table of refills says in this Step."""
    return table.in_step[side].refill[fuel]


cdef inline void refill(Game* game) noexcept nogil:
    table = &game.table
    table.supply += table.trust.stock
    table.trust.stock = 0
    if table.rules.sides > 1:
        refill_market(game, NORTH)
    refill_market(game, SOUTH)


cdef inline void refill_market(Game* game, int side) noexcept nogil:
    table = &game.table
    cdef int ended = table.rules.uranium if table.uranium_ended else -1, fuel
    if table.rules.plain_refill:
        for fuel in range(FUELS):
            fill_places(table, side, fuel, refill_of(table, side, fuel) * (fuel != ended))
        return
    for fuel in range(FUELS):
        if not is_traded(table.rules, fuel):
            take_off_market(table, side, fuel, refill_of(table, side, fuel))
        elif fuel != ended:
            refill_fuel(game, side, fuel)


cdef inline void refill_fuel(Game* game, int side, int fuel) noexcept nogil:
    """In a glut, the tokens slide a place for each that the supply lacks."""
    table = &game.table
    cdef int wanted = refill_of(table, side, fuel), lacking = wanted - restock(table, side, fuel, wanted)
    if lacking and has(table.rules.glut, fuel):
        move_dear_end(table, side, fuel, max(amount(table.dear_end[side], fuel) - lacking, 0))
        announce(game, GLUT, NO_CARD)
        emit(game, GLUT_SLIDE, NO_CARD, NOBODY, lacking)
