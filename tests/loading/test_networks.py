"""A trained player's file: as people save it again, damaged, and mistaken for another kind of file."""

import io
import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from support.networks import trained
from support.studies import play, small

from pgsim.errors import InputError
from pgsim.loading.strategy import resolve_strategy, write_strategy


@pytest.fixture
def file(tmp_path):
    write_strategy(tmp_path / "mine.toml", trained(), "Trained")
    return tmp_path / "mine.toml"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n    ").encode(),
        lambda text: text.replace("[network]", "[Network]").replace("digest", "DIGEST").encode(),
    ],
)
def test_a_file_that_is_saved_again_reads_the_same(file, save):
    file.write_bytes(save(file.read_text()))
    assert resolve_strategy(file, 4).plays_like(trained())


def test_a_file_that_is_cut_short_never_passes_for_another_player(file):
    text = file.read_text()
    ends = [line.end() for line in re.finditer("\n", text)][1:-1]
    for end in [*ends[:4], *ends[4:400:17], *ends[400::300], ends[-1], text.index("[network]")]:
        file.write_text(text[:end])
        with pytest.raises(InputError, match=r"mine\.toml: .*cut short"):
            resolve_strategy(file, 4)


@pytest.mark.parametrize(
    ("damage", "error"),
    [
        (lambda text: text[:-500] + text[-500:-400].swapcase() + text[-400:], "it is damaged"),
        (lambda text: text[:-500] + text[-499:], "it is damaged"),
        (lambda text: text.replace('"cities",', '"towns",'), "it is damaged"),
        (
            lambda text: text.replace("[network]\nformat = 1", "[network]\nformat = 2\nlayers = 3"),
            "upgrade pgsim",
        ),
        (lambda text: text.replace("format = 1", "format = 2", 1), "upgrade pgsim"),
        (lambda text: text * 10, "larger than the limit"),
    ],
)
def test_damage_is_named(file, damage, error):
    file.write_text(damage(file.read_text()))
    with pytest.raises(InputError, match=rf"mine\.toml: .*{error}"):
        resolve_strategy(file, 4)


@pytest.mark.parametrize("name", ["weights.pkl", "weights.npz", "weights.pt", "weights.toml"])
@pytest.mark.parametrize(
    "write", [lambda file, weights: np.savez(file, weights), lambda f, w: pickle.dump(w, f)]
)
def test_the_weights_of_other_programs_are_refused(tmp_path, name, write):
    write(content := io.BytesIO(), np.random.default_rng(0).normal(size=1000))
    (tmp_path / name).write_bytes(content.getvalue())
    with pytest.raises(InputError, match=rf"{name}: .*(reads a TOML file|not a text file)"):
        resolve_strategy(tmp_path / name, 4)


def test_an_input_of_a_later_release_is_refused_before_anything_is_written(file, tmp_path):
    network = trained().network
    later = replace(network, seat_inputs=("mood", *network.seat_inputs[1:]))
    write_strategy(file, replace(trained(), network=later), "Later")
    with pytest.raises(InputError, match=r"mine\.toml: .*'mood'.*upgrade"):
        play(small(game={"strategies": str(file)}), tmp_path / "out")
    assert not (tmp_path / "out").exists()
