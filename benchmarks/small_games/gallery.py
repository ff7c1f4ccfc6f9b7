"""Ammunition. Three targets out of reach must be shot, with the mouse. A box fills the gun again."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import (
    AABB,
    Action,
    Body,
    Controls,
    Entered,
    Position,
    Pressed,
    Script,
    Sensor,
    Sprite,
    Tile,
    Velocity,
)

from .parts import at, exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"empty box": "soft_lock"}
MAP = """
    ############################################
    #......t...............................#...#
    #.................................t....#...#
    #..................t...................#...#
    #......................................#...#
    #......................................#...#
    #......................................#...#
    #............o.........................#...#
    #...........---..........##...o........#...#
    #.A..P...................##............G..E#
    ############################################
"""
ROUNDS = 4
SPEED, RANGE = 300, 0.5  # px/s and s


@dataclass
class Gun:
    rounds: int = ROUNDS
    cooldown: float = 0.0
    shots: int = 0


@dataclass
class Target:
    pass


@dataclass
class Bullet:
    pass


@dataclass
class AmmoBox:
    pass


def build(flaw=None):
    world, marks = world_of(MAP)
    hero(world, marks["P"][0], Gun())
    exit_and_coins(world, marks)
    for cell in marks["t"]:
        world.spawn(*at(cell, 10, 10), Body(gravity_scale=0), Target(), Sprite(color="red"))
    if flaw != "empty box":
        pickup(world, marks["A"][0], "olive", AmmoBox())
    world.tiles[marks["G"][0]] = Tile.SOLID
    world.on(Entered, partial(on_entered, world))
    world.on(Entered, partial(on_hit, world, marks["G"][0]), having=Bullet)
    world.on(Pressed, partial(shoot, world))
    world.add_system(cool)
    return world


def on_entered(world, event):
    if touched(world, event) and world.has(event.entity, AmmoBox):
        world.get(event.other, Gun).rounds = ROUNDS


def on_hit(world, gate, event):
    if world.has(event.other, Target):
        world.despawn(event.other)
        if not world.query(Target):
            world.tiles[gate] = Tile.EMPTY


def shoot(world, event):
    gun, aim = world.get(event.entity, Gun), world.get(event.entity, Controls).aim
    if event.action == "fire" and gun.rounds and gun.cooldown <= 0:
        gun.rounds, gun.cooldown, gun.shots = gun.rounds - 1, 0.25, gun.shots + 1
        (x, y), (across, down) = (
            world.center(event.entity),
            world.direction(event.entity, aim) if aim else (1, 0),
        )
        flight = Velocity(SPEED * across, SPEED * down), Script([Action.despawn(before=RANGE)])
        world.spawn(Position(x - 2, y - 2), AABB(4, 4), Sensor(), Bullet(), *flight)


def cool(world, dt):
    for _, (gun,) in world.query(Gun):
        gun.cooldown = max(gun.cooldown - dt, 0.0)
