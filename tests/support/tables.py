"""Set-ups that between them use every rule, for tests that play whole games."""

from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.model.rules import PROMOS

NOISY = {"name": "noisy", "noise": 20}
QUICK_MASTER = {"name": "quick master", "like": "master", "search_budget": 10}
SEARCHER = {"name": "searcher", "kind": "search", "search_budget": 10}

LATER_MAPS = (
    *("japan", "china", "russia", "india", "australia", "uk-ireland", "northern-europe"),
    *("baden-wuerttemberg", "middle-east", "south-africa", "bremen"),
)

GAMES = {
    "recharged": {"players": 4},
    "original": {"edition": "original", "map": "usa", "players": 5},
    "trust": {"map": "korea", "players": 2, "promos": PROMOS},
    "promos": {"map": "spain-portugal", "players": 3, "promos": PROMOS, "culling": True},
    "deluxe": {"edition": "deluxe", "map": "europe", "players": 6},
    "beginner": {"map": "central-europe", "players": 3, "beginner": True},
}


def simulator(game="recharged", strategies="balanced", **changes):
    return Simulator(resolve_setup({**GAMES[game], "strategies": strategies, **changes}))


def mixed_table(game, **changes):
    """Unlike players in every seat."""
    players = ["balanced", "robot", NOISY] * 2
    return simulator(game, players[: GAMES[game]["players"]], **changes)


def columns(table):
    """A table of a batch as plain lists, which compare exactly."""
    return {name: column.tolist() for name, column in table.items()}
