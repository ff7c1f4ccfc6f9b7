"""A user's program, which CI type-checks against the installed package.

Each `type: ignore` marks a mistake that a type checker must find, since an unused one is an error.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import assert_type

from ecs_platforms import (
    AABB,
    Animation,
    Body,
    Character,
    Clip,
    Controls,
    Entered,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Sensor,
    Sprite,
    Text,
    TileMap,
    Timer,
    Walk,
    World,
    display,
    load_level,
)
from ecs_platforms.headless import Recording, solve
from ecs_platforms.systems import PhysicsSystem
from ecs_platforms.testing import explore


@dataclass
class Purse:
    coins: int = 0


def build() -> World:
    world = World(TileMap.from_text("....\n####"))
    world.spawn(Position(0, 0), AABB(10, 14), Character(wall_jump=True), Body(layer=2, mask=-1), Purse())
    world.spawn(AABB(16, 4), Kinematic(one_way=True), PathFollow([PathNode(0, 0), PathNode(40, 0)], 30))
    world.spawn(Position(40, 0), AABB(8, 8), Sensor(), Sprite(image=Path("coin.png"), color=(255, 200, 0)))
    world.spawn(Position(0, 0), Text(0, on_screen=True), Animation((16, 16), {"idle": Clip([0, 1])}))
    world.spawn(Position(8, 8), Walk([(3, 0), (2, 0)], 60, avoid=True), Timer(2, down=True))

    def collect(event: Entered) -> None:
        world.get(event.other, Purse).coins += 1

    def run_right(world: World) -> None:
        for _, (controls, body) in world.query(Controls, Body):
            controls.x, controls.held = 1, {"attack"}
            assert_type(controls.jump, bool)
            assert_type(body.pushable, bool)
            assert_type(body.layer, int)

    world.on(Entered, collect)
    world.add_system(run_right, before=PhysicsSystem)
    return world


def play() -> None:
    world = build()
    Recording(world, solve(build, (3, 0)).controls).save("run.json")
    explore(build, invariant=lambda world: world.tick >= 0)
    ids, places = world.arrays(Position)
    world.assign(ids, Position, places + world.pairs(16, Position).counts.sum())
    display.run(load_level("level.tmx").build())


def mistakes(world: World) -> None:
    Body(pushable="yes")  # type: ignore[arg-type]
    Body(mask="enemies")  # type: ignore[arg-type]
    Sprite(image=3)  # type: ignore[arg-type]
    Walk(1.5, 60)  # type: ignore[arg-type]
    world.get(1, Sprite).visible = "no"  # type: ignore[assignment]
