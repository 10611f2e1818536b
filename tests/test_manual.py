"""The manual's examples run, its links lead somewhere, and the public names are documented."""

import inspect
import re
import shlex
import tomllib
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest
from support.checkout import ROOT
from support.studies import pgsim_command

import pgsim
from pgsim.loading.strategy import parameters, resolve_strategy
from pgsim.study.plan import plan
from tools import api_reference

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"# (\S+\.\w+)\n")
GAMES = dict.fromkeys(("run", "duel", "bench", "tune", "train", "audit"), 100)
GAMES |= {"value": 20, "what-if": 20, "advise": 2, "review": 2}
GAMES |= {"balance": 300}  # it fails unless the games show that its target is met


def run_commands(capsys, text):
    for line in text.splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["pgsim"]:
            if words[1] in GAMES:
                words += ["--games", GAMES[words[1]]]  # the last one given counts
            status, _, error = pgsim_command(capsys, *words[1:])
            assert status == 0, f"{line}: {error}"


def check_toml(text):
    if "parameters" in tomllib.loads(text):
        assert resolve_strategy(tomllib.loads(text), 4).parameters
    else:
        Path("example.toml").write_text(text, encoding="utf-8")
        assert plan(pgsim.Study("example.toml"))


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "findings.md"], ids=lambda p: p.name)
@pytest.mark.usefixtures("blank_charts")
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if named := FILE_NAME.match(text):
            Path(named[1]).write_text(text, encoding="utf-8")
        elif language == "sh":
            run_commands(capsys, text)
        elif language == "python":
            exec(compile(text, str(page), "exec"), names)
        elif language == "toml":
            check_toml(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def prose_of(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(prose):
    """As GitHub makes them of the headings. A heading that comes again gets a number."""
    seen = Counter()
    for heading in re.findall(r"^#{1,6} +(.*?) *$", prose, re.MULTILINE):
        words = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", heading).lower()
        slug = re.sub(r"[^\w -]", "", words).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


def test_anchors_are_made_as_on_github():
    prose = "# The `pgsim.run` call, again\nText # no\n## Mégawatts & [Step 2](a.md)\n## a_b\n### a_b\n"
    assert list(anchors(prose)) == ["the-pgsimrun-call-again", "mégawatts--step-2", "a_b", "a_b-1"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_to_headings_that_exist(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]*)\)", prose_of(page))
        if unquote(anchor) not in anchors(prose_of(page.parent / (file or page.name)))
    ]
    assert broken == []


def test_the_python_reference_is_what_the_docstrings_give():
    assert api_reference.PAGE.read_text(encoding="utf-8") == api_reference.page()


def test_every_parameter_is_in_the_manual():
    page = (ROOT / "docs" / "players.md").read_text(encoding="utf-8")
    assert set(parameters()) <= set(re.findall(r"`(\w+)`", page))


@pytest.mark.parametrize("name", pgsim.__all__)
def test_every_public_name_has_a_docstring(name):
    public = getattr(pgsim, name)
    members = vars(public).items() if inspect.isclass(public) else ()
    methods = [value for key, value in members if not key.startswith("_") and hasattr(value, "__get__")]
    assert [each for each in (public, *methods) if not each.__doc__] == []
