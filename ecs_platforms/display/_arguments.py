"""Checking the arguments that the window and the pictures share."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..components import _checks
from ..world import World
from ..world._world import internals

DEFAULT_SIZE = (1280, 720)
MAX_SIDE = 16384


def check_world(world: World) -> None:
    if not isinstance(world, World):
        raise TypeError(f"world must be a World, got a {type(world).__name__}")


def checked_player(world: World, player: int | None) -> int | None:
    """A player may have been despawned, but an id that was never given out is a mistake."""
    if player is None:
        return None
    if not hasattr(player, "__index__") or isinstance(player, bool):
        raise TypeError(f"player must be an entity's id, got {player!r}")
    internals(world).entities.check_open()
    if not (world.exists(player) or 0 < player < internals(world).context.ids.coming):
        raise ValueError(f"player: this world has never had an entity {player}")
    return int(player)


def check_output(path: str | os.PathLike[str]) -> None:
    """Refuse before a run rather than after it."""
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: the folder {Path(path).parent} does not exist")
    if Path(path).is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")


def checked_size(size: Sequence[int], name: str = "size") -> tuple[int, int]:
    width, height = (_checks.whole(name, side, 1) for side in _checks.pair(name, size))
    if max(width, height) > MAX_SIDE:
        raise ValueError(f"{name} must be at most {MAX_SIDE} pixels a side, got {size!r}")
    return width, height
