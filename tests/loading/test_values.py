import numpy as np
import pytest

from pgsim.errors import InputError
from pgsim.loading import names, values


@pytest.mark.parametrize(
    "typed",
    [
        100_000,
        1e5,
        "100000",
        "100,000",
        " 100 000 ",
        "100\u202f000",
        "100_000",
        "1e5",
        "100000.0",
        np.int32(1e5),
    ],
)
def test_spellings_of_a_whole_number(typed):
    number = values.parse_int(typed, "games", 1, 10**6)
    assert number == 100_000
    assert type(number) is int


@pytest.mark.parametrize(
    "typed",
    [True, 2.5, "2,5", "", "four", float("nan"), float("inf"), "1e999", 0, -1, 10**5000, [4], None, "1,00,0"],
    ids=lambda typed: values.short_repr(typed),
)
def test_what_is_no_whole_number_in_range(typed):
    with pytest.raises(InputError, match="games must be a whole number from 1 to 1,000,000"):
        values.parse_int(typed, "games", 1, 10**6)


def test_a_dot_that_may_group_thousands_is_not_guessed():
    with pytest.raises(InputError, match="could be a decimal or 100000"):
        values.parse_int("100.000", "games", 1, 10**6)
    assert values.parse_int("7.000", "cost", 0, 400) == 7


def test_a_decimal_comma_is_read_unless_it_is_ambiguous():
    assert values.number("52,5", "latitude", -90, 90) == 52.5
    assert values.number("−52,517", "latitude", -90, 90) == -52.517
    with pytest.raises(InputError, match=r"could be 1\.5 or 1500"):
        values.number("1,500", "size", 0, 10_000)


@pytest.mark.parametrize("typed", [float("nan"), float("inf"), "1e999", True, 10**400])
def test_a_number_is_finite_even_without_an_upper_limit(typed):
    with pytest.raises(InputError):
        values.number(typed, "size", 0, float("inf"))


def test_spellings_of_a_switch():
    assert all(values.flag(typed, "culling") is True for typed in (True, "yes", " On ", "TRUE", 1, np.True_))
    assert all(values.flag(typed, "culling") is False for typed in (False, "no", "off", "False", 0))
    for typed in ("maybe", 2, [True], "", None):
        with pytest.raises(InputError, match="culling must be true or false"):
            values.flag(typed, "culling")


def test_a_single_value_is_a_list_of_one():
    assert values.as_list("flux") == ["flux"]
    assert values.as_list(range(3, 5)) == values.as_list(np.array([3, 4])) == [3, 4]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Mégawatts ", "megawatts"),
        ("QUE\u0301BEC", "quebec"),
        ("North_America", "north-america"),
        ("discount token", "discount_token"),
        ("lodz", "Łódź"),
        ("Val d’Or", "Val-d'Or"),
        ("spain–portugal", "spain-portugal"),
    ],
)
def test_spellings_of_a_name(typed, name):
    assert names.match(typed, ["other", name], "name") == name


def test_an_unknown_name_gets_the_nearest_and_what_is_allowed():
    with pytest.raises(
        InputError, match=r"unknown map 'germny'\. Did you mean 'germany'\? Allowed: usa, germany"
    ):
        names.match("germny", ["usa", "germany"], "map")


def test_two_spellings_of_one_key_are_refused():
    with pytest.raises(InputError, match="given twice"):
        names.match_keys({"Start Money": 1, "start_money": 2}, ["start_money"])


@pytest.mark.parametrize("typed", ["", " - ", "a\x1b[31m", "x" * 81, 1.5, True])
def test_a_made_up_name_is_short_and_printable(typed):
    with pytest.raises(InputError, match="must be a name"):
        names.new_name(typed, "the city")
