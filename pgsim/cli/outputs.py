"""What commands hand over: their answers, as text or as one JSON object, and the files that they write."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pgsim.disk import check_writable, write_atomically
from pgsim.notices import printed_warnings, warn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pgsim.findings import Finding
    from pgsim.results import Results
    from pgsim.training.strategy_file import Adapted

STDOUT, STDERR = 1, 2

_answers: ContextVar[list[str] | None] = ContextVar("answers", default=None)


def writable(name: str | Path) -> Path:
    """The path of a file to write. One that cannot be written is refused before any play."""
    check_writable(Path(name))
    return Path(name)


def file_ending(*endings: str) -> Callable[[str], Path]:
    """A parser for the name of a file to write, so that a wrong one is refused before any play."""

    def parse(text: str) -> Path:
        if Path(text).suffix.lower() not in endings:
            raise typer.BadParameter(f"{text}: the file's name must end in {' or '.join(endings)}.")
        return writable(text)

    return parse


All = Annotated[bool, typer.Option("--all", help="Print every table, not only the answer.")]
Picture = Annotated[
    Path | None,
    typer.Option(parser=file_ending(".png", ".svg"), metavar="FILE", help="Draw it too, as .png or .svg."),
]
Records = Annotated[
    Path | None,
    typer.Option(
        parser=writable, metavar="FILE", help="Write records instead: JSON Lines, with gzip if .gz."
    ),
]
Sheet = Annotated[
    Path | None,
    typer.Option(parser=file_ending(".csv"), metavar="FILE", help="Write all the figures as CSV."),
]


def write_file(path: Path, content: bytes) -> None:
    """Write a file that the user asked for, and say so."""
    from pgsim.parallel import notice

    write_atomically(path, content)
    notice(f"Wrote {path}")


def write_picture(path: Path, figure: "Figure") -> None:
    """Write a chart in the format that its name asks for."""
    from pgsim.report.charts.style import rendered

    write_file(path, rendered(figure, path.suffix.lower()[1:]))


def print_results(results: "Results", as_json: bool, everything: bool = False) -> None:
    """Print a study's findings, for people or for scripts."""
    if as_json:
        for sentence in results._failed_checks:  # for people they are part of the answer
            warn(sentence)
        names = "estimates", "effects", "second_opinion"
        tables = {name: getattr(results, name).to_dicts() for name in names}
        print_json({"folder": str(results.folder), "complete": results.complete, **tables})
    else:
        results.show(all=everything)


def deliver(finding: "Finding", sheet: Path | None, picture: Path | None, json: bool) -> None:
    """Print a finding first, so that a file which cannot be written does not lose it."""
    from pgsim.report.spreadsheets import stacked_csv

    if json:
        print_json(finding.to_dict())
    else:
        finding.show()
    if sheet:
        write_file(sheet, stacked_csv(finding.tables).encode())
    if picture:
        write_picture(picture, finding.plot())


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


@contextmanager
def resumable() -> Iterator[None]:
    """Around a tuning or a training: if it is stopped, say how it goes on."""
    try:
        yield
    except KeyboardInterrupt:
        print("Stopped. The same command carries on from the last whole generation.", file=sys.stderr)
        raise


def print_adapted(adapted: "Adapted", as_json: bool) -> None:
    """The answer of a tuning or a training."""
    from pgsim.report.document import Document, Paragraph
    from pgsim.report.terminal import show

    if as_json:
        before = adapted.before and asdict(adapted.before)
        print_json(asdict(adapted.after) | {"before": before, "out": str(adapted.out)})
    else:
        show(Document(answer=[Paragraph(str(adapted), "verbatim")]))
