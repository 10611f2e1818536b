"""House rules in Python: their moments, acts, state, chance, errors and records."""

import json
import random
import shlex
import warnings

import numpy as np
import pytest
from support.studies import SUBSIDY, pgsim_command

import pgsim
from pgsim.errors import HouseRuleError, InputError
from pgsim.game.names import Decision
from pgsim.game.player_checks import warn_if_unrepeatable
from pgsim.game.records.normalize import normalize_record
from pgsim.game.records.replay import replay
from pgsim.game.simulator import Simulator
from pgsim.game.story import tell
from pgsim.loading.editions import shipped_pairs
from pgsim.loading.setup import resolve_setup
from pgsim.model.house_rule import MOMENTS
from pgsim.model.rules import PROMOS
from pgsim.notices import PgsimWarning


def rule(**members):
    return type("Rule", (pgsim.HouseRule,), members)


def simulator(*rules, **game):
    return Simulator(resolve_setup({"house_rules": list(rules), **game}))


def same_games(one, other, games=40):
    a, b = (each.play(1, 0, games, detail=games) for each in (one, other))
    tables = [(getattr(a, table), getattr(b, table)) for table in ("seats", "rounds", "auctions")]
    return all(np.array_equal(x[column], y[column]) for x, y in tables for column in x)


def in_round_2(act, moment="before_fuel", **game):
    """What `act` returns, and the row of its game."""
    returned = []

    def method(self, table):
        if table.round == 2 or moment == "at_setup":
            returned.append(act(table))

    games = simulator(rule(**{moment: method}), **game).play(1, 0, 1).games
    return returned[0], {name: column[0] for name, column in games.items()}


def test_a_rule_that_does_what_place_income_does_gives_the_same_games():
    def pay(self, table):
        for seat, amount in zip(table.order, (-40, -2, 0, 7), strict=True):
            table.pay(seat, amount)

    in_python = simulator(rule(after_round=pay), strategies="robot")
    assert same_games(in_python, simulator(strategies="robot", place_income=[-40, -2, 0, 7]))
    assert not same_games(in_python, simulator(strategies="robot"))


@pytest.mark.parametrize(("strategy", "games"), [("robot", 40), ("balanced", 40), ("expert", 5)])
def test_a_rule_that_does_nothing_changes_no_game(strategy, games):
    idle = rule(**dict.fromkeys(MOMENTS, lambda self, table: None))
    assert same_games(simulator(idle, strategies=strategy), simulator(strategies=strategy), games)


def test_the_moments_come_in_order_and_the_last_round_has_no_bureaucracy():
    seen = []
    methods = {name: lambda self, table, name=name: seen.append(name) for name in MOMENTS}
    simulator(rule(**methods), end_by_round=2).play(1, 0, 1)
    assert seen == [*MOMENTS, *MOMENTS[1:4]]


def test_pay_gives_and_takes_and_only_a_change_is_counted():
    def act(table):
        cash = table.companies[1].money
        paid = [table.pay(table.companies[1], 7), table.pay(1, -1000), table.pay(1, -1)]
        return paid == [7, -cash - 7, 0], table.companies[1].money

    returned, game = in_round_2(act)
    assert (returned, game["fired_rule_Rule"]) == ((True, 0), 2)


def test_set_order():
    def act(table):
        wanted = table.order[::-1]
        table.set_order(wanted)
        return wanted, table.order

    (wanted, order), _ = in_round_2(act)
    assert order == wanted


def test_add_fuel_goes_as_far_as_there_are_tokens():
    def act(table):
        on_sale = table.fuel["coal"]
        return on_sale + table.add_fuel("coal", -99), table.add_fuel("Coal", 2), table.fuel_price("coal")

    assert in_round_2(act)[0] == (0, 2, 8)


def test_a_removed_plant_is_replaced():
    def act(table):
        table.remove_plant(lowest := table.market[0])
        return lowest in table.market, len(table.market)

    assert in_round_2(act)[0] == (False, 8)


@pytest.mark.parametrize(("step", "market"), [(2, 8), (3, 6)])
def test_begin_step(step, market):
    returned, game = in_round_2(lambda table: (table.begin_step(step), table.step, len(table.market)))
    assert (returned, game[f"step{step}_round"]) == ((None, step, market), 2)


def test_end_game():
    _, game = in_round_2(lambda table: table.end_game(), "after_round")
    assert game["finished"] and game["rounds"] == 2 and game["winner_powered"] > 0


@pytest.mark.parametrize(
    ("act", "where", "reason"),
    [
        (lambda t: t.pay(4, 1), {}, "no such seat"),
        (lambda t: t.pay(0, 2.5), {}, r"pay\(0, 2.5\), but 2.5 is not a whole number"),
        (lambda t: t.pay(0, 100_000), {}, "more than 100,000"),
        (lambda t: t.set_order([0, 1, 2, 2]), {}, "every seat once"),
        (lambda t: t.set_order([0, 1]), {}, "every seat once"),
        (lambda t: t.set_order(t.order[::-1]), {"moment": "after_round"}, "set it in before_auction"),
        (lambda t: t.add_fuel("gas", 1), {}, "no fuel 'gas'"),
        (lambda t: t.add_fuel("coal", 1, north=True), {}, "one fuel market"),
        (lambda t: t.remove_plant(t.companies[0].plants[0]), {}, "not in the market"),
        (lambda t: t.begin_step(4), {}, "only Step 2 or Step 3"),
        (lambda t: t.begin_step(2), {"beginner": True}, "no Steps"),
        (lambda t: t.end_game(), {"moment": "at_setup"}, "before its first round"),
        (lambda t: (t.end_game(), t.pay(0, 1)), {}, "the game is over"),
        (lambda t: t.me, {}, "no seat of its own"),
        (lambda t: 1 / 0, {}, "before_fuel raised ZeroDivisionError.* round 2 of game 0 of seed 1"),
    ],
)
def test_a_fault_stops_the_game_and_names_the_rule(act, where, reason):
    with pytest.raises(HouseRuleError, match=f"^Rule.*{reason}"):
        in_round_2(act, **where)


def test_the_command_in_an_error_meets_it_again(tmp_path, capsys):
    (file := tmp_path / "my rule.py").write_text(SUBSIDY, encoding="utf-8")
    with pytest.raises(HouseRuleError) as first:
        simulator({"rule": f"{file}:Subsidy", "amount": 10**6}).play(3, 7, 1)
    command = shlex.split(str(first.value).partition("To play it again: pgsim ")[2])
    status, _, error = pgsim_command(capsys, *command)
    assert status and str(first.value) in error


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("after_rounds", "after_round"),
        ("before_build", "before_building"),
        ("setup", "at_setup"),
        ("after_auction", "The moments are"),
    ],
)
def test_a_misspelt_moment_gets_a_warning(name, meant):
    with pytest.warns(PgsimWarning, match=f"Rule.{name} .*{meant}"):
        simulator(rule(before_fuel=lambda self, table: None, **{name: lambda self, table: None}))


def test_a_rule_with_no_moment_gets_a_warning_and_a_helper_none():
    with pytest.warns(PgsimWarning, match="Rule does nothing"):
        simulator(rule())
    with warnings.catch_warnings(action="error"):
        simulator(rule(before_fuel=lambda self, table: self.setup(), setup=lambda self: None))


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ({"house_rules": rule(after_round=lambda self: None)}, r"def after_round\(self, table\)"),
        ({"house_rules": rule(after_round=5)}, r"def after_round\(self, table\)"),
        ({"house_rules": rule(after_round=lambda self, table: (yield))}, "without yield"),
        ({"house_rules": pgsim.Player}, "belongs in `strategies`"),
        ({"house_rules": "expert"}, "is no house rule"),
        ({"strategies": rule()}, "belongs in `house_rules`"),
        ({"strategies": rule()()}, "belongs in `house_rules`"),
    ],
)
def test_a_class_that_cannot_play_is_refused(game, message):
    with pytest.raises(InputError, match=message):
        pgsim.play(game)


@pytest.mark.usefixtures("probes")
def test_a_rule_with_chance_of_its_own_gets_a_warning(tmp_path):
    dice = SUBSIDY.replace("self.amount", "__import__('random').randrange(50)")
    (file := tmp_path / "dice.py").write_text(dice, encoding="utf-8")
    with pytest.warns(PgsimWarning, match="The house rule Subsidy is not repeatable"):
        warn_if_unrepeatable([simulator(f"{file}:Subsidy").setup], 1)


def test_each_game_and_each_fork_has_state_of_its_own():
    seen = []

    def note(self, table):
        self.rounds.append(table.round)
        seen.append(self.rounds == list(range(1, table.round + 1)))

    games = simulator(rule(rounds=[], before_fuel=note))
    games.play(1, 0, 2)
    match = games.deal(1, 0)
    match.play_until(Decision.OFFER, 4)
    match.copy().play_until(Decision.OFFER, 6)
    match.play_out(1, 2)
    match.play_until(Decision.OFFER, 6)
    assert len(seen) > 30 and all(seen)


def test_a_record_cannot_name_a_file_to_run(tmp_path, capsys):
    (file := tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n{SUBSIDY}", "utf-8")
    record = simulator(rule(after_round=lambda self, table: table.pay(0, 1))).record(1, 0)
    code = {"class_name": "Subsidy", "digest": "", "path": str(file)}
    record["house_rules"][0] |= {"python": code, "rule": f"{file}:Subsidy"}
    (path := tmp_path / "game.jsonl").write_text(json.dumps(record), encoding="utf-8")
    assert pgsim_command(capsys, "replay", path)[0] == 0
    status, _, error = pgsim_command(capsys, "what-if", path, "--round", 2)
    assert status == 2 and "--house-rule FILE.py:Rule" in error
    assert not (tmp_path / "ran").exists()


class Chaos(pgsim.HouseRule):
    def at_setup(self, table):
        self.act(table, may_end=False)

    def after_round(self, table):
        self.act(table, may_order=False)

    def act(self, table, may_end=True, may_order=True):
        for draw in (self.random.random() for _ in range(self.random.choice((0, 0, 1, 3)))):
            if draw < 0.3:
                table.pay(self.random.choice(table.order), self.random.randint(-20, 20))
            elif draw < 0.45 and may_order:
                table.set_order(self.random.sample(table.order, len(table.order)))
            elif draw < 0.65:
                table.add_fuel(self.random.choice(table.rules.fuels), self.random.randint(-6, 6))
            elif draw < 0.95 and table.market:
                table.remove_plant(self.random.choice(table.market))
            elif draw < 0.99:
                table.begin_step(self.random.choice((2, 3)))
            elif may_end:
                return table.end_game()
        return None

    before_auction = before_fuel = before_building = before_bureaucracy = act


@pytest.mark.property
@pytest.mark.parametrize("seed", range(24))
def test_whatever_a_rule_does_the_game_is_sound_and_can_be_replayed_and_told(seed):
    chooser = random.Random(seed)
    game = chooser.choice(shipped_pairs()) | {"players": chooser.randint(3, 5)}
    games = simulator(Chaos, **game, promos=chooser.sample(PROMOS, chooser.choice((0, 4))))
    assert games.deal(seed, 0).audit() is None
    record, rows = games.record(seed, 0), games.play(seed, 0, 1)
    replayed = replay(normalize_record(json.loads(json.dumps(record))))
    assert replayed.result()["money"] == rows.seats["money"].tolist()
    moves = [move for entry in record["rounds"] for move in entry["moves"]]
    assert (
        sum(move[0] == "Chaos" and move[1] != "pass" for move in moves) == rows.games["fired_rule_Chaos"][0]
    )
    assert tell(record).outcome
