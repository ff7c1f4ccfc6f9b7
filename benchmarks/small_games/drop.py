"""A one-way drop. The key lies upstairs, and the door below. Spikes there send the player back up."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import Entered, HazardTouched, Respawn, Tile

from .parts import TILE, exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"checkpoint": "soft_lock"}
MAP = """
    ##################################################
    #................................................#
    #..........................o..................k..#
    #.........o...............---......o.........---.#
    #........---.........---..........---...---......#
    #.P.............o................................#
    ###################..#############################
    #................................................#
    #..................cc............................#
    #................................................#
    #####............................................#
    #...#........o...............o...................#
    #...#.......---.............---.........o........#
    #E..Dd...........................................#
    ###########################################^^#####
    ##################################################
"""


@dataclass
class Pocket:
    has_key: bool = False
    deaths: int = 0


@dataclass
class Key:
    pass


@dataclass
class Lock:
    column: int
    row: int


@dataclass
class Flag:
    pass


def build(flaw=None):
    world, marks = world_of(MAP)
    column, row = marks["P"][0]
    hero(world, (column, row), Pocket(), Respawn(column * TILE, row * TILE, on_hazard=True))
    exit_and_coins(world, marks)
    pickup(world, marks["k"][0], "deepskyblue", Key())
    pickup(world, marks["d"][0], "sienna", Lock(*marks["D"][0]))
    world.tiles[marks["D"][0]] = Tile.SOLID
    for cell in marks["c"] if flaw == "checkpoint" else ():  # it saves a player who has no key
        pickup(world, cell, "white", Flag())
    world.on(Entered, partial(on_entered, world))
    world.on(HazardTouched, partial(count_death, world))
    return world


def on_entered(world, event):
    if not touched(world, event):
        return
    pocket = world.get(event.other, Pocket)
    if world.has(event.entity, Key):
        pocket.has_key = True
        world.despawn(event.entity)
    elif world.has(event.entity, Flag):
        world.add(event.other, Respawn(20 * TILE, 13 * TILE, on_hazard=True))
    elif pocket.has_key:
        lock = world.get(event.entity, Lock)
        world.tiles[lock.column, lock.row] = Tile.EMPTY


def count_death(world, event):
    world.get(event.entity, Pocket).deaths += 1
