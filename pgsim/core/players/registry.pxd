"""Each kind's working memory, and direct calls to the two kinds that are quick enough for a call to count."""

from pgsim.core.players.heuristic.bidding cimport choose_limit, choose_offer, choose_scrap
from pgsim.core.players.heuristic.building cimport choose_houses
from pgsim.core.players.heuristic.buying cimport choose_purchase
from pgsim.core.players.heuristic.firing cimport choose_firing
from pgsim.core.players.heuristic.memory cimport HeuristicMemory, clear_heuristic_memory
from pgsim.core.players.interface cimport HEURISTIC, ROBOT, Agent, Choice, Kind
from pgsim.core.players.robot.player cimport (
    RobotMemory, clear_robot_memory, robot_firing, robot_houses, robot_limit, robot_offer, robot_purchase,
    robot_scrap,
)
from pgsim.core.rules.flow cimport Move

cdef struct Memories:
    RobotMemory robot
    HeuristicMemory heuristic


cdef inline void* memory_for(Memories* memories, Kind kind) noexcept nogil:
    if kind == ROBOT:
        return &memories.robot
    if kind == HEURISTIC:
        return &memories.heuristic
    return memories  # a searching player seats the other kinds in its playouts


cdef inline void clear_memories(Memories* memories) noexcept nogil:
    clear_robot_memory(&memories.robot)
    clear_heuristic_memory(&memories.heuristic)


cdef inline int offer_by(const Agent* agent) noexcept nogil:
    """For an agent that is `inlined`, like those below."""
    return robot_offer(agent) if agent.kind == ROBOT else choose_offer(agent)


cdef inline int limit_by(const Agent* agent, int card) noexcept nogil:
    return robot_limit(agent, card) if agent.kind == ROBOT else choose_limit(agent, card)


cdef inline Move scrap_by(const Agent* agent) noexcept nogil:
    return robot_scrap(agent) if agent.kind == ROBOT else choose_scrap(agent)


cdef inline Move purchase_by(const Agent* agent) noexcept nogil:
    return robot_purchase(agent) if agent.kind == ROBOT else choose_purchase(agent)


cdef inline Move firing_by(const Agent* agent) noexcept nogil:
    return robot_firing(agent) if agent.kind == ROBOT else choose_firing(agent)


cdef inline void houses_by(const Agent* agent, Choice* choice) noexcept nogil:
    if agent.kind == ROBOT:
        robot_houses(agent, choice)
    else:
        choose_houses(agent, choice)
