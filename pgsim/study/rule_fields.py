"""A study's `house_rules.NAME.FIELD` keys, each of which applies to the cells that have that rule."""

from collections.abc import Collection, Mapping

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.house_rules import KEY


class RuleFields:
    """Chooses the keys for each of one study's cells, and notices one that no cell used."""

    def __init__(self) -> None:
        self._used: dict[tuple[str, str], bool] = {}  # by key, and by arm if it is an arm's own
        self._played: dict[str, None] = {}

    def applying(
        self, fields: Mapping[str, object], rules: Collection[str], arm: str, arms_own: Collection[str]
    ) -> dict[str, object]:
        """Those of the keys that concern these rules."""
        self._played |= dict.fromkeys(rules)
        chosen = {key: value for key, value in fields.items() if names.find(key.split(".")[1], rules)}
        for key in fields:
            place = key, arm if key in arms_own else ""
            self._used[place] = self._used.get(place, False) or key in chosen
        return chosen

    def check_all_used(self) -> None:
        """Refuse a field of a rule that none of its cells has."""
        for key, arm in (place for place, used in self._used.items() if not used):
            name, cells = key.split(".")[1], f"the arm {arm} does not have" if arm else "no cell has"
            near = None if names.find(name, self._played) else names.nearest(name, self._played)
            advice = f"Did you mean {near!r}?" if near else f'List it: {KEY} = ["file.py:{name}"].'
            raise InputError(f"{key} concerns a house rule that {cells}. {advice}")
