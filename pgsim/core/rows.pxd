"""The rows of the result tables, written straight into numpy's memory."""

from libc.math cimport NAN
from libc.stdint cimport INT16_MAX, int16_t, int32_t, int64_t, uint8_t

from pgsim.core.bits cimport count_of, has
from pgsim.core.rulebook cimport (
    CITIES_BREAK_TIES, COUNTED_EVENTS, MAX_HOUSE_RULES, MAX_RACK, SOUTH, STEP3, TRANSFORMER, Rules,
)
from pgsim.core.rules.bidding cimport rivals_for
from pgsim.core.rules.flow cimport PASS, Move, lot_after
from pgsim.core.rules.score cimport Outcome, score_game
from pgsim.core.rules.shop cimport cheapest_token
from pgsim.core.state cimport (
    BID, BUILD, BUY, GAME_OVER, NOBODY, OFFER, ROUND_OVER, Account, Company, Game, Lot, Table, capacity_of,
)
from pgsim.core.tokens cimport ANY_FUEL, FUELS, amount

cdef packed struct GameRow:
    int16_t rounds
    int16_t step2_round
    int16_t step3_round
    int16_t winner_powered
    int16_t margin
    int16_t zone
    int16_t plants_sold
    int16_t lead_changes
    int32_t overbid
    uint8_t finished
    uint8_t decided_on_money
    uint8_t ender_won
    int16_t events[<int>COUNTED_EVENTS]
    int16_t house_rule_acts[8]

cdef packed struct SeatRow:
    double win
    int32_t money
    int32_t spent_plants
    int32_t spent_fuel
    int32_t spent_cities
    int32_t spent_promos
    int32_t income
    int16_t start_order
    int16_t step2_place
    int16_t powered
    int16_t cities
    int16_t capacity
    int16_t first_plant
    int16_t first_city
    int16_t plants_bought
    int16_t final_plants[6]

cdef packed struct AuctionRow:
    int64_t game
    int32_t price
    int16_t round
    int16_t step
    int16_t plant
    int16_t promo
    int16_t minimum
    int16_t opener
    int16_t buyer
    uint8_t discounted

cdef packed struct RoundRow:
    int64_t game
    int32_t cash
    int16_t round
    int16_t seat
    int16_t step
    int16_t order
    int16_t cities
    int16_t capacity
    int16_t powered
    int16_t stock
    int16_t price[4]
    int16_t left[4]

# Follows games move by move to fill the auctions and rounds tables.
cdef struct Detail:
    int64_t game
    AuctionRow* auction  # the next free row of each
    RoundRow* round
    bint noted_prices    # in this round, like the next
    bint counted_fuel


cdef inline void write_game(const Game* game, int zone, GameRow* row, SeatRow* seats) noexcept nogil:
    cdef Outcome outcome
    cdef const Table* table = &game.table
    cdef bint finished = table.decision == GAME_OVER
    score_game(table, &outcome)
    row.rounds, row.zone, row.finished = table.round, zone, finished
    row.step2_round, row.step3_round = game.ledger.step2_round, game.ledger.step3_round
    row.winner_powered, row.margin = outcome.most_powered * finished, outcome.margin * finished
    row.decided_on_money = outcome.on_money and finished
    row.overbid, row.lead_changes = game.ledger.overbid, game.ledger.lead_changes
    row.plants_sold = row.ender_won = 0
    for event in range(<int>COUNTED_EVENTS):
        row.events[event] = game.ledger.events[event]
    for rule in range(MAX_HOUSE_RULES):
        row.house_rule_acts[rule] = min(game.ledger.house_rule_acts[rule], INT16_MAX)
    row.events[<int>CITIES_BREAK_TIES] = outcome.on_cities and finished
    cdef double share = 1.0 / count_of(outcome.winners) if finished else NAN
    for seat in range(table.rules.players):
        write_seat(game, seat, &seats[seat])
        seats[seat].powered = outcome.powered[seat]
        seats[seat].win = share * has(outcome.winners, seat)
        row.plants_sold += game.ledger.account[seat].plants_bought
        row.ender_won |= finished & has(outcome.winners, seat) & (table.company[seat].cities >= table.rules.end_cities)


cdef inline void write_seat(const Game* game, int seat, SeatRow* row) noexcept nogil:
    cdef const Rules* rules = game.table.rules
    cdef const Company* company = &game.table.company[seat]
    cdef const Account* account = &game.ledger.account[seat]
    row.money, row.cities, row.capacity = company.money, company.cities, capacity_of(company)
    row.spent_plants, row.spent_fuel = account.spent_plants, account.spent_fuel
    row.spent_cities, row.spent_promos = account.spent_cities, account.spent_promos
    row.income, row.plants_bought = account.income, account.plants_bought
    row.start_order, row.step2_place = account.start_order, account.step2_place
    row.first_plant = rules.plant[account.first_plant].label
    row.first_city = game.table.zone.board_city[account.first_city] if company.network else -1
    cdef int held = 0
    for slot in range(MAX_RACK):
        row.final_plants[slot] = 0
        row.final_plants[held] = rules.plant[company.plant[slot]].label
        held += company.plant[slot] != 0


cdef inline bint note_detail(void* owner, const Game* game, Move move) noexcept nogil:
    """A Observer."""
    cdef Detail* detail = <Detail*>owner
    cdef const Table* table = &game.table
    if table.decision == OFFER or table.decision == BID:
        note_sale(detail, game, move)
    elif table.decision == BUY and not detail.noted_prices:
        note_fuel_prices(detail, game)
    elif table.decision == BUILD and not detail.counted_fuel:
        note_fuel_left(detail, game)
    elif table.decision == ROUND_OVER or table.decision == GAME_OVER:
        note_round_end(detail, game)
    return True


cdef inline void note_sale(Detail* detail, const Game* game, Move move) noexcept nogil:
    """Writes a row if this move ends the bidding with a buyer."""
    cdef const Table* table = &game.table
    if table.decision == OFFER and move.what == PASS:
        return
    cdef Lot lot = lot_after(table, move)
    if rivals_for(&lot) or lot.leader == NOBODY:
        return
    row = detail.auction
    detail.auction += 1
    row.game, row.round, row.step = detail.game, table.round, table.step
    row.plant = table.rules.plant[lot.card].label if lot.card < STEP3 else 0
    row.promo = -1 if lot.card < STEP3 else lot.card - TRANSFORMER
    row.minimum, row.price, row.opener, row.buyer = lot.minimum, lot.price, lot.opener, lot.leader
    row.discounted = lot.card == table.discounted


cdef inline void note_fuel_prices(Detail* detail, const Game* game) noexcept nogil:
    cdef const Table* table = &game.table
    detail.noted_prices = True
    for place in range(table.rules.players):
        row = &detail.round[table.order[place]]
        row.order, row.step = place + 1, table.step
        for fuel in range(FUELS):
            row.price[fuel] = cheapest_token(table, SOUTH, fuel)


cdef inline void note_fuel_left(Detail* detail, const Game* game) noexcept nogil:
    detail.counted_fuel = True
    for seat in range(game.table.rules.players):
        for fuel in range(FUELS):
            detail.round[seat].left[fuel] = amount(game.table.fuel[<int>SOUTH], fuel)


cdef inline void note_round_end(Detail* detail, const Game* game) noexcept nogil:
    cdef const Company* company
    cdef Outcome outcome
    cdef const Table* table = &game.table
    if not detail.noted_prices:  # a house rule has ended the game early in the round
        note_fuel_prices(detail, game)
    if not detail.counted_fuel:
        note_fuel_left(detail, game)
    detail.noted_prices = detail.counted_fuel = False
    score_game(table, &outcome)
    for seat in range(table.rules.players):
        company = &table.company[seat]
        row = &detail.round[seat]
        row.game, row.round, row.seat = detail.game, table.round, seat
        row.cities, row.capacity, row.cash = company.cities, capacity_of(company), company.money
        row.stock = amount(company.stock, ANY_FUEL)
        row.powered = outcome.powered[seat] if table.decision == GAME_OVER else company.powered
    detail.round += table.rules.players
