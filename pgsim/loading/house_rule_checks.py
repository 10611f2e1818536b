"""Finds the slips in a house rule's class that would otherwise show late, or never."""

import inspect

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.model.house_rule import MOMENTS
from pgsim.notices import warn

_TIMING_WORDS = ("at_", "on_", "before_", "after_")


def check_methods(rule: type, moments: tuple[str, ...]) -> None:
    """Refuse a moment's method that cannot be called, and warn of a method that never will be."""
    for moment in moments:
        _check_signature(rule, moment)
    unused = [moment for moment in MOMENTS if moment not in moments]
    for method in _uncalled_methods(rule):
        contains = [moment for moment in unused if names.fold(method) in names.fold(moment)]
        if near := next(iter(contains), None) or names.nearest(method, unused, 0.8):
            warn(f"{rule.__name__}.{method} is no moment, so it is never called. Did you mean {near!r}?")
        elif method.startswith(_TIMING_WORDS):
            warn(f"{rule.__name__}.{method} is never called. The moments are {', '.join(MOMENTS)}.")
    if not moments:
        warn(f"The house rule {rule.__name__} does nothing: it has none of {', '.join(MOMENTS)}.")


def _check_signature(rule: type, moment: str) -> None:
    method, name = getattr(rule, moment), f"{rule.__name__}.{moment}"
    if inspect.isgeneratorfunction(method) or inspect.iscoroutinefunction(method):
        raise InputError(f"{name} must be a plain method, without yield or async")
    takes_self = inspect.isfunction(inspect.getattr_static(rule, moment))
    try:
        if takes_self or not callable(method):
            inspect.signature(method).bind("self", "table")
    except TypeError:
        raise InputError(f"{name} must take the table alone. Write: def {moment}(self, table)") from None


def _uncalled_methods(rule: type) -> list[str]:
    """Its public methods, but for the moments and the helpers that another of its methods names."""
    methods = dict(inspect.getmembers(rule, inspect.isfunction))
    helpers = {name for method in methods.values() for name in method.__code__.co_names}
    return [name for name in methods if name[0] != "_" and name not in (*MOMENTS, *helpers)]
