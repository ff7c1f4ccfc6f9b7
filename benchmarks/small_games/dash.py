"""A controller of the game's own, with no `Character`. Boots give a dash, which the wide gaps call for."""

from dataclasses import dataclass
from functools import partial

from ecs_platforms import Body, Contacts, Controls, Entered, Respawn, Sprite, Tile, Velocity
from ecs_platforms.systems import PhysicsSystem

from .parts import TILE, at, exit_and_coins, pickup, touched, won, world_of

__all__ = ["FLAWS", "build", "won"]

FLAWS = {"dry well": "soft_lock"}
MAP = """
    ##################################################
    #................................................#
    #................................................#
    #.b..............................................#
    #---.............................................#
    #.....---....................................E...#
    #.................................o.......########
    #..........P..............o.....###.......########
    ################.......######...###.......########
    ################.......######...###.......########
    ################.......######...###.......########
    ################.......######...###.......########
    ################.......######...###.......########
    ################^^^^^^^######www###^^^^^^^########
    ##################################################
"""
RUN, JUMP, DASH = 100, 320, 330  # px/s
DASH_TICKS = 12


@dataclass
class Runner:
    has_boots: bool = False
    facing: int = 1
    can_dash: bool = True
    dashing: int = 0  # ticks left
    coyote: float = 0.0
    jump_was_down: bool = False


@dataclass
class Boots:
    pass


def build(flaw=None):
    world, marks = world_of(MAP)
    column, row = marks["P"][0]
    respawn = Respawn(column * TILE, row * TILE, on_hazard=True)
    world.spawn(*at((column, row), 12, 14), Body(), Controls(), Runner(), respawn, Sprite(color="white"))
    exit_and_coins(world, marks)
    pickup(world, marks["b"][0], "deepskyblue", Boots())
    for cell in marks["w"] if flaw != "dry well" else ():
        world.tiles[cell] = Tile.HAZARD
    world.on(Entered, partial(on_entered, world))
    world.add_system(steer, before=PhysicsSystem)
    return world


def on_entered(world, event):
    if touched(world, event):
        world.get(event.other, Runner).has_boots = True
        world.despawn(event.entity)


def steer(world, dt):
    for _, (runner, controls, velocity, contacts) in world.query(Runner, Controls, Velocity, Contacts):
        runner.coyote = 0.1 if contacts.bottom else max(runner.coyote - dt, 0.0)
        runner.can_dash = runner.can_dash or (contacts.bottom and not runner.dashing)
        if "dash" in controls.held and runner.has_boots and runner.can_dash:
            runner.dashing, runner.can_dash = DASH_TICKS, False
        if runner.dashing:
            runner.dashing -= 1
            velocity.xy = DASH * runner.facing, 0
        else:
            runner.facing = round(controls.x) or runner.facing
            velocity.x = RUN * controls.x
            if controls.jump and not runner.jump_was_down and runner.coyote:
                velocity.y, runner.coyote = -JUMP, 0.0
        runner.jump_was_down = controls.jump
