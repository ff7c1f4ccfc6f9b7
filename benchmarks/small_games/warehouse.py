"""Crates to push, seen from above. Both must stand on plates at once. An action puts them back."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import Body, Character, Entered, Pressed, Sensor, Sprite, Tile

from .parts import at, exit_and_coins, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"no reset": "soft_lock"}
MAP = """
    ################
    #..........#...#
    #.P..C...p.#...#
    #..........#...#
    #...##.....G..E#
    #.p....C...#...#
    #..........#...#
    #..........#...#
    ################
"""


@dataclass
class Crate:
    column: int
    row: int


@dataclass
class Plate:
    pass


def build(flaw=None):
    world, marks = world_of(MAP, top_down=True)
    world.spawn(*at(marks["P"][0], 10, 10), Character(), Sprite(color="white"))
    exit_and_coins(world, marks)
    for cell in marks["C"]:
        world.spawn(*at(cell, 14, 14), Body(pushable=True), Crate(*cell), Sprite(color="peru"))
    for cell in marks["p"]:
        pickup(world, cell, "tomato", Plate())
    world.tiles[marks["G"][0]] = Tile.SOLID
    world.on(Entered, partial(touched, world))
    world.on(Entered, partial(weigh, world, marks["G"][0]), having=Plate)
    if flaw != "no reset":
        world.on(Pressed, partial(reset, world, marks["P"][0]))
    return world


def weigh(world, gate, event):
    if all(
        any(world.has(one, Crate) for one in sensor.inside) for _, (_, sensor) in world.query(Plate, Sensor)
    ):
        world.tiles[gate] = Tile.EMPTY


def reset(world, start, event):
    if event.action == "reset":
        world.teleport(event.entity, *at(start, 10, 10)[0].xy)
        for entity, (crate,) in world.query(Crate):
            world.teleport(entity, *at((crate.column, crate.row), 14, 14)[0].xy)
