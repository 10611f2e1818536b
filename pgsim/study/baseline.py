"""Which arm a study's `baseline` names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.values import flag, parse_int
from pgsim.study.keys import read_game
from pgsim.study.labels import Label, one_line
from pgsim.study.spec import Study

Row = Mapping[str, Label | None]


def baseline_place(study: Study, labels: Sequence[Row], written: Sequence[Mapping[str, object]]) -> int:
    """The first arm that fits, given each arm's varied keys as results label them and as written."""
    places = list(range(len(labels)))
    for key, value in _asked(study).items():
        fitting = _fitting(value, [(labels[at][key], written[at].get(key)) for at in places])
        if not fitting:
            allowed = "; ".join(dict.fromkeys(one_line(labels[at][key]) for at in places))
            raise InputError(f"baseline: no arm has {key} = {one_line(value)}. Allowed: {allowed}")
        places = [places[at] for at in fitting]
    return places[0]


def _asked(study: Study) -> dict[str, object]:
    given = study.baseline
    if given is None:
        return {}
    if not study.compare and not study.arms:
        raise InputError("baseline names an arm, and this study has none. Add [compare] or [[arms]].")
    if not isinstance(given, Mapping):
        if study.arms:
            return {"arm": names.match(given, study.arms, "arm in baseline")}
        if len(study.compare) > 1:
            raise InputError(f"baseline must name its keys, as in {{ {next(iter(study.compare))} = ... }}")
        return dict.fromkeys(study.compare, given)
    named = [key for key in given if study.arms and names.find(key, ("arm", "name"))]
    compared = dict.fromkeys([*study.compare, *(key for arm in study.arms.values() for key in arm)])
    rest = read_game({key: value for key, value in given.items() if key not in named}, "baseline")
    asked = names.match_keys(rest, compared, "compared key in baseline")
    return asked | ({"arm": names.match(given[named[0]], study.arms, "arm in baseline")} if named else {})


def _fitting(value: object, arms: Sequence[tuple[Label | None, object]]) -> list[int]:
    """Those that spell the value exactly, or else those that mean it."""
    exact = [at for at, spellings in enumerate(arms) if one_line(value) in map(one_line, spellings)]
    return exact or [at for at, (label, _) in enumerate(arms) if _means(value, label)]


def _means(value: object, label: Label | None) -> bool:
    with suppress(InputError):
        if isinstance(label, bool):
            return flag(value, "baseline") == label
        if isinstance(label, int):
            return parse_int(value, "baseline", -(2**31), 2**31) == label
    text = one_line(value)
    same_signs = text.count("-") == str(label).count("-") or not any(map(str.isdigit, text))
    return isinstance(label, str) and same_signs and names.fold(text) == names.fold(label)
