"""Works out `Board.positions`: a point in the plane for each city."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]  # a row of x and y for each city

_ROUNDS = 200
_LEAST_GAP = 0.4  # of the gap that the cities would have if they filled a square evenly


def from_sites(sites: Mapping[str, tuple[float, float]], neighbours: Mapping[str, Sequence[str]]) -> Points:
    """Sites, true to scale at the board's middle. A city with no site goes among its neighbours."""
    cities = list(neighbours)
    placed = {city: np.array(site) for city, site in sites.items()}
    while reached := [c for c in cities if c not in placed and any(n in placed for n in neighbours[c])]:
        placed |= {c: np.mean([placed[n] for n in neighbours[c] if n in placed], axis=0) for c in reached}
    latitude, longitude = np.array([placed[city] for city in cities]).T
    if np.ptp(longitude % 360) < np.ptp(longitude) - 1:  # the board lies across the date line
        longitude = longitude % 360
    return np.column_stack([longitude * np.cos(np.radians(latitude.mean())), latitude])


def from_distances(distance: Points) -> Points:
    """Points about as far apart as their routes are dear: classical scaling, then stress majorisation."""
    count = len(distance)
    centre = np.eye(count) - 1 / count
    sizes, axes = np.linalg.eigh(-0.5 * centre @ distance**2 @ centre)
    points: Points = axes[:, [-1, -2]] * np.sqrt(np.abs(sizes[[-1, -2]])) + _jitter(count)
    weight = 1 / (distance + np.diag(np.full(count, np.inf))) ** 2  # near cities matter most
    for _ in range(_ROUNDS):
        directions, _ = _bearings(points)
        wanted = points[None] + distance[..., None] * directions
        points = (points + (weight[..., None] * wanted).sum(axis=1) / weight.sum(axis=1)[:, None]) / 2
    return points


def nudged_apart(points: Points) -> Points:
    """The same points, with those that would be drawn on top of each other pushed apart."""
    gap = _LEAST_GAP * (np.ptp(points, axis=0).max() or 1) / np.sqrt(len(points))
    points = points + float(gap) * _jitter(len(points))
    for _ in range(_ROUNDS):
        directions, lengths = _bearings(points)
        points = points + (directions * np.maximum(gap - lengths, 0)[..., None]).sum(axis=1) / 4
    return points


def _bearings(points: Points) -> tuple[Points, Points]:
    """The unit vector to each point from each other, and the distance."""
    offsets = points[:, None] - points[None]
    lengths = np.linalg.norm(offsets, axis=2)
    return offsets / np.maximum(lengths, 1e-12)[..., None], lengths


def _jitter(count: int) -> Points:
    """A tiny step in a different direction for each point, so that no two coincide."""
    angle = 2.4 * np.arange(count)
    return np.column_stack([1e-3 * np.cos(angle), 1e-3 * np.sin(angle)])
