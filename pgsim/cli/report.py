"""pgsim report"""

from pgsim.cli.options import ResultsFolder, open_results


def command(folder: ResultsFolder) -> None:
    """Analyse stored results again, without playing: print the effects and write the report.

    Example:
      pgsim report results/discount-token
    """
    results = open_results(folder)
    results.report()
    results.show()
