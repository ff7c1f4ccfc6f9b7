"""The enemies: how they are made, how they move, and how a fight goes."""

import math
from functools import partial

from ecs_platforms import (
    AABB,
    Animation,
    Body,
    Character,
    Clip,
    Contacts,
    Controls,
    Easing,
    Entered,
    Landed,
    LevelObject,
    NodeLeft,
    PathFollow,
    PathNode,
    Position,
    Sprite,
    Velocity,
    World,
)

from .heroes import hurt
from .parts import (
    ENEMY,
    SOLID,
    Crate,
    Enemy,
    Gate,
    Health,
    Hero,
    King,
    Patrol,
    Sword,
    announce,
    heroes_of,
    middle,
    route,
    standing,
)
from .things import drop_coin

PATROL_RANGE = 40  # px to each side
BOUNCE, HIGH_BOUNCE = 230, 350  # px/s after a stomp, without and with jump held
KING_SIGHT = 190  # px


def looks(name: str, size: tuple[int, int] = (16, 16)) -> tuple[Sprite, Animation]:
    return Sprite(image=f"{name}.png"), Animation(size, {"move": Clip(range(4), fps=8)})


def slime(world: World, obj: LevelObject) -> None:
    body, patrol = Body(layer=ENEMY, mask=SOLID), Patrol(obj.box[0], -24)
    world.spawn(*standing(obj, 12, 10), *looks("slime"), body, patrol, Enemy(), Health())


def hedgehog(world: World, obj: LevelObject) -> None:
    body, patrol = Body(layer=ENEMY, mask=SOLID), Patrol(obj.box[0], -34)
    world.spawn(*standing(obj, 12, 10), *looks("hedgehog"), body, patrol, Enemy(spiky=True), Health())


def bat(world: World, obj: LevelObject) -> None:
    world.spawn(AABB(12, 10), *looks("bat"), to_and_fro(obj), Enemy(), Health())


def fish(world: World, obj: LevelObject) -> None:
    world.spawn(AABB(12, 10), *looks("fish"), to_and_fro(obj), Enemy(spiky=True), Health())


def king(world: World, obj: LevelObject) -> None:
    body = Body(layer=ENEMY, mask=SOLID, friction=2)
    world.spawn(*standing(obj, 30, 22), *looks("king", (40, 36)), body, King(), Enemy(), Health(5))


def to_and_fro(obj: LevelObject) -> PathFollow:
    return PathFollow([PathNode(x, y, easing=Easing.COSINE) for x, y in route(obj, 12, 10)], speed=36)


MAKERS = (slime, hedgehog, bat, fish, king)


def add_rules(world: World) -> None:
    for system in (patrol, hop, recover, touch_enemies):
        world.add_system(system)
    world.on(NodeLeft, partial(turn_around, world), having=Enemy)
    world.on(Entered, partial(strike, world), having=Sword)
    world.on(Landed, lambda event: announce(world, "thud", event.entity), having=King)


def patrol(world: World) -> None:
    """Walk, and turn at a wall, at a ledge or too far from home."""
    for entity, (walker, position, contacts) in world.query(Patrol, Position, Contacts):
        way = math.copysign(1, walker.speed)
        toes = position.x + 6 + 7 * way
        ledge = not world.raycast((toes, position.y), (toes, position.y + 26), mask=SOLID)
        wall = contacts.right if way > 0 else contacts.left
        if wall or ledge or (position.x - walker.home) * way > PATROL_RANGE:
            walker.speed *= -1
        world.get(entity, Velocity).x = walker.speed
        world.get(entity, Sprite).flip_x = walker.speed < 0


def turn_around(world: World, event: NodeLeft) -> None:
    world.get(event.entity, Sprite).flip_x = event.index == 1


def hop(world: World) -> None:
    """The king leaps at the nearest hero, and rests less with each wound."""
    for entity, (ruler, health, contacts, velocity) in world.query(King, Health, Contacts, Velocity):
        x, _ = middle(world, entity)
        distance = min((middle(world, hero)[0] - x for hero in heroes_of(world)), key=abs)
        if contacts.bottom and abs(distance) < KING_SIGHT:
            ruler.rest_ticks -= 1
            world.get(entity, Sprite).flip_x = distance < 0
            if ruler.rest_ticks <= 0:
                ruler.rest_ticks = 15 + 10 * health.points
                velocity.x, velocity.y = max(-110, min(110, distance * 1.3)), -320


def recover(world: World) -> None:
    for _, (_, health) in world.query(King, Health):
        health.safe_ticks = max(0, health.safe_ticks - 1)


def touch_enemies(world: World, dt: float) -> None:
    """A hero who comes down on an enemy stomps it. Any other touch costs a heart."""
    for hero, (_, position, size, velocity) in world.query(Hero, Position, AABB, Velocity):
        falling, feet_before = velocity.y > 0, position.y + size.height - velocity.y * dt
        for enemy in world.overlapping(position.x, position.y, size.width, size.height, having=Enemy):
            x, y = middle(world, enemy)
            if falling and feet_before <= y and not world.get(enemy, Enemy).spiky:
                velocity.y = -HIGH_BOUNCE if world.get(hero, Controls).jump else -BOUNCE
                wound(world, enemy)
            elif not world.get(enemy, Health).safe_ticks and hurt(world, hero):
                world.get(hero, Character).knock_back(math.copysign(110, middle(world, hero)[0] - x), -160)


def strike(world: World, event: Entered) -> None:
    if world.exists(event.other) and world.has(event.other, Health):
        wound(world, event.other)


def wound(world: World, entity: int) -> None:
    health = world.get(entity, Health)
    if health.safe_ticks:
        return
    health.points -= 1
    if health.points:
        health.safe_ticks = 45
        world.get(entity, Sprite).flash("white", 0.2)
        announce(world, "hit", entity)
        return
    if world.has(entity, King):
        for gate, _ in world.query(Gate):
            announce(world, "smash", gate)
            world.despawn(gate)
    if world.has(entity, Crate):
        drop_coin(world, *middle(world, entity))
    announce(world, "smash" if world.has(entity, Crate) else "defeat", entity)
    world.despawn(entity)
