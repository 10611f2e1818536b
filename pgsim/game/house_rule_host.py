"""Runs the house rules of one game: makes their instances, gives each its turns, and names any fault."""

from collections.abc import Callable
from copy import copy, deepcopy
from functools import lru_cache
from inspect import getmembers
from typing import Any, cast

from pgsim.core.engine import HouseRuleCallback
from pgsim.errors import HouseRuleError, InputError
from pgsim.game.codec import Codec
from pgsim.game.house_rule import HouseRule
from pgsim.game.python_seat import line_at_fault
from pgsim.game.table import IllegalAct, Table
from pgsim.loading.user_classes import load_class
from pgsim.model.house_rule import MOMENTS, HouseRuleSpec


class HouseRuleHost:
    """`game` gives the game's name, and says how to play it again."""

    def __init__(
        self, rules: tuple[HouseRuleSpec, ...], codec: Codec, game: Callable[[], tuple[str, str]]
    ) -> None:
        self._rules, self._codec, self._game = rules, codec, game
        self._instances: dict[int, HouseRule] = {}

    def __call__(self, callback: HouseRuleCallback, index: int, moment: int, key: int) -> None:
        rule, table = self._rules[index], Table(callback, self._codec)
        starting = None if index in self._instances else _class_and_state(rule)
        try:
            if starting:
                self._instances[index] = _new_instance(*starting, f"{key} {rule.name}")
            instance = self._instances[index]
            if instance._chance != (chance := f"{key} {rule.name}"):  # a playout has chance of its own
                instance._chance = chance
                vars(instance).pop("random", None)
            getattr(instance, MOMENTS[moment])(table)
        except (Exception, SystemExit) as error:
            raise self._error(f"{rule.name}.{MOMENTS[moment]}", table.round, error) from error

    def fork(self) -> "HouseRuleHost":
        """For a copy of the game."""
        fork = copy(self)
        try:
            fork._instances = deepcopy(self._instances)
        except Exception as error:
            raise HouseRuleError(
                f"An experiment copies what a house rule keeps, and cannot: {error}"
            ) from error
        return fork

    def _error(self, method: str, round: int, error: BaseException) -> HouseRuleError:
        fault = (
            f"tried {error}" if isinstance(error, IllegalAct) else f"raised {type(error).__name__}: {error}"
        )
        name, again = self._game()
        return HouseRuleError(
            f"{method} {fault}{line_at_fault(error)}. That was in round {round} of {name}. {again}"
        )


def rule_class(rule: HouseRuleSpec) -> type[HouseRule]:
    """Its class, which for a rule in a file means running that."""
    if rule.python is None:
        raise InputError(f"To play on with the house rule {rule.name}, name its file.")
    found: type[HouseRule] = load_class(rule.python)
    return found


def _class_and_state(rule: HouseRuleSpec) -> tuple[type[HouseRule], dict[str, Any]]:
    """A list, set or table in the class is copied, so that no game sees what another has put there."""
    found = rule_class(rule)
    state = {name: deepcopy(getattr(found, name)) for name in _containers(cast(type, found))}
    for name, value in rule.fields.items():
        state[name] = list(value) if isinstance(value, tuple) and isinstance(state.get(name), list) else value
    return found, state


@lru_cache(maxsize=256)
def _containers(found: type) -> list[str]:
    members = getmembers(found, lambda value: isinstance(value, list | set | dict))
    return [name for name, _ in members if not name.startswith("__") and name != "_defaults"]


def _new_instance(found: type[HouseRule], state: dict[str, Any], chance: str) -> HouseRule:
    """The fields are set before `__init__`, which may read them, and again in case it is a dataclass's."""
    instance = found.__new__(found)
    vars(instance).update(state, _chance=chance)
    found.__init__(instance)
    vars(instance).update({name: state[name] for name in found._defaults})
    return instance
