# The rules and zones of a set-up, held in C for as long as a game refers to them.

from cpython.mem cimport PyMem_Calloc, PyMem_Free

from pgsim.core.lanes cimport CITY_BITS, CLOSED, LANES
from pgsim.core.rulebook cimport MAX_SPACES, NEIGHBOURHOOD, NO_ROUTE, PRICE_ROW, ROW_END, SOLD_OUT, Rules, Setup, Zone
from pgsim.core.tokens cimport ANY_FUEL, HYBRID, NO_FUEL

# The constants that game/packing lays the structs out by.
ZONE_CONSTANTS = LANES, CITY_BITS, CLOSED, NEIGHBOURHOOD, MAX_SPACES, NO_ROUTE
PRICE_CONSTANTS = PRICE_ROW, ROW_END, SOLD_OUT
KIND_CONSTANTS = HYBRID, ANY_FUEL, NO_FUEL


cdef class CompiledSetup:
    cdef Setup setup
    cdef const int[::1] price_rows

    def __cinit__(self, list rules, list zones, const int[::1] price_rows not None):
        setup = &self.setup
        setup.rules = <Rules*>PyMem_Calloc(len(rules), sizeof(Rules))
        setup.zones = <Zone*>PyMem_Calloc(len(zones), sizeof(Zone))
        if setup.rules == NULL or setup.zones == NULL:
            raise MemoryError
        self.price_rows, setup.price_rows, setup.zone_count = price_rows, &price_rows[0], len(zones)
        for index, each in enumerate(rules):
            setup.rules[index] = each
        for index, each in enumerate(zones):
            setup.zones[index] = each

    def __dealloc__(self):
        PyMem_Free(self.setup.rules)
        PyMem_Free(self.setup.zones)
