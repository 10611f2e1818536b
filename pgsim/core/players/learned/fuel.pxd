"""The learned player and its fuel: what to buy, what to burn, and what to sell."""

from pgsim.core.players.common.shopping cimport can_buy
from pgsim.core.players.heuristic.buying cimport choose_purchase
from pgsim.core.players.heuristic.firing cimport choose_firing
from pgsim.core.players.imagination cimport imagine_rest_of_firing, imagine_table
from pgsim.core.players.interface cimport Choice
from pgsim.core.players.learned.evaluator cimport SURE_WIN
from pgsim.core.players.learned.judge cimport Judge, judge_table, own_chance, start_looking_ahead
from pgsim.core.players.moves cimport MoveList, add_baskets, add_firings, add_move, add_sales, add_to_shortlist
from pgsim.core.rulebook cimport SOUTH
from pgsim.core.rules.bureaucracy cimport fire, sell_from_mines
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.fuel cimport buy_and_leave
from pgsim.core.rules.shop cimport Shop, enter_shop
from pgsim.core.state cimport BUREAUCRACY, Company, Table, capacity_of
from pgsim.core.tokens cimport FUELS, amount, tokens_of

cdef enum:
    CITIES_GIVEN_UP = 3  # sets of plants that leave more of its cities dark are not weighed
    LEFT_DARK = 2        # the same for firing them
    PLENTY = 8           # tokens on sale; with fewer, buying them all may pay although the first does not

cdef struct BestMove:
    Move move
    int chance


cdef inline int weigh_purchase(Judge* judge, Move move, BestMove* best) noexcept nogil:
    cdef Choice choice
    imagine_table(&judge.game, judge.agent.table)
    buy_and_leave(&judge.game, move.tokens, move.what)
    chance = judge_table(judge)
    if judge.shortlist != NULL and chance:
        choice.move = move
        add_to_shortlist(judge.shortlist, &choice, chance)
    if chance > best.chance:
        best.move, best.chance = move, chance
    return chance


cdef inline void weigh_more_tokens(Judge* judge, int fuel, BestMove* best) noexcept nogil:
    cdef Shop shop
    cdef const Company* company = &judge.agent.table.company[judge.agent.seat]
    cdef Move move = best.move
    enter_shop(judge.agent.table, judge.agent.seat, move.what, &shop)
    while True:
        move.tokens += tokens_of(fuel, 1)
        if not can_buy(company, &shop, move.tokens):
            return
        chance = weigh_purchase(judge, move, best)
        if chance < best.chance and amount(shop.available, fuel) > PLENTY:
            return


cdef inline Move best_purchase(Judge* judge) noexcept nogil:
    """Fuel for the best set of plants, and then more tokens while they help."""
    cdef MoveList moves
    cdef const Table* table = judge.agent.table
    cdef const Company* company = &table.company[judge.agent.seat]
    cdef BestMove best
    best.move, best.chance = Move(SOUTH, 0, 0), -SURE_WIN
    start_looking_ahead(judge)
    moves.count = 0
    add_move(&moves, choose_purchase(&judge.adviser))
    add_baskets(table, judge.agent.seat, min(capacity_of(company), company.cities) - CITIES_GIVEN_UP, &moves)
    for i in range(moves.count):
        weigh_purchase(judge, moves.choice[i].move, &best)
    for fuel in range(FUELS):
        weigh_more_tokens(judge, fuel, &best)
    return best.move


cdef inline Move best_firing(Judge* judge) noexcept nogil:
    """Judged at the start of the next round."""
    cdef MoveList moves
    cdef const Table* table = judge.agent.table
    cdef int best = -SURE_WIN, chosen = 0, i
    moves.count = 0
    add_move(&moves, choose_firing(&judge.adviser))
    add_firings(table, judge.agent.seat, LEFT_DARK, &moves)
    for i in range(moves.count if moves.count > 1 else 0):
        imagine_table(&judge.game, table)
        fire(&judge.game, moves.choice[i].move.what, moves.choice[i].move.tokens)
        imagine_rest_of_firing(&judge.game, &judge.model)
        chance = own_chance(judge, &judge.now)
        if chance > best:
            best, chosen = chance, i
    return moves.choice[chosen].move


cdef inline Move best_sale(Judge* judge) noexcept nogil:
    """A mine that sells lowers the price for the next round too. After the last round all of them sell."""
    cdef MoveList moves
    cdef const Table* table = judge.agent.table
    cdef int best = -SURE_WIN, chosen = 0, i
    moves.count = 0
    add_sales(table, judge.agent.seat, &moves)
    for i in range(moves.count if table.phase == BUREAUCRACY else 0):
        imagine_table(&judge.game, table)
        sell_from_mines(&judge.game, moves.choice[i].move.tokens)
        imagine_rest_of_firing(&judge.game, &judge.model)
        chance = own_chance(judge, &judge.now)
        if chance > best:
            best, chosen = chance, i
    return moves.choice[chosen].move
