"""Hypothesis strategies for whole worlds, drawn as plain data so that one can be built twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st

from .. import (
    AABB,
    Action,
    Animation,
    Attach,
    Body,
    Character,
    Clip,
    Contacts,
    Controls,
    Easing,
    Facing,
    Hazard,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Respawn,
    Sensor,
    Tile,
    TileMap,
    Timer,
    Unpausable,
    Velocity,
    Walk,
    World,
    Zone,
)
from ..systems import TICK

SIZE = 8  # px a tile: small, so that the pixel oracle is quick
COLUMNS, ROWS = 14, 10
SOLID_TILES = [
    Tile.SOLID,
    Tile.SLOPE_UP,
    Tile.SLOPE_DOWN,
    Tile.CEILING_UP,
    Tile.CEILING_DOWN,
    Tile.HALF,
    Tile(solid=[[(0, 1), (1, 0.5), (1, 1)]]),
    Tile(solid=[[(0.25, 0.25), (0.5, 0.25), (0.5, 0.75), (0.25, 0.75)]]),
]
ALL_TILES = [
    *SOLID_TILES,
    Tile.ONE_WAY,
    Tile(one_way=Tile.SLOPE_UP.solid),
    Tile.LADDER,
    Tile.HAZARD,
    Tile(solid=Tile.SOLID.solid, conveyor=90),
    Tile(solid=Tile.SOLID.solid, friction=0.1, bounce=0.5),
    Tile(solid=Tile.HALF.solid, spring=200),
]

ROLES: dict[str, Callable[[], object]] = {
    "sensor": lambda: Sensor(platforms=True, sensors=True),
    "hazard": Hazard,
    "platform": Kinematic,
}
CHAINS: dict[str, Callable[[Action, float], list[Action]]] = {  # each is given a move, and its time
    "move": lambda move, _: [move, Action.signal("there")],
    "shuttle": lambda move, time: [Action.repeat([move, Action.tween(Position, time, x=40, after=0.02)])],
    "answer": lambda move, _: [Action.wait_for("there"), move],
    "obey": lambda move, _: [Action.repeat([Action.wait_for_press("act"), move], 3)],
    "grow": lambda _, time: [Action.tween(AABB, time, width=9, before=0.05), Action.add(Timer(time))],
}
SPAWNED = Body, Body, Kinematic, Hazard

xs = st.integers(SIZE, SIZE * (COLUMNS - 2))
ys = st.integers(SIZE, SIZE * (ROWS - 2))
speeds = st.sampled_from([0, 0, 17, -17, 60, -60, 133, -133, 480, -480, 3000, -3000, 1e5, -1e5])


def cells(tiles: Sequence[Tile] = ALL_TILES) -> st.SearchStrategy[list[tuple[tuple[int, int], Tile]]]:
    places = st.tuples(st.integers(1, COLUMNS - 2), st.integers(1, ROWS - 2) | st.just(ROWS - 2))
    return st.lists(st.tuples(places, st.sampled_from(tiles)), max_size=16)


def room(changes: Sequence[tuple[tuple[int, int], Tile]]) -> TileMap:
    inside = "#" + "." * (COLUMNS - 2) + "#"
    tiles = TileMap.from_text("\n".join(["#" * COLUMNS, *[inside] * (ROWS - 2), "#" * COLUMNS]), SIZE)
    for cell, tile in changes:
        tiles[cell] = tile
    return tiles


def body_components(body: tuple[Any, ...]) -> list[object]:
    x, y, width, height, vx, vy, options, extra = body
    parts: list[object] = [Position(x, y), AABB(width, height), Body(**options), Velocity(vx, vy)]
    if extra == "character":
        parts.append(Character(ledge_grab=x % 2, wall_jump=True, wall_slide_speed=30 if y % 2 else None))
    elif extra == "respawn":
        parts.append(Respawn(x, y))
    return parts


@dataclass
class Plan:
    """A world as plain data."""

    _cells: list[Any]
    _bodies: list[Any]
    _platforms: list[Any]
    _pokes: list[Any]
    _zones: Sequence[Any] = ()
    _top_down: bool = False
    _attachments: Sequence[Any] = ()
    _walkers: Sequence[Any] = ()
    _clips: Sequence[Any] = ()
    _systems: Sequence[Any] = ()
    _scripts: Sequence[Any] = ()

    def build(self) -> World:
        world = World(room(self._cells), top_down=self._top_down)
        for components in self._entities():
            world.spawn(*components)
        for (column, row), goal, size, speed, options in self._walkers:
            place, walk = (
                Position(SIZE * column + 1, SIZE * row + 1),
                Walk(goal, speed, patience=0.3, **options),
            )
            world.spawn(place, AABB(size, size), Body(gravity_scale=0), walk)
        for index, fps, loop in self._clips:
            bodies = world.query(Body)
            clips = {"idle": Clip([0, 1, 2], fps, loop=loop, signals={1: "step"}), "run": Clip([3, 4], fps)}
            world.add(bodies[index % len(bodies)][0], Animation((8, 8), clips))
        for index, x, y, size, role in self._attachments:
            parents = world.query(AABB)
            parent = parents[index % len(parents)][0]
            way = {"turn": True} if index % 4 == 3 else {"mirror": True}
            if "turn" in way and world.has(parent, Character):
                world.add(parent, Facing())
            world.spawn(Attach(parent, x, y, **way), AABB(size, size + 2 * (index % 8 == 7)), ROLES[role]())
        return world

    def add_systems(self, world: World) -> World:
        """Give a world systems and scripts that do what a game might do during a tick, at any point of it."""
        for system in self._systems:
            _add_writer(world, *system)
        self._add_scripts(world)
        return world

    def _add_scripts(self, world: World) -> None:
        """They are state, so an empty world gets them with the rest, from a restore."""
        boxes = world.query(Contacts, without=Attach)
        for index, name, seconds, easing, x, y, unpausable in self._scripts if boxes else ():
            entity = boxes[index % len(boxes)][0]
            world.start(
                entity, CHAINS[name](Action.tween(Position, seconds, easing=easing, x=x, y=y), seconds)
            )
            if unpausable:
                world.add(entity, Unpausable())

    def _entities(self) -> list[list[object]]:
        platforms: list[list[object]] = [
            [AABB(width, height), Kinematic(**options), PathFollow(nodes, speed, repeat)]
            for width, height, options, nodes, speed, repeat in self._platforms
        ]
        zones: list[list[object]] = [
            [Position(x, y), AABB(width, height), Zone(**options)]
            for x, y, width, height, options in self._zones
        ]
        return platforms + [body_components(body) for body in self._bodies] + zones

    def poke(self, world: World) -> None:
        """Do what a game might do between two ticks."""
        if not self._pokes:
            return
        action, index, a, b = self._pokes[world.tick % len(self._pokes)]
        bodies = world.query(Body, Velocity)
        entity, (body, velocity) = bodies[index % len(bodies)]
        if action == "steer" and world.has(entity, Controls):
            world.add(entity, Controls(a, b, a > b, held=["act"] * (a > 0)))
        elif action == "steer":
            velocity.x, velocity.y = a, b
        elif action == "pause" and a > b:
            world.pause((1 + index % 3) / 60 * (not world.paused))
        elif action == "drop":
            world.drop_through(entity)
        elif action == "move":
            world.move(entity, a / 60, b / 60)
        elif action == "flip" and a > b:
            body.upside_down = not body.upside_down
        elif action == "throw" and world.has(entity, Character):
            character = world.get(entity, Character)
            (character.dash if index % 2 else character.knock_back)(a, b, time=0.05)


def _add_writer(world: World, place: int, action: str, index: int, a: float, b: float) -> None:
    """Add a system after `place` built-in ones. It keeps no state, so a restore undoes all that it does."""

    def write(world: World) -> None:
        boxes, turn = world.query(Contacts, Position), world.tick + index
        entity, (_, position) = boxes[index % len(boxes)]
        beside = boxes[turn % len(boxes)][1][1]
        x, y = round(beside.x) + turn % 7 - 3, round(beside.y) + turn % 5 - 2
        if action == "nudge":  # over 61, a fraction is never exactly a half
            position.x += max(-480, min(a, 480)) / 61
            position.y += max(-480, min(b, 480)) / 61
        elif action == "move" and world.has(entity, Body):
            world.move(entity, a / 60, b / 60)
        elif turn % 3:
            return
        elif action == "write":
            position.x, position.y = x + 0.25, y
        elif action == "teleport":
            world.teleport(entity, x, y, riders=a > b)
        elif action == "spawn" and len(boxes) < 24:
            world.spawn(Position(x, y), AABB(1 + turn % 9, 1 + turn % 7), SPAWNED[turn // 3 % 4]())
        elif action == "despawn" and len(world.query(Body)) > 1:
            world.despawn(entity)
        elif action == "resize":
            world.add(entity, AABB(1 + turn % 11, 1 + turn % 8))
        elif action == "tile" and (cell := world.tiles.cell_at(x, y)) in world.tiles:
            world.tiles[cell] = Tile.SOLID if turn % 2 else Tile.EMPTY

    world.add_system(write, before=TICK[place] if place < len(TICK) else None)


nodes = st.builds(
    PathNode,
    xs,
    ys,
    delay=st.sampled_from([0.02, 0.1]),
    easing=st.sampled_from(Easing),
    arc=st.sampled_from([0, 0, 0, 90, -200]),
)
routes = st.lists(nodes, min_size=2, max_size=3)
path_speeds = st.sampled_from([20, 60, 170, 600, 5000])
platforms = st.tuples(
    st.integers(2, 40),
    st.integers(1, 16),
    st.sampled_from(
        [
            {},
            {},
            {},
            {"one_way": True},
            {"one_way": True},
            {"bounce": 0.8, "friction": 3},
            {"halt": True},
            {"halt": True},
        ]
    ),
    routes,
    path_speeds,
    st.sampled_from(Repeat),
)
body_options = st.fixed_dictionaries(
    {
        "pushable": st.booleans(),
        "step_height": st.sampled_from([4, 4, 0, 1, 9]),
        "gravity_scale": st.sampled_from([1, 1, 4, 0, -1]),
        "layer": st.sampled_from([1, 1, 1, 2]),
        "mask": st.sampled_from([-1, -1, -1, 1]),
        "report": st.booleans(),
        "bounce": st.sampled_from([0, 0, 0, 0.5, 1]),
        "friction": st.sampled_from([0, 0, 0.5]),
        "upside_down": st.sampled_from([False, False, False, True]),
    }
)
extras = st.sampled_from([None, None, "character", "respawn"])
bodies = st.tuples(xs, ys, st.integers(1, 14), st.integers(1, 14), speeds, speeds, body_options, extras)
pokes = st.tuples(
    st.sampled_from(["steer", "steer", "steer", "drop", "move", "flip", "throw", "pause"]),
    st.integers(0, 9),
    speeds,
    speeds,
)
media = st.sampled_from(
    [{"gravity_scale": 0.3, "drag": 3, "swim": True}, {"push_x": 400}, {"gravity_scale": -1}]
)
zones = st.tuples(xs, ys, st.integers(8, 60), st.integers(8, 60), media)
offsets = st.integers(-12, 12)
roles = st.sampled_from(["sensor", "sensor", "hazard", "platform"])
attachments = st.tuples(st.integers(0, 16), offsets, offsets, st.integers(1, 16), roles)
inner_cells = st.tuples(st.integers(1, COLUMNS - 2), st.integers(1, ROWS - 2))
walk_options = st.sampled_from([{}, {}, {"avoid": True}, {"any_angle": True}])
walkers = st.tuples(inner_cells, inner_cells, st.sampled_from([6, 6, 3, 11]), path_speeds, walk_options)
clips = st.tuples(st.integers(0, 9), st.sampled_from([7, 20, 200]), st.booleans())
places_in_tick = st.integers(0, len(TICK)) | st.just(len(TICK))
writes = st.sampled_from(
    ["nudge", "nudge", "write", "teleport", "spawn", "despawn", "move", "resize", "tile"]
)
systems = st.tuples(places_in_tick, writes, st.integers(0, 9), speeds, speeds)
scripts = st.tuples(
    st.integers(0, 16),
    st.sampled_from(list(CHAINS)),
    st.sampled_from([0, 0.07, 0.3]),
    st.sampled_from(Easing),
    xs,
    ys,
    st.booleans(),
)
extras_of_a_game: dict[str, Any] = {
    "_attachments": st.lists(attachments, max_size=3),
    "_walkers": st.just(()) | st.lists(walkers, max_size=6),
    "_clips": st.lists(clips, max_size=2),
    "_systems": st.just(()) | st.lists(systems, max_size=4),
    "_scripts": st.just(()) | st.lists(scripts, max_size=4),
}
scatters = st.builds(
    Plan,
    cells(),
    st.lists(bodies, min_size=1, max_size=10),
    st.lists(platforms, max_size=4),
    st.lists(pokes, max_size=7),
    st.lists(zones, max_size=1),
    **extras_of_a_game,
)

# Things that are scattered at random seldom line up, so these scenes line them up.

FLOOR = SIZE * (ROWS - 1)
seldom = st.sampled_from([False, False, False, True])
sizes = st.tuples(st.integers(2, 14), st.integers(2, 14))


@st.composite
def _stacks(draw: st.DrawFn, left: int, most: int) -> list[Any]:
    """Unequal boxes side by side on the floor, some with a load on top."""
    row = []
    for width, height in draw(st.lists(sizes, min_size=1, max_size=most)):
        row.append((left, FLOOR - height, width, height, 0, 0, {"pushable": not draw(seldom)}, None))
        if load := draw(st.sampled_from([3, 0, 0, 8])):
            row.append((left, FLOOR - height - load, width, load, 0, 0, {"pushable": draw(seldom)}, None))
        left += width + draw(st.sampled_from([0, 0, 2]))
    return row


@st.composite
def ramps(draw: st.DrawFn) -> Plan:
    """A wall pushes a row up a slope."""
    row = draw(_stacks(SIZE + 2, 3))
    foot, height = max(x + width for x, _, width, *_ in row) // SIZE + 1, draw(st.integers(1, 3))
    hill = [
        ((column, ROWS - 2 - level), Tile.SLOPE_UP if column == foot + level else Tile.SOLID)
        for level in range(height)
        for column in range(foot + level, COLUMNS - 1)
    ]
    sweep = [PathNode(SIZE, SIZE), PathNode(SIZE * (COLUMNS - 4), SIZE)]
    wall: Any = (
        2,
        FLOOR - SIZE,
        {"halt": draw(seldom)},
        sweep,
        draw(st.sampled_from([170, 240, 600])),
        Repeat.ONCE,
    )
    return Plan(hill, row, [wall], [])


@st.composite
def shoves(draw: st.DrawFn) -> Plan:
    """One body walks into crates that carry loads, and may be tall enough to meet both."""
    row = draw(_stacks(3 * SIZE, 4))
    height, speed = draw(st.sampled_from([24, 12, 4])), draw(st.sampled_from([60, 133, 480]))
    walker: Any = (2 * SIZE - 2, FLOOR - height, SIZE, height, speed, 0, {}, None)
    return Plan([], [walker, *row], draw(st.lists(platforms, max_size=1)), [("steer", 0, speed, 0)])


@st.composite
def traps(draw: st.DrawFn) -> Plan:
    """A press crushes a body, which respawns where other platforms come and go."""
    x, (width, height) = draw(st.integers(2 * SIZE, SIZE * (COLUMNS - 4))), draw(sizes)
    victim: Any = (x, FLOOR - height, width, height, 0, 0, {}, "respawn")
    stroke = [PathNode(x - SIZE, 2 * SIZE), PathNode(x - SIZE, FLOOR - 4 * SIZE, delay=0.02)]
    press: Any = (
        4 * SIZE,
        4 * SIZE,
        {"halt": draw(seldom)},
        stroke,
        draw(st.sampled_from([170, 600, 5000])),
        Repeat.PING_PONG,
    )
    return Plan(
        [], [victim, *draw(st.lists(bodies, max_size=3))], [press, *draw(st.lists(platforms, max_size=3))], []
    )


plans = st.one_of(scatters, scatters, scatters, ramps(), shoves(), traps())

# Worlds that are seen from above

TOP_DOWN_TILES = [
    *ALL_TILES,
    Tile(conveyor=90),
    Tile(conveyor=20, conveyor_y=-70),
    Tile(friction=0.1),
    Tile(friction=3),
]
WALLS: list[dict[str, Any]] = [{}, {}, {"bounce": 0.8}, {"spring": 150}]
RAFTS: list[dict[str, Any]] = [{"one_way": True}, {"one_way": True, "conveyor_y": 50, "friction": 3}]

lengths = st.integers(2, 30)
walls_and_rafts = st.tuples(
    lengths, lengths, st.sampled_from(WALLS + RAFTS), routes, path_speeds, st.sampled_from(Repeat)
)
top_down_scatters = st.builds(
    Plan,
    cells(TOP_DOWN_TILES),
    st.lists(bodies, min_size=1, max_size=10),
    st.lists(walls_and_rafts, max_size=4),
    st.lists(pokes, max_size=7),
    st.lists(zones, max_size=1),
    st.just(True),
    **extras_of_a_game,
)


@st.composite
def huddles(draw: st.DrawFn) -> Plan:
    """Bodies stand shoulder to shoulder, perhaps on a raft, where walls and each other push them."""
    left, top = draw(st.integers(2 * SIZE, 6 * SIZE)), draw(st.integers(2 * SIZE, 4 * SIZE))
    speeds = st.sampled_from([0, 0, 0, 47, -60, 133, -200])
    huddle, y = [], top
    for row in draw(st.lists(st.lists(sizes, min_size=1, max_size=3), min_size=1, max_size=3)):
        x = left + draw(st.integers(0, 4))
        for width, height in row:
            options = {"pushable": draw(st.booleans()), "report": draw(st.booleans())}
            huddle.append((x, y, width, height, draw(speeds), draw(speeds), options, None))
            x += width
        y += max(height for _, height in row)
    course = [PathNode(left, top), PathNode(draw(xs), draw(ys))]
    raft: Any = (40, 30, draw(st.sampled_from(RAFTS)), course, draw(path_speeds), Repeat.PING_PONG)
    movers = [raft] * draw(st.integers(0, 1)) + draw(st.lists(walls_and_rafts, max_size=2))
    return Plan(draw(cells(TOP_DOWN_TILES)), huddle, movers, draw(st.lists(pokes, max_size=7)), (), True)


top_down_plans = st.one_of(top_down_scatters, huddles())
