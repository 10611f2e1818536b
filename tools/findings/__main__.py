"""Play whatever results/ lacks, then write docs/findings.md with its pictures and figures."""

import sys
import time
from pathlib import Path

import pgsim
from pgsim.parallel import notice
from pgsim.report.charts.style import rendered
from tools.findings.figures import by_study
from tools.findings.measure import measure
from tools.findings.page import write_page
from tools.findings.pictures import pictures
from tools.findings.runs import runs

ROOT = Path(__file__).parents[2]


def play(results: Path) -> None:
    """Bring every run up to date. Stored games are kept unless the study or the players have changed."""
    for run in runs():
        started = time.process_time()
        pgsim.run(run.study, out=run.folder(results), overwrite=True)
        notice(f"{run.folder(results).name}: {time.process_time() - started:.0f} CPU-seconds")


def write(results: Path, docs: Path) -> list[str]:
    """Write the page, and return the readings that had to be left out of it."""
    table = measure(runs(), results)
    page = write_page(table)
    (docs / "findings").mkdir(exist_ok=True)
    for name, picture in pictures(by_study(table), results):
        (docs / "findings" / f"{name}.png").write_bytes(rendered(picture, "png"))
    page.figures.write_csv(docs / "findings" / "figures.csv")
    (docs / "findings.md").write_text(page.text, encoding="utf-8")
    return page.withheld


if __name__ == "__main__":
    play(ROOT / "results")
    withheld = write(ROOT / "results", ROOT / "docs")
    for reading in withheld:
        notice(f"Left out, as the figures no longer bear it out: {reading}")
    sys.exit(bool(withheld))
