"""The learned player's working memory for one decision, and its judgement of an imagined table."""

from pgsim.core.players.heuristic.lateness cimport lateness
from pgsim.core.players.heuristic.memory cimport HeuristicMemory, clear_heuristic_memory
from pgsim.core.players.heuristic.outlook cimport house_costs_of
from pgsim.core.players.heuristic.parameters cimport Parameters
from pgsim.core.players.heuristic.player cimport make_heuristic
from pgsim.core.players.imagination cimport (
    ImaginedGame, imagine_last_pay, imagine_rest_of_building, prepare_imagination,
)
from pgsim.core.players.interface cimport Agent
from pgsim.core.players.learned.evaluator cimport Evaluator, evaluate, is_decided, shift_odds, start_evaluator
from pgsim.core.players.learned.network cimport Network
from pgsim.core.players.moves cimport Shortlist
from pgsim.core.rng cimport below, keyed
from pgsim.core.rulebook cimport MAX_SEATS, Rules
from pgsim.core.state cimport FUEL, Table

cdef enum:
    ODDS_PER_ELEKTRO = 3  # in hundredths: `noise` is given in Elektro
    HOPELESS = -15        # in hundredths of log-odds, against the best move so far
    NEAR_END = 6          # cities

cdef struct LearnedParameters:
    Network network
    Parameters model  # of the heuristic that proposes routes, and stands in for the rivals. It has no noise
    int noise
    int look_ahead    # it looks ahead once somebody is within so many cities of the end

cdef struct Judge:
    Evaluator now
    Evaluator ahead       # for the end of the building phase
    ImaginedGame game
    HeuristicMemory memory
    Agent adviser         # the heuristic, in this seat at the real table
    Agent model           # and in any seat at the imagined one
    const Agent* agent
    const LearnedParameters* params
    Shortlist* shortlist  # NULL unless a search wants the runners-up
    bint looks_ahead
    int best_so_far       # of the chances before any look ahead
    int judged            # how many tables so far


cdef inline void start_judge(Judge* judge, const Agent* agent) noexcept nogil:
    judge.agent, judge.params = agent, <const LearnedParameters*>agent.parameters
    judge.shortlist = NULL
    judge.judged = judge.best_so_far = judge.looks_ahead = 0
    start_evaluator(&judge.now, judge.params.network, agent.table, agent.seat)
    prepare_imagination(&judge.game)
    clear_heuristic_memory(&judge.memory)
    judge.adviser = agent[0]
    make_heuristic(&judge.adviser, &judge.params.model)
    judge.adviser.memory = &judge.memory
    judge.model = judge.adviser
    judge.model.table = &judge.game.table


cdef inline void start_looking_ahead(Judge* judge) noexcept nogil:
    """The model sizes the table up once, as the heuristic does in a real round, and not for each move weighed."""
    cdef const Table* table = judge.agent.table
    cdef Agent rival = judge.adviser
    cdef bint near = table.most_cities + judge.params.look_ahead >= table.rules.end_cities
    judge.looks_ahead = near and (table.phase == FUEL or table.waiting)
    if not judge.looks_ahead:
        return
    start_evaluator(&judge.ahead, judge.params.network, table, judge.agent.seat)
    for seat in range(table.rules.players):
        rival.seat = seat
        house_costs_of(&rival, seat)
        lateness(&rival)


cdef inline int own_chance(Judge* judge, Evaluator* evaluator) noexcept nogil:
    cdef int chances[MAX_SEATS]
    cdef const Rules* rules = judge.game.table.rules
    if (rules.outage_penalty or rules.mines) and is_decided(&judge.game.table):
        imagine_last_pay(&judge.game)
    evaluate(evaluator, &judge.game.table, chances)
    return chances[judge.agent.seat]


cdef inline int with_noise(Judge* judge, int chance, int option) noexcept nogil:
    """The error follows from the seed, the turn and the option's number."""
    cdef const Table* table = judge.agent.table
    cdef int most = ODDS_PER_ELEKTRO * judge.params.noise
    if not most:
        return chance
    key = keyed(keyed(judge.agent.key, table.round << 16 | table.decision << 8 | table.waiting), option)
    return shift_odds(chance, below(key, 2 * most + 1) - most)


cdef inline bint is_hopeless(const Judge* judge, int chance) noexcept nogil:
    """Near the end no move is, as only the look ahead shows who can finish. This saves a sixth of the time."""
    cdef const Table* table = judge.agent.table
    return chance < shift_odds(judge.best_so_far, HOPELESS) and table.most_cities + NEAR_END < table.rules.end_cities


cdef inline int judge_table(Judge* judge) noexcept nogil:
    """The seat's chance at the imagined table, or 0 for a hopeless move.

    Half of it is the chance once the model has played the round's other turns to buy fuel and to build.
    Against `balanced` that look ahead is worth eleven points of win share.
    """
    cdef int chance = own_chance(judge, &judge.now)
    if judge.looks_ahead:
        if is_hopeless(judge, chance):
            return 0
        judge.best_so_far = max(judge.best_so_far, chance)
        imagine_rest_of_building(&judge.game, &judge.model)
        chance = (chance + own_chance(judge, &judge.ahead)) // 2
    judge.judged += 1
    return with_noise(judge, chance, judge.judged)
