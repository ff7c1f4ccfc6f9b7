"""Fuel. A jetpack lifts the player to a gem, and then to the exit. A pump on the ground fills it again."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import Controls, Entered, Sensor, Tile, Velocity

from .parts import exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"no pump": "soft_lock"}
MAP = """
    ##################################
    #............................#...#
    #............................G..E#
    #.g......................#########
    #####............................#
    #................................#
    #...............o................#
    #..............###...............#
    #................................#
    #................................#
    #................................#
    #.........P..........F...........#
    ##################################
"""
TANK = 100.0
BURN = 22.0  # a second


@dataclass
class Jetpack:
    fuel: float = TANK
    burning: bool = False


@dataclass
class Gem:
    pass


@dataclass
class Pump:
    pass


def build(flaw=None):
    world, marks = world_of(MAP)
    hero(world, marks["P"][0], Jetpack())
    exit_and_coins(world, marks)
    pickup(world, marks["g"][0], "orchid", Gem())
    if flaw != "no pump":
        pickup(world, marks["F"][0], "olive", Pump())
    world.tiles[marks["G"][0]] = Tile.SOLID
    world.on(Entered, partial(on_entered, world, marks["G"][0]))
    world.add_system(fly)
    return world


def on_entered(world, gate, event):
    if touched(world, event) and world.has(event.entity, Gem):
        world.despawn(event.entity)
        world.tiles[gate] = Tile.EMPTY


def fly(world, dt):
    for entity, (pack, controls, velocity) in world.query(Jetpack, Controls, Velocity):
        pack.burning = "thrust" in controls.held and pack.fuel > 0
        if pack.burning:
            pack.fuel, velocity.y = max(pack.fuel - BURN * dt, 0.0), -110
        if any(entity in sensor.inside for _, (_, sensor) in world.query(Pump, Sensor)):
            pack.fuel = TANK
