"""Lamplighter, a scene that is a whole level: coins, crates, lifts, crushers, a locked door and a goal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ecs_platforms import (
    AABB,
    Animation,
    Body,
    Character,
    Clip,
    Crushed,
    Easing,
    Entered,
    FellOut,
    HazardTouched,
    Kinematic,
    LevelObject,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Respawn,
    Sensor,
    Sprite,
    Text,
    Timer,
    TimerFinished,
    World,
    load_level,
)

LEVEL = Path(__file__).parent / "assets" / "lamplighter.tmx"
ART = "../../demos/assets"  # from the level
CREAM, GOLD, INK = "#fff4d6", "#ffd453", "#1d1530"
REACH = 96  # px: a checkpoint's height, so that no jump clears it


@dataclass(slots=True)
class Score:
    """Belongs to the text that shows it."""

    coins: int = 0
    total: int = 0
    mishaps: int = 0
    won: bool = False


@dataclass(slots=True)
class Coin:
    pass


@dataclass(slots=True)
class Checkpoint:
    pass


@dataclass(slots=True)
class Goal:
    pass


@dataclass(slots=True)
class Door:
    id: int  # in the map


@dataclass(slots=True)
class Switch:
    door: int  # its `Door.id`


def build() -> World:
    makers = [hero, coin, crate, lift, crusher, door, switch, lantern, lighthouse]
    world = load_level(LEVEL, objects={make.__name__: make for make in makers}).build()
    world.spawn(Position(13, 13), Sprite(image=f"{ART}/coin.png", area=(0, 0, 12, 12), parallax=0, z=3))
    world.spawn(Position(23, 9), Text("", color=CREAM, on_screen=True), Score(total=len(world.query(Coin))))
    show_score(world)
    world.on(Entered, partial(on_entered, world))
    world.on(TimerFinished, lambda event: world.despawn(event.entity))
    for mishap in (Crushed, HazardTouched, FellOut):
        world.on(mishap, partial(on_mishap, world))
    return world


# What the map's objects become


def hero(world: World, obj: LevelObject) -> None:
    """Dress the player that the level has put here."""
    [(player, (_, sprite))] = world.query(Character, Sprite)
    sprite.image = f"{ART}/hero.png"
    clips = {
        "idle": Clip([0, 0, 1, 1, 0, 0, 1, 1, 0, 2, 1, 1], fps=5),
        "run": Clip([3, 4, 5], fps=12),
        "jump": Clip([6]),
        "fall": Clip([7]),
        "climb": Clip([8, 9], fps=6),
    }
    world.add(player, Animation((16, 16), clips))
    x, y, _, _ = obj.box
    sign(world, x - 16, y - 132, "LAMPLIGHTER", "Arrows to move, Space to jump")


def coin(world: World, obj: LevelObject) -> None:
    spin = Animation((12, 12), {"spin": Clip(range(6), fps=10)})
    world.spawn(*standing(obj), sheet(obj), spin, Sensor(), Coin())


def crate(world: World, obj: LevelObject) -> None:
    world.spawn(*standing(obj), obj.sprite, Body(pushable=True), Respawn(*obj.box[:2], on_hazard=True))


def lift(world: World, obj: LevelObject) -> None:
    nodes = [PathNode(x, y, delay=0.4, easing=Easing.COSINE) for x, y in route(obj)]
    follow = PathFollow(nodes, obj.properties["speed"], start_when_ridden=True)
    world.spawn(*standing(obj), obj.sprite, Kinematic(one_way=True), follow)


def crusher(world: World, obj: LevelObject) -> None:
    top, bottom = route(obj)
    nodes = [
        PathNode(*top, delay=obj.properties["delay"], easing=Easing.CUBIC, duration_scale=0.4),
        PathNode(*bottom, delay=0.4),
    ]
    world.spawn(*standing(obj), obj.sprite, Kinematic(), PathFollow(nodes, speed=48))


def door(world: World, obj: LevelObject) -> None:
    nodes = [PathNode(x, y, easing=Easing.COSINE) for x, y in route(obj)]
    follow = PathFollow(nodes, 40, Repeat.ONCE, stopped=True)
    world.spawn(*standing(obj), obj.sprite, Kinematic(), follow, Door(obj.id))


def switch(world: World, obj: LevelObject) -> None:
    world.spawn(*standing(obj), sheet(obj), off_or_on(obj, [1]), Sensor(), Switch(obj.properties["door"].id))


def lantern(world: World, obj: LevelObject) -> None:
    world.spawn(*standing(obj, (10, REACH)), sheet(obj), off_or_on(obj, [1, 2]), Sensor(), Checkpoint())


def lighthouse(world: World, obj: LevelObject) -> None:
    world.spawn(*standing(obj, (12, REACH)), sheet(obj), off_or_on(obj, [1, 2, 3, 2]), Sensor(), Goal())


def standing(obj: LevelObject, size: Sequence[float] | None = None) -> tuple[Position, AABB]:
    """Return an object's box, or one of another size on the same spot."""
    x, y, width, height = obj.box
    across, down = size or (width, height)
    return Position(x + (width - across) / 2, y + height - down), AABB(across, down)


def route(obj: LevelObject) -> list[tuple[float, float]]:
    """Return the top-left corners that put an object's center on the line that it refers to."""
    _, _, width, height = obj.box
    return [(x - width / 2, y - height / 2) for x, y in obj.properties["route"].points]


def sheet(obj: LevelObject) -> Sprite:
    """Return all of the sheet of which the map shows one frame."""
    if obj.sprite is None:
        raise ValueError(f"a {obj.class_name} must be a tile object")
    return Sprite(image=obj.sprite.image, z=obj.sprite.z)


def off_or_on(obj: LevelObject, frames: Sequence[int]) -> Animation:
    return Animation(obj.box[2:], {"off": Clip([0]), "on": Clip(frames, fps=5)}, playing="off")


# The rules


def on_entered(world: World, event: Entered) -> None:
    sensor, player = event.entity, event.other
    if not (world.exists(sensor) and world.has(player, Character)):
        return
    position, size = world.get(sensor, Position), world.get(sensor, AABB)
    x, floor = position.x + size.width / 2, position.y + size.height
    if world.has(sensor, Coin):
        world.despawn(sensor)
        sparkle(world, x, floor - 6)
        score(world).coins += 1
        show_score(world)
        return
    world.remove(sensor, Sensor)
    world.get(sensor, Animation).playing = "on"
    if world.has(sensor, Checkpoint):
        respawn = world.get(player, Respawn)
        respawn.x, respawn.y = position.x, floor - world.get(player, AABB).height
        sparkle(world, x, floor - 27)
    elif world.has(sensor, Switch):
        for _, (gate, follow) in world.query(Door, PathFollow):
            if gate.id == world.get(sensor, Switch).door:
                follow.stopped = False
        sparkle(world, x, floor - 10)
    elif world.has(sensor, Goal):
        score(world).won = True


def on_mishap(world: World, event: Crushed | HazardTouched | FellOut) -> None:
    if world.has(event.entity, Character) and not score(world).won:
        score(world).mishaps += 1
    respawn, size = world.get(event.entity, Respawn), world.get(event.entity, AABB)
    sparkle(world, respawn.x + size.width / 2, respawn.y + size.height / 2)


def sign(world: World, x: float, y: float, heading: str, words: str) -> None:
    for drop, color, small in ((1, INK, INK), (0, GOLD, CREAM)):  # the shadow first
        world.spawn(Position(x + drop, y + drop), Text(heading, size=16, color=color, z=-1))
        world.spawn(Position(x + drop, y + drop + 20), Text(words, color=small, z=-1))


def sparkle(world: World, x: float, y: float) -> None:
    burst = Animation((24, 24), {"burst": Clip(range(5), fps=15, loop=False)})
    world.spawn(Position(x, y), Sprite(image=f"{ART}/spark.png", z=2), burst, Timer(5 / 15))


def score(world: World) -> Score:
    [(_, (result,))] = world.query(Score)
    return result


def won(world: World) -> bool:
    return score(world).won


def show_score(world: World) -> None:
    [(_, (result, text))] = world.query(Score, Text)
    text.text = f"{result.coins}/{result.total}"
