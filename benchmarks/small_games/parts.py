"""What the games share."""

import textwrap
from dataclasses import dataclass

from ecs_platforms import AABB, Character, Controls, Position, Sensor, Sprite, Tile, TileMap, World

TILE = 16


@dataclass
class Exit:
    reached: bool = False


@dataclass
class Coin:
    pass


def world_of(text, **options):
    """Return a world of a map, and the cells of each letter in it, which count as empty."""
    rows = textwrap.dedent(text).strip("\n").splitlines()
    marks = {}
    for row, line in enumerate(rows):
        for column, mark in enumerate(line):
            if mark.isalnum() and mark != "H":
                marks.setdefault(mark, []).append((column, row))
    return World(TileMap.from_text(text, legend=dict.fromkeys(marks, Tile.EMPTY)), **options), marks


def at(cell, width=TILE, height=TILE):
    """Return a box that stands in the middle of a cell."""
    return Position(cell[0] * TILE + (TILE - width) // 2, (cell[1] + 1) * TILE - height), AABB(width, height)


def hero(world, cell, *more):
    return world.spawn(*at(cell, 12, 14), Character(), Sprite(color="white"), *more)


def pickup(world, cell, color, *more):
    return world.spawn(*at(cell, 8, 12), Sensor(), Sprite(color=color), *more)


def exit_and_coins(world, marks):
    pickup(world, marks["E"][0], "springgreen", Exit())
    for cell in marks.get("o", ()):
        pickup(world, cell, "gold", Coin())


def touched(world, event):
    """Deal with the exit and the coins, and return whether a player has touched something else."""
    if not (world.exists(event.entity) and world.has(event.other, Controls)):
        return False
    if world.has(event.entity, Exit):
        world.get(event.entity, Exit).reached = True
    elif world.has(event.entity, Coin):
        world.despawn(event.entity)
    else:
        return True
    return False


def won(world):
    return world.query(Exit)[0][1][0].reached
