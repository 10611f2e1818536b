"""Spares the tests the costs that are beside their point."""

import compileall
import gc
from pathlib import Path
from unittest import mock

import pytest

import pgsim

PROBE_TIMEOUT = "pgsim.game.player_checks.PROBE_TIMEOUT"

# Collecting makes millions of objects that last, and Python would search them for garbage again and again.
gc.set_threshold(50_000)


def pytest_configure():
    """Where Python is told to write no bytecode, every process of the tests would compile pgsim anew."""
    compileall.compile_dir(Path(pgsim.__file__).parent, quiet=2)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def no_wait_for_probes():
    """pgsim tries Python players and rules for repeatability in two new processes, which takes seconds."""
    with mock.patch(PROBE_TIMEOUT, 0):
        yield


@pytest.fixture
def probes(monkeypatch):
    """Waits for those processes after all, and long enough for a busy machine."""
    monkeypatch.setattr(PROBE_TIMEOUT, 300)


@pytest.fixture
def blank_charts():
    from support.studies import without_charts  # not before pgsim is compiled

    with without_charts():
        yield


@pytest.fixture
def unrendered_charts(monkeypatch):
    """A page's charts are built from its data, but not laid out and saved, which is most of their cost."""
    monkeypatch.setattr("pgsim.report.html.rendered", lambda figure, kind: b"")
