"""The engine says what happened. Counters and stories read these events, and never work the rules out again."""

from pgsim.core.rulebook cimport COUNTED_EVENTS, RuleEvent
from pgsim.core.state cimport NOBODY, Game


cdef inline void emit(Game* game, RuleEvent event, int card, int seat, int amount) noexcept nogil:
    """NO_CARD and NOBODY where none is concerned. A counted event counts `amount` times."""
    if event < COUNTED_EVENTS:
        game.ledger.events[<int>event] += amount
    if game.listener != NULL:
        game.listener(game.listener_owner, event, card, seat, amount)


cdef inline void announce(Game* game, RuleEvent event, int card) noexcept nogil:
    """For an event that happens once, to no seat."""
    emit(game, event, card, NOBODY, 1)
