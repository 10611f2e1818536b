"""The moments of a round at which the game stops for the house rules, each in its turn."""

from pgsim.core.bits cimport lowest
from pgsim.core.rulebook cimport Moment
from pgsim.core.state cimport HOUSE_RULE, NOTHING, Game, PendingAction, Table, ask, schedule


cdef inline bint stops_at(Game* game, Moment moment, PendingAction then) noexcept nogil:
    """Whether a house rule now has a turn. If so, the game goes on afterwards with `then`."""
    table = &game.table
    if not (table.house_rules_act and table.rules.house_rules[<int>moment]):
        return False
    table.moment, table.house_rule = moment, lowest(table.rules.house_rules[<int>moment])
    schedule(game, then)
    ask_house_rule(table)
    return True


cdef inline void ask_house_rule(Table* table) noexcept nogil:
    if table.house_rules_act:
        ask(table, table.order[0], HOUSE_RULE)


cdef inline void next_house_rule(Table* table) noexcept nogil:
    cdef int later = table.rules.house_rules[<int>table.moment] >> (table.house_rule + 1)
    if later:
        table.house_rule += 1 + lowest(later)
    else:
        table.decision = NOTHING
