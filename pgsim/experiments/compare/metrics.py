"""The metrics that can be measured in all the results of a comparison."""

from collections.abc import Sequence
from dataclasses import replace

from pgsim.errors import InputError
from pgsim.game.columns import acts_column
from pgsim.notices import warn
from pgsim.study.analysis.measured import newer_columns, study_metrics
from pgsim.study.metrics.added import with_added
from pgsim.study.metrics.builtin import metrics_for
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell
from pgsim.study.store.columns import table_and_name
from pgsim.study.store.result_store import ResultStore
from pgsim.words import listed


def common_metrics(stores: Sequence[ResultStore], cells: Sequence[Cell]) -> dict[str, Metric]:
    """The built-in metrics and the studies' own. Of two with one name, the earlier study's counts."""
    found = {metric.name: metric for metric in metrics_for(cells)}
    for stored in reversed(stores):
        found |= {name: own for name, own in study_metrics(stored).items() if name in found or own.added}
    lacking = set().union(*map(newer_columns, stores)) | _uncounted_house_rules(stores)
    has_detail = all(stored.study.detail for stored in stores)
    unreadable = _unreadable(stores)
    kept = {
        name: replace(metric, meaning=metric.meaning.partition(" (the first ")[0])  # one study's `detail`
        for name, metric in found.items()
        if lacking.isdisjoint(map(table_and_name, metric.columns))
        and (has_detail or not metric.needs_detail)
        and name not in unreadable
    }
    if left_out := [name for name, metric in found.items() if metric.added and name not in kept]:
        warn(f"Left out, as not all the results have the columns that are needed: {listed(left_out)}.")
    return kept


def _uncounted_house_rules(stores: Sequence[ResultStore]) -> set[tuple[str, str]]:
    rules = [set(stored.house_rules) for stored in stores]
    return {("games", acts_column(name)) for name in set.union(*rules) - set.intersection(*rules)}


def _unreadable(stores: Sequence[ResultStore]) -> set[str]:
    """The user's metrics that read a column, such as a varied key, which some of the results lack."""
    own = {metric.name: metric for stored in reversed(stores) for metric in stored.user_metrics}
    names = set()
    for stored in stores:
        for name, metric in own.items():
            try:
                with_added(stored.cells, [metric], stored.schema, stored.study.detail)
            except InputError:
                names.add(name)
    return names
