"""The base class of house rules written in Python."""

from functools import cached_property
from inspect import get_annotations
from random import Random
from typing import Any, ClassVar

from pgsim.errors import InputError
from pgsim.game.table import Table
from pgsim.loading import names
from pgsim.model.house_rule import MOMENTS, Scalar


class HouseRule:
    """A rule of your own. Give it a method for any of the six moments; each gets the `Table`.

        class Subsidy(pgsim.HouseRule):
            amount: int = 5

            def after_round(self, table):
                table.pay(table.order[-1], self.amount)

    A class attribute that is a number, a switch, a text or a list of these is a field, which a study can
    vary. A new instance is made for each game, so it may keep whatever it likes on `self`.
    The players foresee nothing of the rule until they are trained with it.
    """

    _moments: ClassVar[tuple[str, ...]] = ()  # those that it has a method for
    _defaults: ClassVar[dict[str, Any]] = {}  # by field; None where the class gives no value
    _chance = ""

    def __init_subclass__(cls) -> None:
        cls._moments = tuple(name for name in MOMENTS if getattr(cls, name) is not getattr(HouseRule, name))
        annotations, defaults = get_annotations(cls), dict(cls._defaults)
        for name in dict.fromkeys([*annotations, *vars(cls)]):
            value, annotation = getattr(cls, name, None), annotations.get(name)
            if name[0] == "_" or "ClassVar" in str(annotation):
                continue
            if _is_field_value(value):
                defaults[name] = _as_declared(value, annotation)
            elif not hasattr(cls, name) and _type_name(annotation) in ("bool", "int", "float", "str"):
                defaults[name] = None
        cls._defaults = defaults

    def __init__(self, **fields: object) -> None:
        """With other values for some fields, as in `house_rules=[Subsidy(amount=8)]`."""
        if fields and not self._defaults:
            raise InputError(f"{type(self).__name__} has no fields")
        vars(self).update(names.match_keys(fields, self._defaults, "field"))

    @cached_property
    def random(self) -> Random:
        """Random numbers that depend on the seed, the deal and the rule's name alone."""
        return Random(self._chance)

    def at_setup(self, table: Table) -> None:
        """Once, when the table is laid, before the Trust's houses and the first auction."""

    def before_auction(self, table: Table) -> None:
        """Each round, once the order is worked out, and before the discount token is placed."""

    def before_fuel(self, table: Table) -> None:
        """Each round, after the auctions."""

    def before_building(self, table: Table) -> None:
        """Each round, once everybody has bought fuel."""

    def before_bureaucracy(self, table: Table) -> None:
        """After the building, before Step 2 may begin and plants are fired. The last round has none."""

    def after_round(self, table: Table) -> None:
        """After the income, the refill and the market update. The last round has none."""


def _is_field_value(value: object) -> bool:
    """An empty list is taken for something that the rule means to fill as the game goes on."""
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(entry, Scalar) for entry in value)
    return isinstance(value, Scalar)


def _type_name(annotation: object) -> str:
    return getattr(annotation, "__name__", None) or str(annotation)


def _as_declared(value: Any, annotation: object) -> object:
    """`rate: float = 1` takes any number, and not only whole ones."""
    if isinstance(value, list | tuple):
        return tuple(map(float, value)) if "float" in str(annotation) else tuple(value)
    return float(value) if _type_name(annotation) == "float" else value
