"""Talk and a cutscene. For a fish, the ferryman slowly lays a bridge. The cat would like that fish too."""

from dataclasses import dataclass, field
from functools import partial

from ecs_platforms import (
    Action,
    Character,
    Choice,
    Chosen,
    Entered,
    Pressed,
    Respawn,
    Sensor,
    Signal,
    Text,
    Tile,
)

from .parts import TILE, exit_and_coins, hero, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"last fish": "soft_lock"}
MAP = """
    ##############################################
    #............................................#
    #..r.........................................#
    #.---....o...................................#
    #.......---..................................#
    #.............---............................#
    #.w.....c...P.......o...f...................E#
    ##########################bbbbbbbbbbbbb#######
    ##########################^^^^^^^^^^^^^#######
    ##############################################
"""
WAIT = 12  # s that the bridge takes


@dataclass
class Basket:
    things: set = field(default_factory=set)
    caught: bool = False


@dataclass
class Spot:
    name: str


def build(flaw=None):
    world, marks = world_of(MAP)
    column, row = marks["P"][0]
    hero(world, (column, row), Basket(), Respawn(column * TILE, row * TILE, on_hazard=True))
    exit_and_coins(world, marks)
    for mark, name in (("r", "rod"), ("w", "well"), ("c", "cat"), ("f", "ferryman")):
        pickup(world, marks[mark][0], "orchid", Spot(name))
    world.on(Entered, partial(touched, world))
    world.on(Pressed, partial(use, world, flaw))
    world.on(Chosen, partial(answer, world))
    world.on(Signal, partial(lay_bridge, world, marks["b"]))
    return world


def use(world, flaw, event):
    basket = world.get(event.entity, Basket)
    if event.action != "use" or world.get(event.entity, Character).locked:
        return
    for _, (spot, sensor) in world.query(Spot, Sensor):
        if event.entity not in sensor.inside:
            continue
        if spot.name == "rod":
            basket.things.add("rod")
        elif spot.name == "well" and "rod" in basket.things and not (basket.caught and flaw):
            basket.things.add("fish")
            basket.caught = True
        elif spot.name == "cat":
            basket.things.discard("fish")
        elif spot.name == "ferryman":
            world.get(event.entity, Character).locked = True
            world.spawn(Choice(["Fine weather.", "Goodbye.", "About the river..."]))


def answer(world, event):
    player, said = world.single(Basket), world.get(event.entity, Choice).options[event.index]
    things, free = world.get(player, Basket).things, Action.set(Character, locked=False)
    world.despawn(event.entity)
    if said == "About the river...":
        world.spawn(
            Choice(["Never mind.", "Is it deep?", "Have a fish."], disabled=[2] * ("fish" not in things))
        )
    elif said == "Have a fish.":
        things.remove("fish")
        line = world.spawn(Text("", speed=30))
        world.start(
            player, [Action.say("Stand back!", entity=line), Action.signal("bridge", before=WAIT), free]
        )
    else:
        world.start(player, free)


def lay_bridge(world, cells, event):
    for cell in cells:
        world.tiles[cell] = Tile.SOLID
