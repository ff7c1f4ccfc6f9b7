"""The heroes and their enemies: how they are made, how they move, and how a fight goes."""

import math
from functools import partial

from ecs_platforms import (
    AABB,
    Action,
    Animation,
    Attach,
    Body,
    Character,
    Clip,
    ClipFinished,
    Contacts,
    Controls,
    Crushed,
    Easing,
    Entered,
    Event,
    FellOut,
    HazardTouched,
    Landed,
    LevelObject,
    NodeLeft,
    PathFollow,
    PathNode,
    Position,
    Pressed,
    Respawn,
    Sensor,
    Sprite,
    Velocity,
    World,
)

from .parts import (
    ENEMY,
    HERO,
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
    quest_of,
    route,
    standing,
)
from .things import drop_coin

IMAGES = ("hero.png", "friend.png")
CLIPS = {
    "idle": Clip([0, 0, 1, 1, 0, 0, 1, 1, 0, 2, 1, 1], fps=5),
    "run": Clip([3, 4, 5], fps=12),
    "jump": Clip([6]),
    "fall": Clip([7]),
    "climb": Clip([8, 9], fps=6),
    "swim": Clip([6, 4, 3, 4], fps=6),
}
SWING = {"swing": Clip(range(4), fps=18, loop=False)}
SAFE_TIME = 4 / 3  # s after losing a heart
FARTHEST = (380, 200)  # px between two heroes that still fit on the screen
PATROL_RANGE = 40  # px to each side
BOUNCE, HIGH_BOUNCE = 230, 350  # px/s after a stomp, without and with jump held
KING_SIGHT = 190  # px


def add_rules(world: World) -> None:
    for system in (watch_heroes, keep_together, patrol, hop, touch_enemies):
        world.add_system(system)
    world.on(Pressed, partial(swing, world), having=Hero)
    world.on(ClipFinished, lambda event: world.despawn(event.entity), having=Sword)
    for mishap in (HazardTouched, FellOut, Crushed):
        world.on(mishap, partial(return_to_lantern, world), having=Hero)
    world.on(NodeLeft, partial(turn_around, world), having=Enemy)
    world.on(Entered, partial(strike, world), having=Sword)
    world.on(Landed, lambda event: announce(world, "thud", event.entity), having=King)


# Heroes


def spawn_heroes(world: World, players: int) -> None:
    """Put our heroes in the place of the plain player that the level made."""
    plain = world.single(Character)
    start = world.get(plain, Position)
    world.despawn(plain)
    for number, image in enumerate(IMAGES[:players]):
        x, y = start.x - 16 * number, start.y
        world.spawn(
            Position(x, y),
            AABB(10, 14),
            Body(layer=HERO, mask=SOLID, max_fall_speed=400),
            Character(run_speed=125, jump_height=58, swim_speed=85),
            Respawn(x, y),
            Sprite(image=image, z=1),
            Animation((16, 16), CLIPS),
            Hero(),
        )


def watch_heroes(world: World) -> None:
    """Announce jumps and dives."""
    for entity, (hero, character) in world.query(Hero, Character):
        if character.state != hero.was and character.state in ("jump", "swim"):
            announce(world, character.state.value, entity)
        hero.was = character.state.value


def keep_together(world: World) -> None:
    """Bring a hero who is left behind to the one in front, once that one stands on firm ground."""
    heroes = sorted(heroes_of(world), key=lambda hero: world.get(hero, Position).x)
    behind, ahead = world.get(heroes[0], Position), world.get(heroes[-1], Position)
    apart = ahead.x - behind.x > FARTHEST[0] or abs(ahead.y - behind.y) > FARTHEST[1]
    if apart and world.get(heroes[-1], Contacts).bottom_tile:
        world.teleport(heroes[0], ahead.x, ahead.y)
        announce(world, "appear", heroes[0])


def swing(world: World, event: Pressed) -> None:
    hero = event.entity
    if event.action == "attack" and all(sword.hero != hero for _, (sword,) in world.query(Sword)):
        slash = Sprite(image="slash.png", z=2), Animation((24, 20), SWING, report=True)
        world.spawn(Attach(hero, 6, -5, mirror=True), AABB(24, 19), Sensor(), Sword(hero), *slash)
        announce(world, "swing", hero)


def hurt(world: World, entity: int) -> bool:
    """Take a heart unless the hero is safe, and return whether one was taken."""
    quest = quest_of(world)
    if world.is_running(entity, "safe") or quest.lit or not quest.hearts:
        return False
    world.start(entity, Action.blink(SAFE_TIME), name="safe")
    quest.hearts -= 1
    announce(world, "hurt" if quest.hearts else "lose", entity)
    return True


def return_to_lantern(world: World, event: Event) -> None:
    hurt(world, event.entity)
    send_back(world, event.entity)


def send_back(world: World, hero: int) -> None:
    respawn = world.get(hero, Respawn)
    world.teleport(hero, respawn.x, respawn.y)
    world.get(hero, Character).knock_back(0, 0, time=0.3)  # a moment to see where you are
    announce(world, "appear", hero)


def try_again(world: World) -> None:
    """Go on from the latest lantern, with every heart."""
    quest = quest_of(world)
    quest.hearts = quest.most_hearts
    for hero in heroes_of(world):
        send_back(world, hero)


# Enemies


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
        x, _ = world.center(entity)
        distance = min((world.center(hero)[0] - x for hero in heroes_of(world)), key=abs)
        if contacts.bottom and abs(distance) < KING_SIGHT:
            ruler.rest_ticks -= 1
            world.get(entity, Sprite).flip_x = distance < 0
            if ruler.rest_ticks <= 0:
                ruler.rest_ticks = 15 + 10 * health.points
                velocity.x, velocity.y = max(-110, min(110, distance * 1.3)), -320


def touch_enemies(world: World, dt: float) -> None:
    """A hero who comes down on an enemy stomps it. Any other touch costs a heart."""
    for hero, (_, position, size, velocity) in world.query(Hero, Position, AABB, Velocity):
        falling, feet_before = velocity.y > 0, position.y + size.height - velocity.y * dt
        for enemy in world.overlapping(position.x, position.y, size.width, size.height, having=Enemy):
            x, y = world.center(enemy)
            if falling and feet_before <= y and not world.get(enemy, Enemy).spiky:
                velocity.y = -HIGH_BOUNCE if world.get(hero, Controls).jump else -BOUNCE
                wound(world, enemy)
            elif not world.is_running(enemy, "safe") and hurt(world, hero):
                world.get(hero, Character).knock_back(math.copysign(110, world.center(hero)[0] - x), -160)


def strike(world: World, event: Entered) -> None:
    if world.exists(event.other) and world.has(event.other, Health):
        wound(world, event.other)


def wound(world: World, entity: int) -> None:
    health = world.get(entity, Health)
    if world.is_running(entity, "safe"):
        return
    health.points -= 1
    if health.points:
        world.start(entity, Action.wait(0.75), name="safe")
        world.get(entity, Sprite).flash("white", 0.2)
        announce(world, "hit", entity)
        return
    if world.has(entity, King):
        for gate, _ in world.query(Gate):
            announce(world, "smash", gate)
            world.despawn(gate)
    if world.has(entity, Crate):
        drop_coin(world, *world.center(entity))
    announce(world, "smash" if world.has(entity, Crate) else "defeat", entity)
    world.despawn(entity)
