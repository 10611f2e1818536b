"""A metric as its user wrote it: in a study file, in Python, or on the command line."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, fields
from typing import TYPE_CHECKING, Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.text import parse_toml
from pgsim.loading.values import ErrorCollector, as_list, as_text, error_context, number, short_repr

if TYPE_CHECKING:
    import polars as pl

TABLES = ("games", "seats", "rounds", "auctions")
_KEYS = ("value", "table", "label", "meaning", "unit", "smallest_effect")


@dataclass(frozen=True, eq=False, repr=False)
class UserMetric:
    """A figure of your own for each game, which is then estimated, compared and charted like any other.

    `value` is SQL text or a polars expression over the columns of `table`. Over "seats", "rounds" or
    "auctions" it sums up one game's rows. Null means that the game does not count, and true or false
    makes a share. Without `value`, `name` is a shipped metric of a round, such as "step3_by_round_7".

        Metric("blowout", "margin >= 3")
        Metric("cash_gap", table="seats", value=pl.max("money") - pl.min("money"), unit="Elektro")
    """

    name: str
    value: "str | pl.Expr | None" = None
    _: KW_ONLY
    table: str = "games"
    label: str = ""
    meaning: str = ""
    unit: str = ""
    smallest_effect: float | None = None

    def __post_init__(self) -> None:
        name = names.new_name(self.name, "a metric's name")
        if not name.replace(" ", "_").replace("-", "_").isidentifier():
            raise InputError(f"{name!r} cannot name a metric. Use letters, digits and _, a letter first.")
        with error_context(f"metric {name}"):
            for key, value in {"name": name, **self._tidied()}.items():
                object.__setattr__(self, key, value)

    def _tidied(self) -> dict[str, object]:
        import polars as pl

        if not isinstance(self.value, str | pl.Expr | None):
            raise InputError(
                f'its value must be an expression in quotes, such as "margin >= 3", '
                f"not {short_repr(self.value)}"
            )
        texts = {key: as_text(getattr(self, key), key) for key in ("label", "meaning", "unit")}
        size = self.smallest_effect
        return {key: " ".join(text.split()) for key, text in texts.items()} | {
            "table": names.match(self.table, TABLES, "table"),
            "smallest_effect": None if size is None else number(size, "smallest_effect", 1e-9, 1e9),
        }

    @property
    def is_data(self) -> bool:
        """Whether a file can hold it. A polars expression may carry code, and is never stored."""
        return isinstance(self.value, str | None)

    def describe(self) -> dict[str, Any]:
        """Its table in a study file, without a polars expression and without what is left at its default."""
        given = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        kept = {key: value for key, value in given.items() if isinstance(value, str | float) and value}
        return {key: value for key, value in kept.items() if (key, value) != ("table", "games")}

    def __repr__(self) -> str:
        given = [f"{key}={value!r}" for key, value in self.describe().items()]
        hidden = [] if self.is_data else ["value=<a polars expression>"]
        return f"pgsim.Metric({', '.join([repr(self.name), *given, *hidden])})"


Metric = UserMetric  # as `pgsim.Metric`


def read_metrics(value: object, what: str = "metrics") -> tuple[UserMetric, ...]:
    """From a table by name, or from a list of `pgsim.Metric` and of shipped metrics' names."""
    with ErrorCollector() as errors:
        metrics = tuple(_each(value, what, errors))
    seen = set()
    for metric in metrics:
        if names.fold(metric.name) in seen:
            raise InputError(f"{what} has {metric.name} twice.")
        seen.add(names.fold(metric.name))
    return metrics


def _each(value: object, what: str, errors: ErrorCollector) -> Iterator[UserMetric]:
    if isinstance(value, Mapping):
        yield from (errors.read(_named, name, entry) for name, entry in value.items())
        return
    for entry in as_list(value):
        if not isinstance(entry, UserMetric | str):
            raise InputError(
                f'{what} takes entries such as blowout = "margin >= 3", or in Python a list of '
                f"pgsim.Metric, not {short_repr(entry)}"
            )
        yield entry if isinstance(entry, UserMetric) else errors.read(_from_text, entry)


def _named(name: str, entry: Any) -> UserMetric:
    if not isinstance(entry, Mapping):
        return UserMetric(name, None if names.means_keep(entry) or entry is True else entry)
    with error_context(f"metric {name}"):
        table = names.match_keys(entry, _KEYS)
    return UserMetric(name, **table)


def _from_text(text: str) -> UserMetric:
    """NAME, NAME=EXPRESSION, or NAME={table = "...", value = "..."}."""
    name, equals, rest = (part.strip() for part in text.partition("="))
    if name.endswith(("<", ">", "!")) or rest.startswith("="):
        raise InputError(f"Give the metric a name, as in NAME={text}")
    if not rest.startswith("{"):
        return UserMetric(name, rest if equals else None)
    with error_context(f"metric {name}"):
        table = parse_toml(f"metric = {rest}")["metric"]
    return _named(name, table)
