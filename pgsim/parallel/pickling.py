"""Work on its way to a worker, with a clear error if it cannot get there."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NoReturn, TypeVar

from pgsim.errors import PgsimError

Result = TypeVar("Result")


@dataclass(frozen=True, repr=False)  # Dask would put the repr in every task's key
class PickledCall(Generic[Result]):
    """A call that pickles itself, so that a failure to do so is the call's own error.

    Left to joblib or Dask, the same failure looks like a worker's death, or never comes back.
    """

    work: Callable[[], Result]

    def __call__(self) -> Result:
        return self.work()

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        try:
            return PickledCall, (partial(_unpickle_and_call, cloudpickle.dumps(self.work)),)
        except Exception as error:
            return PickledCall, (partial(_refuse, _cause(error)),)


def _unpickle_and_call(pickled: bytes) -> Any:
    try:
        work = pickle.loads(pickled)
    except Exception as error:
        _refuse(_cause(error))
    return work()


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _refuse(cause: str) -> NoReturn:
    raise PgsimError(
        f"Your Python code cannot be sent to a worker process ({cause}). It uses something that cannot be "
        "pickled, such as an open file, a lock, a notebook's functools.cache helper or a module that the "
        "worker lacks. Play in this process with jobs=1, or put the player in a file, as file.py:Class."
    )
