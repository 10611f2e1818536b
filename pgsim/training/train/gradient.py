"""The network in floating point, and the gradient of its cross-entropy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.game.networks import SEAT_INPUTS, TABLE_INPUTS, fitted_layers
from pgsim.game.samples import INPUT_ONE, Samples
from pgsim.model.network import FIRST_UNITS, WEIGHT_ONE, Network, layer_shapes

Floats = NDArray[np.floating[Any]]
Weights = dict[str, Floats]

LARGEST_WEIGHT = 32767 / WEIGHT_ONE
# A cost on the first layer's levels. The core skips units at zero, and this puts most of them there.
ACTIVITY_COST = 1.5e-4


def random_weights(random: np.random.Generator) -> Weights:
    """A start from nothing."""
    spreads = {"seat": 0.08, "table": 0.04, "own": 0.08, "pooled": 0.03, "output": 0.03}
    shapes = layer_shapes(len(SEAT_INPUTS), len(TABLE_INPUTS))
    return {
        name: random.standard_normal(shapes[name], np.float32) * np.float32(spreads.get(name, 0))
        for name in shapes
    }


def as_floats(network: Network) -> Weights:
    """A network's weights, to train on from."""
    return {name: layer.astype(np.float32) / WEIGHT_ONE for name, layer in fitted_layers(network).items()}


def as_network(weights: Weights) -> Network:
    """The weights rounded to what the core plays with."""
    layers = {name: np.rint(layer * WEIGHT_ONE).astype(np.int16) for name, layer in weights.items()}
    return Network.of(SEAT_INPUTS, TABLE_INPUTS, layers)


class ForwardPass:
    """The logits for some samples, and what their gradient needs. Arrays are by seat, then by sample."""

    def __init__(self, weights: Weights, samples: Samples) -> None:
        self._weights, self._targets = weights, samples.targets.T
        kind, scale = weights["seat"].dtype, 1 / INPUT_ONE
        self._seats = samples.seats[:, :, : len(SEAT_INPUTS)].transpose(1, 0, 2).astype(kind, order="C")
        self._tables = samples.tables[:, : len(TABLE_INPUTS)].astype(kind)
        shared = self._tables @ (weights["table"] * scale) + weights["first_bias"]
        self._first = _relu(_product(self._seats, weights["seat"] * scale), shared)
        self._pooled = np.concatenate([self._first.mean(0), self._first.max(0)], axis=1)
        shared = self._pooled @ weights["pooled"] + weights["second_bias"]
        self._second = _relu(_product(self._first, weights["own"]), shared)
        self.logits: Floats = _product(self._second, weights["output"])

    def _log_chances(self) -> Floats:
        shifted = self.logits - self.logits.max(0)
        logs: Floats = shifted - np.log(np.exp(shifted).sum(0))
        return logs

    def loss(self) -> float:
        """The cross-entropy, and the cost of activity, summed over the samples."""
        activity = self._pooled[:, :FIRST_UNITS].sum()
        return float(ACTIVITY_COST * activity - (self._targets * self._log_chances()).sum())

    def gradient(self) -> Weights:
        """That of the loss."""
        weights, players = self._weights, len(self.logits)
        of_logits = np.exp(self._log_chances()) * self._targets.sum(0) - self._targets
        of_second = of_logits[:, :, None] * weights["output"]
        of_second *= self._second > 0
        of_shared = of_second.sum(0)
        of_pooled = of_shared @ weights["pooled"].T
        of_first = _product(of_second, weights["own"].T)
        of_first += (of_pooled[:, :FIRST_UNITS] + ACTIVITY_COST) / players
        of_first += (self._first == self._pooled[:, FIRST_UNITS:]) * of_pooled[:, FIRST_UNITS:]
        of_first *= self._first > 0
        of_table = of_first.sum(0)
        return {
            "seat": _rows(self._seats).T @ _rows(of_first) / INPUT_ONE,
            "table": self._tables.T @ of_table / INPUT_ONE,
            "own": _rows(self._first).T @ _rows(of_second),
            "pooled": self._pooled.T @ of_shared,
            "first_bias": of_table.sum(0),
            "second_bias": of_shared.sum(0),
            "output": of_logits.ravel() @ _rows(self._second),
        }


def _rows(by_seat: Floats) -> Floats:
    return by_seat.reshape(-1, by_seat.shape[-1])


def _product(by_seat: Floats, layer: Floats) -> Floats:
    """One product for all the seats together."""
    product: Floats = _rows(by_seat) @ layer
    return product.reshape(by_seat.shape[:2] + layer.shape[1:])


def _relu(own: Floats, shared: Floats) -> Floats:
    own += shared
    return np.maximum(own, 0, out=own)
