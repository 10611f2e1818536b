# The robot, as Python seats it.

from pgsim.core.players.robot.player cimport make_robot


cdef class RobotPlayer(CompiledPlayer):
    def __cinit__(self, CompiledSetup setup, dict parameters, network):
        make_robot(&self.agent)
