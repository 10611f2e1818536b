"""A study's checks on itself: the second opinion, and stalled play."""

from dataclasses import replace

from pgsim.study.analysis.measured import warn_of_limits
from pgsim.study.analysis.second_opinion import second_opinion
from pgsim.study.analysis.stalls import stalls
from pgsim.study.analysis.summary import Summary, analyse
from pgsim.study.store.result_store import ResultStore


def analyse_and_check(stored: ResultStore) -> Summary:
    """What a study found, with the reasons to doubt it."""
    summary = analyse(stored)
    warn_of_limits(stored, summary.metrics)
    return replace(summary, second_opinion=second_opinion(stored, summary), stalls=stalls(stored))
