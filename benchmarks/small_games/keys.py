"""Keys and doors. A key opens any one door, and there are coins, a clock and dust to distract a search."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import Entered, Landed, Position, Tile, Timer, TimerFinished

from .parts import exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "sound", "won"]

FLAWS = {"toll": "invariant", "chest": "error", "pit": "soft_lock", "spare door": "soft_lock"}
MAP = """
    ########################################
    #..............#.............#.........#
    #.k............#..........k..#.........#
    #---...o.......#.........----#.........#
    #.....---......#....o........#.........#
    #..........o...#...----......#....c....#
    #.........---..#.............#...---...#
    #..............#..........o..#.........#
    #..x....P.....dD....t...----dD........E#
    ######################..################
    ######################..################
    ######################pp################
    ######################pp################
    ########################################
"""


@dataclass
class Pocket:
    keys: int = 0
    gems: int = 0
    seconds: float = 0.0
    landings: int = 0


@dataclass
class Key:
    pass


@dataclass
class Lock:
    column: int
    row: int


@dataclass
class Toll:
    pass


@dataclass
class Chest:
    contents: str


@dataclass
class Dust:
    size: float


def build(flaw=None):
    world, marks = world_of(MAP)
    hero(world, marks["P"][0], Pocket())
    exit_and_coins(world, marks)
    for cell in marks["k"]:
        pickup(world, cell, "deepskyblue", Key())
    doors = list(zip(marks["d"], marks["D"], strict=True))
    if flaw == "spare door":  # it opens on nothing, and uses up a key
        doors.append((marks["x"][0], (2, 8)))
    for lock, door in doors:
        world.tiles[door] = Tile.SOLID
        pickup(world, lock, "sienna", Lock(*door))
    for cell in marks["p"] if flaw != "pit" else ():
        world.tiles[cell] = Tile.SOLID
    pickup(world, marks["t"][0], "gray", Toll())
    pickup(world, marks["c"][0], "orchid", Chest("gem" if flaw == "chest" else "gems"))
    world.on(Entered, partial(on_entered, world, flaw))
    world.on(Landed, partial(on_landed, world), having=Pocket)
    world.on(TimerFinished, lambda event: world.despawn(event.entity))
    world.add_system(count_time)
    return world


def on_entered(world, flaw, event):
    if not touched(world, event):
        return
    thing, pocket = event.entity, world.get(event.other, Pocket)
    if world.has(thing, Key):
        pocket.keys += 1
    elif world.has(thing, Lock) and pocket.keys:
        lock = world.get(thing, Lock)
        pocket.keys -= 1
        world.tiles[lock.column, lock.row] = Tile.EMPTY
    elif world.has(thing, Chest):
        name = world.get(thing, Chest).contents
        setattr(pocket, name, getattr(pocket, name) + 3)
    elif world.has(thing, Toll) and (pocket.gems or flaw == "toll"):
        pocket.gems -= 1
    else:
        return
    world.despawn(thing)


def on_landed(world, event):
    world.get(event.entity, Pocket).landings += 1
    place = world.get(event.entity, Position)
    world.spawn(Position(place.x, place.y), Dust(world.random.random()), Timer(0.3))


def count_time(world, dt):
    for _, (pocket,) in world.query(Pocket):
        pocket.seconds += dt


def sound(world):
    return world.query(Pocket)[0][1][0].gems >= 0
