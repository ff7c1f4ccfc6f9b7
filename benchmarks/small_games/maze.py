"""A maze seen from above. Three runes open the vault, in whatever order they are found."""

from dataclasses import dataclass, field
from functools import partial

from ecs_platforms import Character, Entered, Sprite, Tile

from .parts import at, exit_and_coins, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "sound", "won"]

FLAWS = {"fourth rune": "invariant", "altar": "error", "portcullis": "soft_lock"}
MAP = """
    #########################
    #P....#.....o.#........r#
    #.###.#.#####.#.#######.#
    #.#r#...#...#...#.....#.#
    #.#.#####.#.#####.###.#.#
    #.#...o...#.......#o..#.#
    #.#########.#######.###.#
    #.....#.....#.....#.#...#
    #####.#.###.#.###.#.#.###
    #r....#.#s..q.#a..V...#E#
    #.#####.#####.#.#######.#
    #...o...#####.#f........#
    #########################
"""


@dataclass
class Runes:
    found: set = field(default_factory=set)


@dataclass
class Rune:
    name: str


@dataclass
class Altar:
    pass


@dataclass
class Tripwire:
    column: int
    row: int


def build(flaw=None):
    world, marks = world_of(MAP, top_down=True)
    world.spawn(*at(marks["P"][0], 10, 10), Character(), Runes(), Sprite(color="white"))
    exit_and_coins(world, marks)
    for number, cell in enumerate(marks["r"] + (marks["f"] if flaw == "fourth rune" else [])):
        pickup(world, cell, "deepskyblue", Rune(f"rune {number}"))
    pickup(world, marks["a"][0], "orchid", Altar())
    if flaw == "portcullis":
        pickup(world, marks["s"][0], "gray", Tripwire(11, 9))
    world.tiles[marks["V"][0]] = Tile.SOLID
    world.on(Entered, partial(on_entered, world, flaw, marks["V"][0]))
    return world


def on_entered(world, flaw, vault, event):
    if not touched(world, event):
        return
    thing, found = event.entity, world.get(event.other, Runes).found
    if world.has(thing, Rune):
        found.add(world.get(thing, Rune).name)
        if len(found) == 3:
            world.tiles[vault] = Tile.EMPTY
    elif world.has(thing, Tripwire):
        wire = world.get(thing, Tripwire)
        world.tiles[wire.column, wire.row] = Tile.SOLID
    elif flaw == "altar":
        found.remove("rune 3")
    world.despawn(thing)


def sound(world):
    return len(world.query(Runes)[0][1][0].found) <= 3
