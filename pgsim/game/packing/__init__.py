"""Lays a Setup out as the structs of core/rulebook.pxd. After this, the core knows no names."""

from pgsim.game.packing.setup import packed

__all__ = ["packed"]
