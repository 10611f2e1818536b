import json

import pytest
from support.material import robots

from pgsim.cli.main import main
from pgsim.loading.catalogue import EDITIONS
from pgsim.loading.setup import KEYS
from pgsim.loading.strategy import resolve_strategy
from pgsim.model.diff import diff
from pgsim.report.catalogue import KINDS


@pytest.fixture
def pgsim_list(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        with pytest.raises(SystemExit) as exit_:
            main(["list", *line.split()])
        assert exit_.value.code == status
        return capsys.readouterr()[bool(status)]

    return run


@pytest.mark.parametrize("kind", KINDS)
def test_each_entry_has_a_line_with_its_meaning(pgsim_list, kind):
    entries = json.loads(pgsim_list(f"{kind} --json"))[kind]
    lines = pgsim_list(kind).splitlines()[1:]
    assert entries
    for entry, line in zip(entries, lines, strict=True):
        assert line.startswith(entry["name"])
        assert entry["meaning"].rstrip(".") in line


def test_rules_are_listed_with_their_values_in_a_game(pgsim_list):
    rules = json.loads(pgsim_list("rules --edition original --players 2 --json"))["rules"]
    values = {rule["name"]: rule["value"] for rule in rules}
    assert tuple(values) == KEYS
    assert (values["end_cities"], values["culling"], values["plants"]) == (21, True, "base")
    assert "uranium = 8" in pgsim_list("rules start-fuel --map france")


@pytest.mark.parametrize("edition", EDITIONS.names())
def test_an_exported_edition_plays_as_the_shipped_one(pgsim_list, edition):
    pgsim_list(f"editions {edition} --to mine.toml")
    for map_name in ["europe"] if edition == "deluxe" else ["germany", "usa", "korea"]:
        for players in (2, 6):
            games = (robots(edition=name, map=map_name, players=players) for name in (edition, "mine.toml"))
            assert diff(*games) == {"edition": (edition, "mine")}


def test_exported_maps_decks_and_strategies_play_as_the_shipped_ones(pgsim_list):
    for line in (
        "maps korea --to k",
        "maps usa --to u.csv",
        "plants base --to p.csv",
        "plants base --to p.toml",
    ):
        pgsim_list(line)
    assert diff(robots(map="korea"), robots(map="k.toml")) == {"map": ("korea", "k")}
    assert diff(robots(map="usa"), robots(map="u-links.csv")) == {"map": ("usa", "u")}
    assert robots(plants="p.csv") == robots(plants="p.toml") == robots()
    pgsim_list("strategies balanced --to balanced.toml")
    assert resolve_strategy("balanced.toml", 3).plays_like(resolve_strategy("balanced", 3))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mapz", "Did you mean 'maps'"),
        ("maps germny --to a.toml", "Did you mean 'germany'"),
        ("maps --to a.toml", "--to writes one"),
        ("editions original --to a.csv", "Only maps and plants"),
        ("maps usa --to mine.csv", "mine-links.csv exists already"),
    ],
)
def test_a_mistake_writes_nothing(pgsim_list, tmp_path, line, cause):
    (tmp_path / "mine-links.csv").write_text("mine")
    assert cause in pgsim_list(line, status=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
