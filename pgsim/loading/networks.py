"""A network as the [network] table of a strategy file."""

import base64
from collections.abc import Mapping
from math import prod
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.values import as_list, as_table, as_text, check_format, error_context
from pgsim.model.network import Network

FORMAT = 1

_KEYS = ("format", "digest", "seat_inputs", "table_inputs", "weights")


def network_table(network: Network) -> dict[str, Any]:
    """The table, as TOML or JSON data."""
    return {
        "format": FORMAT,
        "digest": network.digest,
        "seat_inputs": list(network.seat_inputs),
        "table_inputs": list(network.table_inputs),
        "weights": base64.encodebytes(network.weights).decode(),
    }


def read_network(typed: object) -> Network:
    """The network of such a table, which must be just as it was written."""
    with error_context("network"):
        table = as_table(typed, "it")
        check_format(table.get("format", FORMAT), "trained player", FORMAT)
        table = names.match_keys(table, _KEYS)
        if missing := [key for key in _KEYS if key not in table]:
            raise InputError(f"it has no {missing[0]!r}. Is the file cut short, or not from `pgsim train`?")
        network = Network(_names(table, "seat_inputs"), _names(table, "table_inputs"), _weights(table))
        whole = len(network.weights) == 2 * sum(map(prod, network.shapes.values()))
        if not whole or network.digest != str(table["digest"]).strip().lower():
            raise InputError("it is damaged: its weights and inputs are not those that its digest is of")
        return network


def _names(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    return tuple(as_text(name, key).strip().lower() for name in as_list(table[key]))


def _weights(table: Mapping[str, Any]) -> bytes:
    try:
        return base64.b64decode(as_text(table["weights"], "weights"))
    except ValueError:
        raise InputError("it is damaged: its weights are not whole base64") from None
