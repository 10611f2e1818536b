import pytest

from pgsim.notices import PgsimWarning, collect_warnings, print_warnings, printed_warnings, warn


def test_a_warning_reaches_python_and_every_open_collection():
    with pytest.warns(PgsimWarning, match="Odd"), collect_warnings() as outer:
        warn("Odd.")
        with collect_warnings() as inner:
            warn("Odder.")
            warn("Odder.")
    assert (outer, inner) == (["Odd.", "Odder."], ["Odder."])


def test_the_command_line_prints_a_warning_once(capsys):
    with print_warnings():
        warn("Odd.")
        warn("Odd.")
        assert printed_warnings() == ["Odd."]
    assert capsys.readouterr() == ("", "Warning: Odd.\n")
