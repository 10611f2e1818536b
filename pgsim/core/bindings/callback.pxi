# The way from a game without the GIL back into Python: for a user's player, and for Ctrl-C during search.

from cpython.exc cimport PyErr_CheckSignals

from pgsim.core.bits cimport has
from pgsim.core.play cimport running_game_of
from pgsim.core.players.interface cimport Agent, Choice
from pgsim.core.state cimport Decision


cdef class PythonCallback:
    """For one seat. `host(snapshot, decision)` gives a legal answer or raises."""

    cdef Lineup lineup
    cdef object host
    cdef object stop  # an Event, or None
    cdef object error

    cdef PythonCallback fork(self):
        """For a copy of the game. A player is shared with it."""
        return self

    cdef bint ask_host(self, const Agent* agent, Decision decision, Choice* choice) noexcept:
        """If the decision is the host's. False if something was raised."""
        running = running_game_of(agent)
        try:
            PyErr_CheckSignals()
            if self.stop is not None and self.stop.is_set():
                raise KeyboardInterrupt
            if has(agent.hosted, decision):
                snapshot = snapshot_of(self.lineup, running, agent.seat)
                read_answer(self.host(snapshot, decision), choice)
                running.memories = snapshot.memories  # what super() worked out, as the compiled player would have
        except BaseException as error:
            self.error = error
            return False
        return True


cdef int read_answer(answer, Choice* choice) except -1:
    if isinstance(answer, list):
        choice.houses = len(answer)
        for house, site in enumerate(answer):
            choice.route.sites[house] = site
    else:
        choice.move.what, choice.move.bid, choice.move.tokens = answer
    return 0


cdef bint call_python(const Agent* agent, Decision decision, Choice* choice) noexcept with gil:
    """A Callback."""
    return (<PythonCallback>agent.owner).ask_host(agent, decision, choice)


cdef int raise_errors(list callbacks) except -1:
    cdef PythonCallback callback
    for callback in callbacks:
        if callback.error is not None:
            error, callback.error = callback.error, None
            raise error
    return 0
