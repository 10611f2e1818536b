# The master, as Python seats it.

from pgsim.core.players.master.player cimport MasterParameters, make_master


cdef class MasterPlayer(LearnedPlayer):
    cdef MasterParameters master

    def __cinit__(self, CompiledSetup setup, dict parameters, network):
        make_master(&self.agent, &self.master, &self.params)
