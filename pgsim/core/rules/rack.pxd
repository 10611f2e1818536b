"""A company's plants: what they hold, and what they can power."""

from pgsim.core.bits cimport bit, has, highest
from pgsim.core.rulebook cimport MAX_RACK, NO_CARD, WAREHOUSE, Plant
from pgsim.core.state cimport Company, Table, owns
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, POWER, Tokens, amount, covers, misfits, tokens_of

cdef enum:
    MAX_SUBSETS = 1 << MAX_RACK
    WAREHOUSE_ROOM = 3


cdef inline int list_subsets(const Table* table, const Company* company, Tokens* load) noexcept nogil:
    """The load of each set of slots, by its bits. Returns how many sets there are."""
    cdef Tokens first = company.load[0], second = company.load[1], third = company.load[2]
    # From registers: reading back what was just stored would stall the vector loads.
    load[0], load[1], load[2], load[3] = 0, first, second, first + second
    load[4], load[5], load[6], load[7] = third, first + third, second + third, first + second + third
    for slot in range(3, table.rules.plant_limit):
        for subset in range(1 << slot):
            load[(1 << slot) + subset] = load[subset] + company.load[slot]
    return 1 << table.rules.plant_limit


cdef inline Tokens room_with_warehouse(const Company* company) noexcept nogil:
    return company.room + tokens_of(ANY_FUEL, WAREHOUSE_ROOM * owns(company, WAREHOUSE))


cdef inline int overflow(const Company* company, Tokens stock) noexcept nogil:
    return misfits(stock, room_with_warehouse(company))


cdef inline Tokens room_after_swap(const Table* table, const Company* company, int slot) noexcept nogil:
    """The room once the plant that was just bought has replaced the one in this slot."""
    cdef const Plant* plant = &table.rules.plant[0]
    return room_with_warehouse(company) - plant[company.plant[slot]].room + plant[table.lot.card].room


cdef inline bint must_scrap_for(const Table* table, int seat, int card) noexcept nogil:
    return table.company[seat].plant[0] != NO_CARD and not has(table.rules.mines, card)


cdef inline bint could_hold(int kind, int fuel) noexcept nogil:
    """Whether fuel may be given up with a scrapped plant of this kind. The hybrid fuels count as one."""
    if kind < 2 or kind == HYBRID:
        return fuel < 2
    return kind == fuel or kind == ANY_FUEL


cdef inline Tokens least_to_give_up(const Table* table, const Company* company, int slot) noexcept nogil:
    """One legal choice of the fuel to lose with this slot's plant: the last-named fuels go first."""
    if not company.stock:
        return 0
    cdef Tokens room = room_after_swap(table, company, slot), stock = company.stock
    cdef int kind = table.rules.plant[company.plant[slot]].kind, over = misfits(stock, room)
    cdef int fuel = FUELS - 1
    while over and fuel >= 0:
        if amount(stock, fuel) and could_hold(kind, fuel) and misfits(stock - tokens_of(fuel, 1), room) < over:
            stock -= tokens_of(fuel, 1)
            over -= 1
        else:
            fuel -= 1
    return company.stock - stock


cdef inline void install(Table* table, Company* company, int slot, int card) noexcept nogil:
    """Puts a plant in the place of whatever is in the slot, and keeps the slots in order."""
    cdef Tokens load = table.rules.plant[card].load
    if company.plant[slot] == company.boosted:
        company.boosted = NO_CARD
    company.rack += load - company.load[slot]
    company.room += table.rules.plant[card].room - table.rules.plant[company.plant[slot]].room
    while slot + 1 < table.rules.plant_limit and company.plant[slot + 1] < card:
        company.plant[slot], company.load[slot] = company.plant[slot + 1], company.load[slot + 1]
        slot += 1
    while slot and company.plant[slot - 1] > card:
        company.plant[slot], company.load[slot] = company.plant[slot - 1], company.load[slot - 1]
        slot -= 1
    company.plant[slot], company.load[slot] = card, load
    company.highest = highest(company.mines | bit(company.plant[table.rules.plant_limit - 1]))


cdef inline void add_plant(Table* table, Company* company, int card) noexcept nogil:
    """A mine, or a plant for which a slot is free."""
    if has(table.rules.mines, card):
        company.mines |= bit(card)
        company.highest = max(company.highest, card)
    else:
        install(table, company, 0, card)


cdef inline int fuelled_capacity(const Table* table, const Company* company) noexcept nogil:
    cdef Tokens load[MAX_SUBSETS]
    cdef int most = 0
    if covers(company.stock, company.rack):
        return amount(company.rack, POWER)
    for subset in range(list_subsets(table, company, load)):
        most = max(most, covers(company.stock, load[subset]) * amount(load[subset], POWER))
    return most
