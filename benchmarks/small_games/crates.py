"""A crate puzzle. The crate must hold a plate down, which opens the gate. A lever brings the crate back."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import Body, Entered, Exited, Position, Sprite, Tile

from .parts import at, exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "sound", "won"]

FLAWS = {"second crate": "invariant", "no lever": "soft_lock"}
MAP = """
    ##########################
    #...................#....#
    #.r.................#....#
    #---................#....#
    #...................#....#
    #....---......---...#.s..#
    #...................#....#
    #.......C..P........G...E#
    ###############p##########
    ##########################
"""


@dataclass
class Crate:
    home_x: float
    home_y: float


@dataclass
class Plate:
    gate_column: int
    gate_row: int


@dataclass
class Lever:
    copies: bool = False


def build(flaw=None):
    world, marks = world_of(MAP)
    hero(world, marks["P"][0])
    exit_and_coins(world, marks)
    crate(world, at(marks["C"][0], 14, 16)[0])
    world.tiles[marks["G"][0]] = Tile.SOLID
    pickup(world, marks["p"][0], "tomato", Plate(*marks["G"][0]))
    if flaw != "no lever":
        pickup(world, marks["r"][0], "orchid", Lever())
    if flaw == "second crate":
        pickup(world, marks["s"][0], "orchid", Lever(copies=True))
    world.on(Entered, partial(on_entered, world))
    world.on(Entered, partial(on_plate, world, Tile.EMPTY), having=Plate)
    world.on(Exited, partial(on_plate, world, Tile.SOLID), having=Plate)
    return world


def crate(world, home):
    size = at((0, 0), 14, 16)[1]
    world.spawn(home, size, Body(pushable=True), Crate(home.x, home.y), Sprite(color="peru"))


def on_entered(world, event):
    if touched(world, event) and world.has(event.entity, Lever):
        entity, (box,) = world.query(Crate)[0]
        if world.get(event.entity, Lever).copies:
            world.despawn(event.entity)
            crate(world, Position(box.home_x, box.home_y - 32))
        else:
            world.teleport(entity, box.home_x, box.home_y)


def on_plate(world, gate, event):
    if world.has(event.other, Crate):
        plate = world.get(event.entity, Plate)
        world.tiles[plate.gate_column, plate.gate_row] = gate


def sound(world):
    return len(world.query(Crate)) == 1
