"""Small maps, decks and set-ups of the user's own, for tests."""

from pgsim.loading.setup import resolve_setup

# Three regions of three cities in a ring, which three players can finish.
ISLAND_CITIES = [
    ("Århus", "north", 56.2, 10.2),
    ("Bergen", "north", 60.4, 5.3),
    ("St. Ives", "north", 50.2, -5.5),
    ("Cádiz", "south", 36.5, -6.3),
    ("Faro", "south", 37.0, -7.9),
    ("Málaga", "south", 36.7, -4.4),
    ("Köln", "east", 50.9, 7.0),
    ("Linz", "east", 48.3, 14.3),
    ("Zürich", "east", 47.4, 8.5),
]
ISLAND_LINKS = [
    (a[0], b[0], 2 + n)
    for n, (a, b) in enumerate(zip(ISLAND_CITIES, ISLAND_CITIES[1:] + ISLAND_CITIES[:1], strict=True))
]
ISLAND_RULES = {"regions": 3, "step2_cities": 3, "end_cities": 6}


def robots(folder=None, **settings):
    """A set-up for robots. Two underscores in a keyword stand for a dot."""
    dotted = {key.replace("__", "."): value for key, value in settings.items()}
    return resolve_setup({"strategies": "robot", **dotted}, folder)


def csv_text(header, rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in [header, *rows])


def write_island(folder):
    """island-cities.csv and island-links.csv."""
    cities = csv_text(["city", "region", "latitude", "longitude"], ISLAND_CITIES)
    (folder / "island-cities.csv").write_text(cities, encoding="utf-8")
    (folder / "island-links.csv").write_text(csv_text(["from", "to", "cost"], ISLAND_LINKS), encoding="utf-8")


def island(**changes):
    """The same map as a table in place."""
    return {"name": "island", "cities": ISLAND_CITIES, "links": ISLAND_LINKS, "rules": ISLAND_RULES} | changes


def chain(cities, regions=1, cost=1):
    """A map of cities in a row."""
    rows = [(f"c{n}", f"r{n * regions // cities}") for n in range(cities)]
    links = [(f"c{n}", f"c{n + 1}", cost) for n in range(cities - 1)]
    return {"cities": rows, "links": links, "rules": {"regions": regions}}


def coal_deck(plants):
    """A deck of like plants, numbered from 3."""
    return [(number, "coal", 2, 1 + number // 8) for number in range(3, 3 + plants)]
