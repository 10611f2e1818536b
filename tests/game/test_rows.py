"""The games of a batch are the games of the records, and the four tables tell them truly."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from threading import Event

import numpy as np
import pytest
from support.tables import GAMES, SEARCHER, columns, mixed_table, simulator

from pgsim.game.names import FLUX_NUMBER, PROMOS
from pgsim.game.records.replay import follow, start

TABLES = ("games", "seats", "auctions", "rounds")


def joined(batches, table):
    parts = [getattr(rows, table) for rows in batches]
    return columns({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


@pytest.mark.parametrize("game", GAMES)
def test_rows_depend_on_the_seed_and_the_game_alone(game):
    games = mixed_table(game)
    whole = games.play(3, 0, 300, detail=270)
    copy = pickle.loads(pickle.dumps(games))
    with ThreadPoolExecutor(3) as pool:
        cuts = [(271, 29), (8, 263), (1, 7), (0, 1)]
        batches = list(pool.map(lambda cut: copy.play(3, *cut, detail=270), cuts))[::-1]
    for table in TABLES:
        assert joined(batches, table) == joined([whole], table)
    for table in TABLES[:2]:
        assert joined([games.play(3, 0, 300)], table) == joined([whole], table)
    assert joined([games.play(4, 0, 300)], "seats") != joined([whole], "seats")
    assert set(whole.rounds["game"]) == set(whole.auctions["game"]) == set(range(270))


def test_search_too_plays_the_same_game_with_and_without_a_record():
    games = simulator("promos", [SEARCHER, "balanced", "robot"])
    money = [games.record(1, game)["result"]["money"] for game in range(3)]
    assert games.play(1, 0, 3).seats["money"].reshape(3, 3).tolist() == money


def test_a_deal_is_played_once_in_each_rotation():
    games = mixed_table("promos")
    records = [games.record(1, game) for game in range(3, 7)]
    deals = [[record[key] for key in ("regions", "order", "market", "deck")] for record in records]
    assert deals[0] == deals[1] == deals[2] != deals[3]
    assert [record["robots"] for record in records] == [[1], [2], [0], [1]]
    rows = games.play(1, 3, 4)
    assert rows.games["deal"].tolist() == [1, 1, 1, 2]
    assert rows.wins()[:, 1].tolist() == rows.seats["win"][rows.seats["strategy"] == 1].tolist()


def test_a_game_at_the_round_limit_is_unfinished():
    games = simulator(round_limit=3)
    rows, record = games.play(1, 0, 1), games.record(1, 0)
    row = rows_of(rows.games, 0)[0]
    assert [row[key] for key in ("rounds", "finished", "winner_powered", "margin", "ender_won")] == [
        3,
        0,
        0,
        0,
        0,
    ]
    assert all(map(math.isnan, rows.seats["win"]))
    assert (len(record["rounds"]), "result" in record) == (3, False)


def test_a_stop_ends_a_batch():
    stop = Event()
    stop.set()
    with pytest.raises(KeyboardInterrupt):
        simulator().play(1, 0, 10, stop=stop)


def rows_of(table, game):
    listed = columns({name: column[table["game"] == game] for name, column in table.items()})
    return [dict(zip(listed, row, strict=True)) for row in zip(*listed.values(), strict=True)]


def label(card):
    return FLUX_NUMBER if card == "flux" else card


class Clerk:
    """Works out a game's rows from its record, by looking at the position before each move."""

    def __init__(self, record):
        self.record, match = record, start(record)
        self.steps = [(match.view(), move) for _, _, move in follow(match, record)]
        self.end, self.result = match.view(0), record["result"]
        self.afters = [*(view for view, _ in self.steps[1:]), self.end]
        self.sales = list(self._sales())

    def _sales(self):
        lot = None
        for (view, (seat, verb, *rest)), after in zip(self.steps, self.afters, strict=True):
            if verb == "offer":
                token = view.discounted is not None and view.discounted.card == rest[0]
                lot = {"plant": label(rest[0]), "promo": -1, "minimum": view.minimum_bid(rest[0])}
                lot |= {"opener": seat, "discounted": token, "buyer": seat, "price": rest[1]}
            elif view.auction and lot is None:
                lot = {"plant": 0, "promo": PROMOS.index(view.auction.card), "minimum": 10}
                lot |= {"opener": seat, "discounted": False}
            if verb == "bid":
                lot |= {"buyer": seat, "price": rest[0]}
            card = rest[0] if verb == "offer" else view.auction and view.auction.card
            if lot and not (after.auction and after.auction.card == card):
                if "buyer" in lot:
                    yield lot | {"round": view.round, "step": view.step}
                lot = None

    def made(self, verb, seat):
        return [(view, move[2:]) for view, move in self.steps if move[:2] == [seat, verb]]

    def game(self):
        powered, winners = sorted(self.result["powered"]), self.result["winners"]
        best = [seat for seat, cities in enumerate(self.result["powered"]) if cities == powered[-1]]
        plants = [sale for sale in self.sales if sale["plant"]]
        rules = self.end.rules
        threshold = rules.beginner_cities if rules.beginner else rules.end_cities
        bought = [move for _, move in self.steps if move[1] == "buy"]
        return {
            "rounds": len(self.record["rounds"]),
            "finished": True,
            "winner_powered": powered[-1],
            "margin": powered[-1] - powered[-2],
            "decided_on_money": len({self.result["money"][seat] for seat in best}) > 1,
            "plants_sold": len(plants),
            "overbid": sum(s["price"] - (33 if s["plant"] == FLUX_NUMBER else s["plant"]) for s in plants),
            "ender_won": any(self.end.companies[seat].cities >= threshold for seat in winners),
            "fired_discount_sold": sum(sale["discounted"] for sale in plants),
            "fired_north": sum(bool(move[2]) for move in bought if move[3:] == ["north"]),
            "fired_trust": len({plant for view in self.afters for plant in view.trust_plants}),
            "fired_nuclear_phase_out": self.end.uranium_ended,
        }

    def seat(self, seat):
        company, winners = self.end.companies[seat], self.result["winners"]
        plants = [sale for sale in self.sales if sale["buyer"] == seat and sale["plant"]]
        houses = self.made("build", seat)
        final = [label(plant.card) for plant in company.plants]
        return {
            "start_order": self.record["order"].index(seat) + 1,
            "win": (seat in winners) / len(winners),
            "powered": self.result["powered"][seat],
            "money": self.result["money"][seat],
            "cities": company.cities,
            "capacity": company.capacity,
            "first_plant": plants[0]["plant"],
            "first_city": self.end.board.cities.index(houses[0][1][0]) if houses else -1,
            "final_plants": final + [0] * (self.end.rules.plant_limit - len(final)),
            "plants_bought": len(plants),
            "spent_plants": sum(sale["price"] for sale in plants),
            "spent_fuel": sum(
                view.fuel_cost(rest[0], len(rest) > 1) for view, rest in self.made("buy", seat)
            ),
            "spent_cities": sum(view.house_costs()[city] for view, (city,) in houses),
            "income": sum(self.end.rules.payment[min(cities, 20)] for cities in self.powered(seat)[:-1]),
        }

    def powered(self, seat):
        """By round."""
        fired = [
            min(
                view.me.cities,
                sum(p.powers + (p == view.me.boosted) for p in view.me.plants if p.card in cards),
            )
            for view, (cards, _) in self.made("fire", seat)
        ]
        return [*fired, self.result["powered"][seat]]

    def round(self, round, seat):
        views = [view for view, _ in self.steps if view.round == round]
        opening, closed = (next(v for v in views if v.phase == phase) for phase in ("fuel", "building"))
        after = self.record["rounds"][round - 1].get("after")
        company = self.end.companies[seat]
        row = {
            "step": opening.step,
            "order": opening.order.index(seat) + 1,
            "powered": self.powered(seat)[round - 1],
            "cities": after["cities"][seat] if after else company.cities,
            "cash": after["money"][seat] if after else company.money,
            "stock": sum((after["stock"][seat] if after else company.stock).values()),
        }
        for fuel, tokens in opening.fuel.items():
            row[f"price_{fuel}"] = opening.rules.prices[fuel][-tokens] if tokens else 0
            row[f"left_{fuel}"] = closed.fuel[fuel]
        return row

    def steps_came(self):
        """The rounds in which Step 2's change and Step 3's were made."""
        steps = [entry["after"]["step"] for entry in self.record["rounds"][:-1]]
        steps.append(3 if "reshuffled" in self.record else self.end.step)
        return [next((round for round, now in enumerate(steps, 1) if now >= step), 0) for step in (2, 3)]


def agrees(row, expected):
    assert {key: row[key] for key in expected} == expected


@pytest.mark.parametrize("game", GAMES)
def test_the_four_tables_agree_with_the_records(game):
    games = mixed_table(game)
    rows, players = games.play(2, 5, 4, detail=9), games.setup.players
    for number in range(5, 9):
        record = games.record(2, number)
        clerk, (row,) = Clerk(record), rows_of(rows.games, number)
        agrees(row, clerk.game())
        assert list(games.setup.zones[row["zone"]]) == record["regions"]
        assert [row["step2_round"], row["step3_round"]] == clerk.steps_came()
        assert rows_of(rows.auctions, number) == [sale | {"game": number} for sale in clerk.sales]
        seats = rows_of(rows.seats, number)
        for seat in range(players):
            agrees(seats[seat], clerk.seat(seat))
        assert [games.setup.strategies[seat["strategy"]].name for seat in seats] == record["strategies"]
        turns = rows_of(rows.rounds, number)
        assert [(t["round"] - 1, t["seat"]) for t in turns] == list(np.ndindex(row["rounds"], players))
        for turn in turns:
            agrees(turn, clerk.round(turn["round"], turn["seat"]))


def ranking(after):
    return sorted(range(4), key=lambda seat: (-after["cities"][seat], -max(after["plants"][seat])))


@pytest.mark.parametrize("number", range(10))
def test_the_place_at_step_2_and_the_changes_of_lead_go_by_cities_then_by_plant(number):
    games = simulator(strategies="robot")
    rows, afters = games.play(1, number, 1), [e["after"] for e in games.record(1, number)["rounds"][:-1]]
    at_step_2 = next(after for after in afters if after["step"] > 1)
    assert rows.seats["step2_place"][ranking(at_step_2)].tolist() == [1, 2, 3, 4]
    assert rows.games["lead_changes"] == sum(ranking(a)[0] != ranking(b)[0] for a, b in pairwise(afters))


SWITCHED = {
    "discount_token": ("discount_sold", "discount_unsold", "discount_undercut"),
    **{rule: (rule,) for rule in ("culling", "unsold_removal", "step2_in_bureaucracy", "cities_break_ties")},
    **{rule: (rule,) for rule in ("nuclear_phase_out", "coal_storage", "trust", "fifth_eco_on_sale")},
    "smallest_leaves_each_round": ("smallest_leaves_each_round",),
}
LIKELIER = {
    "step2_in_bureaucracy": {"step2_cities": 12, "removed_sockets": 8},
    "cities_break_ties": {"end_cities": 4},
    "coal_storage": {"start_fuel.coal": 3},
    "trust": {"players": 2},
    "unsold_removal": {"discount_token": False, "players": 2},
}


@pytest.mark.parametrize("rule", SWITCHED)
def test_a_rule_is_counted_as_fired_only_where_it_is_on(rule):
    for on in (False, True):
        rows = simulator(strategies="robot", **{rule: on}, **LIKELIER.get(rule, {})).play(1, 0, 1000).games
        assert [rows[f"fired_{name}"].any() for name in SWITCHED[rule]] == [on] * len(SWITCHED[rule])
