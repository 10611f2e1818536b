# The way from a game without the GIL back into Python: for a user's player, and for Ctrl-C during search.

from cpython.exc cimport PyErr_CheckSignals

from pgsim.core.bits cimport has


@cython.final
cdef class Counsel:
    """Answers one seat's decisions. `host(position, decision)` gives a legal answer or raises."""

    cdef Layout layout
    cdef object host
    cdef int hosted        # the decisions that go to the host, by bit
    cdef bint searches     # whether the others go to search
    cdef object stop       # an Event, or None
    cdef object error

    cdef bint prepare(self, const Mind* mind, Decision decision, Choice* choice) noexcept:
        """Asks the host, if the decision is its own. False if something was raised."""
        try:
            PyErr_CheckSignals()
            if self.stop is not None and self.stop.is_set():
                raise KeyboardInterrupt
            if has(self.hosted, decision):
                position = position_of(self.layout, mind, self.searches)
                read_answer(self.host(position, decision), choice)
                mind.notes[0] = position.notes  # what super() worked out, as the compiled player would have
        except BaseException as error:
            self.error = error
            return False
        return True


cdef int read_answer(answer, Choice* choice) except -1:
    if isinstance(answer, list):
        choice.houses = len(answer)
        for house, city in enumerate(answer):
            choice.route.cities[house] = city
    else:
        choice.move.what, choice.move.bid, choice.move.tokens = answer
    return 0


cdef bint advise(const Mind* mind, Decision decision, Choice* choice) noexcept nogil:
    """An Adviser."""
    with gil:
        if not (<Counsel>mind.owner).prepare(mind, decision, choice):
            return False
    if not has((<Counsel>mind.owner).hosted, decision):
        search(mind, decision, choice)
    return True


cdef int raise_errors(list counsels) except -1:
    cdef Counsel counsel
    for counsel in counsels:
        if counsel.error is not None:
            error, counsel.error = counsel.error, None
            raise error
    return 0
