"""Run the laws over random worlds with every system mixed, and print one digest for each.

    python benchmarks/soak.py FIRST_SEED WORLDS [--digests-only]

The lines must be equal on every Python and in both builds.
"""

import random
import sys
from dataclasses import dataclass, field

import crowd_scenes
import scenes

from ecs_platforms import (
    AABB,
    Action,
    Animation,
    Attach,
    Body,
    Character,
    Choice,
    Chosen,
    Clip,
    Contacts,
    Controls,
    Easing,
    Facing,
    Flock,
    Grab,
    Hazard,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Respawn,
    Rigid,
    Script,
    Sensor,
    Text,
    Tile,
    Unpausable,
    Velocity,
    Walk,
    World,
    Zone,
    spawn_boids,
    steering,
    systems,
)
from ecs_platforms.components._notices import Linked
from ecs_platforms.testing import LawBroken, check_laws
from ecs_platforms.world._world import internals

ROUNDS, TICKS = 100, 5  # of each world
TILES = [Tile.EMPTY] * 5 + [
    Tile.SOLID,
    Tile.ONE_WAY,
    Tile.SLOPE_UP,
    Tile.SLOPE_DOWN,
    Tile.CEILING_UP,
    Tile.HALF,
    Tile.LADDER,
    Tile(one_way=Tile.SLOPE_DOWN.solid),
    Tile(solid=Tile.HALF.solid, spring=300),
    Tile(solid=Tile.SLOPE_UP.solid, bounce=0.7, friction=0.2),
]
FLOORS = [
    Tile(conveyor=40),
    Tile(conveyor_y=-70),
    Tile(friction=0.1),
    Tile(solid=Tile.SOLID.solid, spring=200),
]


@dataclass
class Row:
    """Marks what `line_up` made."""


@dataclass
class Litter:
    """Marks what `interfere` made."""


@dataclass
class Memory:
    """A user's component, with containers that others share and a generator of its own."""

    places: list
    counts: dict = field(default_factory=dict)
    chance: random.Random = field(default_factory=lambda: random.Random(0))


@dataclass
class Homing(steering.ArrayRule):
    def steer_all(self, flock):
        return ((180, 70) - flock.positions) * (flock.counts < 2)[:, None]


def meddle(world, rng, plans):
    """Do one of the things that a game might do."""
    x, y, choice = rng.randrange(16, 350), rng.randrange(16, 130), rng.randrange(20)
    if choice < 4:
        world.tiles[x // 16, y // 16] = rng.choice(TILES + FLOORS * world.top_down)
    elif choice == 4 and len(world.query(Kinematic)) < 8:
        nodes = [
            PathNode(x, y, delay=0.1, easing=rng.choice(list(Easing)), arc=rng.choice([0, 0, 120])),
            PathNode(rng.randrange(350), rng.randrange(150)),
        ]
        path = PathFollow(nodes, rng.choice([30, 90, 400, 4000]), phase=rng.choice([0, 0.3]))
        world.spawn(
            AABB(rng.randrange(4, 50), rng.randrange(2, 20)),
            Kinematic(one_way=rng.random() < 0.3, halt=rng.random() < 0.3),
            path,
        )
    elif choice == 5 and (platforms := world.query(Kinematic)):
        world.despawn(rng.choice(platforms)[0])
    elif choice == 6:
        world.teleport(rng.choice(world.query(Character))[0], x, y)
    elif choice == 7:
        world.resize(rng.choice(world.query(Character))[0], rng.randrange(4, 20), rng.randrange(4, 24))
    elif choice == 8:
        character = rng.choice(world.query(Character))[1][0]
        character.ledge_grab, character.wall_jump, character.wall_slide_speed = True, True, 40
    elif choice == 9 and plans and rng.random() < 0.1:
        world.add(rng.choice(world.query(Character))[0], Walk((x // 16, 8), 1))
    elif choice == 10 and rng.random() < 0.3:
        line_up(world, rng)
    elif choice == 11 and (platforms := world.query(Kinematic, Position)):
        place = rng.choice(platforms)[1][1]
        world.add(rng.choice(world.query(Character))[0], Respawn(place.x, place.y))
    elif choice >= 18:
        direct(world, rng, x, y)
    elif choice >= 14:
        equip(world, rng, x, y)
    elif choice == 12:
        animate(world, rng)
    elif choice == 13:
        ids, _, velocities = world.arrays(Character, Velocity)
        world.assign(ids, Velocity, velocities * (-1, 0.5))
        rng.choice(world.query(Controls))[1][0].held = ("act",) * rng.randrange(2)


def equip(world, rng, x, y):
    """Use one of the things that open the physics to a game's own code."""
    entity, (body,) = rng.choice(world.query(Body))
    character, choice = rng.choice(world.query(Character))[1][0], rng.randrange(8)
    if choice == 0:
        body.report, body.bounce, body.friction = True, rng.choice([0, 0.6, 1]), rng.choice([0, 0.5])
    elif choice == 1 and not world.top_down:
        body.upside_down = not body.upside_down
    elif choice == 2:
        world.move(entity, rng.uniform(-60, 60), rng.uniform(-60, 60))
    elif choice == 3:
        rng.choice([character.dash, character.knock_back])(rng.uniform(-400, 400), rng.uniform(-300, 100))
    elif choice == 4 and len(world.query(Zone)) < 2:
        zone = rng.choice([Zone(gravity_scale=0.3, drag=3, swim=True), Zone(push_x=-300, push_y=-1000)])
        world.spawn(Position(x, y), AABB(70, 50), zone)
    elif choice == 5 and len(world.query(Attach)) < 4:
        role = rng.choice([Sensor(platforms=True, sensors=True), Hazard(), Kinematic(one_way=x % 2)])
        parent = rng.choice(world.query(AABB))[0]
        if not y % 2 and world.has(parent, Character):
            world.add(parent, Facing())
        world.spawn(Attach(parent, 14, -6, mirror=y % 2, turn=not y % 2), AABB(10, 4), role)
    elif choice == 6:
        rng.choice(world.query(PathFollow))[1][0].turn_back()
    elif choice == 7:
        world.sweep(entity, x - 180, y - 70), world.touching(entity), world.nearest(x, y)


def direct(world, rng, x, y):
    """Use a script, a pause or the interface."""
    hero, (character,) = rng.choice(world.query(Character))
    entity, choice = rng.choice(world.query(Contacts, without=Attach))[0], rng.randrange(7)
    move = Action.tween(Position, rng.uniform(0, 0.5), easing=rng.choice(list(Easing)), x=x, y=y)
    if choice == 0:
        world.start(entity, [move, Action.signal("there")], name="move")
    elif choice == 1:
        world.start(entity, [Action.repeat([Action.wait_for(rng.choice(["there", Chosen])), move], 2)])
    elif choice == 2:
        world.pause(rng.uniform(0, 0.3))
    elif choice == 3:
        world.remove(entity, Unpausable) if world.has(entity, Unpausable) else world.add(entity, Unpausable())
    elif choice == 4:
        lines = Script([Action.say("Good day."), Action.add(Choice(["Yes", "No"])), Action.despawn(before=1)])
        world.spawn(Text("", speed=40), lines, Unpausable())
    elif choice == 5:
        character.locked = not character.locked
    else:
        world.cancel(rng.choice([entity, hero]))


def animate(world, rng):
    """Give a character clips that report, or play one of them."""
    entity = rng.choice(world.query(Character))[0]
    if world.has(entity, Animation):
        world.get(entity, Animation).play(rng.choice(["idle", "jump"]))
    else:
        jump = Clip([2, 3], durations=[0.05, rng.uniform(0.01, 0.2)], loop=False, signals={1: "peak"})
        world.add(entity, Animation((8, 8), {"idle": Clip([0, 1], rng.choice([7, 200])), "jump": jump}))


def line_up(world, rng):
    """Put a row of unequal boxes, some with loads, before the hill, and push it with a wall or a body."""
    for entity, _ in world.query(Row):
        world.despawn(entity)
    x = 100
    if rng.random() < 0.5:
        sweep = PathFollow([PathNode(x - 4, 64), PathNode(190, 64)], rng.choice([60, 200, 900]), Repeat.ONCE)
        world.spawn(AABB(4, 80), Kinematic(), sweep, Row())
    else:
        world.spawn(Position(x - 12, 120), AABB(12, 24), Body(), Velocity(120, 0), Row())
    for _ in range(3):
        width, height = rng.randrange(4, 16), rng.randrange(4, 16)
        world.spawn(Position(x, 144 - height), AABB(width, height), Body(pushable=True), Row())
        if rng.random() < 0.3:
            world.spawn(Position(x, 136 - height), AABB(width, 8), Body(), Row())
        x += width


def remember(world):
    """A user's system, which moves things after the built-in ones have run."""
    for entity, (memory, position) in world.query(Memory, Position):
        memory.counts[world.tick % 7] = memory.counts.pop(world.tick % 7, 0) + 1
        memory.places[:] = [*memory.places[-3:], (position.x, position.y)]
        if memory.chance.random() < 0.05:
            world.move(entity, memory.places[0][0] - position.x, memory.places[0][1] - position.y)
    for _, (attach,) in world.query(Attach):
        attach.y = -6 - world.tick // 8 % 2


def interfere(world):
    """A user's system that stands anywhere in the tick, and writes in each of the ways that move a box."""
    boxes = world.query(Contacts, Position)
    entity, (_, position) = boxes[world.tick // 40 % len(boxes)]
    position.x += (world.tick // 80 % 5 - 2) * 0.37
    if world.tick % 23 == 0:
        beside = boxes[world.tick % len(boxes)][1][1]
        world.teleport(entity, beside.x + 3, beside.y - 2)
    if world.tick % 61 == 0:
        for known, _ in world.query(Litter):
            world.despawn(known)
        world.spawn(Position(position.x, position.y), AABB(9, 9), Body(), Litter())


def fidget(world, rng):
    """Do what must change no result: give needless notices, and note that it once had every feature."""
    space = internals(world).space
    for components in space.entities.values():
        for component in components.values():
            if isinstance(component, Linked) and rng.random() < 0.3:
                component._changed()
    if rng.random() < 0.05:
        space.has_materials = space.reports.wanted = True
        space.grid.has_hazards = space.grid.has_conveyors = space.grid.has_materials = True


def wired(world, seed, restless):
    """Give a world users' systems, in which it fidgets if it is restless."""
    rng = random.Random(seed)
    world.add_system(lambda: restless and fidget(world, rng), before=rng.choice(systems.TICK))
    world.add_system(remember)
    world.add_system(interfere, before=rng.choice([*systems.TICK, None, None]))
    world.add_system(lambda: restless and fidget(world, rng))
    return world


def soak_crowd(seed, judged):
    """Run walkers that avoid each other and boids with bodies, seen from above, and return the digest."""
    world, rng = crowd_scenes.random_crowd(seed, 0.12, large=seed % 3 == 0), random.Random(seed)
    for _, (walk, _) in world.query(Walk, Body)[:: 1 + seed % 2]:
        walk.avoid = seed % 4 == 0  # or else it joins the crowd when it needs to
    twin = World()
    crowd_scenes.leave_on_arrival(twin)
    spawn_boids(world, world.spawn(Flock(32, 80)), 3, components=lambda: [AABB(5, 5), Body()])
    while world.query(Walk) and world.tick < ROUNDS * TICKS // 2:
        crowd_scenes.meddle(world, rng)
        if not judged:
            world.step(TICKS)
            continue
        twin.restore(world.snapshot())
        fidget(twin, random.Random(world.tick))
        if check_laws(world, TICKS, repeatable=False) != twin.step(TICKS) or twin.digest() != world.digest():
            raise LawBroken("Repeatable", world.tick, [], "a restored crowd did not keep pace")
    return world.digest()


def soak(seed, judged):
    world, rng = scenes.mixed(seed, bodies=8, top_down=seed % 3 == 2), random.Random(seed)
    twin = World()
    if seed % 2:
        places = []
        for entity, _ in world.query(Character)[:2]:
            world.add(entity, Memory(places))
        wired(world, seed, restless=False)
        wired(twin, seed, restless=True)
    if seed % 40 == 0:
        world.spawn(Position(100, 40), AABB(12, 12), Rigid(angle=20, pushable=True))
        world.spawn(Position(200, 40), AABB(12, 12), Rigid(), Grab(100, 140))
    if seed % 10 == 3:
        [(_, (flock,))] = world.query(Flock)
        flock.rules = [*flock.rules, Homing(weight=0.5)]
    for number in range(ROUNDS):
        meddle(world, rng, plans=seed % 20 == 1)  # a planner costs more than all else together
        for _ in range(TICKS):
            scenes.stir(world)
        # A restore makes a planning character search again, which is dear, so then it is seldom done.
        compared = number % (25 if world.query(Character, Walk) else 4) == seed % 4
        snapshot = world.snapshot() if compared else None  # judged or not, as it is an input to rigid items
        if not judged:
            world.step(TICKS)
            continue
        events = check_laws(world, TICKS, repeatable=False)
        if compared:
            twin.restore(snapshot)
            fidget(twin, random.Random(world.tick))
            if twin.step(TICKS) != events or twin.digest() != world.digest():
                raise LawBroken("Repeatable", world.tick, [], "a restored world did not keep pace")
    return world.digest()


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    broken = 0
    for seed in range(first, first + count):
        try:
            print(seed, soak(seed, "--digests-only" not in sys.argv), flush=True)
            if seed % 4 == 0:
                print(seed, "crowd", soak_crowd(seed // 4, "--digests-only" not in sys.argv), flush=True)
        except LawBroken as failure:
            broken += 1
            print(seed, failure, flush=True)
    sys.exit(bool(broken))
