"""Standard output and error: text that their encoding lacks, and keeping other text out of the JSON."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar

TRANSLITERATE = "pgsim.transliterate"
STDOUT, STDERR = 1, 2

_answers: ContextVar[list[str] | None] = ContextVar("answers", default=None)


def _transliterate(error: UnicodeError) -> tuple[str, int]:
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    return anyascii(error.object[error.start : error.end]) or "?", error.end


codecs.register_error(TRANSLITERATE, _transliterate)


def transliterate_output() -> None:
    """From now on, what a stream's encoding lacks is spelled in ASCII: "−" as "-", "Łódź" as "Lodz"."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=TRANSLITERATE)


def encodable(text: str, encoding: str) -> str:
    """The same for one text, which leaves the streams of a user's program as they are."""
    return text.encode(encoding, TRANSLITERATE).decode(encoding)


@contextmanager
def answer_only(until_exit: bool) -> Iterator[None]:
    """Keep standard output for `print_answer`. All else goes to standard error, from C and workers too."""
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


def print_answer(line: str) -> None:
    """Print a line on standard output, at the end of `answer_only` if that is open."""
    answers = _answers.get()
    if answers is None:
        print(line)
    else:
        answers.append(f"{line}\n")
