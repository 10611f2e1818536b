"""The table just after a whole-turn move, for a player of any kind.

The rules themselves make the move, on a copy of the table whose deck is empty, so no card is drawn.
No house rule in Python acts there.
"""

from libc.string cimport memset

from pgsim.core.players.common.arithmetic cimport option_in, scored
from pgsim.core.players.common.mines cimport sell_from_all
from pgsim.core.players.common.shopping cimport largest_plant
from pgsim.core.players.interface cimport Agent, Choice, Route
from pgsim.core.rulebook cimport MAX_POWER, STEP3
from pgsim.core.rules.auction cimport scrap
from pgsim.core.rules.building cimport build, next_builder
from pgsim.core.rules.bureaucracy cimport close_round, fire, sell_from_mines
from pgsim.core.rules.deck cimport put_under
from pgsim.core.rules.flow cimport award_if_sold, begin_round, run_pending
from pgsim.core.rules.fuel cimport buy_and_leave
from pgsim.core.rules.market cimport replace_taken_plant
from pgsim.core.rules.promos cimport attach
from pgsim.core.rules.rack cimport least_to_give_up
from pgsim.core.state cimport (
    ATTACH, BUILD, BUREAUCRACY, BUY, CLOSE_ROUND, FIRE, FUEL, NOTHING, SCRAP, SELL, Game, Lot, Table,
)
from pgsim.core.tokens cimport POWER, amount

ctypedef Game ImaginedGame


cdef inline void prepare_imagination(ImaginedGame* game) noexcept nogil:
    """Once, before any number of tables are imagined."""
    memset(&game.ledger, 0, sizeof(game.ledger))
    game.listener = NULL


cdef inline void imagine_table(ImaginedGame* game, const Table* table) noexcept nogil:
    game.table = table[0]
    game.table.deck.top = table.deck.bottom
    game.table.pending_count = game.table.house_rules_act = 0


cdef inline int weakest_plant(const Table* table, int seat) noexcept nogil:
    """The slot of the plant that powers least, and of the lowest among those."""
    cdef int weakest = scored(MAX_POWER + 2, 0), slot
    for slot in range(table.rules.plant_limit):
        weakest = min(weakest, scored(amount(table.company[seat].load[slot], POWER), slot))
    return option_in(weakest)


cdef inline void imagine_scrap(ImaginedGame* game, int slot) noexcept nogil:
    scrap(game, slot, least_to_give_up(&game.table, &game.table.company[game.table.actor], slot))


cdef inline void imagine_sale(ImaginedGame* game, const Table* table, int buyer, int card, int price) noexcept nogil:
    """Of a plant, which takes the place of the weakest, or of a promo card, which NOBODY may buy."""
    imagine_table(game, table)
    game.table.lot = Lot(card, price, price, buyer, buyer, 0)
    game.table.decision = NOTHING
    award_if_sold(game)
    if game.table.decision == SCRAP:
        imagine_scrap(game, weakest_plant(table, buyer))
    elif game.table.decision == ATTACH:
        attach(&game.table, largest_plant(table, buyer))
    if card > STEP3 and table.phase == BUREAUCRACY and table.pending[0] == CLOSE_ROUND:
        imagine_next_round(game)


cdef inline void imagine_draw(ImaginedGame* game, int card) noexcept nogil:
    """Of a plant that the spy has seen."""
    put_under(game, card)
    replace_taken_plant(game)


cdef inline void imagine_next_round(ImaginedGame* game) noexcept nogil:
    """Once everybody has fired."""
    game.table.pending_count = 0
    close_round(game)
    begin_round(game)


cdef inline void imagine_houses(ImaginedGame* game, const Route* route, int houses) noexcept nogil:
    """The builder's turn does not end."""
    for house in range(houses):
        build(game, route.sites[house])
        run_pending(game)


cdef inline void imagine_rest_of_building(ImaginedGame* game, Agent* model) noexcept nogil:
    """After a purchase of fuel or a turn to build, the round's other such turns, each played by the model.

    Where a turn buys one token, each seat is still taken to buy all of its fuel at once.
    """
    cdef Choice choice
    table = &game.table
    while table.decision == BUY:
        model.seat = table.actor
        model.choose(model, BUY, &choice)
        buy_and_leave(game, choice.move.tokens, choice.move.what)
    if table.phase == FUEL:
        run_pending(game)
    elif table.waiting:
        next_builder(game)
    else:
        return
    while True:
        model.seat = table.actor
        model.choose(model, BUILD, &choice)
        imagine_houses(game, &choice.route, choice.houses)
        if not table.waiting:
            return
        next_builder(game)


cdef inline void imagine_rest_of_sales(ImaginedGame* game) noexcept nogil:
    while game.table.decision == SELL:
        sell_from_mines(game, sell_from_all(&game.table).tokens)


cdef inline void imagine_last_pay(ImaginedGame* game) noexcept nogil:
    """Once the last builder has built, in a round that ends the game."""
    if game.table.decision == BUILD:
        next_builder(game)
    imagine_rest_of_sales(game)


cdef inline void imagine_rest_of_firing(ImaginedGame* game, Agent* model) noexcept nogil:
    """And on to the start of the next round."""
    cdef Choice choice
    while game.table.decision == FIRE:
        model.seat = game.table.actor
        model.choose(model, FIRE, &choice)
        fire(game, choice.move.what, choice.move.tokens)
    imagine_rest_of_sales(game)
    imagine_next_round(game)
