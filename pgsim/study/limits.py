"""How large a study may be."""

MAX_CELLS = 1_000
MAX_GAMES = 10_000_000_000  # in a whole study
MAX_SEED = 2**63 - 1
