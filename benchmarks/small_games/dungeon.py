"""Small keys and a boss, seen from above. Bats flit about, and the boss takes six blows of a sword."""

from dataclasses import dataclass, field
from functools import partial

from ecs_platforms import Character, Entered, Kinematic, Position, Pressed, Sprite, Tile

from .parts import at, exit_and_coins, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"closet": "soft_lock"}
MAP = """
    ###############################
    #.k...#.....o...#......s#...o.#
    #.....#..b......#.......#.....#
    #..o............D...b...#..B..#
    #.....#.........#.......#.....#
    #######....P....#..o..........#
    #.....#.........####D####.....#
    #..o..X......o..#.......###G###
    #.....#..b......#...K...#....E#
    ###############################
"""


@dataclass
class Pack:
    keys: int = 0
    items: list = field(default_factory=list)
    steps: float = 0.0


@dataclass
class Item:
    name: str


@dataclass
class Door:
    pass


@dataclass
class Boss:
    health: int = 6


@dataclass
class Bat:
    heading: int = 1
    flown: int = 0


def build(flaw=None):
    world, marks = world_of(MAP, top_down=True)
    world.spawn(*at(marks["P"][0], 10, 10), Character(), Pack(), Sprite(color="white"))
    exit_and_coins(world, marks)
    for mark, name in (("k", "key"), ("s", "key"), ("K", "sword")):
        pickup(world, marks[mark][0], "deepskyblue", Item(name))
    for cell in marks["D"] + (marks["X"] if flaw == "closet" else []):
        world.spawn(*at(cell), Kinematic(), Door(), Sprite(color="sienna"))
    for cell in marks["b"]:
        world.spawn(*at(cell, 8, 8), Bat(), Sprite(color="gray"))
    world.spawn(*at(marks["B"][0]), Kinematic(), Boss(), Sprite(color="red"))
    world.tiles[marks["G"][0]] = Tile.SOLID
    world.on(Entered, partial(on_entered, world))
    world.on(Pressed, partial(on_pressed, world, marks["G"][0]))
    world.add_system(flit)
    return world


def on_entered(world, event):
    if touched(world, event):
        pack, name = world.get(event.other, Pack), world.get(event.entity, Item).name
        if name == "key":
            pack.keys += 1
        else:
            pack.items.append(name)
        world.despawn(event.entity)


def on_pressed(world, gate, event):
    pack, here = world.get(event.entity, Pack), world.center(event.entity)
    if event.action == "open" and pack.keys and (door := world.nearest(*here, within=20, having=Door)):
        pack.keys -= 1
        world.despawn(door)
    if (
        event.action == "strike"
        and "sword" in pack.items
        and (boss := world.nearest(*here, within=24, having=Boss))
    ):
        world.get(boss, Boss).health -= 1
        if not world.get(boss, Boss).health:
            world.despawn(boss)
            world.tiles[gate] = Tile.EMPTY


def flit(world):
    player = world.single(Pack)
    world.get(player, Pack).steps += world.get(player, Character).state == "run"
    for entity, (bat, place) in world.query(Bat, Position):
        place.x, bat.flown = place.x + bat.heading * 0.5, bat.flown + 1
        if bat.flown > 60 + 7 * entity:
            bat.heading, bat.flown = -bat.heading, 0
        if world.distance(entity, player) < 8:
            world.get(player, Character).knock_back(100 * bat.heading, 0, time=0.1)
