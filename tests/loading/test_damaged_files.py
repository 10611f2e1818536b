"""Whatever is done to a file or a setting, the game is either refused with a message or can be played."""

import datetime
import json
import os
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.material import ISLAND_RULES, coal_deck, csv_text, robots, write_island

from pgsim.errors import InputError
from pgsim.game.simulator import Simulator
from pgsim.loading.catalogue import DECKS, MAPS
from pgsim.loading.export import edition_toml
from pgsim.loading.record_header import record_header
from pgsim.loading.setup import KEYS, resolve_setup, setup_from_record
from pgsim.loading.stored import setup_from_description

pytestmark = pytest.mark.property

EXAMPLES = int(os.environ.get("PGSIM_EXAMPLES", "100"))
seeded = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)

WORDS = [
    "coal",
    "gas",
    "eco",
    "step2",
    "prices",
    "refill",
    "like",
    "name",
    "powers",
    "red",
    "Essen",
    "flux",
    "robot",
]
SCRAPS = [
    "",
    "0",
    "1",
    "7",
    "-1",
    "64",
    "400",
    "1e400",
    "nan",
    "true",
    "[]",
    "{}",
    "[[1]]",
    "{a=1}",
    '""',
    '"',
    ",",
    ";",
    "\n",
    ".",
    "\0",
    "é",
    "1979-05-27",
    "0x" + "f" * 5000,
    *(f'"{word}"' for word in WORDS),
]

scalars = (
    st.integers(-1, 12)
    | st.sampled_from([*WORDS, 64, 100, 300, 10_000, 2**31, 10**400, True, False, None, datetime.date.min])
    | st.floats()
    | st.text("a1 .,/\\~\0é\ud800", max_size=4)
)
parts = st.sampled_from([*WORDS, "1", "4", "25", ""])
anything = st.recursive(
    scalars, lambda v: st.lists(v, max_size=5) | st.dictionaries(parts, v, max_size=2), max_leaves=6
)
keys = st.builds(
    lambda key, inner: ".".join([key, *inner]), st.sampled_from(KEYS), st.lists(parts, max_size=2)
)
edits = st.lists(
    st.tuples(
        st.integers(0, 5000),
        st.sampled_from(["word", "word", "drop", "double", "cut"]),
        st.sampled_from(SCRAPS),
    ),
    min_size=1,
    max_size=3,
)

FILES = {
    "korea.toml": ("map", lambda: MAPS.path("korea").read_text(encoding="utf-8")),
    "island-cities.csv": ("map", None),
    "island-links.csv": ("map", None),
    "deck.toml": ("plants", lambda: DECKS.path("base").read_text(encoding="utf-8")),
    "deck.csv": ("plants", lambda: csv_text(["number", "fuel", "burns", "powers"], coal_deck(30))),
    "edition.toml": ("edition", lambda: re.sub(r"(?m)^(#.*)?\n", "", edition_toml("recharged"))),
    "strategy.toml": (
        "strategies",
        lambda: 'format = 1\nlike = "balanced"\n[parameters]\nnoise = 1\n[players.4]\nnoise = 2\n',
    ),
}


def mangled(text, changes):
    for place, kind, scrap in changes:
        pieces = re.findall(r'"[^"\n]*"|\w+|\W', text) if kind == "word" else text.splitlines(keepends=True)
        spots = [n for n, piece in enumerate(pieces) if re.search(r"\w", piece)]
        if spots:
            at = spots[-1 - place % len(spots)]
            end = len(pieces) if kind == "cut" else at + 1
            pieces[at:end] = {"word": [scrap], "double": [pieces[at]] * 2}.get(kind, [])
        text = "".join(pieces)
    return text


def check_playable(setup):
    assert Simulator(setup).play(1, 0, 2).games["rounds"].min() >= 1
    assert setup_from_description(json.loads(json.dumps(setup.describe()))) == setup
    record = json.loads(json.dumps(record_header(setup) | {"regions": setup.zones[0]}))
    assert setup_from_record(record).plants == setup.plants


def resolved(settings, folder):
    with suppress(InputError):
        return resolve_setup(settings, folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mangled")


@pytest.mark.parametrize("name", FILES)
def test_mangled_files(folder, name):
    key, make = FILES[name]
    write_island(folder)
    clean = make() if make else (folder / name).read_text(encoding="utf-8")
    game = {"strategies": "robot", key: name} | (ISLAND_RULES if name.startswith("island") else {})
    (folder / name).write_text(clean, encoding="utf-8")
    check_playable(resolve_setup(game, folder))

    @seeded
    @given(edits)
    def mangle(changes):
        (folder / name).write_text(mangled(clean, changes), encoding="utf-8")
        if setup := resolved(game, folder):
            check_playable(setup)

    mangle()


@settings(seeded, max_examples=3 * EXAMPLES)
@given(st.sampled_from(["germany", "korea"]), st.dictionaries(keys, anything, min_size=1, max_size=2))
def test_any_value_for_any_key(folder, map_name, changes):
    if setup := resolved({"strategies": "robot", "map": map_name} | changes, folder):
        check_playable(setup)


@seeded
@given(st.sampled_from(["edition", "map", "players", "regions", "rules", "board"]), st.data())
def test_any_value_in_a_records_header(key, data):
    setup = robots(links__Essen__Duisburg=1)
    tables = {
        "rules": st.dictionaries(keys, anything),
        "board": st.fixed_dictionaries({"regions": anything, "links": anything}),
    }
    record = record_header(setup) | {
        "regions": setup.zones[0],
        key: data.draw(tables.get(key, anything) | anything),
    }
    try:
        again = setup_from_record(record)
    except InputError:
        return
    check_playable(again)
