"""A training's progress file. It holds the network alone: the replay buffer fills again in seconds."""

import json
from dataclasses import dataclass
from pathlib import Path

from pgsim.errors import InputError
from pgsim.loading.networks import network_table, read_network
from pgsim.loading.text import write_text
from pgsim.model.network import Network


@dataclass(frozen=True)
class Checkpoint:
    """The network after so many generations."""

    generation: int
    network: Network


def write_checkpoint(path: Path, fingerprint: str, checkpoint: Checkpoint) -> None:
    """Whole, or not at all."""
    saved = {"training": fingerprint, "generation": checkpoint.generation}
    write_text(path, json.dumps(saved | {"network": network_table(checkpoint.network)}))


def read_checkpoint(path: Path, fingerprint: str) -> Checkpoint | None:
    """None if there is no such file."""
    if not path.exists():
        return None
    try:
        saved = json.loads(path.read_bytes())
        if saved.get("training") == fingerprint:
            return Checkpoint(max(int(saved["generation"]), 0), read_network(saved["network"]))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged. Delete it to start again.") from None
    raise InputError(f"{path} belongs to another training. Repeat that command, or delete the file.")
