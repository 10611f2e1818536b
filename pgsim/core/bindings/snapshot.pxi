# A copy of the table as one seat sees it. Nothing hidden is in it, so it is safe to hand to a user's code.

from pgsim.core.play cimport RunningGame
from pgsim.core.players.common.shopping cimport basket_cost, fuel_to_burn
from pgsim.core.players.imagination cimport imagine_houses
from pgsim.core.players.interface cimport Agent, Choice
from pgsim.core.players.registry cimport Memories, memory_for
from pgsim.core.rulebook cimport CARDS, MAX_RACK, SOLD_OUT, SOUTH, STEP3
from pgsim.core.rules.acts cimport ACTS
from pgsim.core.rules.bidding cimport highest_bid
from pgsim.core.rules.board cimport SECOND_NETWORK, building_cost, place_house
from pgsim.core.rules.bureaucracy cimport load_of
from pgsim.core.rules.deck cimport ring
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.income cimport uranium_price
from pgsim.core.rules.legal cimport Objection, object_to, object_to_house, object_to_purchase
from pgsim.core.rules.market cimport minimum_bid, on_sale
from pgsim.core.rules.order cimport work_out_order
from pgsim.core.rules.rack cimport fuelled_capacity, least_to_give_up, overflow
from pgsim.core.rules.score cimport Outcome, score_game
from pgsim.core.rules.shop cimport Shop, cheapest_token, enter_shop, places_empty
from pgsim.core.rules.trust cimport trust_sites
from pgsim.core.state cimport (
    ATTACH, BID, BUILD, BUY, FIRE, HOUSE_RULE, OFFER, PLACE_TRUST, SCRAP, Decision, Game, Table, capacity_of,
)
from pgsim.core.tokens cimport FUELS, Tokens, covers


cdef object objection_to(const Table* table, Move move):
    """Why the move is not allowed, or None. Numbers that would index past a table are refused first."""
    cdef int choices = 2
    cdef bint may_pass = table.decision in (OFFER, BID, BUILD, HOUSE_RULE)
    if table.decision == OFFER:
        choices = STEP3
    elif table.decision == BUILD and move.what >= SECOND_NETWORK:
        choices = SECOND_NETWORK + table.zone.cities
    elif table.decision in (BUILD, PLACE_TRUST):
        choices = table.zone.cities
    elif table.decision in (SCRAP, ATTACH):
        choices = table.rules.plant_limit
    elif table.decision == HOUSE_RULE:
        choices = ACTS
    elif table.decision == FIRE:
        choices = 1 << table.rules.plant_limit
    if not (0 <= move.what < choices or (may_pass and move.what == PASS)):
        return "there is no such choice"
    cdef Objection objection = object_to(table, move)
    return None if objection == NULL else objection.decode()


cdef TableSnapshot snapshot_of(Lineup lineup, const RunningGame* running, int seat):
    cdef TableSnapshot snapshot = TableSnapshot.__new__(TableSnapshot)
    snapshot.lineup, snapshot.table, snapshot.memories = lineup, running.game.table, running.memories
    agent = &snapshot.agent
    agent[0] = running.agent[seat]
    agent.table, agent.memory = &snapshot.table, memory_for(&snapshot.memories, agent.kind)
    return snapshot


@cython.final
cdef class TableSnapshot:
    cdef Lineup lineup  # keeps the rules and the agent's parameters alive
    cdef Table table
    cdef Memories memories
    cdef Agent agent

    def __init__(self):
        raise TypeError("snapshots come from games")

    def facts(self):
        table = &self.table
        return {
            "seat": self.agent.seat, "spied": self.agent.spied, "key": self.agent.key,
            "round": table.round, "step": table.step, "phase": table.phase,
            "decision": table.decision, "actor": table.actor, "waiting": table.waiting,
            "order": [table.order[place] for place in range(table.rules.players)],
            "market": table.market, "on_sale": on_sale(table), "discounted": table.discounted,
            "fuel": (table.fuel[0], table.fuel[1]), "supply": table.supply, "spy": table.spy,
            "taxes_due": table.taxes_due, "uranium_ended": table.uranium_ended,
            "step3_drawn": table.step3_drawn, "zone": table.zone - self.lineup.setup.zones,
            "step2_card_drawn": table.step2_shuffles > 0, "houses_built": table.houses_built,
        }

    def lot(self):
        return self.table.lot

    def deck(self):
        deck = &self.table.deck
        known = [deck.known[ring(place)] for place in range(deck.top, deck.bottom)]
        return {"known": known, "unseen": deck.unseen, "top_is_plug": deck.top_is_plug}

    def trust(self):
        trust = &self.table.trust
        return {"network": trust.network, "plants": [card for card in trust.plant[:3] if card]}

    def company(self, int seat):
        if not 0 <= seat < self.table.rules.players:
            raise IndexError(seat)
        company = &self.table.company[seat]
        return {
            "money": company.money, "cities": company.cities, "network": company.network,
            "slots": [company.plant[slot] for slot in range(self.table.rules.plant_limit)],
            "stock": company.stock, "promos": company.promos, "boosted": company.boosted,
            "capacity": capacity_of(company), "fuelled": fuelled_capacity(&self.table, company),
            "mines": company.mines, "started_twice": company.started_twice != 0,
            "powered": company.powered, "burned": company.burned, "overflow": overflow(company, company.stock),
        }

    def order_now(self):
        """The player order, were it worked out now."""
        cdef Game game
        game.table, game.ledger.lead_changes = self.table, 0
        work_out_order(&game)
        return [game.table.order[place] for place in range(self.table.rules.players)]

    def outcome(self):
        cdef Outcome outcome
        score_game(&self.table, &outcome)
        return [outcome.powered[seat] for seat in range(self.table.rules.players)], outcome.winners

    def trust_sites(self):
        return trust_sites(&self.table)

    def token_price(self, unsigned char fuel, bint north):
        """The price of its place; 0 if the fuel is sold out."""
        return cheapest_token(&self.table, north, fuel % FUELS)

    def mine_price(self):
        """What a mine would earn now for each of its cities."""
        return uranium_price(self.table.rules, places_empty(&self.table, SOUTH, self.table.rules.uranium))

    def may_bid(self, unsigned char card):
        return highest_bid(&self.table, self.agent.seat, min(card, STEP3 - 1)) >= 0

    def minimum_bid(self, unsigned char card):
        return minimum_bid(&self.table, min(card, STEP3 - 1))

    def fuel_cost(self, Tokens tokens, bint north):
        """None where the seat cannot buy these tokens at any price, or has no room for them."""
        cdef Shop shop
        company = &self.table.company[self.agent.seat]
        if north >= self.table.rules.sides or overflow(company, company.stock + tokens):
            return None
        enter_shop(&self.table, self.agent.seat, north, &shop)
        cost = basket_cost(&shop, tokens)
        return None if cost >= SOLD_OUT else cost

    cdef object imagine_houses(self, Table* table, list sites):
        """Builds on a copy of the table. Returns the first objection, or None."""
        table[0] = self.table
        table.actor, table.decision = self.agent.seat, BUILD
        for site in sites:
            objection = objection_to(table, Move(site, 0, 0)) if site != PASS else "there is no such city"
            if objection is not None:
                return objection
            place_house(table, &table.company[table.actor], site)
        return None

    def objection_to_houses(self, list sites):
        cdef Table table
        return self.imagine_houses(&table, sites)

    def house_costs(self, list after):
        """The cost of the next house on each site that is open to the seat, once these are built."""
        cdef Table table
        self.imagine_houses(&table, after)
        company = &table.company[table.actor]
        company.money = SOLD_OUT
        sites = [start + city for start in (0, SECOND_NETWORK) for city in range(table.zone.cities)]
        return {site: building_cost(&table, company, site) for site in sites if object_to_house(&table, site) == NULL}

    def objection_to(self, int what, int bid, Tokens tokens):
        """To a player's answer, which at a turn to buy one token may still be a whole basket."""
        cdef Objection objection
        if self.table.decision != BUY or not 0 <= what < 2:
            return objection_to(&self.table, Move(what, bid, tokens))
        objection = object_to_purchase(&self.table, what, tokens)
        return None if objection == NULL else objection.decode()

    def least_to_give_up(self, unsigned char slot):
        return least_to_give_up(&self.table, &self.table.company[self.agent.seat], slot % MAX_RACK)

    def fuel_to_burn(self, int slots):
        """None if the seat's stock cannot fire these slots."""
        company = &self.table.company[self.agent.seat]
        load = load_of(company, slots & (1 << MAX_RACK) - 1)
        return fuel_to_burn(company.stock, load, 0) if covers(company.stock, load) else None

    def usual_limit(self, int card):
        """What the seat's compiled player would bid on any card."""
        if not 0 < card < CARDS or card == STEP3:
            raise IndexError(card)
        return self.agent.bid_limit(&self.agent, card)

    def usual_choice(self):
        """What the seat's compiled player would do: (what, bid, tokens), or a list of sites."""
        cdef Choice choice
        cdef Decision decision = self.table.decision
        self.agent.choose(&self.agent, decision, &choice)
        if decision == BUILD:
            return [choice.route.sites[house] for house in range(choice.houses)]
        if decision == OFFER and choice.move.what != PASS:
            choice.move.bid = minimum_bid(&self.table, choice.move.what)
        return choice.move.what, choice.move.bid, choice.move.tokens
