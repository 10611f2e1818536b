"""SOAP (Vyas and others, 2024): Adam, run in the eigenvectors of each layer's gradients.

The inputs are strongly correlated, which holds plain Adam back.
"""

import numpy as np

from pgsim.training.train.gradient import Floats

MOMENTUM, SQUARES_DECAY, COVARIANCE_DECAY = 0.9, 0.99, 0.99
STEPS_BETWEEN_BASES = 40
EPSILON = 1e-12


class Soap:
    """The optimiser's state for one layer. A vector counts as a matrix of one column."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        rows, columns = (*shape, 1)[:2]
        self._steps = 0
        self._momentum = np.zeros((rows, columns), np.float32)
        self._squares = np.zeros((rows, columns), np.float32)  # in the bases
        self._covariances = [np.zeros((size, size), np.float32) for size in (rows, columns)]
        self._bases = [np.eye(size, dtype=np.float32) for size in (rows, columns)]

    def direction(self, gradient: Floats) -> Floats:
        """Take in a gradient, and give the step to subtract at a learning rate of 1."""
        matrix = gradient.reshape(self._momentum.shape)
        for covariance, latest in zip(self._covariances, (matrix @ matrix.T, matrix.T @ matrix), strict=True):
            covariance += (1 - COVARIANCE_DECAY) * (latest - covariance)
        self._steps += 1
        left, right = self._bases
        self._momentum += (1 - MOMENTUM) * (matrix - self._momentum)
        self._squares += (1 - SQUARES_DECAY) * (np.square(left.T @ matrix @ right) - self._squares)
        unbiased = (1 - SQUARES_DECAY**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        step: Floats = left @ (left.T @ self._momentum @ right / (np.sqrt(self._squares) + EPSILON)) @ right.T
        if self._steps % STEPS_BETWEEN_BASES == 1:
            self._turn_bases()
        step *= unbiased
        return step.reshape(gradient.shape)

    def _turn_bases(self) -> None:
        """The mean squares follow their directions into the new bases."""
        bases = [np.linalg.eigh(covariance)[1] for covariance in self._covariances]
        left, right = (np.square(new.T @ old) for new, old in zip(bases, self._bases, strict=True))
        self._squares, self._bases = left @ self._squares @ right.T, bases
