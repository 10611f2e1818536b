"""Where the page draws each city: near its true place, with room for its name, houses and links' costs."""

from collections.abc import Mapping, Sequence

import numpy as np
from rich.cells import cell_len

from pgsim.model.board import Board
from pgsim.model.layout import Points

# In the units of the page's drawing, in which a name is 13 high.
LETTER_WIDTH, NARROWEST, HEIGHT = 7.8, 56, 38
GAP = 22  # between two cities, for the cost of a link
CLEARANCE = 30  # from a city's centre to the links that pass it
ROOM = 11_000  # the area for each city
EVENNESS = 0.45  # how far crowded parts of the board grow at the expense of empty ones
NUDGES, LONGEST_NUDGE = 200, 2.0


def lay_out(board: Board, labels: Mapping[str, str]) -> tuple[dict[str, list[int]], list[int]]:
    """The centre of each city that has a label, with y downwards, and the width and height of it all."""
    index = {city: number for number, city in enumerate(labels)}
    links = [(index[one], index[other]) for one, other, _ in board.links if one in index and other in index]
    sizes = [(max(LETTER_WIDTH * cell_len(label), NARROWEST), HEIGHT) for label in labels.values()]
    half = (np.array(sizes) + GAP) / 2
    at = _scaled(np.array([board.positions()[city] for city in labels]) * (1, -1))
    for nudge in range(NUDGES):
        # The last nudges only part the cities, which matters more than that links pass them by.
        push = _apart(at, half) + (_off_links(at, links) if links and nudge < 0.8 * NUDGES else 0)
        at += np.clip(0.3 * push, -LONGEST_NUDGE, LONGEST_NUDGE)
    at -= (at - half).min(axis=0)
    size = np.ceil((at + half).max(axis=0)).astype(int).tolist()
    return dict(zip(labels, at.round().astype(int).tolist(), strict=True)), size


def _scaled(true: Points) -> Points:
    """Each coordinate is blended with its rank, and every board gets about the shape of its window."""
    span = np.maximum(np.ptp(true, axis=0), 1e-9)
    ranks = true.argsort(axis=0).argsort(axis=0) / max(len(true) - 1, 1)
    unit = (1 - EVENNESS) * (true - true.min(axis=0)) / span + EVENNESS * ranks
    stretch = np.sqrt(np.clip(span[0] / span[1], 1.15, 1.4))
    points: Points = unit * np.sqrt(ROOM * len(true)) * np.array([stretch, 1 / stretch])
    return points


def _apart(at: Points, half: Points) -> Points:
    """Two cities that overlap part along the line between them."""
    gaps = at[:, None] - at
    overlap = np.maximum(half[:, None] + half - np.abs(gaps), 0).min(axis=2, keepdims=True)
    push: Points = (overlap * _directions(gaps)).sum(axis=1)
    return push


def _off_links(at: Points, links: Sequence[tuple[int, int]]) -> Points:
    """A link that runs under a city would seem to end there. The city and the link's ends give way."""
    ones, others = np.transpose(links)
    along, offsets = at[others] - at[ones], at[:, None] - at[ones]
    share = (offsets * along).sum(axis=2) / np.maximum((along**2).sum(axis=1), 1e-9)
    away = offsets - share[..., None] * along
    lack = np.maximum(CLEARANCE - np.linalg.norm(away, axis=2), 0) * (np.abs(share - 0.5) < 0.45)
    pushes = lack[..., None] * _directions(away)
    push: Points = pushes.sum(axis=1)
    for ends in (ones, others):
        np.subtract.at(push, ends, pushes.sum(axis=0) / 2)
    return push


def _directions(vectors: Points) -> Points:
    units: Points = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return units
