"""The `pgsim` command: finds the command asked for, and turns errors into messages."""

import inspect
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated

import typer

from pgsim.cli.outputs import answer_only
from pgsim.errors import PgsimError
from pgsim.notices import print_warnings
from pgsim.parallel.signals import ending_as_ctrl_c
from pgsim.report.encoding import transliterate_output
from pgsim.version import __version__

# Each is the function `command` of pgsim/cli/<name>.py, imported only when it is asked for.
COMMANDS = {
    "run": "Play a study, store it, and report its effects.",
    "report": "Analyse stored results again, without playing.",
    "compare": "Set stored studies or playtests side by side, without playing.",
    "export": "Write a table of results as CSV or Parquet.",
    "play": "Tell one game round by round, or write game records.",
    "show": "Tell any game of a stored study.",
    "duel": "Play one strategy against a table of another.",
    "tune": "Search for strong parameters, and write a strategy file.",
    "train": "Adapt the learned player to some rules, and write a strategy file.",
    "replay": "Check game records against the rules.",
    "import": "Turn games of boardgamers.space into records.",
    "value": "Measure what a plant, a city, a place in the order or cash is worth.",
    "what-if": "Give each seat's chances in a position, or write that as a file.",
    "advise": "Give the best moves in a position.",
    "review": "Find a recorded game's costliest moves, and write a page to step through it.",
    "balance": "Search for the rule values that meet a target.",
    "audit": "Check a map and a deck as their designer would, in one page.",
    "bench": "Measure the speed of the core on one thread.",
    "list": "Show the editions, maps, rules, strategies and more, or export one.",
    "new": "Write a commented study file to start from.",
}

HELP_OPTIONS = ["-h", "--help"]
BAD_INPUT = 2
INTERRUPTED = 130


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pgsim {__version__}")
        raise typer.Exit


def _pgsim(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A Monte Carlo balance laboratory for the board game Power Grid.

    Example:
      pgsim run discount-token --games 10000
    """


def _help(function: object) -> str:
    """A docstring as help. Paragraphs with indented lines, such as examples, are not rewrapped."""
    paragraphs = (inspect.getdoc(function) or "").split("\n\n")
    return "\n\n".join(f"\b\n{text}" if "\n " in f"\n{text}" else text for text in paragraphs)


def _app(asked: str | None) -> typer.Typer:
    # Plain help: importing rich's would double the time that `pgsim --help` takes.
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": HELP_OPTIONS, "max_content_width": 100},
    )
    app.callback(help=_help(_pgsim))(_pgsim)
    for name, summary in COMMANDS.items():
        function = (
            import_module(f"pgsim.cli.{name.replace('-', '_')}").command if name == asked else lambda: None
        )
        app.command(name, help=_help(function), short_help=summary)(function)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: 0 on success, 1 if a check fails, 2 on bad input."""
    is_program = arguments is None
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    transliterate_output()
    is_json = "--json" in arguments and not set(HELP_OPTIONS) & set(arguments)
    try:
        with ending_as_ctrl_c(), print_warnings(), answer_only(is_program) if is_json else nullcontext():
            _app(next((word for word in arguments if word in COMMANDS), None))(arguments, prog_name="pgsim")
    except (PgsimError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
