# Search, as Python seats it.

from pgsim.core.players.search.player cimport make_search


cdef class SearchPlayer(HeuristicPlayer):
    def __cinit__(self, CompiledSetup setup, dict parameters, network):
        make_search(&self.agent, &self.params)
