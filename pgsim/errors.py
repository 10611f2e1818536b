"""The errors that pgsim raises on purpose. The command line shows them without a traceback."""


class PgsimError(Exception):
    """Something that pgsim cannot do, with a message that names the cause."""


class InputError(PgsimError, ValueError):
    """A mistake in a file, an option or an argument."""


class IllegalMove(PgsimError):
    """A move that the rules do not allow in its position."""


class PlayerError(PgsimError):
    """A player written in Python made an illegal move or raised an exception."""


class HouseRuleError(PgsimError):
    """A house rule written in Python tried an illegal act or raised an exception."""
