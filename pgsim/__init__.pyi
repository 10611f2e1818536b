# The public names. __init__.py reads this list, and imports each when it is first used.

from .comparing import compare as compare
from .errors import InputError as InputError
from .errors import PgsimError as PgsimError
from .findings import Finding as Finding
from .findings import audit as audit
from .findings import balance as balance
from .findings import value_cash as value_cash
from .findings import value_cities as value_cities
from .findings import value_order as value_order
from .findings import value_plants as value_plants
from .game.house_rule import HouseRule as HouseRule
from .game.player import Player as Player
from .game.site.importing import import_games as import_games
from .game.table import Table as Table
from .game.view import View as View
from .notices import PgsimWarning as PgsimWarning
from .played_game import PlayedGame as PlayedGame
from .played_game import play as play
from .real_games import advise as advise
from .real_games import review as review
from .real_games import what_if as what_if
from .results import Results as Results
from .results import load as load
from .results import run as run
from .study.metrics.user import Metric as Metric
from .study.spec import Study as Study
from .training.duel import Duel as Duel
from .training.duel import duel as duel
from .training.train.run import Training as Training
from .training.train.run import train as train
from .training.tune.run import Tuning as Tuning
from .training.tune.run import tune as tune

__version__: str
