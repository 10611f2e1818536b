"""Play whatever results/findings lacks, then write the pages with their charts and tables."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from pgsim.parallel import notice
from pgsim.report.charts.style import rendered
from tools.findings import tables
from tools.findings.charts import charts
from tools.findings.experiments import ExperimentRun, experiment_runs
from tools.findings.measure import measure_experiments, measure_studies
from tools.findings.pages import with_result, write_pages
from tools.findings.studies import StudyRun, study_runs

ROOT = Path(__file__).parents[2]


def play(runs: Iterable[StudyRun | ExperimentRun], results: Path) -> None:
    """Bring every run up to date, and say how long each took."""
    for run in runs:
        started = time.monotonic()
        run.play(results)
        notice(f"{run.folder(results).name}: {time.monotonic() - started:.0f} s")


def write(figures: pl.DataFrame, root: Path) -> list[str]:
    """Write the tables, charts and pages. Returns the claims that had to be left out."""
    folder, readme = root / "docs" / "findings", root / "README.md"
    tables.write(figures, folder)
    figures = tables.read(folder)  # as rounded there, so that anybody can remake the pages from the files
    for name, chart in charts(figures):
        (folder / f"{name}.png").write_bytes(rendered(chart.figure(), "png"))
    pages = write_pages(figures)
    (root / "docs" / "findings.md").write_text(pages.findings, encoding="utf-8")
    (root / "docs" / "strategy.md").write_text(pages.strategy, encoding="utf-8")
    readme.write_text(with_result(readme.read_text(encoding="utf-8"), pages.result), encoding="utf-8")
    return pages.withheld


if __name__ == "__main__":
    stored = ROOT / "results" / "findings"
    play([*study_runs(), *experiment_runs()], stored)
    measured = [measure_studies(study_runs(), stored), measure_experiments(experiment_runs(), stored)]
    withheld = write(pl.concat(measured), ROOT)
    for claim in withheld:
        notice(f"Left out, as the figures no longer bear it out: {claim}")
    sys.exit(bool(withheld))
