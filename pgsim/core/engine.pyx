"""The one extension module. The rules and players are inlined into it from the .pxd files.

Its classes deal in the core's own numbers for cards, cities and fuels; codec.py has the names.
"""

include "bindings/layout.pxi"
include "bindings/position.pxi"
include "bindings/counsel.pxi"
include "bindings/playthrough.pxi"
include "bindings/seating.pxi"
