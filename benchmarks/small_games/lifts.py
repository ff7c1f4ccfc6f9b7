"""Switches and lifts. One switch starts a ferry over the spikes, and another starts the lift to the exit."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import AABB, Entered, Kinematic, PathFollow, PathNode, Position, Respawn, Sprite, Tile

from .parts import TILE, exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "sound", "won"]

FLAWS = {"fuse": "invariant", "loose wire": "error", "cellar": "soft_lock"}
MAP = """
    ####################################
    #..................................#
    #.........................E..3.....#
    #.......................########.L.#
    #..................................#
    #..................................#
    #.1................................#
    #---..o......................2.....#
    #....---....................---....#
    #.P.......F........f..o..........l.#
    #########.............###..#########
    #########^^^^^^^^^^^^^###..#########
    #########################cc#########
    #########################cc#########
    ####################################
"""


@dataclass
class Switch:
    drives: int | None
    on: bool = False


@dataclass
class Power:
    left: int = 2


def build(flaw=None):
    world, marks = world_of(MAP)
    start = marks["P"][0]
    hero(world, start, Respawn(start[0] * TILE, start[1] * TILE, on_hazard=True), Power())
    exit_and_coins(world, marks)
    ferry, lift = (platform(world, marks[first][0], marks[last][0]) for first, last in ("Ff", "lL"))
    for mark, drives in (("1", ferry), ("2", lift), ("3", 999 if flaw == "loose wire" else None)):
        pickup(world, marks[mark][0], "tomato", Switch(drives))
    for cell in marks["c"] if flaw != "cellar" else ():
        world.tiles[cell] = Tile.SOLID
    world.on(Entered, partial(on_entered, world, flaw))
    return world


def platform(world, first, last):
    nodes = [PathNode((column - 1) * TILE, (row + 1) * TILE - 4, delay=0.5) for column, row in (first, last)]
    follow = PathFollow(nodes, 50, stopped=True)
    return world.spawn(Position(0, 0), AABB(40, 4), Kinematic(one_way=True), follow, Sprite(color="silver"))


def on_entered(world, flaw, event):
    if not touched(world, event) or (switch := world.get(event.entity, Switch)).on:
        return
    switch.on = True
    if switch.drives is not None:
        world.get(switch.drives, PathFollow).stopped = False
    if switch.drives is not None or flaw == "fuse":
        world.get(event.other, Power).left -= 1


def sound(world):
    return world.query(Power)[0][1][0].left >= 0
