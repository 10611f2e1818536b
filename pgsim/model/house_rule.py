"""A house rule in Python as a set-up has it: its code, when it acts, and its fields' values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pgsim.model.frozen import as_json
from pgsim.model.user_class import UserClass

# In the order of Moment in core/rulebook.pxd.
MOMENTS = (
    "at_setup",
    "before_auction",
    "before_fuel",
    "before_building",
    "before_bureaucracy",
    "after_round",
)

Scalar = bool | int | float | str
FieldValue = Scalar | tuple[Scalar, ...]


@dataclass(frozen=True)
class HouseRuleSpec:
    """All but the code is data, so a game can be replayed, and results read, without running it."""

    name: str
    moments: tuple[str, ...]
    fields: Mapping[str, FieldValue]
    python: UserClass | None = None  # None for the rule of a record, until its file is named

    def as_recorded(self) -> dict[str, Any]:
        """As JSON data, with nothing of its file."""
        return {"name": self.name, "moments": list(self.moments), "fields": as_json(self.fields)}

    def describe(self) -> dict[str, Any]:
        """As JSON data."""
        return self.as_recorded() | {"python": self.python and self.python.describe()}
