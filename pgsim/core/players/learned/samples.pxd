"""Games as training data: the tables that the learned player would weigh, each with the chances to learn for it.

Those are TD(λ) returns: a blend of what the network makes of the later tables, and of the game's result.
"""

from libc.stdint cimport uint64_t

from pgsim.core.play cimport RunningGame, take_turn
from pgsim.core.players.imagination cimport ImaginedGame, imagine_sale, imagine_table, prepare_imagination
from pgsim.core.players.learned.evaluator cimport (
    SURE_WIN, Evaluator, evaluate, final_chances, is_decided, start_evaluator,
)
from pgsim.core.players.learned.network cimport Network
from pgsim.core.players.learned.seat_inputs cimport SeatInputs
from pgsim.core.players.learned.table_inputs cimport TableInputs, describe_deck
from pgsim.core.rng cimport FORK_STREAM, below, keyed
from pgsim.core.rulebook cimport MAX_SEATS, STEP3
from pgsim.core.rules.auction cimport pass_offer, scrap
from pgsim.core.rules.bidding cimport rivals_for
from pgsim.core.rules.flow cimport PASS, Move, lot_after
from pgsim.core.rules.fuel cimport buy
from pgsim.core.rules.rack cimport must_scrap_for
from pgsim.core.state cimport BID, BUILD, BUY, GAME_OVER, NOBODY, OFFER, ROUND_OVER, SCRAP, Lot, Table, all_seats

cdef enum:
    LONGEST_TRACE = 2048  # tables of one game; a longer game's later ones are left out
    LEAST_AFTER_GIFT = 15

cdef struct Sampler:
    Evaluator evaluator
    ImaginedGame game
    uint64_t market            # as the builder's turn began
    int builder
    uint64_t key               # its own random stream
    int keep                   # the percentage of tables that become samples
    float trace_decay          # λ
    TableInputs* tables        # the samples: one row each of these three, with a part for each seat in the last two
    SeatInputs* seats
    float* targets
    int count
    int room
    int traced                 # the tables of this game so far
    int row[LONGEST_TRACE]     # of each, or -1
    int chances[LONGEST_TRACE][MAX_SEATS]


cdef inline int roll(Sampler* sampler, int sides) noexcept nogil:
    sampler.key = keyed(sampler.key, 0)
    return below(sampler.key, sides)


cdef inline void note_table(Sampler* sampler, const Table* real) noexcept nogil:
    """The imagined table, with the deck of the real one."""
    cdef int players = real.rules.players, step = sampler.traced
    if step == LONGEST_TRACE or is_decided(&sampler.game.table):
        return
    describe_deck(real, &sampler.evaluator.table)
    evaluate(&sampler.evaluator, &sampler.game.table, sampler.chances[step])
    sampler.traced, sampler.row[step] = step + 1, -1
    if sampler.count < sampler.room and roll(sampler, 100) < sampler.keep:
        sampler.tables[sampler.count] = sampler.evaluator.table
        for seat in range(players):
            sampler.seats[sampler.count * players + seat] = sampler.evaluator.seat[seat]
        sampler.row[step] = sampler.count
        sampler.count += 1


cdef inline bint imagine_auction_move(Sampler* sampler, const Table* table, Move move) noexcept nogil:
    """False if the move leaves a bidding or a scrapping open."""
    if table.decision == OFFER and move.what == PASS:
        pass_offer(&sampler.game)
        return True
    cdef Lot lot = lot_after(table, move)
    if rivals_for(&lot) or (lot.card < STEP3 and must_scrap_for(table, lot.leader, lot.card)):
        return False
    imagine_sale(&sampler.game, table, lot.leader, lot.card, lot.price)
    return True


cdef inline bint imagine_end_of_turn(Sampler* sampler, const Table* table, Move move) noexcept nogil:
    """The table as the learned player would have weighed this move. False if the move ends no turn."""
    if table.decision == OFFER or table.decision == BID:
        return imagine_auction_move(sampler, table, move)
    if table.decision == SCRAP:
        scrap(&sampler.game, move.what, move.tokens)
    elif table.decision == BUY:
        buy(&sampler.game, move.tokens, move.what)
    elif table.decision == BUILD:
        if sampler.builder != table.actor:
            sampler.builder, sampler.market = table.actor, table.market
        sampler.game.table.market &= sampler.market  # without the cards that its culling has drawn
        if move.what == PASS:
            sampler.builder = NOBODY
        return move.what == PASS
    return table.decision == SCRAP or table.decision == BUY


cdef inline bint sample_move(void* owner, const ImaginedGame* game, Move move) noexcept nogil:
    """An Observer."""
    cdef Sampler* sampler = <Sampler*>owner
    cdef const Table* table = &game.table
    imagine_table(&sampler.game, table)
    if table.decision == OFFER and table.waiting == all_seats(table):
        note_table(sampler, table)  # the start of a round, which is where a firing is judged
    if imagine_end_of_turn(sampler, table, move):
        note_table(sampler, table)
    return True


cdef inline void write_targets(Sampler* sampler, const Table* end) noexcept nogil:
    cdef int result[MAX_SEATS]
    cdef int players = end.rules.players, step, seat
    cdef float target
    final_chances(end, result)
    for seat in range(players):
        target = result[seat]
        for step in range(sampler.traced - 1, -1, -1):
            if sampler.row[step] >= 0:
                sampler.targets[sampler.row[step] * players + seat] = target / <int>SURE_WIN
            target += (1 - sampler.trace_decay) * (sampler.chances[step][seat] - target)


cdef inline void give_gift(Sampler* sampler, Table* table) noexcept nogil:
    """Or a fine. Cash then has some cause other than good play, and the network learns what it is worth."""
    cdef int most = 6 + 3 * table.round // 2
    company = &table.company[roll(sampler, table.rules.players)]
    company.money = max(company.money + roll(sampler, 2 * most + 1) - most, min(company.money, <int>LEAST_AFTER_GIFT))


cdef inline void sample_game(Sampler* sampler, RunningGame* running, Network teacher, int gifts) noexcept nogil:
    """Plays a game that has been set up, as seen from seat 0. `gifts` is the percentage of rounds with one."""
    table = &running.game.table
    start_evaluator(&sampler.evaluator, teacher, table, 0)
    prepare_imagination(&sampler.game)
    sampler.traced, sampler.builder, sampler.key = 0, NOBODY, keyed(running.agent[0].key, FORK_STREAM)
    first_row = sampler.count
    running.observer, running.owner = sample_move, sampler
    while take_turn(running):
        if table.decision == ROUND_OVER and roll(sampler, 100) < gifts:
            give_gift(sampler, table)
    if table.decision == GAME_OVER:
        write_targets(sampler, table)
    else:
        sampler.count = first_row  # nobody wins an unfinished game, and a lead in it must not be learned as a win
