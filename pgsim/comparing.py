"""`pgsim.compare`: opens studies and playtests, and joins their comparison to its report."""

import os
from collections.abc import Sequence
from pathlib import Path

from pgsim.disk import check_writable, optional_path
from pgsim.errors import InputError
from pgsim.experiments.compare.pairs import Source
from pgsim.experiments.compare.run import compare_sources
from pgsim.findings import Finding
from pgsim.report.compare import page, sentences
from pgsim.results import TEMPORARY_PREFIX, Results, load
from pgsim.study.store.manifest import MANIFEST
from pgsim.study.store.result_store import ResultStore
from pgsim.words import printable

Stored = str | os.PathLike[str] | Results


def compare(*results: Stored | Sequence[Stored], out: str | os.PathLike[str] | None = None) -> Finding:
    """Set stored results side by side, without playing. With `out`, write a page and the tables there.

    Each is a folder, a file of records or a `Results`, and the first is the baseline. Each later cell is
    compared with the baseline's nearest: paired by deal if they share deals, and otherwise as independent.
    Tables: `effects`, `pairs` and `differences`; with records, also `ranges`.
    """
    given = [one for each in results for one in (each if isinstance(each, list | tuple) else [each])]
    if len(given) < 2:
        raise InputError(
            "compare needs two or more folders of results or files of records. "
            "For the arms of one study, use `pgsim report`."
        )
    stores, folder = list(map(_opened, given)), optional_path(out)
    if folder:
        _check_folder(folder)
    found = compare_sources([Source(*named) for named in zip(_names(stores), stores, strict=True)])
    if folder:
        page.write(found, folder)
    facts = {
        "baseline": found.sources[0].name,
        "studies": [source.name for source in found.sources],
        "paired": all(pair.paired for pair in found.pairs),
        "method": sentences.method(found),
    }
    return Finding(found.tables(), facts, page.brief(found, folder))


def _opened(given: object) -> ResultStore:
    if not isinstance(given, str | os.PathLike | Results):
        raise InputError(f"compare takes folders, files of records and Results, not {type(given).__name__}.")
    stored = (given if isinstance(given, Results) else load(given))._stored
    if not stored.games:
        raise InputError(f"{stored.folder} has no games to compare. {stored.missing}")
    return stored


def _check_folder(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds a study, whose report would be replaced. Choose another --out.")
    check_writable(folder / page.PAGE)


def _names(stores: Sequence[ResultStore]) -> list[str]:
    """The last part of each path; or all of it, and then its place, where that does not tell them apart."""
    paths = [stored.records or stored.folder for stored in stores]
    short = [
        stored.study.name if path.name.startswith(TEMPORARY_PREFIX) else path.resolve().name
        for stored, path in zip(stores, paths, strict=True)
    ]
    if len(set(short)) < len(set(paths)) and not any(
        path.name.startswith(TEMPORARY_PREFIX) for path in paths
    ):
        short = list(map(str, paths))
    return [printable(f"{name} #{at}" if short.count(name) > 1 else name) for at, name in enumerate(short, 1)]
