"""The one extension module. The rules and players are inlined into it from the .pxd files.

Its classes deal in the core's own numbers for cards, cities and fuels; codec.py has the names.
"""

cimport cython

include "bindings/setup.pxi"
include "bindings/player.pxi"
include "bindings/snapshot.pxi"
include "bindings/callback.pxi"
include "bindings/house_rules.pxi"
include "bindings/game.pxi"
include "bindings/lineup.pxi"
include "players/robot/binding.pxi"
include "players/heuristic/binding.pxi"
include "players/search/binding.pxi"
include "players/learned/binding.pxi"
include "players/master/binding.pxi"
include "bindings/mix.pxi"
