"""An enemy to time. A guard paces a low tunnel with a niche in its floor. A named action opens the gate."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import Entered, Position, Pressed, Sensor, Tile

from .parts import TILE, exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "sound", "won"]

FLAWS = {"potion": "invariant", "second pull": "error", "trapdoor": "soft_lock"}
MAP = """
    ######################################
    #.....######################.....#...#
    #.....######################..h..#...#
    #.....######################.---.#...#
    #.....######################.....#...#
    #.P....a.................b.....w.G..E#
    ################..###########t########
    #############################t########
    #############################t########
    #############################t########
    ######################################
"""
SPEED = 90.0  # px/s


@dataclass
class Guard:
    left: float
    right: float
    heading: int = -1


@dataclass
class Health:
    points: int = 2
    times_caught: int = 0


@dataclass
class Potion:
    pass


@dataclass
class Winch:
    gates: list


def build(flaw=None):
    world, marks = world_of(MAP)
    player = hero(world, marks["P"][0], Health())
    exit_and_coins(world, marks)
    pickup(world, marks["b"][0], "red", Guard(marks["a"][0][0] * TILE, marks["b"][0][0] * TILE))
    pickup(world, marks["h"][0], "pink", Potion())
    pickup(world, marks["w"][0], "silver", Winch(marks["G"]))
    for cell in marks["G"] + marks["t"]:
        world.tiles[cell] = Tile.SOLID
    start = world.get(player, Position)
    world.add_system(pace)
    world.on(Entered, partial(on_entered, world, flaw, start.x, start.y))
    world.on(Pressed, partial(on_pressed, world, flaw, marks["t"]))
    return world


def pace(world, dt):
    for _, (guard, place) in world.query(Guard, Position):
        place.x += guard.heading * SPEED * dt
        if not guard.left < place.x < guard.right:
            guard.heading = 1 if place.x <= guard.left else -1


def on_entered(world, flaw, x, y, event):
    if not touched(world, event):
        return
    health = world.get(event.other, Health)
    if world.has(event.entity, Guard):
        health.times_caught += 1
        world.teleport(event.other, x, y)
    elif world.has(event.entity, Potion):
        health.points = health.points + 2 if flaw == "potion" else min(health.points + 2, 3)
        world.despawn(event.entity)


def on_pressed(world, flaw, trapdoor, event):
    [(_, (winch, sensor))] = world.query(Winch, Sensor)
    if event.action == "pull" and event.entity in sensor.inside and (winch.gates or flaw == "second pull"):
        world.tiles[winch.gates.pop()] = Tile.EMPTY
        for cell in trapdoor if flaw == "trapdoor" else ():
            world.tiles[cell] = Tile.EMPTY


def sound(world):
    return world.query(Health)[0][1][0].points <= 3
