"""Writes a record as boardgamers.space would have saved the game, at its end or after any move."""

from functools import cache

from pgsim.game.names import Decision
from pgsim.game.records.replay import follow, start
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import as_setup
from pgsim.model.board import zone_cities

FUELS = ("coal", "oil", "garbage", "uranium")
KINDS = (*FUELS, "hybrid", "eco", "fusion")
MAP_NAMES = {
    "baden-wuerttemberg": "Baden-Württemberg",
    "spain-portugal": "Spain & Portugal",
    "uk-ireland": "UK & Ireland",
}
EVENTS = {
    "plant_enters": "Power Plant {} drawn from the deck.",
    "discount_undercut": "Power Plant {} drawn from the deck and discarded.",
    "plant_buried": "Putting Power Plant {} on the bottom of the deck.",
    "banned_buried": "Sending Power Plant {} to the bottom of the deck.",
    "step1_banned": "Removing Power Plant {} from game.",
    "discount_unsold": "Discarding Power Plant {}.",
    "step3_update": "Discarding Power Plant {}.",
    "unsold_removal": "Everyone passed, removing lowest numbered Power Plant ({}).",
    "first_pass_removes": "First pass, removing lowest numbered Power Plant ({}).",
    "smallest_leaves_each_round": "Removing smallest plant, Power Plant {}.",
    "step3_drawn_unshuffled": "Starting Step 3.",
    "step2_removal": "Starting Step 2, Power Plant {} discarded.",
    "step3_removal": "Starting Step 3, Power Plant {} discarded.",
}


@cache
def played(map, edition="recharged", players=4, seed=1, **rules):
    """A game by the rules of the site, in which seat 0 begins."""
    game = {"map": map, "edition": edition, "players": players, "cities_break_ties": True} | rules
    if map == "russia":
        game["discount_token"] = False
    if players == 2:
        original = as_setup({"map": map, "edition": "original", "players": 2}).rules
        same = ("trust", "plant_limit", "step2_cities", "end_cities", "market_size")
        game = {rule: getattr(original, rule) for rule in same} | game
    simulator = Simulator(as_setup(game))
    number = next(n for n in range(10_000) if simulator.deal(seed, n).view(0).order == tuple(range(players)))
    return simulator.record(seed, number)


def moves_of(record):
    return [move for entry in record["rounds"] for move in entry["moves"]]


def site_game(record, moves=None, lists=True):
    """The state after so many moves, stripped unless that is the end."""
    writer = _Writer(record)
    for made, (_, _, move) in enumerate(follow(writer.match, record)):
        writer.log_events()
        if made == moves:
            break
        writer.log_move(move)
    writer.log_events()
    state = writer.state()
    if not lists:
        del state["knownPowerPlantDeck"]
    return state


def site_fuel(fuel):
    return "garbage" if fuel == "gas" else fuel


class _Writer:
    def __init__(self, record):
        self.record, self.match = record, start(record)
        view = self.match.view(0)
        self.rules, self.board = view.rules, view.board
        self.plants = {plant.number: plant for plant in self.match._codec.plants.values()}
        self.log, self.known = [{"type": "event", "event": "Game Start!"}], list(record["market"])
        self.in_market, self.bidders, self.step2_due = set(record["market"]), [], False
        self.match.take_events()

    def log_events(self):
        for told in self.match.take_events():
            name, card = told.event.name, told.card
            text = EVENTS.get(name)
            if name == "culling" and card not in self.in_market:
                text = "Power plant {} discarded."
            if text:
                self.log.append({"type": "event", "event": text.format(card)})
            if text and ("drawn" in text or name == "culling"):
                self.known.append(card)
                self.in_market.add(card)
                if self.step2_due:
                    self.log.append({"type": "event", "event": "Step 2 will begin next phase."})
                self.step2_due = False
            elif name in ("step3_drawn", "step3_drawn_unshuffled", "step2_by_card"):
                self.known.append("step3")
            elif name == "step2_card_buried":
                self.step2_due = True
            elif name in ("plant_buried", "banned_buried"):
                self.in_market.discard(card)

    def log_move(self, move):
        seat, verb, *arguments = move
        view = self.match.view(seat)
        self.log_idle_passes(view, seat, verb)
        for name, data in getattr(self, verb if verb != "pass" else "passing")(view, *arguments):
            self.add(seat, name, data)

    def log_idle_passes(self, view, seat, verb):
        if self.match.decision == Decision.OFFER:
            self.bidders, self.leaving = [other for other in view.order if other in view.waiting], seat
        elif verb == "bid":
            self.leaving = seat
        elif verb == "buy":
            for other in self.bidders:
                if other != self.leaving:
                    self.add(other, "Pass", True)
            self.bidders = []

    def add(self, seat, name, data):
        move = {"name": name, "data": data}
        self.log.append({"type": "move", "player": seat, "move": move, "simple": f"User {seat} moves."})

    def passing(self, view):
        return [("Pass", True)]

    def offer(self, view, plant, bid):
        return [("ChoosePowerPlant", plant), *[("Bid", bid)] * (len(view.waiting) > 1)]

    def bid(self, view, amount):
        return [("Bid", amount)]

    def scrap(self, view, plant, lost):
        mixed = all(fuel in view.me.stock for fuel in self.rules.hybrid)
        chosen = [fuel for fuel in self.rules.hybrid for _ in range(lost.get(fuel, 0) * mixed)]
        return [("DiscardPowerPlant", plant), *(("DiscardResources", site_fuel(fuel)) for fuel in chosen)]

    def buy(self, view, tokens, side="south"):
        bought = [{"resource": site_fuel(fuel), "side": side} for fuel, n in tokens.items() for _ in range(n)]
        return [*(("BuyResource", token) for token in bought), ("Pass", True)]

    def build(self, view, city, new=None):
        price = (view.second_network_costs() if new else view.house_costs())[city]
        asked = {"freeJump": True} if new and city in view.house_costs() else {}
        return [("Build", {"name": city, "price": price, **asked})]

    def fire(self, view, plants, burned):
        spent = [site_fuel(fuel) for fuel, count in burned.items() for _ in range(count)]
        used = [{"powerPlant": plant, "resourcesSpent": spent * (plant == plants[0])} for plant in plants]
        return [*(("UsePowerPlant", firing) for firing in used), ("Pass", True)]

    def sell(self, view, mines):
        return []

    def cards(self, cards):
        return [{"number": 99, "type": 7} if card == "step3" else self.card(card) for card in cards]

    def card(self, number):
        plant = self.plants[number]
        kind = KINDS.index("uranium" if plant.fuel == "mine" else site_fuel(plant.fuel))
        cost = plant.burns + self.rules.extra_burn.get(plant.fuel, 0)
        return {"number": number, "type": kind, "cost": cost, "citiesPowered": plant.powers}

    def state(self):
        view, is_over = self.match.view(0), self.match.decision == Decision.GAME_OVER
        fuels = sorted(self.rules.fuels, key=lambda fuel: FUELS.index(site_fuel(fuel)))
        edition = self.record["edition"]
        return {
            "options": {"variant": "original" if edition == "original" else "recharged"},
            "map": self.map(view.zone, fuels),
            "players": [self.player(company, is_over) for company in view.companies],
            "phase": "Game End" if is_over else view.phase,
            "actualMarket": self.cards(plant.number for plant in view.market),
            "powerPlantsDeck": self.cards(self.match.hidden_deck() if is_over else []),
            "knownPowerPlantDeck": self.cards(self.known),
            "citiesToStep2": self.rules.step2_cities,
            "citiesToEndGame": self.rules.end_cities,
            "paymentTable": [*self.rules.payment, self.rules.payment[-1]],
            "resourceResupply": [str([self.rules.refill[fuel][step] for fuel in fuels]) for step in range(3)],
            "log": self.log,
            **{f"{site_fuel(fuel)}Market": count for fuel, count in view.fuel.items()},
        }

    def map(self, zone, fuels):
        cities, name = zone_cities(self.board, zone), self.board.name.removesuffix("-recharged")
        return {
            "name": MAP_NAMES.get(name, name.replace("-", " ").title()),
            "cities": [{"name": city, "region": r} for r in zone for city in self.board.regions[r]],
            "connections": [
                {"nodes": [a, b], "cost": cost} for a, b, cost in self.board.links if {a, b} <= {*cities}
            ],
            "startingResources": [self.rules.start_fuel[fuel] for fuel in fuels],
            **{f"{site_fuel(fuel)}Prices": list(self.rules.prices[fuel]) for fuel in fuels},
        }

    def player(self, company, is_over):
        return {
            "name": f"User {company.seat}",
            "money": company.money if is_over or company.seat == 0 else -1,
            "powerPlants": self.cards(plant.number for plant in company.plants_and_mines),
            "cities": [{"name": city} for city in company.network],
            "citiesPowered": self.match.result()["powered"][company.seat] if is_over else 0,
            **{f"{site_fuel(fuel)}Left": company.stock.get(fuel, 0) for fuel in self.rules.fuels},
        }
