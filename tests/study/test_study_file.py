"""Reading a study file: what is forgiven, and what is refused."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.studies import SMALL_FILE, small

import pgsim
from pgsim.game.simulator import Simulator
from pgsim.notices import PgsimWarning
from pgsim.study.keys import KEYS
from pgsim.study.plan import plan
from pgsim.study.shipped import shipped_studies

CLEAN = """\
games = 100_000
[game]
edition = "megawatts"
map = "quebec"
strategies = ["robot"]
[compare]
discount_token = [false, true]
[across]
players = [4]
"""


def cells_of(folder, content):
    path = folder / "my study.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    study = pgsim.Study(path)
    return study.games, plan(study)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("megawatts", " Mégawatts ").replace("quebec", "QUÉBEC"),
        CLEAN.replace("discount_token", '"Discount Token"').replace("[compare]", "[Compare]"),
        CLEAN.replace("discount_token", "discount-token").replace("games", "GAMES"),
        CLEAN.replace('["robot"]', '"Robot"').replace("[4]", '"4"'),
        CLEAN.replace("100_000", "1e5"),
        CLEAN.replace("100_000", '"100,000"'),
        CLEAN.replace("[false, true]", '["off", "yes"]'),
    ],
    ids=range(9),
)
def test_other_spellings_read_as_the_clean_file(tmp_path, content):
    assert cells_of(tmp_path, content) == cells_of(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gmes = 10", "unknown key 'gmes'. Did you mean 'games'? Allowed: title"),
        ("title = 'x'", "how many games"),
        ("games = 0", "games must be a whole number from 1"),
        ("games = 10.5", "games must be a whole number"),
        ("games = 10\nseed = -1", "seed must be"),
        ("games = 10\nGames = 10", "games twice"),
        ("games = 10\nplayers = 5", "players belongs in [game]"),
        ("games = 10\nstrategies = ['robot']", "belongs in [game]"),
        ("[game]\ngames = 10", "games belongs at the top"),
        ("games = 10\ngame = 3", "[game] must be a table"),
        ("games = 10\n[compare]\ndiscount_tokn = [true]", "Did you mean 'discount_token'?"),
        ("games = 10\n[compare]\npromos = []", "promos has no values"),
        ("games = 10\n[compare]\nplayers = [3, 3]", "players lists the same value twice"),
        ("games = 10\n[across]\nplayers = [3, 7]", "where players = 7: players must be"),
        ("games = 10\ngame.map = 'usa'\ncompare.map = ['italy']", "map is set by both [compare] and [game]"),
        ("games = 10\nacross.players = 3\ncompare.players = 4", "players is set by both"),
        ("games = 10\ngame.payment.3 = 9\ncompare.payment = [[1], [2]]", "payment.3 is set by both"),
        ("games = 10\n[[arms]]\nculling = true", "needs one name"),
        ("games = 10\n[[arms]]\nname = 'a'\n[[arms]]\nname = 'A'", "has A twice"),
        ("games = 10\n[[arms]]\nname = 'a'\nculing = true", "the arm a: unknown key 'culing'"),
        (
            "games = 10\n[strategies.miser]\nnoise = 1",
            "[strategies.miser] concerns a strategy that has no seat",
        ),
        ("games = 10\n[compare]\nstrategies.mizer.noise = [0, 1]", "Those that play: balanced"),
        ("games = 10\n[compare]\nstrategies.nois = [0, 1]", "Did you mean 'noise'?"),
        ("games = 10\npopulations = ['robot']\ngame.strategies = 'robot'", "set by both [populations]"),
        ("games = 10\n[populations]\nnobody = []", "nobody has no strategies"),
        ("precision = 0", "precision must be a number"),
        ("games = 10\nretune = 'perhaps'", "retune"),
        ("games = 1e10\n[across]\nplayers = [3, 4]", "20,000,000,000 games in all, and the limit is"),
        (f"games = 1\n[across]\nstart_money = {list(range(1001))}", "1,001 cells, and the limit is 1,000"),
        ("games = = 10", "line 1"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_is_named_with_its_file(tmp_path, content, message):
    with pytest.raises(pgsim.InputError, match=f"my study.toml.*{re.escape(message)}"):
        cells_of(tmp_path, content)


def test_the_first_study_is_a_million_games_found_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = pgsim.Study("DISCOUNT_TOKEN")
    assert study.source == shipped_studies()["discount-token"]
    assert study.games * len(plan(study)) == 1_000_000


def test_an_unknown_study_gets_the_nearest_name():
    with pytest.raises(pgsim.InputError, match="Did you mean 'discount-token'"):
        pgsim.Study("discount-tokn")
    with pytest.raises(pgsim.InputError, match="no such study file"):
        pgsim.Study("absent.toml")


def test_keywords_replace_the_keys_of_a_file():
    study = pgsim.Study(pgsim.Study("discount-token", games=500), seed=7)
    assert (study.games, study.seed, list(study.across)) == (500, 7, ["players"])
    assert study.command == "pgsim run discount-token --games 500 --seed 7"


def test_a_study_made_in_python_says_how_to_make_it_again():
    study = small(title="<b>")
    assert plan(eval(repr(study))) == plan(study)
    assert study.command == f"pgsim.run({study!r})"
    assert "&lt;b&gt;" in study._repr_html_()


RICH_FILE = f"""\
precision = {{rounds = 0.1}}
retune = false
smallest_effects.rounds = 0.2
{SMALL_FILE}start_fuel.coal = [20]
[across]
promos = [[], ["flux"]]
[[arms]]
name = "a"
strategies = ["own"]
[strategies.own]
like = "balanced"
noise = 1
"""
PIECES = re.findall(r'"[^"]*"|\w+|\s+|.', RICH_FILE)
ODDITIES = [
    "",
    "[]",
    "{}",
    '""',
    "-1",
    "1e99",
    "nan",
    "true",
    "1979-05-27",
    '"\\u0000"',
    "[[1], 2]",
    "{a = 1}",
]
ODDITIES += ["populations", "arms", "zone", "map", "edition", "strategies", "name", "like", "a.b", '"."']
WORDS = [at for at, piece in enumerate(PIECES) if piece[0].isalnum() or piece[0] == '"']


@pytest.mark.property
@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(WORDS), st.sampled_from(ODDITIES + PIECES), max_size=2))
def test_a_mangled_study_is_played_or_refused(tmp_path_factory, changes):
    content = "".join(changes.get(at, piece) for at, piece in enumerate(PIECES))
    with suppress(*[pgsim.InputError] if changes else []):
        _, cells = cells_of(tmp_path_factory.getbasetemp(), content)
        assert Simulator(cells[-1].setup).play(1, 0, 1).games["rounds"][0] > 0


def test_the_manual_explains_every_key():
    page = (Path(__file__).parents[2] / "docs" / "studies.md").read_text("utf-8")
    table = page.partition("| Key | Meaning | Default |")[2].partition("\n\n")[0]
    first_column = "".join(row.split("|")[1] for row in table.strip().splitlines())
    assert set(re.findall(r"`\[*(\w+)", first_column)) == set(KEYS)


@pytest.mark.parametrize("given_as", [str, pgsim.Study])
def test_the_warnings_of_a_study_file_are_shown_once_and_kept_with_its_results(tmp_path, given_as):
    file = tmp_path / "plus.toml"
    text = 'title = "Köln und Düsseldorf"\ngames = 4\n[game]\nstrategies = "robot"\nstart_money = +60\n'
    file.write_bytes(text.encode("cp1252"))
    with pytest.warns(PgsimWarning) as shown:
        results = pgsim.run(given_as(file), jobs=1)
    for phrase in "was read as Windows-1252", "+ adds nothing":
        for sentences in [str(each.message) for each in shown], results.warnings:
            assert sum(phrase in sentence for sentence in sentences) == 1
