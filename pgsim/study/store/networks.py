"""The networks of a study's learned players: a strategy file for each, named by its digest.

The manifest only names them, so a copy is read when games are to be played, and never to load results.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pgsim.disk import writing
from pgsim.errors import InputError
from pgsim.loading.networks import read_network
from pgsim.loading.strategy import write_strategy
from pgsim.loading.text import read_text, read_toml, write_text
from pgsim.model.network import Network, NetworkReference
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy

NETWORKS = "networks"

_COPY = re.compile(r"[0-9a-f]{16}\.toml")


class LostNetwork(InputError):
    """A stored network that is missing or damaged."""


def store_networks(folder: Path, setups: Iterable[Setup]) -> None:
    """Copy each network that the folder lacks, or holds damaged.

    A user's trained file is copied whole, without what a seat changed in it, so that it can stand in for it.
    """
    for network, strategy in _by_network(setups).items():
        if _read(path := path_of_copy(folder, network)) == network:
            continue
        if network.file and _read(Path(network.file)) == network:
            write_text(path, read_text(network.file))
        else:
            description = f"The network that {strategy.name} played a study with"
            write_strategy(path, replace(strategy, python=None), description)


def remove_other_networks(folder: Path, setups: Iterable[Setup]) -> None:
    """Remove the copies that an earlier study left. The user's own files stay."""
    kept = {path_of_copy(folder, network) for network in _by_network(setups)}
    for path in set((folder / NETWORKS).glob("*")) - kept:
        if _COPY.fullmatch(path.name):
            with writing(path):
                path.unlink()


def path_of_copy(folder: Path, network: Network) -> Path:
    """Where a folder of results keeps a network."""
    return folder / NETWORKS / f"{network.digest}.toml"


def read_copy(folder: Path, network: Network) -> Network:
    """A network with its weights, from the folder."""
    path = path_of_copy(folder, network)
    if (found := _read(path)) and found == network:
        return replace(found, file=network.file)
    raise LostNetwork(
        f"{path} is {'damaged' if path.exists() else 'missing'}. It holds a learned player, whose "
        "games cannot be played again without it. `pgsim report` still reads the results."
    )


def with_weights(stored: Setup, folder: Path, at_hand: Iterable[Strategy] = ()) -> Setup:
    """A stored set-up with the networks that it names: those of strategies `at_hand`, or else the copies."""
    networks = {strategy.network: strategy.network for strategy in at_hand}
    for network in _by_network([stored]):
        if isinstance(networks.get(network, network), NetworkReference):
            networks[network] = read_copy(folder, network)
    return stored.with_strategies(
        replace(each, network=networks.get(each.network)) for each in stored.strategies
    )


def _by_network(setups: Iterable[Setup]) -> dict[Network, Strategy]:
    return {each.network: each for setup in setups for each in setup.strategies if each.network}


def _read(path: Path) -> Network | None:
    try:
        return read_network(read_toml(path).get("network"))
    except InputError:
        return None
