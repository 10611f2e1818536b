"""Fuel as one word, a byte a fuel, so that a whole stock is added or compared in one step.

Fuels 0 and 1 are those that a hybrid burns. Two more bytes hold running totals: of those two fuels,
and of all four. A plant's load has the same form, with the cities it powers in the top byte, so
"can this stock fire these plants?" is one comparison, hybrids and the flux generator included.
"""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport lowest

ctypedef uint64_t Tokens

cdef enum:
    FUELS = 4
    HYBRID = 4      # a kind of plant, and the byte that totals fuels 0 and 1
    ANY_FUEL = 5    # a kind of plant, and the byte that totals all fuels
    NO_FUEL = 6     # eco and fusion plants
    PLANT_KINDS = 7
    POWER = 7       # the byte for cities powered


cdef inline int amount(Tokens tokens, int fuel) noexcept nogil:
    return <int>(tokens >> (8 * fuel)) & 255


cdef inline Tokens tokens_of(int fuel, int count) noexcept nogil:
    """`count` tokens of a fuel; for HYBRID or ANY_FUEL, the need of such a plant."""
    cdef Tokens one = (<Tokens>1 << (8 * fuel)) | (<Tokens>1 << (8 * ANY_FUEL))
    return count * (one | (<Tokens>(fuel < 2) << (8 * HYBRID)))


cdef inline Tokens hybrid_tokens(int count, int of_second) noexcept nogil:
    """So many tokens, some of fuel 1 and the rest of fuel 0, with no totals."""
    return <Tokens>(count + 255 * of_second)


cdef inline Tokens without_totals(Tokens tokens) noexcept nogil:
    return tokens & 0xFFFFFFFFULL


cdef inline int first_fuel_in(Tokens tokens) noexcept nogil:
    return lowest(tokens) >> 3


cdef inline Tokens without_fuel(Tokens tokens, int fuel) noexcept nogil:
    """The totals stay as they are."""
    return tokens & ~(<Tokens>255 << (8 * fuel))


cdef inline Tokens power_of(int cities) noexcept nogil:
    return <Tokens>cities << (8 * POWER)


cdef inline bint covers(Tokens stock, Tokens load) noexcept nogil:
    """Each byte's top bit survives the subtraction only if the stock suffices."""
    cdef Tokens guards = 0x808080808080ULL
    return ((stock | guards) - load) & guards == guards


cdef inline Tokens shortfall(Tokens stock, Tokens load) noexcept nogil:
    """Byte by byte, how far the stock falls short of the load. The totals are not those of the fuels."""
    cdef Tokens guards = 0x808080808080ULL
    cdef Tokens difference = (load | guards) - stock
    cdef Tokens lacking = difference & guards
    return difference & (lacking - (lacking >> 7))


cdef inline Tokens totalled(Tokens tokens) noexcept nogil:
    """The four fuels of `tokens`, with their totals worked out anew."""
    cdef Tokens fuels = without_totals(tokens)
    cdef Tokens sums = fuels * 0x01010101ULL
    return fuels | ((sums & 0xFF00ULL) << 24) | ((sums & 0xFF000000ULL) << 16)


cdef inline int burned_by(Tokens load, int kind) noexcept nogil:
    """What the plants of one kind in a load burn."""
    if kind == HYBRID:
        return amount(load, HYBRID) - amount(load, 0) - amount(load, 1)
    if kind == ANY_FUEL:
        return amount(load, ANY_FUEL) - amount(load, HYBRID) - amount(load, 2) - amount(load, 3)
    return amount(load, kind)


cdef inline int misfits(Tokens stock, Tokens room) noexcept nogil:
    """How many tokens of a stock find no place on plants that have this much room."""
    cdef Tokens over = shortfall(room, stock)
    cdef int mixed = max(amount(over, 0) + amount(over, 1) - burned_by(room, HYBRID), 0)
    return max(mixed + amount(over, 2) + amount(over, 3) - burned_by(room, ANY_FUEL), 0)
