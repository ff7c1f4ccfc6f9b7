"""The saved game, which is the whole world of the level that is being played."""

from pathlib import Path

import pygame

from ecs_platforms import World, display

from . import parts
from .levels import add_rules, build
from .parts import quest_of

CLASSES = [one for one in vars(parts).values() if isinstance(one, type) and one.__module__ == parts.__name__]


def usual_file() -> Path | None:
    """Return a file in the user's own data folder. A run that nobody sees, as in a test, has none."""
    if not display.has_display():
        return None
    try:
        return Path(pygame.system.get_pref_path("ecs_platforms", "three-lights"), "save.json")
    except pygame.error:  # the folder cannot be made, which is no reason not to play
        return None


def load(file: Path) -> World:
    """A save holds state only, so the art and the rules are added again."""
    world = World.load(file, components=CLASSES)
    world.scenery = build(quest_of(world).level).scenery
    add_rules(world)
    return world
