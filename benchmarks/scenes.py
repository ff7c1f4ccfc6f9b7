"""Scenes that the benchmarks and the tests share."""

import random
from dataclasses import dataclass, field

import esper

from ecs_platforms import (
    AABB,
    Action,
    Animation,
    Blocked,
    Body,
    Character,
    Clip,
    Contacts,
    Controls,
    Easing,
    Elevation,
    Entered,
    Facing,
    Flock,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Respawn,
    Sensor,
    Sprite,
    Tile,
    TileMap,
    Timer,
    Velocity,
    Walk,
    WallFollow,
    World,
    spawn_boids,
    steering,
)
from ecs_platforms.systems import PhysicsSystem

ROOM_COLUMNS, ROOM_ROWS, TILE = 20, 8, 16
ROOM_WIDTH, ROOM_HEIGHT = ROOM_COLUMNS * TILE, ROOM_ROWS * TILE
BOX = (14, 24)
PLATFORM = (48, 8)


def room_corners(bodies):
    """Return the top-left corner of each room, ten bodies to a room, laid out in a square."""
    count = bodies // 10
    across = max(1, round(count**0.5))
    return [(index % across * ROOM_WIDTH, index // across * ROOM_HEIGHT) for index in range(count)]


def box_places(left, top):
    return [(left + 24 + 28 * index, top + ROOM_HEIGHT - TILE - BOX[1]) for index in range(10)]


def platform_track(left, top):
    return (left + 32, top + 48), (left + ROOM_WIDTH - 32 - PLATFORM[0], top + 48)


def rooms(bodies, *extras, top_down=False):
    """Return a world of walled rooms, each with ten boxes and a moving platform, and the boxes' ids."""
    corners = room_corners(bodies)
    columns = max(left for left, _ in corners) // TILE + ROOM_COLUMNS
    rows = max(top for _, top in corners) // TILE + ROOM_ROWS
    wall = [Tile.SOLID] * columns
    inside = [Tile.SOLID, *[Tile.EMPTY] * (ROOM_COLUMNS - 2), Tile.SOLID] * (columns // ROOM_COLUMNS)
    world = World(
        TileMap.from_rows([wall, *[inside] * (ROOM_ROWS - 2), wall] * (rows // ROOM_ROWS), TILE),
        top_down=top_down,
    )
    boxes = []
    for corner in corners:
        nodes = [PathNode(*end) for end in platform_track(*corner)]
        world.spawn(AABB(*PLATFORM), Kinematic(), PathFollow(nodes, speed=60))
        for place in box_places(*corner):
            boxes.append(world.spawn(Position(*place), AABB(*BOX), Body(), *(make() for make in extras)))
    return world, boxes


def urges(count, seed=0):
    """Yield, for each tick, (box index, walking speed, whether to jump) for a tenth of the boxes."""
    rng = random.Random(seed)
    while True:
        for turn in range(10):
            yield [
                (index, rng.choice((-90.0, -60.0, 60.0, 90.0)), rng.random() < 0.3)
                for index in range(turn, count, 10)
            ]


YARD = r"""
    ########################
    #......................#
    #......................#
    #..----.........----...#
    #......................#
    #......................#
    #......................#
    #........./##\.........#
    #......../####\......H.#
    ########################
"""


def busy(seed=0, bodies=24, top_down=False):
    """Return a world with a little of everything, driven by its own random generator."""
    world = World(TileMap.from_text(YARD), seed=seed, top_down=top_down)
    rng = world.random
    loop = [
        PathNode(24, 100, delay=0.2),
        PathNode(90, 70, easing=Easing.COSINE),
        PathNode(60, 30, easing=Easing.ELASTIC_OUT),
    ]
    world.spawn(AABB(40, 6), Kinematic(), PathFollow(loop, speed=70, repeat=Repeat.LOOP))
    press = [
        PathNode(280, 40, delay=0.7, easing=Easing.QUADRATIC, duration_scale=0.3),
        PathNode(280, 124, delay=0.1),
    ]
    world.spawn(AABB(32, 20), Kinematic(), PathFollow(press, speed=65))
    lift = [PathNode(330, 138), PathNode(330, 30, easing=Easing.BOUNCE_OUT)]
    world.spawn(AABB(36, 4), Kinematic(one_way=True), PathFollow(lift, speed=47.3))
    world.spawn(Position(120, 20), AABB(20, 8), WallFollow(85))
    for index in range(bodies):
        place = Position(20 + rng.random() * 330, 20 + rng.random() * 60)
        body = Body(pushable=index % 3 == 0, max_fall_speed=400)
        entity = world.spawn(
            place, AABB(8 + index % 7, 10 + index % 5), body, Velocity(rng.random() * 200 - 100, 0)
        )
        if index % 2:
            world.add(entity, Character())
            world.add(entity, Respawn(180, 30))
    return world


def mixed(seed=0, bodies=24, top_down=False):
    """Return the busy scene with triggers, actions, walkers and boids too, and gaps in its ids."""
    world = busy(seed, bodies, top_down)
    world.despawn(5)
    world.tiles[3, 8] = Tile.HAZARD
    world.tiles[6, 9] = Tile(solid=Tile.SOLID.solid, conveyor=-35)
    world.spawn(Position(200, 90), AABB(50, 30), Sensor(), Timer(2.5), Sprite(color=(1, 2, 3)))
    chain = [Action.stop(1, after=0.4), Action.start(1), Action.signal("go", before=0.2)]
    world.spawn(
        AABB(9, 9), Sensor(), PathFollow([PathNode(30, 130), PathNode(140, 130, on_arrive=chain)], 110)
    )
    world.spawn(Position(24, 24), Walk((22, 8), 45), Facing(), Elevation())
    world.spawn(Position(336, 16), AABB(16, 6), Kinematic(), Walk((2, 7), 31, when_blocked=Blocked.WAIT))
    settings = Flock(30, 80, target=6, partitions=2)
    settings.rules = [*settings.rules, steering.Wander()]
    spawn_boids(world, world.spawn(settings), 6)
    return world


def stir(world):
    """Give a few of a world's characters new controls."""
    for _, (controls,) in world.query(Controls):
        if world.random.random() < 0.08:
            controls.x = world.random.random() * 3 - 1.5
            controls.y = world.random.random() * 1.6 - 0.8
            controls.jump = world.random.random() < 0.5


@dataclass
class Health:
    points: int = 3
    shield: float = 0.0


@dataclass
class Loot:
    kind: str = "coin"
    worth: int = 1


def game():
    """Return 200 entities as a level of a game has them, with sprites, sensors and code of its own."""
    world = World(TileMap.from_text("\n".join([*["#" + "." * 198 + "#"] * 11, "#" * 200])))
    world.spawn(Position(24, 160), AABB(12, 16), Character(), Sprite(color="tomato"), Health())
    for index in range(9):
        nodes = [PathNode(100 + 320 * index, 60), PathNode(220 + 320 * index, 90)]
        world.spawn(AABB(48, 8), Kinematic(), PathFollow(nodes, 40), Sprite(color="tan"))
    for index in range(40):
        world.spawn(Position(60 + 76 * index, 160), AABB(14, 16), Body(), Sprite(color="plum"), Health())
    for index in range(30):
        world.spawn(
            Position(98 + 76 * index, 160), AABB(16, 16), Body(pushable=True), Sprite(), Loot("crate")
        )
    for index in range(120):
        world.spawn(Position(40 + 26 * index, 120), AABB(8, 8), Sensor(), Sprite(color="gold"), Loot())
    world.add_system(Patrol(), before=PhysicsSystem)
    return world


class Patrol(esper.Processor):
    def process(self, dt):
        for _, (_, velocity, contacts) in esper.get_components(Health, Velocity, Contacts):
            if velocity.x == 0:
                velocity.x = -30 if contacts.right else 30


@dataclass
class Mind:
    mood: str = "calm"
    clock: float = 0.0
    seen: list = field(default_factory=list)


@dataclass(slots=True)
class Shot:
    ticks_left: int = 40


WALKING = {"walk": Clip([0, 1, 2]), "hurt": Clip([3], loop=False)}


def dungeon():
    """Return 200 entities seen from above, of which 80 move, each with clips and components of the user's."""
    world = World(
        TileMap.from_text("\n".join(["#" * 60, *["#" + "." * 58 + "#"] * 38, "#" * 60])), top_down=True
    )

    def spawn(index, *components):
        place, looks = Position(30 + 44 * (index % 20), 30 + 58 * (index // 20)), Sprite(image="sheet.png")
        world.spawn(place, AABB(12, 12), looks, Animation((16, 16), WALKING), *components)

    spawn(0, Character(), Health())
    for index in range(1, 200):
        if index % 5 < 2:
            spawn(index, Body(bounce=1), Velocity(20 + index % 30, 45 - index % 70), Health(), Mind())
        else:
            spawn(index, Sensor(), Loot(worth=index))

    def think(world, dt):
        for _, (mind,) in world.query(Mind):
            mind.clock += dt

    def notice(event):
        if world.has(event.other, Mind):
            world.get(event.other, Mind).seen[:] = [event.entity]

    world.add_system(think)
    world.on(Entered, notice)
    return world


def shooter():
    """Return 200 entities, of which one is spawned at random and one despawned in every other tick."""
    world = game()
    for entity, _ in world.query(Sensor)[:20]:
        world.despawn(entity)

    def shoot(world):
        if world.tick % 2:
            aim = Velocity(300, world.random.uniform(-30, 30))
            world.spawn(Position(30, 100), AABB(4, 4), aim, Sensor(), Sprite(color="white"), Shot())
        for entity, (shot,) in world.query(Shot):
            shot.ticks_left -= 1
            if not shot.ticks_left:
                world.despawn(entity)

    world.add_system(shoot)
    return world
