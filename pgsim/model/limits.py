"""The largest game and study that there is room for. Ranges of single rules are in rules.py."""

MIN_PLAYERS, MAX_PLAYERS = 2, 6
PLAYER_COUNTS = range(MIN_PLAYERS, MAX_PLAYERS + 1)

MAX_BOARD_CITIES = 250
MAX_REGIONS = 16
MAX_ZONES = 1000
MAX_ZONE_CITIES = 64  # a network is a 64-bit set
MAX_ROUTE_COST = 400  # with a house it stays under 512, to share 16 bits with a city's index
MAX_HOUSE_COST = 100
MAX_CITY_SPACES = 6

MAX_PLANTS = 61
MAX_PLANT_NUMBER = 300
MAX_BURNS = 9
MAX_POWERS = 20
MAX_PLACED_CARDS = 8  # in each of top_cards, near_top, under_top_card and step2_cards
MAX_MARKET_SIZE = 12

MAX_TOKENS = 100
MAX_RACK_TOKENS = 120  # the core counts a rack's room in 7 bits
MAX_FUEL_PLACES = 64
MAX_PRICE = 100
MAX_MONEY = 10_000
MAX_ROUNDS = 200
MAX_HOUSE_RULES = 8

MAX_CELLS = 1_000
MAX_GAMES = 10_000_000_000  # in a whole study
MAX_SEED = 2**63 - 1
