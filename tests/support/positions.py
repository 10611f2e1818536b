"""A position as somebody would type it."""

import tomllib

TYPED = """\
edition = "recharged"
zone = ["brown", "green", "red"]
round = 5
step = 1
phase = "auction"
market = [13, 15, 18, 20, 23, 26, 29, 33]
fuel = { coal = 18, oil = 15, garbage = 10, uranium = 5 }

[[players]]
name = "Ann"
money = 63
plants = [4, 10, 21]
stock = { coal = 2 }
cities = ["Essen", "Duisburg", "Dortmund"]

[[players]]
name = "Bo"
money = 70
plants = [5, 16]
cities = ["Hamburg", "Kiel", "Flensburg"]

[[players]]
name = "Cleo"
money = 55
plants = [8, 12, 25]
cities = ["Hannover", "Bremen", "Osnabrück", "Münster"]
"""


def typed(**changes):
    """With other values for some keys. A player's name takes a table of them."""
    position = tomllib.loads(TYPED)
    for player in position["players"]:
        player.update(changes.pop(player["name"], {}))
    return position | changes
