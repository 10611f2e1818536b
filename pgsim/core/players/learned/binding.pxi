# The learned player, as Python seats it and trains it.

import os

from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t, uintptr_t
from libc.string cimport memcpy, memset

from pgsim.core.lanes cimport LANES
from pgsim.core.play cimport RunningGame
from pgsim.core.players.heuristic.adapting cimport adapt_to_rules
from pgsim.core.players.interface cimport Agent
from pgsim.core.players.learned.evaluator cimport LOGIT_ONE
from pgsim.core.players.learned.judge cimport LearnedParameters
from pgsim.core.players.learned.network cimport (
    FIRST_UNITS, SEAT_INPUTS, SECOND_UNITS, TABLE_INPUTS, Network, Sums, Weights, forward_on,
)
from pgsim.core.players.learned.player cimport make_learned
from pgsim.core.players.learned.samples cimport Sampler, sample_game
from pgsim.core.players.learned.seat_inputs cimport SeatInputs
from pgsim.core.players.learned.table_inputs cimport TableInputs
from pgsim.core.rulebook cimport MAX_SEATS

from pgsim.errors import InputError

NETWORK_SHAPE = SEAT_INPUTS, TABLE_INPUTS, FIRST_UNITS, SECOND_UNITS


def network_inputs():
    """The fields of a seat's inputs and of the table's, in their order. An array is a list."""
    cdef SeatInputs seat
    cdef TableInputs table
    memset(&seat, 0, sizeof(seat))
    memset(&table, 0, sizeof(table))
    return seat, table


def vector_paths():
    """Those that this processor can run, the fastest first."""
    return [path for path in ("avx512", "avx2", "neon", "portable") if forward_on(path.encode()) != NULL]


@cython.final
cdef class CompiledNetwork:
    """From the fields of Weights, end to end. The variable PGSIM_VECTOR_PATH overrules the choice of path."""

    cdef Network network
    cdef bytearray memory

    def __cinit__(self, const int16_t[::1] weights not None):
        path = os.environ.get("PGSIM_VECTOR_PATH") or vector_paths()[0]
        if path not in vector_paths():
            raise InputError(f"PGSIM_VECTOR_PATH is {path!r}, but this machine has {', '.join(vector_paths())}.")
        if weights.nbytes != sizeof(Weights):
            raise ValueError("the weights do not fit the network")
        self.memory = bytearray(sizeof(Weights) + 63)
        cdef uintptr_t aligned = (<uintptr_t><char*>self.memory + 63) & ~<uintptr_t>63  # to a cache line
        memcpy(<void*>aligned, &weights[0], sizeof(Weights))
        self.network = Network(<const Weights*>aligned, forward_on(path.encode()))

    def logits(self, const int16_t[:, ::1] tables, const int16_t[:, :, ::1] seats):
        """For each row of inputs in turn, a list by seat."""
        cdef Sums sums
        cdef int32_t logits[MAX_SEATS]
        cdef int players = seats.shape[1]
        if (len(seats), tables.shape[1], seats.shape[2]) != (len(tables), TABLE_INPUTS, SEAT_INPUTS):
            raise ValueError("the inputs do not fit the network")
        if not 1 < players <= MAX_SEATS:
            raise ValueError("the inputs do not fit a table")
        memset(&sums, 0, sizeof(sums))
        found = []
        for row in range(tables.shape[0]):
            self.network.forward(self.network.weights, &sums, &tables[row, 0], &seats[row, 0, 0], players, logits)
            found.append([logits[seat] / <double>LOGIT_ONE for seat in range(players)])
        return found


cdef class LearnedPlayer(CompiledPlayer):
    cdef LearnedParameters params
    cdef CompiledNetwork network

    def __cinit__(self, CompiledSetup setup not None, dict parameters, CompiledNetwork network not None):
        self.network = network
        self.params.network, self.params.model = network.network, parameters
        self.params.noise, self.params.model.noise = self.params.model.noise, 0
        self.params.look_ahead = LANES
        adapt_to_rules(&self.params.model, setup.setup.rules)
        make_learned(&self.agent, &self.params)


def sample_games(
    Lineup lineup not None, list hosts, uint64_t seed, deals, CompiledNetwork teacher not None,
    int keep, int gifts, float trace_decay, int16_t[:, ::1] tables, int16_t[:, :, ::1] seats, float[:, ::1] targets,
):
    """Plays each deal's first game. Returns how many rows of samples it has filled."""
    cdef Agent agents[MAX_SEATS]
    cdef RunningGame running
    cdef Sampler sampler
    cdef int players = lineup.setup.rules.players
    cdef int64_t number, first = deals.start, last = deals.stop
    shapes = [tables.base.shape, seats.base.shape, targets.base.shape]
    room = len(tables)
    if shapes != [(room, TABLE_INPUTS), (room, players, SEAT_INPUTS), (room, players)] or first < 0 or not room:
        raise ValueError("the samples do not fit")
    callbacks = lineup.make_agents(&running, agents, hosts, None)
    sampler.tables, sampler.seats = <TableInputs*>&tables[0, 0], <SeatInputs*>&seats[0, 0, 0]
    sampler.targets, sampler.count, sampler.room = &targets[0, 0], 0, room
    sampler.keep, sampler.trace_decay = keep, trace_decay
    with nogil:
        for number in range(first, last):
            lineup.set_up(&running, agents, seed, number * lineup.rotations)
            sample_game(&sampler, &running, teacher.network, gifts)
            if running.given_up:
                break
    raise_errors(callbacks)
    return sampler.count
