# The heuristic, as Python seats it.

from pgsim.core.players.heuristic.adapting cimport adapt_to_rules
from pgsim.core.players.heuristic.parameters cimport Parameters
from pgsim.core.players.heuristic.player cimport make_heuristic


cdef class HeuristicPlayer(CompiledPlayer):
    cdef Parameters params

    def __cinit__(self, CompiledSetup setup not None, dict parameters, network):
        self.params = parameters
        adapt_to_rules(&self.params, setup.setup.rules)
        make_heuristic(&self.agent, &self.params)
