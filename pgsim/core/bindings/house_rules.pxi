# The way from a game into the user's house rules, and back for their acts.

from libc.stdint cimport uint64_t

from pgsim.core.play cimport RunningGame, make_act
from pgsim.core.rulebook cimport NO_CARD
from pgsim.core.rules.acts cimport ACTS, Act, within_limits
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.legal cimport Objection, object_to_target
from pgsim.core.state cimport HOUSE_RULE

from pgsim.errors import IllegalMove


@cython.final
cdef class HouseRuleCallback(PythonCallback):
    """For one game. `host(callback, rule, moment, key)` lets a rule act, and `host.fork()` copies their state."""

    cdef RunningGame* running  # NULL between the turns

    cdef bint give_turn(self, RunningGame* running) noexcept:
        self.running = running
        try:
            PyErr_CheckSignals()
            self.host(self, running.game.table.house_rule, running.game.table.moment, running.house_rule_key)
        except BaseException as error:
            self.error = None if running.given_up else error  # a player's error in a promo auction comes first
            return False
        finally:
            self.running = NULL
        return True

    cdef PythonCallback fork(self):
        cdef HouseRuleCallback fork = HouseRuleCallback()
        fork.lineup, fork.host = self.lineup, self.host.fork()
        return fork

    cdef int check_turn(self) except -1:
        if self.running == NULL or self.running.given_up:
            raise IllegalMove("the moment is over")
        return 0

    def snapshot(self, int seat):
        self.check_turn()
        if not 0 <= seat < self.running.game.table.rules.players:
            raise IllegalMove("there is no such seat")
        snapshot = snapshot_of(self.lineup, self.running, seat)
        snapshot.agent.spied = NO_CARD
        return snapshot

    def act(self, unsigned int what, int size, uint64_t target):
        """Does as much of it as can be done, and returns that."""
        self.check_turn()
        table = &self.running.game.table
        if table.decision != HOUSE_RULE or what >= ACTS:
            raise IllegalMove("the game is over")
        cdef Objection objection = object_to_target(table, <Act>what, target, size)
        if objection != NULL:
            raise IllegalMove(objection.decode())
        size = within_limits(table, <Act>what, target, size)
        if size:
            make_act(self.running, Move(what, size, target))
        return size


cdef bint call_house_rule(void* owner, RunningGame* running) noexcept with gil:
    """A HouseRuleTurn."""
    return (<HouseRuleCallback>owner).give_turn(running)


cdef list with_house_rules(RunningGame* running, list callbacks):
    """Lets the house rules among the callbacks act in this game, for as long as the list that is returned lasts."""
    for callback in callbacks:
        if isinstance(callback, HouseRuleCallback):
            running.house_rule_turn, running.house_rule_owner = call_house_rule, <void*>callback
    return callbacks


cdef list forked_callbacks(RunningGame* running, list callbacks):
    """For a copy of a game, in which the house rules keep state of their own."""
    return with_house_rules(running, [(<PythonCallback>callback).fork() for callback in callbacks])
