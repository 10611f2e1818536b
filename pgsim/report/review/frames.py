"""What the page shows after each turn, as JSON data. A frame holds only what differs from the one before."""

from collections.abc import Iterator, Sequence
from typing import Any

from pgsim.game import phrases
from pgsim.game.names import Decision
from pgsim.game.records.turns import Turn
from pgsim.game.view import Company, View
from pgsim.model.plant import MINE, Plant
from pgsim.report.review.moves import describe_move

Frame = dict[str, Any]
TRUST = 6  # as an owner of houses: the black series, which no seat has


class Frames:
    """`houses` are each a city and its owner, in the order of building; a frame says how many are `built`."""

    def __init__(self, names: Sequence[str]) -> None:
        self.changes: list[Frame] = []
        self.houses: list[tuple[str, int]] = []
        self.plants: dict[str, tuple[str, int, int]] = {}  # by card: its fuel, what it burns and powers
        self._names = names
        self._last: Frame = {}

    def add(self, turn: Turn, actor: int) -> None:
        """The frame after this turn, at which it is for `actor` to decide."""
        view = turn.after
        self._note_houses(view)
        frame = {**self._words(turn, actor), **self._markets(view), **self._owners(view)}
        self.changes.append({key: value for key, value in frame.items() if self._last.get(key, ...) != value})
        self._last = frame

    def _note_houses(self, view: View) -> None:
        networks = {company.seat: company.network for company in view.companies} | {TRUST: view.trust_network}
        standing = set(self.houses)
        self.houses += [
            (city, owner) for owner in networks for city in networks[owner] if (city, owner) not in standing
        ]

    def _words(self, turn: Turn, actor: int) -> Frame:
        view = turn.after
        return {
            "round": turn.round,
            "move": turn.number,
            "step": view.step,
            "phase": view.phase if turn.next < Decision.ROUND_OVER else "",
            "text": describe_move(turn, self._names),
            "news": phrases.describe_events(turn.events, view, self._names),
            "actor": actor if turn.next in phrases.TASKS else None,
            "task": phrases.TASKS.get(turn.next) or phrases.NOBODYS_TURN[turn.next],
        }

    def _markets(self, view: View) -> Frame:
        token, auction = view.discounted, view.auction
        return {
            "onSale": self._cards(view.on_sale, view),
            "future": self._cards([plant for plant in view.market if plant not in view.on_sale], view),
            "token": token and [str(token.card), view.minimum_bid(token)],
            "auction": auction and [str(auction.card), auction.price, auction.leader, auction.bidders],
            "fuel": _fuel(view, north=False),
            "north": _fuel(view, north=True),
            "fuelNotes": " ".join([*phrases.fuel_notes(view), *_mine_note(view)]),
        }

    def _owners(self, view: View) -> Frame:
        trust = self._cards(view.trust_plants, view)
        frame: Frame = {"order": view.order, "built": len(self.houses), "trust": trust}
        for company in view.companies:
            frame |= {f"{key}{company.seat}": value for key, value in self._company(company, view).items()}
        return frame

    def _company(self, company: Company, view: View) -> Frame:
        return {
            "cash": company.money,
            "cities": company.cities,
            "capacity": company.capacity,
            "fuelled": company.fuelled,
            "plants": self._cards(company.plants_and_mines, view),
            "stock": dict(company.stock),
            "promos": list(_promos(company, view)),
        }

    def _cards(self, plants: Sequence[Plant], view: View) -> list[str]:
        for plant in plants:
            if str(plant.card) not in self.plants:
                burns = 0 if plant.fuel == MINE else view.burns(plant)
                self.plants[str(plant.card)] = plant.fuel, burns, plant.powers
        return [str(plant.card) for plant in plants]


def _fuel(view: View, north: bool) -> dict[str, tuple[int, int | None]]:
    """By fuel, the tokens on sale and the price of the cheapest."""
    tokens = phrases.traded_fuel(view, north)
    return {fuel: (amount, view.fuel_price(fuel, north)) for fuel, amount in tokens.items()}


def _mine_note(view: View) -> list[str]:
    return [f"Mines sell uranium at {view.mine_price}."] if view.rules.uranium_mines else []


def _promos(company: Company, view: View) -> Iterator[str]:
    for promo in company.promos:
        where = f" on {company.boosted.card}" if promo == "transformer" and company.boosted else ""
        yield promo.replace("-", " ") + where
    if view.spy == company.seat:
        yield "espionage"
