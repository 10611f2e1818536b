"""A Monte Carlo balance laboratory for the board game Power Grid.

results = pgsim.run("discount-token", games=10_000)
results.effects
"""

import lazy_loader

from pgsim.version import __version__ as __version__

# The exports are listed in __init__.pyi. They are imported late, so that the command line starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
