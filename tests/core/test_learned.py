"""The learned player and the master: their network, their vector paths, and how they play."""

from dataclasses import replace

import numpy as np
import pytest
from support.scenes import Scene
from support.tables import GAMES, QUICK_MASTER, simulator

import pgsim
from pgsim.core.engine import NETWORK_SHAPE, network_inputs, vector_paths
from pgsim.game.networks import SEAT_INPUTS, SEAT_ROOM, TABLE_INPUTS, TABLE_ROOM, compiled_network
from pgsim.game.records.replay import replay
from pgsim.game.samples import Sampling
from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import resolve_strategy
from pgsim.model.network import FIRST_UNITS, SECOND_UNITS, Network
from pgsim.training.train.gradient import ForwardPass, as_floats

EXPERT = resolve_strategy("expert", 4)
EVERY_TABLE = Sampling(keep=100, gifts=0, trace_decay=1)


@pytest.fixture
def on_path(monkeypatch):
    def choose(path):
        monkeypatch.setenv("PGSIM_VECTOR_PATH", path)
        compiled_network.cache_clear()

    yield choose
    compiled_network.cache_clear()


def games_with(network):
    return signature(
        Simulator(simulator().setup.with_strategies([replace(EXPERT, network=network)])).play(1, 0, 4)
    )


def test_the_inputs_fill_the_cores_room_and_the_layers_are_its_size():
    filled = [sum(map(np.size, fields.values())) for fields in network_inputs()]
    assert (*filled, FIRST_UNITS, SECOND_UNITS) == NETWORK_SHAPE


@pytest.mark.parametrize("game", GAMES)
def test_the_integer_network_gives_the_float_ones_logits(game):
    samples = simulator(game).sample(1, range(2), EXPERT.network, EVERY_TABLE)
    exact = ForwardPass(as_floats(EXPERT.network), samples).logits.T
    logits = np.array(compiled_network(EXPERT.network).logits(samples.tables, samples.seats))
    assert exact.std() > 0.3
    error = np.abs((logits - logits[:, :1]) - (exact - exact[:, :1]))
    assert error.mean() < 0.01
    assert error.max() < 0.08  # which moves a chance by two points at most


@pytest.mark.property
@pytest.mark.parametrize("players", range(2, 7))
def test_every_path_gives_the_same_logits_however_large_the_weights_and_whatever_came_before(
    players, on_path
):
    random = np.random.default_rng(players)
    layers = {name: random.integers(-(2**15), 2**15, shape) for name, shape in EXPERT.network.shapes.items()}
    network = Network.of(EXPERT.network.seat_inputs, EXPERT.network.table_inputs, layers)
    tables = (
        random.integers(-4000, 4000, (20, TABLE_ROOM)) * (random.random((20, TABLE_ROOM)) < 0.3)
    ).astype("i2")
    seats = random.integers(-4000, 4000, (20, players, SEAT_ROOM), np.int16)
    seats[1::2, :, 5:] = seats[::2, :, 5:]
    on_path("portable")
    afresh = [compiled_network(network).logits(tables[[row]], seats[[row]])[0] for row in range(20)]
    assert len(set(map(tuple, afresh))) == 20
    for path in vector_paths():
        on_path(path)
        assert compiled_network(network).logits(tables, seats) == afresh


def test_every_path_plays_the_same_games(on_path):
    usual = games_with(EXPERT.network)
    for path in vector_paths():
        on_path(path)
        assert games_with(EXPERT.network) == usual


def test_a_path_that_the_machine_lacks_is_refused(on_path):
    on_path("mmx")
    with pytest.raises(pgsim.InputError, match=r"'mmx', but this machine has .*portable"):
        games_with(EXPERT.network)


def test_a_network_that_lacks_an_input_gives_it_no_weight():
    network, layers = EXPERT.network, dict(EXPERT.network.layers())
    older = Network.of(
        network.seat_inputs[:0:-1], network.table_inputs, layers | {"seat": layers["seat"][:0:-1]}
    )
    layers["seat"] = np.vstack([0 * layers["seat"][:1], layers["seat"][1:]])
    zeroed = Network.of(network.seat_inputs, network.table_inputs, layers)
    assert games_with(older) == games_with(zeroed) != games_with(network)


def test_the_shipped_network_has_no_input_that_the_engine_has_lost():
    assert {*EXPERT.network.seat_inputs} <= {*SEAT_INPUTS}
    assert {*EXPERT.network.table_inputs} <= {*TABLE_INPUTS}


@pytest.mark.property
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("strategy", "games"), [("expert", 6), ("blank", 1), (QUICK_MASTER, 1)], ids=str)
def test_its_moves_are_legal_and_its_records_are_the_games_of_its_rows(strategy, games, game):
    played = simulator(game, strategy)
    money = played.play(1, 0, games).seats["money"].reshape(games, -1)
    for number in range(games):
        match = replay(played.record(1, number))
        assert match.result()["money"] == money[number].tolist()


@pytest.mark.parametrize("game", ["recharged", "trust", "promos"])
def test_the_expert_beats_balanced(game):
    assert pgsim.duel("expert", "balanced", GAMES[game], games=400, jobs=1).verdict == "stronger"


def test_it_buys_promo_cards_and_uses_both_markets():
    rows = simulator("promos", "expert").play(1, 0, 30, detail=30)
    assert len(set(rows.auctions["promo"])) > 3
    korea = Simulator(resolve_setup({"map": "korea", "strategies": "expert"})).play(1, 0, 10)
    turns = 4 * korea.games["rounds"].sum()
    assert 0.1 * turns < korea.games["fired_north"].sum() < 0.9 * turns


def spys_limits(next_cards):
    """Seat 1 holds espionage in round 2, and has been dealt the same game but for the top card."""
    scene = Scene(deck=[11, 12, *next_cards], promos=["espionage"], strategies="expert", start_money=80)
    scene.buy(0, 4)
    scene.buy(1, 3)
    view = scene.next_round().match.view(1)
    return view, [pgsim.Player().bid_limit(view, plant) for plant in view.on_sale]


def test_the_spys_card_changes_its_bids():
    (one, limits), (other, other_limits) = spys_limits([30, 13]), spys_limits([30, 50])
    assert one.spy == one.seat and one.market == other.market and one.deck[0] != other.deck[0]
    assert limits != other_limits


def test_the_master_leaves_the_experts_moves_at_times():
    masters, experts = (simulator("trust", each).play(1, 0, 1) for each in (QUICK_MASTER, "expert"))
    assert signature(masters) != signature(experts)
