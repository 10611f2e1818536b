"""The one loop of play: ask whoever must decide, and apply the answer."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport has, lowest, without_lowest
from pgsim.core.players.common.arithmetic cimport option_in, scored
from pgsim.core.players.common.shopping cimport basket_cost
from pgsim.core.players.interface cimport ROBOT, Agent, Choice
from pgsim.core.players.registry cimport (
    Memories, clear_memories, firing_by, houses_by, limit_by, memory_for, offer_by, purchase_by, scrap_by,
)
from pgsim.core.rng cimport HOUSE_RULE_STREAM, SEAT_STREAM, keyed
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD, SOLD_OUT
from pgsim.core.rules.auction cimport scrap
from pgsim.core.rules.bidding cimport bid_up_to, highest_bid, rivals_for
from pgsim.core.rules.building cimport build, next_builder
from pgsim.core.rules.bureaucracy cimport fire
from pgsim.core.rules.deck cimport top_card
from pgsim.core.rules.flow cimport PASS, Move, apply, apply_offer, award_if_sold, begin_round, run_pending
from pgsim.core.rules.fuel cimport buy, buy_and_leave
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.rules.shop cimport Shop, enter_shop, tokens_on_offer
from pgsim.core.state cimport (
    BID, BUILD, BUY, FIRE, GAME_OVER, HOUSE_RULE, NOBODY, OFFER, ROUND_OVER, SCRAP, Decision, Game, Table,
)
from pgsim.core.tokens cimport FUELS, Tokens, amount, tokens_of

# Is shown each move before it is made, and each round's end. False gives the game up.
ctypedef bint (*Observer)(void* owner, const Game* game, Move move) noexcept nogil

# Lets a house rule act, through `make_act`. False gives the game up.
ctypedef bint (*HouseRuleTurn)(void* owner, RunningGame* running) noexcept nogil

# A game with its players. The agents point into it, so it is copied with `copy_running_game`.
cdef struct RunningGame:
    Game game
    Agent agent[MAX_SEATS]
    Memories memories
    Move to_buy[MAX_SEATS]  # with one token a turn, what is left of the basket that each seat has named
    Observer observer  # NULL for none
    void* owner        # the observer's own
    HouseRuleTurn house_rule_turn
    void* house_rule_owner
    uint64_t house_rule_key  # their random stream
    bint given_up


cdef inline void take_seats(RunningGame* running, const Agent* agents, int rotation, uint64_t key) noexcept nogil:
    """Seats the agents, moved `rotation` seats clockwise, at a game that has been set up."""
    table = &running.game.table
    players = table.rules.players
    for seat in range(players):
        agent = &running.agent[seat]
        agent[0] = agents[seat - rotation + players * (seat < rotation)]
        agent.table, agent.memory, agent.seat = table, memory_for(&running.memories, agent.kind), seat
        table.robots |= (agent.kind == ROBOT) << seat
    rekey(running, key)
    forget_plans(running)
    running.given_up = False


cdef inline void forget_plans(RunningGame* running) noexcept nogil:
    """For when the game has been moved on by anything but its players."""
    clear_memories(&running.memories)
    for seat in range(MAX_SEATS):
        running.to_buy[seat].tokens = 0


cdef inline void rekey(RunningGame* running, uint64_t key) noexcept nogil:
    running.house_rule_key = keyed(key, HOUSE_RULE_STREAM)
    for seat in range(running.game.table.rules.players):
        running.agent[seat].key = keyed(keyed(key, SEAT_STREAM + seat), running.agent[seat].noise_seed)


cdef inline void copy_running_game(RunningGame* copy, const RunningGame* running) noexcept nogil:
    copy[0] = running[0]
    copy.game.listener = NULL
    for seat in range(running.game.table.rules.players):
        agent = &copy.agent[seat]
        agent.table, agent.memory = &copy.game.table, memory_for(&copy.memories, agent.kind)


cdef inline RunningGame* running_game_of(const Agent* agent) noexcept nogil:
    """For the bindings, never for a player. A running game begins with its table."""
    return <RunningGame*>agent.table


cdef inline void show_top_card(RunningGame* running, int seat) noexcept nogil:
    running.agent[seat].spied = top_card(&running.game) if running.game.table.spy == seat else <int>NO_CARD


cdef inline bint consult(RunningGame* running, int seat, Decision decision, Choice* choice) noexcept nogil:
    """Puts a decision to any kind of player. False if the game is given up."""
    agent = &running.agent[seat]
    show_top_card(running, seat)
    if running.given_up or has(agent.calls_back, decision) and not agent.callback(agent, decision, choice):
        running.given_up = True
    elif not has(agent.hosted, decision):
        agent.choose(agent, decision, choice)
    return not running.given_up


cdef inline bint show_observer(RunningGame* running, Move move) noexcept nogil:
    if running.observer != NULL and not running.observer(running.owner, &running.game, move):
        running.given_up = True
        return False
    return True


cdef inline void make_move(RunningGame* running, Move move) noexcept nogil:
    if show_observer(running, move):
        apply(&running.game, move)


cdef inline int consulted_limit(RunningGame* running, int seat) noexcept nogil:
    """Apart from limit_of, which gcc does not inline with a Choice on its stack."""
    cdef Choice choice
    return choice.move.bid if consult(running, seat, BID, &choice) else 0


cdef inline int limit_of(RunningGame* running, int seat) noexcept nogil:
    cdef const Table* table = &running.game.table
    cdef int most = highest_bid(table, seat, table.lot.card)
    if most <= table.lot.price:
        return 0
    if running.agent[seat].inlined:
        return min(limit_by(&running.agent[seat], table.lot.card), most)
    return min(consulted_limit(running, seat), most)


cdef inline void hold_bidding(RunningGame* running, int settled_seat, int settled_limit) noexcept nogil:
    """Each bidder names one limit. `settled_seat`, unless it is NOBODY, has named its own already."""
    cdef int limit[MAX_SEATS]
    table = &running.game.table
    cdef int rivals = rivals_for(&table.lot), leader = table.lot.leader, keen = 0, seat
    if table.rules.espionage:
        for seat in range(table.rules.players):
            show_top_card(running, seat)
    while rivals:
        seat = lowest(rivals)
        limit[seat] = settled_limit if seat == settled_seat else limit_of(running, seat)
        keen |= (limit[seat] > table.lot.price) << seat
        rivals = without_lowest(rivals)
    if leader == settled_seat != NOBODY:
        limit[leader] = settled_limit
    elif leader != NOBODY:
        limit[leader] = limit_of(running, leader) if keen else 0
    if running.observer == NULL:
        bid_up_to(table, limit, keen)
        award_if_sold(&running.game)
    else:
        bid_one_by_one(running, limit)


cdef inline void bid_one_by_one(RunningGame* running, const int* limit) noexcept nogil:
    table = &running.game.table
    card = table.lot.card
    while table.decision == BID and table.lot.card == card and not running.given_up:
        make_move(running, Move(0 if limit[table.actor] > table.lot.price else <int>PASS, table.lot.price + 1, 0))


cdef inline Move opening_move(const Table* table, int card) noexcept nogil:
    return Move(card, 0 if card == PASS else minimum_bid(table, card), 0)


cdef inline void build_houses(RunningGame* running, const Choice* choice) noexcept nogil:
    """A promo auction in the middle voids the plan, and the builder is asked again."""
    game = &running.game
    for house in range(choice.houses):
        if not show_observer(running, Move(choice.route.sites[house], 0, 0)):
            return
        build(game, choice.route.sites[house])
        if game.table.decision != BUILD:
            run_pending(game)
            if game.table.decision != BUILD:
                return
    if show_observer(running, Move(PASS, 0, 0)):
        next_builder(game)


cdef inline int scarcest_fuel(const Table* table, Move basket) noexcept nogil:
    """Of those in the basket, the one of which the fewest would be left."""
    cdef int least = SOLD_OUT, fuel, count
    for fuel in range(FUELS):
        count = amount(basket.tokens, fuel)
        if count:
            least = min(least, scored(tokens_on_offer(table, basket.what, fuel) - count, fuel))
    return option_in(least)


cdef inline Move next_token(RunningGame* running, int seat) noexcept nogil:
    """Takes it from the seat's basket. An empty one takes the seat out of the phase."""
    basket = &running.to_buy[seat]
    cdef Tokens token = tokens_of(scarcest_fuel(&running.game.table, basket[0]), 1) if basket.tokens else 0
    basket.tokens -= token
    return Move(basket.what, 0, token)


cdef inline bint still_buying(const RunningGame* running) noexcept nogil:
    """With one token a turn, a seat is asked again once it has its basket, or can no longer have all of it."""
    cdef Shop shop
    cdef const Table* table = &running.game.table
    cdef Move basket = running.to_buy[table.actor]
    if not basket.tokens:
        return False
    enter_shop(table, table.actor, basket.what, &shop)
    return basket_cost(&shop, basket.tokens) <= table.company[table.actor].money


cdef inline void carry_out(RunningGame* running, Decision decision, int seat, const Choice* choice) noexcept nogil:
    if decision == OFFER:
        make_move(running, opening_move(&running.game.table, choice.move.what))
    elif decision == BID:
        hold_bidding(running, seat, choice.move.bid)
    elif decision == BUILD:
        build_houses(running, choice)
    elif decision == BUY and running.game.table.rules.one_token_turns:
        running.to_buy[seat] = choice.move
        make_move(running, next_token(running, seat))
    else:
        make_move(running, choice.move)
    run_pending(&running.game)


cdef inline void make_act(RunningGame* running, Move act) noexcept nogil:
    """A house rule's legal act. If it draws a promo card, the players bid for that before the rule goes on."""
    make_move(running, act)
    forget_plans(running)
    while running.game.table.decision < HOUSE_RULE and take_turn(running):
        pass


cdef inline void let_house_rule_act(RunningGame* running) noexcept nogil:
    if not running.house_rule_turn(running.house_rule_owner, running):
        running.given_up = True
    elif running.game.table.decision == HOUSE_RULE and not running.given_up:
        make_move(running, Move(PASS, 0, 0))


cdef inline void any_turn(RunningGame* running) noexcept nogil:
    cdef Choice choice
    cdef Decision decision = running.game.table.decision
    seat = running.game.table.actor
    if decision == HOUSE_RULE:
        let_house_rule_act(running)
    elif decision == BUY and still_buying(running):
        make_move(running, next_token(running, seat))
    elif consult(running, seat, decision, &choice):
        carry_out(running, decision, seat, &choice)


cdef inline void plain_auctions(RunningGame* running) noexcept nogil:
    game = &running.game
    while game.table.decision == OFFER:
        apply_offer(game, opening_move(&game.table, offer_by(&running.agent[game.table.actor])))
        if game.table.decision == BID:
            hold_bidding(running, NOBODY, 0)
        if game.table.decision == SCRAP:
            move = scrap_by(&running.agent[game.table.actor])
            scrap(game, move.what, move.tokens)
        run_pending(game)


cdef inline void plain_token_turns(RunningGame* running) noexcept nogil:
    game = &running.game
    while game.table.decision == BUY:
        if not still_buying(running):
            running.to_buy[game.table.actor] = purchase_by(&running.agent[game.table.actor])
        move = next_token(running, game.table.actor)
        buy(game, move.tokens, move.what)


cdef inline void plain_turns(RunningGame* running) noexcept nogil:
    """The rest of a round of inlined players, with no observer or spy, up to any unusual decision.

    It is what take_turn comes to, without the dispatch at each turn: 7% fewer instructions for the robot.
    """
    cdef Choice choice
    game = &running.game
    plain_auctions(running)
    if game.table.rules.one_token_turns:
        plain_token_turns(running)
    while game.table.decision == BUY:
        move = purchase_by(&running.agent[game.table.actor])
        buy_and_leave(game, move.tokens, move.what)
    run_pending(game)
    while game.table.decision == BUILD:
        houses_by(&running.agent[game.table.actor], &choice)
        build_houses(running, &choice)
    run_pending(game)
    while game.table.decision == FIRE:
        move = firing_by(&running.agent[game.table.actor])
        fire(game, move.what, move.tokens)
    run_pending(game)


cdef inline bint next_round(RunningGame* running) noexcept nogil:
    cdef const Table* table = &running.game.table
    if table.round and not show_observer(running, Move(PASS, 0, 0)):
        return False
    if table.decision == GAME_OVER or table.round >= table.rules.round_limit:
        return False
    begin_round(&running.game)
    return True


cdef inline bint take_turn(RunningGame* running) noexcept nogil:
    """Moves the game on. False once it is over, given up, or at the round limit."""
    if running.game.table.decision == BID:
        hold_bidding(running, NOBODY, 0)
    elif running.game.table.decision < ROUND_OVER:
        any_turn(running)
    elif not next_round(running):
        return False
    if running.given_up:
        return False
    run_pending(&running.game)
    return True


cdef inline void play_on(RunningGame* running) noexcept nogil:
    cdef bint plain = running.observer == NULL and not running.game.table.rules.espionage
    for seat in range(running.game.table.rules.players):
        plain &= running.agent[seat].inlined
    while take_turn(running):
        if plain:
            plain_turns(running)
