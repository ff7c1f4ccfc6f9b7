"""The ghosts, the sword and the sling."""

from functools import partial

from ecs_platforms import (
    AABB,
    Action,
    Anchor,
    Animation,
    Attach,
    Bar,
    Body,
    Character,
    Clip,
    Controls,
    Entered,
    Light,
    Position,
    Pressed,
    Script,
    Sensor,
    Signal,
    Sprite,
    Velocity,
    Walk,
    World,
)

from .parts import CREAM, MOST_HEARTS, SWORD, Ghost, Health, Hero, Weapon, spots, thing

SIGHT, REACH = 72, 13  # px from which a ghost gives chase, and hurts
GHOST_POINTS = 2


def add_rules(world: World) -> None:
    world.on(Signal, partial(haunt, world), having=Hero)
    world.on(Pressed, partial(attack, world), having=Hero)
    world.on(Entered, partial(strike, world), having=Weapon)
    world.add_system(chase)


def haunt(world: World, event: Signal) -> None:
    for spot in spots("g", 3) if event.name == "night" else ():
        looks = (
            Sprite(image="ghost.png"),
            Animation((16, 16), {"float": Clip([0, 1], 3)}),
            Light(18, "#6f8fd0"),
        )
        ghost = world.spawn(spot, AABB(10, 10), Body(friction=1), Ghost(), Health(GHOST_POINTS), *looks)
        world.spawn(
            Attach(ghost, 0, -9), Anchor("top"), Bar(GHOST_POINTS, GHOST_POINTS, width=12, height=3, z=1001)
        )
    for ghost, _ in world.query(Ghost) if event.name == "dawn" else ():
        vanish(world, ghost)


def chase(world: World) -> None:
    player = world.single(Hero)
    for ghost, _ in world.query(Ghost):
        distance = world.distance(ghost, player)
        if distance < REACH and not world.is_running(player, "safe"):
            hurt(world, player, ghost)
        elif REACH <= distance < SIGHT and not world.has(ghost, Walk):
            world.add(ghost, Walk(player, 36, any_angle=True))


def hurt(world: World, player: int, ghost: int) -> None:
    hero, (x, y) = world.get(player, Hero), world.direction(ghost, player)
    hero.hearts -= 1
    world.get(player, Character).knock_back(110 * x, 110 * y, time=0.15)
    world.start(player, Action.blink(1.2), name="safe")
    world.emit(Signal(player, "hurt"))
    if not hero.hearts:  # she wakes where she began
        hero.hearts = MOST_HEARTS
        world.teleport(player, *spots("@", 3)[0])


def attack(world: World, event: Pressed) -> None:
    player, bag, aim = event.entity, world.get(event.entity, Hero).bag, world.get(event.entity, Controls).aim
    if world.paused or world.is_running(player, "cooldown"):
        return
    if event.action == "attack" and "Sword" in bag:
        weapon = world.spawn(Attach(player, 7, -2, turn=True), AABB(16, 14), thing(SWORD), Sensor(), Weapon())
        world.start(weapon, Action.despawn(before=0.15))
    elif event.action == "throw" and "Sling" in bag and aim is not None:
        (x, y), (across, down) = world.center(player), world.direction(player, aim)
        stone = Position(x - 2, y - 2), AABB(4, 4), Velocity(180 * across, 180 * down), Sprite(color=CREAM)
        world.spawn(*stone, Sensor(), Weapon(), Script([Action.despawn(before=0.5)]))
    else:
        return
    world.start(player, Action.wait(0.3), name="cooldown")
    world.emit(Signal(player, "swing"))


def strike(world: World, event: Entered) -> None:
    victim = event.other
    if not world.has(victim, Health):
        return
    health = world.get(victim, Health)
    health.points -= 1
    world.get(victim, Sprite).flash()
    world.pause(0.05)
    world.emit(Signal(victim, "hit"))
    for _, (attach, bar) in world.query(Attach, Bar):
        bar.value = health.points if attach.parent == victim else bar.value
    if not health.points:
        vanish(world, victim)
    elif world.has(victim, Ghost):
        x, y = world.direction(world.single(Hero), victim)
        world.get(victim, Velocity).xy = 200 * x, 200 * y


def vanish(world: World, entity: int) -> None:
    for kind in (Ghost, Health, Walk, Body):
        if world.has(entity, kind):
            world.remove(entity, kind)
    world.add(entity, Velocity())
    world.start(entity, [Action.tween(Sprite, 0.3, alpha=0, scale=1.6), Action.despawn()])
