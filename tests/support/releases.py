"""What a release offers and stores, seen only through its exports and its command line.

`tools/snapshot_release.py` runs this with a release, and tests/releases runs it with the present code.
"""

import contextlib
import hashlib
import inspect
import io
import json
import re
from itertools import cycle
from typing import ClassVar

import polars as pl

import pgsim
from pgsim.cli.main import main

STUDIES = ("editions", "grid", "retuned", "own")
ROW_TABLES = ("games", "seats", "auctions", "rounds")
EXTENDED_GAMES = 12
STYLES = ("bargainer", "builder", "hoarder", "staller", "tycoon")
PROMOS = "flux transformer theme-park supply-contract warehouse taxes shortage surplus espionage"
LISTS = ("editions", "maps", "plants", "rules", "strategies", "parameters", "metrics", "studies")
NOT_OFFERED = r"model_\w+|naming_file|stored|summary"  # pydantic's, and internals that no doc names
TINY = "--games 40 --jobs 1"
JSON_COMMANDS = (
    "run grid.toml --out json-keys --jobs 1",
    "report json-keys",
    f"duel balanced robot {TINY}",
    "tune --against robot --out json-keys.toml --games 2000 --jobs 1",
    "bench --games 10",
    f"value plants --plant 25 --strategy robot {TINY}",
    *(f"value {what} --strategy robot {TINY}" for what in ("cities", "order", "cash")),
    f"what-if plain.jsonl --round 3 --try pass {TINY}",
    "balance variant.toml --out json-keys-variant.toml --jobs 1",
    *(f"list {kind}" for kind in LISTS),
    "list maps usa --to json-keys-map.toml",
)


def command(*words):
    """What a command prints. A failed check (status 1) is an answer too."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()) as errors:
        try:
            main([str(word) for word in words])
        except SystemExit as ended:
            assert ended.code in (0, None) or words[0] == "balance", f"{words}: {errors.getvalue()}"
    return printed.getvalue()


def answer(*words):
    return json.loads(command(*words, "--json"))


def signature(options):
    return answer("bench", *options)["signature"]


def frozen_tables():
    """Options for `pgsim bench` that seat the frozen players on every board, at every player count."""
    for board in answer("list", "maps")["maps"]:
        editions = cycle(board["editions"] or ["recharged", "original", "megawatts"])
        for players, edition in zip(range(2, 7), editions, strict=False):
            table = ["--edition", edition, "--map", board["name"], "--players", players, "--games", 60]
            yield from ([*table, "--strategy", player] for player in ("robot", "balanced", "novice"))
    for players in range(2, 7):
        yield from (["--players", players, "--games", 60, "--strategy", style] for style in STYLES)
        for rule in f"promos={json.dumps(PROMOS.split())}", "beginner=true", "discount_token=false":
            table = ["--players", players, "--games", 100, "--rule", rule]
            yield from ([*table, "--strategy", player] for player in ("robot", "balanced"))
    yield ["--players", 2, "--games", 2, "--strategy", "search", "--strategy", "balanced"]


def digest(rows):
    """A hash of a frame's values, whatever polars' version."""
    return hashlib.sha256(repr(rows.rows()).encode()).hexdigest()[:16]


def flags():
    """Each command's options."""
    commands = re.findall(r"^  ([a-z-]+) ", command("--help").partition("Commands:")[2], re.MULTILINE)
    options = {name: command(name, "--help").partition("Options:")[2] for name in commands}
    return {
        name: re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE) for name, text in options.items()
    }


def names():
    return {kind: [entry["name"] for entry in answer("list", kind)[kind]] for kind in LISTS}


def parameter_ranges():
    return {each["name"]: [each["low"], each["high"]] for each in answer("list", "parameters")["parameters"]}


def key_paths(value, path=""):
    """Every key of some JSON, with the keys above it."""
    if isinstance(value, list):
        return sorted({found for item in value for found in key_paths(item, path)})
    pairs = value.items() if isinstance(value, dict) else ()
    return sorted(found for key, item in pairs for found in [path + key, *key_paths(item, f"{path}{key}.")])


def arguments(function):
    """A function's arguments, each with how it is passed and its default."""
    found = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        by_place = each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
        found[each.name] = {
            "kind": each.kind.name,
            "place": place if by_place else None,
            "required": each.default is each.empty
            and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL),
            "default": None if each.default is each.empty else repr(each.default),
        }
    return found


def members(thing):
    """An object's public attributes: a method's arguments, and nothing for any other."""
    found = {name: inspect.getattr_static(thing, name) for name in dir(thing) if not name.startswith("_")}
    own = {name: each for name, each in found.items() if not re.fullmatch(NOT_OFFERED, name)}
    return {name: arguments(each) if inspect.isfunction(each) else None for name, each in own.items()}


class Onlooker(pgsim.Player):
    views: ClassVar = []

    def bid_limit(self, view, plant):
        self.views.append(view)
        return super().bid_limit(view, plant)


def objects():
    """One of each thing that the exports hand to a program."""
    study = pgsim.Study(
        games=40,
        game={"strategies": [Onlooker, "robot", "robot", "robot"]},
        compare={"discount_token": [False, True], "culling": [False, True]},
    )
    results = pgsim.run(study, jobs=1)
    view = next(view for view in Onlooker.views if view.auction)
    return {
        "study": study,
        "results": results,
        "results.statistics": results.statistics,
        "results.plot": results.plot,
        "finding": pgsim.value_cash({"strategies": "robot"}, games=20, jobs=1),
        "player": pgsim.Player(),
        "view": view,
        **{f"view.{name}": getattr(view, name) for name in ("me", "auction", "rules", "board")},
        "plant": view.market[0],
    }


def python_names(things):
    functions = {name: each for name in pgsim.__all__ if inspect.isfunction(each := getattr(pgsim, name))}
    exports = dict.fromkeys(pgsim.__all__) | {name: arguments(each) for name, each in functions.items()}
    return {"pgsim": exports | {"Study": arguments(pgsim.Study)}} | {
        name: members(thing) for name, thing in things.items()
    }


def columns(results):
    """Every table's columns with their types."""
    tables = {
        name: results.table(name) for name in (*ROW_TABLES, "estimates", "effects", "factorial", "cells")
    }
    for name, method in members(results.statistics).items():
        if method and isinstance(table := getattr(results.statistics, name)(), pl.DataFrame):
            tables[f"statistics.{name}"] = table
    return {
        name: {column: str(kind) for column, kind in tables[name].collect_schema().items()}
        for name in sorted(tables)
    }
