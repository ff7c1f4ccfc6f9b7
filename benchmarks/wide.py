"""The calls and features of a world, in a small world and a large one, beside a peer or a floor.

The worst comes first. Levels, searches, crowds, flocks, items and drawing have benchmarks of their own.
Name some cases, or parts of their names, to run only those.
"""

import dataclasses
import itertools
import math
import pickle
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import esper
import numpy as np
from scenes import Health, Loot
from scipy.spatial import cKDTree
from timing import Row, race, report, timed

import ecs_platforms as ecs
from ecs_platforms import AABB, Attach, Body, Position, Sensor, Sprite, TileMap, Velocity, World

SIZES = (100, 10_000)
SPACING = 40  # px between entities
CALLS = 1000  # in one timing
NAMES = itertools.count()
FOLDER = tempfile.TemporaryDirectory()
FILE = Path(FOLDER.name, "world.json")


class Tag:
    pass


def places(count, spacing=SPACING):
    side = math.isqrt(count)
    return [(spacing * (1 + index % side), spacing * (1 + index // side)) for index in range(count)]


def body(x=0, y=-99):
    return Position(x, y), AABB(12, 12), Body(), Sprite()


class Pair:
    """A world of bodies at rest, and a plain esper world with the same components."""

    def __init__(self, count):
        self.world, self.places = World(top_down=True), places(count)
        ids = [self.world.spawn(*body(*place), Health()) for place in self.places]
        self.world.step(3)
        esper.switch_world(f"wide {next(NAMES)}")
        for entity in ids:
            with self.world:
                components = esper.components_for_entity(entity)
            esper.create_entity(*components)
        self.some = random.Random(0).choices(ids, k=CALLS)
        self.points = [(x + 20, y + 20) for x, y in random.Random(0).choices(self.places, k=CALLS)]


def entity_calls(pair):
    world, some, tag = pair.world, pair.some, Tag()
    for name, make in {
        "users' components": lambda: (Health(), Loot()),
        "a body with a sprite": body,
        "a shot with a sprite": lambda: (Position(0, 0), AABB(4, 4), Velocity(300, 0), Sensor(), Sprite()),
    }.items():
        made = [make() for _ in some]  # off the clock, or making them would hide the difference
        yield (
            f"`spawn` and `despawn`: {name}",
            lambda made=made: [world.despawn(world.spawn(*parts)) for parts in made],
            lambda made=made: [esper.delete_entity(esper.create_entity(*parts), True) for parts in made],
        )
    yield (
        "`add` and `remove`: a user's tag",
        lambda: [world.add(one, tag) or world.remove(one, Tag) for one in some],
        lambda: [esper.add_component(one, tag) or esper.remove_component(one, Tag) for one in some],
    )
    sprite = Sprite()
    yield (
        "`add`: another `Sprite`",
        lambda: [world.add(one, sprite) for one in some],
        lambda: [esper.add_component(one, sprite) for one in some],
    )
    yield (
        "`get`",
        lambda: [world.get(one, Health) for one in some],
        lambda: [esper.component_for_entity(one, Health) for one in some],
    )
    yield (
        "`has`",
        lambda: [world.has(one, Tag) for one in some],
        lambda: [esper.has_component(one, Tag) for one in some],
    )
    yield (
        "`exists`",
        lambda: [world.exists(one) for one in some],
        lambda: [esper.entity_exists(one) for one in some],
    )


def loops(pair):
    """Each is timed once, and not for each entity."""
    world, tag = pair.world, Tag()

    def walk(rows):
        for _ in rows:
            pass

    def plain_esper():
        esper.delete_entity(esper.create_entity(tag), True)
        walk(esper.get_components(Position, Health))

    def esper_in_ours():
        with world:
            plain_esper()

    yield (
        "A loop over `query`",
        lambda: walk(world.query(Position, Health)),
        lambda: walk(esper.get_components(Position, Health)),
    )
    yield (
        "The same after a spawn",
        lambda: world.despawn(world.spawn(tag)) or walk(world.query(Position, Health)),
        plain_esper,
    )
    yield "The same by esper's calls, in a world", esper_in_ours, plain_esper


def place_calls(pair):
    """The peer is SciPy's k-d tree, which is built beforehand, and asked for the points within 60 px."""
    world, some, points, tree = pair.world, pair.some, pair.points, cKDTree(pair.places)
    world.add(1, Tag())
    homes = [(one, *pair.places[one - 1]) for one in some]
    calls = {
        "`overlapping`": lambda: [world.overlapping(x, y, 100, 100) for x, y in points],
        "`at_point`": lambda: [world.at_point(x, y) for x, y in points],
        "`in_circle`": lambda: [world.in_circle(x, y, 60) for x, y in points],
        "`nearest`": lambda: [world.nearest(x, y) for x, y in points],
        "`nearest`, of a rare class": lambda: [world.nearest(x, y, having=Tag) for x, y in points],
        "`raycast`": lambda: [world.raycast((x, y), (x + 120, y + 90)) for x, y in points],
        "`raycast_all`": lambda: [world.raycast_all((x, y), (x + 120, y + 90)) for x, y in points],
        "`sweep`": lambda: [world.sweep(one, 120, 90) for one in some],
        "`touching`": lambda: [world.touching(one) for one in some],
        "`slope_under`": lambda: [world.slope_under(one) for one in some],
        "`single`": lambda: [world.single(Tag) for _ in some],
        "`drop_through`": lambda: [world.drop_through(one) for one in some],
        "`teleport`": lambda: [world.teleport(*home) for home in homes],
        "`resize`": lambda: [world.resize(one, 12, 12) for one in some],
        "`move`": lambda: [world.move(one, way, 0) for one in some[::2] for way in (3, -3)],
    }
    for name, call in calls.items():
        yield name, call, lambda: [tree.query_ball_point(point, 60) for point in points]


def state_calls(pair):
    world = pair.world
    values = [Health() for _ in range(8 * len(pair.places))]
    start = world.snapshot()
    world.save(FILE)

    def stir():
        world.get(1, Position).x += 1

    for name, call in {
        "`snapshot`": lambda: stir() or world.snapshot(),
        "`restore`": lambda: stir() or world.restore(start),
        "`digest`": lambda: stir() or world.digest(),
        "`diff`": lambda: stir() or world.diff(start),
        "`save`": lambda: world.save(FILE),
        "`load`": lambda: World.load(FILE, components=[Health]),
    }.items():
        yield name, call, partial(pickle.dumps, values)


def array_calls(pair):
    world = pair.world
    (ids, values), rows = world.arrays(Position), world.query(Position)
    for name, call in {
        "`arrays`": lambda: world.arrays(Position),
        "`arrays` of a user's class": lambda: world.arrays(Health),
        "`assign`": lambda: world.assign(ids, Position, values),
        "`pairs`": lambda: world.pairs(60),
        "`spawn_many`, in a new world": lambda: World().spawn_many((Position, values)),
    }.items():
        yield name, call, lambda: np.array([(place.x, place.y) for _, (place,) in rows])


def to_and_fro(x, y):
    return ecs.PathFollow([ecs.PathNode(x, y), ecs.PathNode(x + 16, y)], speed=30)


def attached(world, x, y):
    return Attach(world.spawn(Position(x, y), Velocity(6, 0)), 0, 0), AABB(4, 4)


BLINK = {"idle": ecs.Clip([0, 1])}
FEATURES = {
    "drifting points": lambda world, x, y: (Position(x, y), Velocity(6, 0)),
    "moving bodies": lambda world, x, y: (*body(x, y), Velocity(6, 0)),
    "moving sensors": lambda world, x, y: (Position(x, y), AABB(4, 4), Velocity(6, 0), Sensor()),
    "moving hazards": lambda world, x, y: (Position(x, y), AABB(4, 4), Velocity(6, 0), ecs.Hazard()),
    "characters": lambda world, x, y: (*body(x, y), ecs.Character(), ecs.Controls(x=0.1)),
    "platforms on paths": lambda world, x, y: (AABB(16, 4), ecs.Kinematic(), to_and_fro(x, y)),
    "platforms by velocity": lambda world, x, y: (
        Position(x, y),
        AABB(16, 4),
        ecs.Kinematic(),
        Velocity(6, 0),
    ),
    "walkers": lambda world, x, y: (Position(x, y), ecs.Walk((x // 16 + 20, y // 16), 6)),
    "attachments": attached,
    "zones": lambda world, x, y: (Position(x, y), AABB(16, 16), ecs.Zone(drag=1)),
    "timers": lambda world, x, y: (ecs.Timer(1e6),),
    "clips that report": lambda world, x, y: (Position(x, y), ecs.Animation((8, 8), BLINK, report=True)),
}


def ticks(pair):
    """The floor is a plain esper system that adds to the position of as many entities."""
    cells = math.isqrt(len(pair.places)) * SPACING // 16 + 40

    def plain_system():
        for _, (health,) in esper.get_components(Health):
            health.shield += 0.5

    for name, make in FEATURES.items():
        world = World(TileMap.from_text("\n".join(["." * cells] * cells)), top_down=True)
        for x, y in pair.places:
            world.spawn(*make(world, x, y))
        yield f"A tick of {name}", world.step, plain_system


def making():
    """The floor is a plain dataclass with as many fields."""
    for kind, arguments in (Position, (1, 2)), (AABB, (8, 8)), (Body, ()), (Sensor, ()), (Sprite, ()):
        fields = [(field.name, object, 0) for field in dataclasses.fields(kind)]
        plain = dataclasses.make_dataclass("Plain", fields)
        yield (
            f"Making a `{kind.__name__}`",
            lambda kind=kind, arguments=arguments: [kind(*arguments) for _ in range(CALLS)],
            lambda plain=plain, arguments=arguments: [plain(*arguments) for _ in range(CALLS)],
        )


def steps():
    empty, busy = World(), World()
    busy.add_system(lambda world, dt: None)
    yield (
        "A step of an empty world with one system",
        lambda: [busy.step() for _ in range(CALLS)],
        lambda: [empty.step() for _ in range(CALLS)],
    )


def events():
    world, heard = World(), []
    world.on(ecs.Signal, heard.append)
    hear = partial(list.append, heard)
    esper.set_handler("signal", hear)
    signal = ecs.Signal(1, "go")
    yield (
        "`emit`, and a handler",
        lambda: ([world.emit(signal) for _ in range(CALLS)], world.step(), heard.clear()),
        lambda: ([esper.dispatch_event("signal", signal) for _ in range(CALLS)], heard.clear()),
    )
    esper.remove_handler("signal", hear)


# The cases, their peer, and how many calls one timing makes.
GROUPS = [
    (entity_calls, "plain esper", CALLS),
    (loops, "plain esper", 1),
    (place_calls, "a k-d tree's query", CALLS),
    (state_calls, "pickling as many components", 1),
    (array_calls, "an array from a loop", 1),
    (ticks, "a bare esper system", 1),
]
SIZELESS = [(making, "a plain dataclass"), (steps, "one with none"), (events, "esper's events")]


def measure(cases, peer_name, calls, wanted, suffix=""):
    for name, ours, peer in cases:
        if not wanted or any(word in name for word in wanted):
            ours, peer = race(timed(ours), timed(peer), calls=3, rounds=7)
            yield Row(name + suffix, ours * 1000 / calls, peer_name, peer * 1000 / calls, unit="µs")


def rows(wanted):
    found = [row for cases, peer_name in SIZELESS for row in measure(cases(), peer_name, CALLS, wanted)]
    for count, (cases, peer_name, calls) in itertools.product(SIZES, GROUPS):
        found += measure(cases(Pair(count)), peer_name, calls, wanted, f", among {count:,}")
        plain = esper.current_world
        esper.switch_world("default")
        esper.delete_world(plain)
    return sorted(found, key=lambda row: row.peer / row.ours)


if __name__ == "__main__":
    report(rows(sys.argv[1:]))
