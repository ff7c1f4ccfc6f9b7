"""The ways to copy a world, and the walks over its values."""

import pickle
import tempfile
from pathlib import Path

from ecs_platforms import World
from ecs_platforms.world._world import internals
from ecs_platforms.world.saving.migrations.digest_text import DigestText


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


def old_digest(world):
    """Return the digest that release 0.2.0 gave, which pins its results."""
    return DigestText(None, True).digest(internals(world).history)


def edit_row(content, name, **values):
    """Change the first object of a class in what a save holds."""
    row = next(row for row in content["rows"] if content["classes"][row[0]]["class"] == name)
    for field, value in values.items():
        row[1 + content["classes"][row[0]]["names"].index(field)] = value


COPIES = [restored_elsewhere, unpickled, reloaded]
WALKS = [World.digest, World.snapshot, saved, unpickled]
