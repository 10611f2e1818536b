# The rules and zones of a set-up, held in C for as long as a game refers to them.

from cpython.mem cimport PyMem_Calloc, PyMem_Free

from pgsim.core.lanes cimport CITY_BITS, CLOSED, LANES
from pgsim.core.rulebook cimport NEIGHBOURHOOD, PRICE_STEPS, SOLD_OUT, Rules, Zone
from pgsim.core.tokens cimport ANY_FUEL, HYBRID, NO_FUEL

# The constants that packing.py lays the structs out by.
LANE_CONSTANTS = LANES, CITY_BITS, CLOSED, NEIGHBOURHOOD
FUEL_CONSTANTS = PRICE_STEPS, SOLD_OUT, HYBRID, ANY_FUEL, NO_FUEL


cdef class CompiledSetup:
    cdef Rules rules
    cdef Zone* zones
    cdef int zone_count

    def __cinit__(self, dict rules, list zones):
        self.rules = rules
        self.zones = <Zone*>PyMem_Calloc(len(zones), sizeof(Zone))
        if self.zones == NULL:
            raise MemoryError
        self.zone_count = len(zones)
        for index, zone in enumerate(zones):
            self.zones[index] = zone

    def __dealloc__(self):
        PyMem_Free(self.zones)
