"""A timed switch. It opens a far door for five seconds, and the way there takes about four."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import Entered, Tile

from .parts import TILE, exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"works once": "soft_lock"}
MAP = """
    ######################################
    #...............................#....#
    #...............................#....#
    #.s.............................#....#
    #---.........o..................#....#
    #...........---.................#....#
    #....---.................o......D...E#
    #...........#..........###...#########
    #.......P...#.....##...###...#########
    ######################################
"""
OPEN_TIME = 5.0  # s


@dataclass
class Switch:
    left: float = 0.0  # s
    presses: int = 0


def build(flaw=None):
    world, marks = world_of(MAP)
    hero(world, marks["P"][0])
    exit_and_coins(world, marks)
    pickup(world, marks["s"][0], "tomato", Switch())
    door = marks["D"][0]
    world.tiles[door] = Tile.SOLID
    world.on(Entered, partial(on_entered, world, flaw, door))
    world.add_system(partial(count_down, door))
    return world


def on_entered(world, flaw, door, event):
    if touched(world, event):
        switch = world.get(event.entity, Switch)
        if not (switch.presses and flaw == "works once"):
            switch.left, switch.presses = OPEN_TIME, switch.presses + 1
            world.tiles[door] = Tile.EMPTY


def count_down(door, world, dt):
    switch = world.get(world.single(Switch), Switch)
    if switch.left > 0 and not world.overlapping(door[0] * TILE, door[1] * TILE, TILE, TILE):
        switch.left -= dt
        if switch.left <= 0:
            world.tiles[door] = Tile.SOLID
