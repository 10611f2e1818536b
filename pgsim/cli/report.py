"""pgsim report"""

from pgsim.cli.options import Json, ResultsFolder, open_results
from pgsim.cli.outputs import All, print_results


def command(folder: ResultsFolder, everything: All = False, json: Json = False) -> None:
    """Analyse stored results again, without playing: print the answer and write the report.

    Example:
      pgsim report results/discount-token
    """
    results = open_results(folder)
    results._report_or_warn()
    print_results(results, json, everything)
