"""The heuristic in the bureaucracy: which plants to fire, and on what."""

from pgsim.core.players.mind cimport CENTS, Mind
from pgsim.core.players.shopping cimport fire_everything, fuel_to_burn
from pgsim.core.rulebook cimport SOUTH
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.rack cimport MAX_SUBSETS, list_subsets
from pgsim.core.rules.shop cimport places_empty
from pgsim.core.state cimport Company, Table, capacity_of
from pgsim.core.tokens cimport ANY_FUEL, FUELS, POWER, Tokens, amount, covers


cdef inline bint needs_every_plant(const Table* table, const Company* company) noexcept nogil:
    cdef int smallest = capacity_of(company)
    for slot in range(table.rules.plant_limit):
        smallest = min(smallest, amount(company.load[slot], POWER) if company.plant[slot] else smallest)
    return capacity_of(company) - smallest < company.cities


cdef inline Move choose_firing(const Mind* mind) noexcept nogil:
    """The best pay less what the fuel would cost to replace. Hybrids burn the cheaper fuel."""
    cdef Tokens load[MAX_SUBSETS]
    cdef int price[FUELS]
    cdef const Table* table = mind.table
    cdef const Company* company = &table.company[mind.seat]
    cdef int best = 0, subset, fuel, worth
    for fuel in range(FUELS):
        price[fuel] = table.rules.market[<int>SOUTH].next_two[fuel][places_empty(table, SOUTH, fuel)]
    cdef int first = price[1] < price[0]
    if covers(company.stock, company.rack) and needs_every_plant(table, company):
        return fire_everything(table, company, first)  # the purchase has judged that it pays
    for subset in range(1, list_subsets(table, company, load)):
        if covers(company.stock, load[subset]):
            worth = price[first] * amount(load[subset], ANY_FUEL)
            for fuel in range(FUELS):
                worth += (price[fuel] - price[first]) * amount(load[subset], fuel)
            pay = table.rules.payment[min(amount(load[subset], POWER), company.cities)] - table.rules.payment[0]
            best = max(best, (2 * CENTS * pay - mind.weights.burn_thrift * worth) * 64 + subset)
    return Move(best & 63, 0, fuel_to_burn(company.stock, load[best & 63], first))
