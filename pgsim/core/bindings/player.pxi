# A strategy as the core holds it. Each kind's folder has a subclass, in its binding.pxi.

from pgsim.core.players.interface cimport Agent


cdef class CompiledPlayer:
    cdef Agent agent  # before it has a seat
