"""Keep what a release offers and stores, for the tests of tests/releases.

Run it with the release's own Python, in an empty folder, and move that to tests/releases/COMMIT.
A snapshot is never made again.
"""

import json
import shutil
import sys
from pathlib import Path

import pgsim

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.append(str(TESTS))
from support import releases  # noqa: E402
from support.releases import command  # noqa: E402

PLAYED_FILES = (
    ["--strategy", "tuned.toml"],
    ["--strategy", "exported.toml", "--players", "5"],
    ["--edition", "balanced-variant.toml"],
    ["--edition", "own-edition.toml"],
)
RECORDS = {
    "plain.jsonl": "--games 1",
    "trust.jsonl.gz": '--games 2 --players 2 --map korea --rule promos=["flux","warehouse","espionage"]',
    "deluxe.jsonl.gz": "--games 2 --players 6 --edition deluxe --strategy robot",
    "own.jsonl.gz": "--games 2 --edition original --map own-map.toml --rule plants=own-plants.csv",
    "unfinished.jsonl.gz": "--games 1 --players 3 --rule round_limit=4",
}


def write_files() -> None:
    shutil.copytree(TESTS / "releases" / "inputs", ".", dirs_exist_ok=True)
    command("list", "maps", "italy", "--to", "own-map.toml")
    command("list", "plants", "base", "--to", "own-plants.csv")
    command("list", "editions", "megawatts", "--to", "own-edition.toml")
    command("list", "strategies", "tycoon", "--to", "exported.toml")
    command("tune", "--games", 20_000, "--strategy", "novice", "--out", "tuned.toml")
    command("balance", "variant.toml", "--out", "balanced-variant.toml")
    for name, options in RECORDS.items():
        command("play", *options.split(), "--records", name)


def contents(results: pgsim.Results) -> dict[str, object]:
    tables = {name: results.table(name).collect() for name in releases.ROW_TABLES}
    return {name: {"columns": rows.columns, "digest": releases.digest(rows)} for name, rows in tables.items()}


def stored_study(name: str) -> dict[str, object]:
    results = pgsim.run(f"{name}.toml", out=f"{name}-results", jobs=1)
    (results.folder / "report.html").unlink()
    (results.folder / ".pgsim-lock").unlink(missing_ok=True)
    unbroken = pgsim.run(f"{name}.toml", games=releases.EXTENDED_GAMES, jobs=1)
    return {"stored": contents(results), "extended": contents(unbroken)}


def offered() -> dict[str, object]:
    things = releases.objects()
    keys = {line: releases.key_paths(releases.answer(*line.split())) for line in releases.JSON_COMMANDS}
    for path in Path().glob("json-keys*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return {
        "python": releases.python_names(things),
        "columns": releases.columns(things["results"]),
        "flags": releases.flags(),
        "names": releases.names(),
        "parameters": releases.parameter_ranges(),
        "json": keys,
    }


def signatures(tables: list[list[object]]) -> list[list[object]]:
    return [[options, releases.signature(options)] for options in tables]


def write(name: str, content: dict[str, object] | list[list[object]]) -> None:
    """One line an entry."""
    if isinstance(content, dict):
        lines, ends = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items()], "{}"
    else:
        lines, ends = list(map(json.dumps, content)), "[]"
    Path(name).write_text(ends[0] + "\n" + ",\n".join(lines) + "\n" + ends[1] + "\n", encoding="utf-8")


if __name__ == "__main__":
    if any(Path().iterdir()):
        sys.exit("Run this in an empty folder.")
    write_files()
    write("results.json", {name: stored_study(name) for name in releases.STUDIES})
    write("offered.json", offered())
    write("signatures.json", signatures(list(releases.frozen_tables())))
    write("file-signatures.json", signatures([[*options, "--games", 100] for options in PLAYED_FILES]))
