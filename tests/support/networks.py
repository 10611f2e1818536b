"""Learned players that differ from the expert, without the cost of training."""

from dataclasses import replace

from pgsim.loading.strategy import resolve_strategy
from pgsim.model.network import Network

EXPERT = resolve_strategy("expert", 4)


def trained(shift=1):
    """The expert, with some of its weights changed."""
    network, layers = EXPERT.network, EXPERT.network.layers()
    changed = {**layers, "first_bias": layers["first_bias"] + 200 * shift}
    return replace(EXPERT, network=Network.of(network.seat_inputs, network.table_inputs, changed))
