"""Fits a network to this engine's inputs, and lays it out for the core."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pgsim.core.engine import NETWORK_SHAPE, CompiledNetwork, network_inputs
from pgsim.errors import InputError
from pgsim.loading.values import error_context
from pgsim.model.network import Layers, Network, layer_shapes


def _names(fields: Mapping[str, int | list[int]]) -> tuple[str, ...]:
    return tuple(
        f"{name}.{index}" if isinstance(value, list) else name
        for name, value in fields.items()
        if name != "unused"
        for index in range(np.size(value))
    )


SEAT_INPUTS, TABLE_INPUTS = map(_names, network_inputs())
SEAT_ROOM, TABLE_ROOM = NETWORK_SHAPE[:2]  # the inputs that the core has room for


def fitted_layers(network: Network | None) -> Layers:
    """The layers with a row for each of this engine's inputs. Those that the network lacks get no weight."""
    if network is None:
        shapes = layer_shapes(len(SEAT_INPUTS), len(TABLE_INPUTS))
        return {name: np.zeros(shape, np.int16) for name, shape in shapes.items()}
    layers = network.layers()
    with error_context(network.file):
        return {
            **layers,
            "seat": _rows_for(SEAT_INPUTS, network.seat_inputs, layers["seat"]),
            "table": _rows_for(TABLE_INPUTS, network.table_inputs, layers["table"]),
        }


def _rows_for(wanted: Sequence[str], named: Sequence[str], rows: NDArray[np.int16]) -> NDArray[np.int16]:
    if unknown := [name for name in named if name not in wanted]:
        raise InputError(
            f"The trained player has an input, {unknown[0]!r}, that this pgsim lacks. "
            "If a later pgsim trained it, upgrade this one."
        )
    fitted = np.zeros((len(wanted), rows.shape[1]), np.int16)
    fitted[[wanted.index(name) for name in named]] = rows
    return fitted


@lru_cache(maxsize=32)
def compiled_network(network: Network | None) -> CompiledNetwork:
    """The core's copy. With no network, it judges every table alike."""
    layers = fitted_layers(network)
    parts = [_by_pairs(layers[name], room) for name, room in (("seat", SEAT_ROOM), ("table", TABLE_ROOM))]
    parts += [_by_pairs(layers[name], len(layers[name])) for name in ("own", "pooled")]
    parts += [layers[name] for name in ("first_bias", "second_bias", "output")]
    return CompiledNetwork(np.concatenate(parts).astype(np.int16))


def _by_pairs(rows: NDArray[np.int16], room: int) -> NDArray[np.int16]:
    padded = np.pad(rows, ((0, room - len(rows)), (0, 0)))
    return padded.reshape(room // 2, 2, -1).transpose(0, 2, 1).ravel()
