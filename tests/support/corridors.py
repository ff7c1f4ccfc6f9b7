"""Tiny games for the tests of exploring. Workers and the command line import them."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import AABB, Character, Entered, Position, Pressed, Respawn, Sensor, Tile, TileMap, World

FLAT = """
    ###########
    #.......#.#
    ###########
"""
PIT = """
    ###########
    #.......#.#
    #.......#.#
    ####.######
    ####.######
    ####.######
    ####.######
    ####.######
    ###########
"""
DOOR = 8


@dataclass
class Pocket:
    keys: int = 0
    ticks: int = 0


def locked(level=FLAT, on_key=None):
    """The key is on the left, and the goal behind a door on the right."""
    world, row = World(TileMap.from_text(level)), 1 if level is FLAT else 2
    world.spawn(Position(40, 16 * row + 2), AABB(12, 14), Character(), Pocket())
    world.spawn(Position(18, 16 * row + 4), AABB(4, 8), Sensor())

    def take(event):
        world.despawn(event.entity)
        pocket(world).keys += 1
        world.tiles[DOOR, row] = Tile.EMPTY
        if on_key is not None:
            on_key(world)

    world.on(Entered, take)
    return world


pit = partial(locked, PIT)


def spiked_pit():
    world = pit()
    world.tiles[4, 7] = Tile.HAZARD
    world.add(1, Respawn(40, 34, on_hazard=True))
    return world


@dataclass
class Bag:
    bombs: int = 1


def long_corridor(length, top_down=False):
    rows = ["#" * (length + 1)] * top_down + ["#" + "." * (length - 1) + "#"] * (5 - top_down)
    world = World(TileMap.from_text("\n".join([*rows, "#" * (length + 1)])), top_down=top_down)
    world.spawn(Position(20, 66), AABB(12, 14), Character(), Bag())
    return world


def bombing(length):
    """A bomb goes off wherever it is pressed, and one is needed for the wall at the far end."""
    world = long_corridor(length)
    for row in range(5):
        world.tiles[length - 2, row] = Tile.SOLID

    def press(event):
        if event.action == "bomb" and world.get(1, Bag).bombs:
            world.get(1, Bag).bombs -= 1
            if world.get(1, Position).x > (length - 4) * 16:
                world.tiles[length - 2, 4] = Tile.EMPTY

    world.on(Pressed, press)
    return world


def seeded(seed):
    world = locked()
    world.random.seed(seed)
    return world


def pocket(world):
    return world.get(1, Pocket)


def won(world):
    return world.get(1, Position).x > 140


def empty_handed(world):
    return pocket(world).keys == 0


def after(world, controls, player=1):
    for one in controls:
        world.add(player, one)
        world.step()
    return world
