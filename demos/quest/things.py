"""What else is in a level. Each class of object in the maps has a function here that makes its entity."""

from functools import partial

from ecs_platforms import (
    AABB,
    Animation,
    Body,
    Clip,
    Easing,
    Entered,
    Kinematic,
    LevelObject,
    Mounted,
    PathFollow,
    PathNode,
    Position,
    Respawn,
    Sensor,
    Sprite,
    Text,
    Timer,
    World,
    Zone,
)

from .parts import (
    HERO,
    SOLID,
    Crate,
    Gate,
    Health,
    Hero,
    Lantern,
    Lighthouse,
    Pickup,
    Spring,
    announce,
    heroes_of,
    quest_of,
    route,
    standing,
)

REACH = 96  # px: the height of a lantern's sensor, so that no jump clears it
BEHIND_TERRAIN = -3.5  # the z of water
CELEBRATION = 2.5  # s from lighting a lighthouse until its `TimerFinished`


def coin(world: World, obj: LevelObject) -> None:
    drop_coin(world, obj.box[0] + 6, obj.box[1] + 6)


def drop_coin(world: World, x: float, y: float) -> None:
    looks = Sprite(image="coin.png"), Animation((12, 12), {"spin": Clip(range(6), fps=10)})
    world.spawn(Position(x - 6, y - 6), AABB(12, 12), Sensor(mask=HERO), Pickup(coins=1), *looks)


def heart(world: World, obj: LevelObject) -> None:
    looks = Sprite(image="heart.png"), Animation((12, 12), {"beat": Clip([0, 0, 0, 1], fps=5)})
    world.spawn(*standing(obj, 12, 12), Sensor(mask=HERO), Pickup(hearts=1), *looks)


def crate(world: World, obj: LevelObject) -> None:
    world.spawn(*standing(obj, 16, 16), Sprite(image="crate.png"), Body(layer=SOLID), Crate(), Health())


def door(world: World, obj: LevelObject) -> None:
    world.spawn(*standing(obj, 16, 48), Sprite(image="door.png"), Kinematic(layer=SOLID), Gate())


def spring(world: World, obj: LevelObject) -> None:
    clips = {"rest": Clip([0]), "throw": Clip([1, 2, 1, 2, 0], fps=16, loop=False)}
    looks = Sprite(image="spring.png"), Animation((16, 16), clips)
    world.spawn(*standing(obj, 16, 8), Kinematic(layer=SOLID, spring=470), Spring(), *looks)


def lift(world: World, obj: LevelObject) -> None:
    nodes = [PathNode(x, y, delay=0.5, easing=Easing.COSINE) for x, y in route(obj, 48, 8)]
    platform = Kinematic(layer=SOLID, one_way=True)
    world.spawn(AABB(48, 8), Sprite(image="lift.png"), platform, PathFollow(nodes, speed=56))


def crusher(world: World, obj: LevelObject) -> None:
    top, bottom = route(obj, 32, 32)
    nodes = [PathNode(*top, delay=1, easing=Easing.CUBIC, duration_scale=0.4), PathNode(*bottom, delay=0.4)]
    world.spawn(AABB(32, 32), obj.sprite, Kinematic(layer=SOLID), PathFollow(nodes, speed=48))


def water(world: World, obj: LevelObject) -> None:
    x, y, width, height = obj.box
    zone = Zone(gravity_scale=0.15, drag=4, swim=True)
    world.spawn(
        Position(x, y), AABB(width, height), zone, Sprite(color=(60, 150, 210, 110), z=BEHIND_TERRAIN)
    )
    for along in range(8, int(width), 16):
        ripple = Animation((16, 4), {"ripple": Clip(range(4), fps=6)})
        world.spawn(Position(x + along, y), Sprite(image="surf.png", z=BEHIND_TERRAIN), ripple)


def sign(world: World, obj: LevelObject) -> None:
    x, y, _, _ = obj.box
    world.spawn(Position(x, y), Text(obj.properties["words"], color="#fff4d6", shadow="#1d1530"))


def lantern(world: World, obj: LevelObject) -> None:
    world.spawn(*standing(obj, 10, REACH), *unlit(obj, [1, 2]), Sensor(mask=HERO), Lantern())


def lighthouse(world: World, obj: LevelObject) -> None:
    world.spawn(*standing(obj, 12, 2 * REACH), *unlit(obj, [1, 2, 3, 2]), Sensor(mask=HERO), Lighthouse())


def unlit(obj: LevelObject, lit: list[int]) -> tuple[Sprite, Animation]:
    clips = {"off": Clip([0]), "on": Clip(lit, fps=5)}
    return Sprite(image=f"{obj.class_name}.png", z=-0.5), Animation(obj.box[2:], clips)


MAKERS = (coin, heart, crate, door, spring, lift, crusher, water, sign, lantern, lighthouse)


def add_rules(world: World) -> None:
    world.on(Entered, partial(pick_up, world), having=Pickup)
    world.on(Entered, partial(light_lantern, world), having=Lantern)
    world.on(Entered, partial(light_lighthouse, world), having=Lighthouse)
    world.on(Mounted, partial(bounce, world), having=Hero)


def pick_up(world: World, event: Entered) -> None:
    if world.has(event.other, Hero):
        pickup, quest = world.get(event.entity, Pickup), quest_of(world)
        quest.coins += pickup.coins
        quest.hearts = min(quest.hearts + pickup.hearts, quest.most_hearts)
        announce(world, "heart" if pickup.hearts else "coin", event.entity)
        world.despawn(event.entity)


def light(world: World, event: Entered) -> bool:
    """Light what a hero has reached, and return whether it was dark until now."""
    if not (world.has(event.other, Hero) and world.has(event.entity, Sensor)):
        return False
    world.remove(event.entity, Sensor)
    world.get(event.entity, Animation).play("on")
    return True


def light_lantern(world: World, event: Entered) -> None:
    if light(world, event):
        position = world.get(event.entity, Position)
        for hero in heroes_of(world):
            world.add(hero, Respawn(position.x, position.y + REACH - world.get(hero, AABB).height))
        announce(world, "lantern", event.entity)


def light_lighthouse(world: World, event: Entered) -> None:
    if light(world, event):
        quest_of(world).lit = True
        world.add(event.entity, Timer(CELEBRATION))
        announce(world, "win", event.entity)


def bounce(world: World, event: Mounted) -> None:
    """The spring's `Kinematic` does the throwing, so this is only for show."""
    if world.exists(event.parent) and world.has(event.parent, Spring):
        world.get(event.parent, Animation).play("throw")
        announce(world, "spring", event.parent)
