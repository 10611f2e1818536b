# The mix of players, as Python asks it for moves and for chances.

from libc.stdint cimport uint64_t

from pgsim.core.play cimport RunningGame, carry_out, copy_running_game, make_move, opening_move
from pgsim.core.players.interface cimport Agent, Choice
from pgsim.core.players.mix cimport MOST_IN_MIX, Mix, deal_to_mix, list_candidates_for_advice, play_and_judge
from pgsim.core.players.moves cimport Shortlist
from pgsim.core.rng cimport keyed
from pgsim.core.rulebook cimport CARDS, NO_CARD, STEP3
from pgsim.core.rules.bidding cimport highest_bid
from pgsim.core.rules.deck cimport top_card
from pgsim.core.rules.flow cimport Move
from pgsim.core.state cimport BID, BUILD, HOUSE_RULE, NOTHING, OFFER, Table


@cython.final
cdef class CompiledMix:
    """`players` are drawn from with equal chances. `expert` proposes moves, and judges where playouts stop.

    A choice is None for the mix's own, a list of sites, a bidder's limit, or (what, bid, tokens).
    """

    cdef Mix mix
    cdef list players
    cdef LearnedPlayer expert

    def __cinit__(self, list players, LearnedPlayer expert not None):
        if not 0 < len(players) <= MOST_IN_MIX:
            raise ValueError("the players do not fit")
        self.players, self.expert = players, expert
        self.mix.count, self.mix.network = len(players), expert.params.network
        for index, player in enumerate(players):
            self.mix.agent[index] = (<CompiledPlayer?>player).agent

    cdef Agent seat_expert(self, CompiledGame compiled):
        cdef Agent agent = self.expert.agent
        table = &compiled.running.game.table
        if not NOTHING < table.decision < HOUSE_RULE:
            raise IllegalMove("no player has a move to make")
        agent.table, agent.seat = table, table.actor
        agent.spied = top_card(&compiled.running.game) if table.spy == table.actor else <int>NO_CARD
        return agent

    def candidates(self, CompiledGame compiled not None):
        """The choices that are worth playouts, the expert's own first."""
        cdef Shortlist shortlist
        cdef Agent agent = self.seat_expert(compiled)
        list_candidates_for_advice(&agent, &shortlist)
        return [as_python_choice(agent.table, &shortlist.moves.choice[i]) for i in range(shortlist.moves.count)]

    def limit(self, CompiledGame compiled not None, int card):
        """The most that the expert would pay for a card in the actor's seat."""
        cdef Agent agent = self.seat_expert(compiled)
        if not 0 < card < CARDS or card == STEP3:
            raise IndexError(card)
        return agent.bid_limit(&agent, card)

    def weigh(self, CompiledGame compiled not None, list choices, int viewer, uint64_t key, double[:, :, ::1] wins):
        """Fills in win shares by playout, legal choice and seat. A playout's choices share its deck and players."""
        cdef RunningGame dealt
        if (wins.shape[1], wins.shape[2]) != (len(choices), compiled.running.game.table.rules.players):
            raise ValueError("the wins do not fit")
        for playout in range(wins.shape[0]):
            PyErr_CheckSignals()
            copy_running_game(&dealt, &compiled.running)
            deal_to_mix(&dealt, &self.mix, viewer, keyed(key, playout))
            for index, choice in enumerate(choices):
                self.play_choice(&dealt, compiled.callbacks, choice, &wins[playout, index, 0])

    cdef int play_choice(self, const RunningGame* dealt, list callbacks, answer, double* wins) except -1:
        cdef RunningGame running
        cdef Choice choice
        cdef const Table* table = &dealt.game.table
        copy_running_game(&running, dealt)
        callbacks = forked_callbacks(&running, callbacks)
        if answer is not None:
            read_answer((0, answer, 0) if isinstance(answer, int) else answer, &choice)
            if isinstance(answer, tuple) and table.decision in (OFFER, BID):
                make_move(&running, choice.move)
            else:
                carry_out(&running, table.decision, table.actor, &choice)
        with nogil:
            play_and_judge(&running, &self.mix, table.round + 1, wins)
        return raise_errors(callbacks)


cdef object as_python_choice(const Table* table, const Choice* choice):
    if table.decision == BUILD:
        return [choice.route.sites[house] for house in range(choice.houses)]
    if table.decision == BID:
        return min(choice.move.bid, highest_bid(table, table.actor, table.lot.card))
    cdef Move move = opening_move(table, choice.move.what) if table.decision == OFFER else choice.move
    return move.what, move.bid, move.tokens
