"""A file is written whole or not at all, wherever the user points."""

import os

import pytest

from pgsim.disk import WriteError, replacing, write_atomically

on_unix = pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")


def test_folders_are_made_but_not_left_by_a_failure(tmp_path):
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a" / "b" / "games.csv") as draft:
        draft.write_bytes(b"half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())
    write_atomically(tmp_path / "a" / "b" / "games.csv", b"whole")
    assert [path.read_bytes() for path in (tmp_path / "a" / "b").iterdir()] == [b"whole"]


def test_a_folder_is_refused_before_the_work_is_done(tmp_path):
    with pytest.raises(WriteError, match="it is a folder"), replacing(tmp_path):
        pytest.fail("the work began")


@on_unix
def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("file")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "file").read_bytes() == b"new"


@on_unix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, b"rows")
    assert os.read(reader, 10) == b"rows"
    assert pipe.is_fifo()
    os.close(reader)
