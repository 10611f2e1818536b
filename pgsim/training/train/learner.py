"""Learns from a replay buffer of recent samples, and keeps a running average of its weights to play with."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pgsim.game.samples import Samples
from pgsim.training.train.gradient import LARGEST_WEIGHT, ForwardPass, Weights
from pgsim.training.train.optimizer import Soap

PIECE = 256  # samples whose arrays stay in the processor's cache


@dataclass(frozen=True)
class Learning:
    """The settings of gradient descent."""

    batch: int = 1024
    reuse: float = 1.5  # how often a sample is learned from, on average
    remembered: int = 150_000  # samples of each player count
    averaged_steps: int = 50  # how far back the average reaches
    weight_decay: float = 0.01  # times the learning rate, each step


class ReplayBuffer:
    """The latest samples of one player count."""

    def __init__(self, size: int, players: int) -> None:
        self._samples = Samples.empty(size, players)
        self.added = 0

    def add(self, samples: Samples) -> None:
        """They take the places of the oldest."""
        self._samples[np.arange(self.added, self.added + len(samples)) % len(self._samples)] = samples
        self.added += len(samples)

    def draw(self, count: int, random: np.random.Generator) -> Samples:
        """So many, at random."""
        return self._samples[random.integers(min(self.added, len(self._samples)), size=count)]


class Learner:
    """Weights under training."""

    def __init__(self, weights: Weights, learning: Learning, random: np.random.Generator) -> None:
        self.weights, self.average = weights, {name: layer.copy() for name, layer in weights.items()}
        self._learning, self._random = learning, random
        self._optimizers = {name: Soap(layer.shape) for name, layer in weights.items()}
        self._buffers: dict[int, ReplayBuffer] = {}
        self._steps, self._steps_due = 0, 0.0

    def learn(self, fresh: Iterable[Samples], rate: float) -> None:
        """Remember some samples, and take as many steps as they pay for."""
        learning = self._learning
        for samples in fresh:
            if samples.players not in self._buffers:
                self._buffers[samples.players] = ReplayBuffer(learning.remembered, samples.players)
            self._buffers[samples.players].add(samples)
            self._steps_due += len(samples) * learning.reuse / learning.batch
        while self._steps_due >= 1:
            self._step(self._gradient(), rate)
            self._steps_due -= 1

    def _gradient(self) -> Weights:
        """Of a batch in which each player count has its share of the samples so far."""
        batch, added = self._learning.batch, sum(buffer.added for buffer in self._buffers.values())
        counts = [(buffer, round(batch * buffer.added / added)) for buffer in self._buffers.values()]
        sizes = [
            (buffer, min(count - done, PIECE)) for buffer, count in counts for done in range(0, count, PIECE)
        ]
        drawn = [buffer.draw(size, self._random) for buffer, size in sizes]
        parts = [ForwardPass(self.weights, samples).gradient() for samples in drawn]
        return {name: np.sum([part[name] for part in parts], axis=0) / batch for name in self.weights}

    def _step(self, gradient: Weights, rate: float) -> None:
        self._steps += 1
        for name, layer in self.weights.items():
            layer -= rate * (
                self._optimizers[name].direction(gradient[name]) + self._learning.weight_decay * layer
            )
            np.clip(layer, -LARGEST_WEIGHT, LARGEST_WEIGHT, out=layer)
            self.average[name] += (layer - self.average[name]) / min(
                self._steps, self._learning.averaged_steps
            )
