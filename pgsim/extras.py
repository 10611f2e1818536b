"""Libraries that are installed only on request."""

from importlib.util import find_spec

from pgsim.errors import PgsimError


def require(*modules: str, extra: str, purpose: str) -> None:
    """Say what to install, unless these modules are there."""
    for module in modules:
        if find_spec(module) is None:
            raise PgsimError(
                f"{purpose} needs {module}, which is not installed. Install the extra pgsim[{extra}]: "
                f'in pgsim\'s folder, run pip install ".[{extra}]"'
            )
