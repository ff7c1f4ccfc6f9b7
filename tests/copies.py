"""The ways to copy a world, and the walks over its values."""

import pickle
import tempfile
from pathlib import Path

from ecs_platforms import World


def reloaded(world, components=()):
    with tempfile.TemporaryDirectory() as folder:
        world.save(Path(folder, "save"))
        return World.load(Path(folder, "save"), components=components)


def restored_elsewhere(world, components=()):
    other = World()
    other.restore(world.snapshot())
    return other


def unpickled(world, components=()):
    other = World()
    other.restore(pickle.loads(pickle.dumps(world.snapshot())))
    return other


def saved(world):
    with tempfile.TemporaryDirectory() as folder:
        world.save(Path(folder, "save"))


COPIES = [restored_elsewhere, unpickled, reloaded]
WALKS = [World.digest, World.snapshot, saved, unpickled]
