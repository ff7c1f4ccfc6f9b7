"""A shop. Three coins buy a bomb, which goes off after a fuse and breaks the cracked wall if it is near."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import (
    Choice,
    Chosen,
    Entered,
    Position,
    Pressed,
    Sensor,
    Sprite,
    Tile,
    Timer,
    TimerFinished,
)

from .parts import TILE, exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"no credit": "soft_lock"}
MAP = """
    ########################################
    #...............................#......#
    #.c.........................c...#......#
    #---......................----..W.....E#
    #.....c..............---......##########
    #....---.........c............##########
    #...............---...........##########
    #..........---................##########
    #.......................c.....##########
    #.....---..............---....##########
    #.............................##########
    #.S......P.........c..........##########
    ########################################
"""
PRICES = {"Hat": 2, "Bomb": 3}
FUSE = 1.5  # s


@dataclass
class Purse:
    coins: int = 0
    bombs: int = 0
    hats: int = 0


@dataclass
class Money:
    pass


@dataclass
class Shop:
    credit: bool  # whoever has no bomb and cannot pay gets one once every coin is found


@dataclass
class Bomb:
    pass


def build(flaw=None):
    world, marks = world_of(MAP)
    hero(world, marks["P"][0], Purse())
    exit_and_coins(world, marks)
    for cell in marks["c"]:
        pickup(world, cell, "gold", Money())
    pickup(world, marks["S"][0], "orchid", Shop(flaw != "no credit"))
    world.tiles[marks["W"][0]] = Tile.SOLID
    world.on(Entered, partial(on_entered, world), having=Money)
    world.on(Entered, partial(touched, world))
    world.on(Pressed, partial(on_pressed, world))
    world.on(Chosen, partial(on_chosen, world))
    world.on(TimerFinished, partial(explode, world, marks["W"][0]))
    return world


def on_entered(world, event):
    world.get(event.other, Purse).coins += 1
    world.despawn(event.entity)


def on_pressed(world, event):
    purse = world.get(event.entity, Purse)
    if world.paused:
        return
    if event.action == "use" and event.entity in world.get(world.single(Shop), Sensor).inside:
        world.spawn(Choice([*PRICES, "Leave"]))
        world.paused = True
    elif event.action == "bomb" and purse.bombs:
        purse.bombs -= 1
        world.spawn(Position(*world.center(event.entity)), Bomb(), Timer(FUSE), Sprite(color="black"))


def on_chosen(world, event):
    purse, ware = world.get(world.single(Purse), Purse), world.get(event.entity, Choice).options[event.index]
    price = PRICES.get(ware, 0)
    if (
        ware == "Bomb"
        and world.get(world.single(Shop), Shop).credit
        and not (purse.bombs or world.query(Money))
    ):
        price = min(price, purse.coins)
    if purse.coins >= price:
        purse.coins -= price
        purse.bombs += ware == "Bomb"
        purse.hats += ware == "Hat"
    world.despawn(event.entity)
    world.paused = False


def explode(world, wall, event):
    place = world.get(event.entity, Position)
    if abs(place.x - (wall[0] + 0.5) * TILE) < 30 and abs(place.y - (wall[1] + 0.5) * TILE) < 30:
        world.tiles[wall] = Tile.EMPTY
    world.despawn(event.entity)
