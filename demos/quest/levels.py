"""Building a level from its Tiled map or from a saved game, with an entity for each object and the rules."""

from pathlib import Path

from ecs_platforms import AABB, Kinematic, Position, Sprite, World, load_level

from . import creatures, parts, things
from .parts import ASSETS, SOLID, Hero, Quest, quest_of

TITLES = ("Dusk Meadow", "The Drowned Grotto", "The Slime King's Keep")
CLASSES = [one for one in vars(parts).values() if isinstance(one, type) and one.__module__ == parts.__name__]


def build(level: int = 0, players: int = 1) -> World:
    """Return a new world of a level, counted from 0, for one or two players."""
    if level not in range(len(TITLES)) or players not in (1, 2):
        raise ValueError(f"level must be 0, 1 or 2 and players 1 or 2, got {level!r} and {players!r}")
    makers = {make.__name__: make for make in (*things.MAKERS, *creatures.MAKERS)}
    world = load_level(ASSETS / f"quest{level + 1}.tmx", objects=makers).build()
    left, top, width, height = world.tiles.bounds
    for x in (left - 16, left + width):  # unseen walls, so that nobody walks off the ends
        world.spawn(Position(x, top - height), AABB(16, 2 * height), Kinematic(layer=SOLID))
    quest = Quest(level, players)
    quest.hearts = quest.most_hearts
    world.spawn(quest)
    creatures.spawn_heroes(world, players)
    add_rules(world)
    return world


def add_rules(world: World) -> None:
    """Systems and handlers are not saved, so a loaded world needs these too."""
    creatures.add_rules(world)
    things.add_rules(world)


def load(file: Path) -> World:
    """A save holds state only, so the art and the rules are added again."""
    world = World.load(file, components=CLASSES)
    world.scenery = build(quest_of(world).level).scenery
    for _, (_, sprite) in world.query(Hero, Sprite):
        sprite.alpha = 1  # 0.2.0 blinked by this, and may have saved it dim
    add_rules(world)
    return world
