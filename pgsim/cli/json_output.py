"""`--json`: one JSON object on standard output, and all other text kept out of it."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar

from pgsim.notices import printed_warnings

STDOUT, STDERR = 1, 2

_answers: ContextVar[list[str] | None] = ContextVar("answers", default=None)


@contextmanager
def answer_only(until_exit: bool) -> Iterator[None]:
    """Keep standard output for `print_json`. All else goes to standard error, from C and workers too."""
    stdout, saved = sys.stdout, os.dup(STDOUT)
    answers: list[str] = []
    token = _answers.set(answers)
    try:
        stdout.flush()
        os.dup2(STDERR, STDOUT)
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stdout.flush()
        os.dup2(saved, STDOUT)
        os.close(saved)
        _answers.reset(token)
        stdout.writelines(answers)
        stdout.flush()
        if until_exit:  # a player may print from its own `atexit` function
            os.dup2(STDERR, STDOUT)


def print_json(answer: Mapping[str, object]) -> None:
    """Print a command's answer with its warnings: at the end of `answer_only`, if that is open."""
    line = json.dumps({**answer, "warnings": printed_warnings()}, allow_nan=False)
    answers = _answers.get()
    if answers is None:
        print(line)
    else:
        answers.append(f"{line}\n")
