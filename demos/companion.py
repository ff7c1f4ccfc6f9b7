"""Click anywhere, and a companion finds its way there by lift, ladder and jump.

All of the planning is the one `Walk` in `send`.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any, cast

from ecs_platforms import (
    AABB,
    Animation,
    Character,
    Clip,
    Easing,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Respawn,
    Sprite,
    Tile,
    TileMap,
    Walk,
    WalkFinished,
    World,
    load_level,
)

from ._widgets import caption, clicks, display, pygame, run

LEVEL = """
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................
    ..................................GGGGGG
    GGGGG...........GGGG..............GGGGGG
    GGGGG............GG.................GGGG
    GGG.....................................
    ........................................
    ........................................
    ...............................######H##
    ...............................######H##
    ---..................................H..
    .....................................H..
    .................GGGG................H..
    ..................GG.................H..
    .....................................H..
    GGGGGGGG......................GGGGGGGGGG
    GGGGGGGG~~~~~~~~~~~~~~~~~~~~~~GGGGGGGGGG
    GGGGGGGG~~~~~~~~~~~~~~~~~~~~~~GGGGGGGGGG
    GGGGGGGG~~~~~~~~~~~~~~~~~~~~~~GGGGGGGGGG
"""
SCENERY = Path(__file__).parent / "assets" / "companion.tmx"  # art/make.py paints it from LEVEL
LEGEND = {"G": Tile.SOLID, "~": Tile.HAZARD}
START = (34, 288)
FIRST_GOAL = (36, 18)
LIFTS = [  # the speed, and the top-left corners that it goes round
    (60, [(80, 288), (80, 112)]),
    (70, [(208, 296), (132, 296)]),
    (55, [(144, 104), (204, 136)]),
    (75, [(428, 296), (340, 280)]),
    (65, [(336, 112), (416, 96), (416, 200), (336, 200)]),
    (45, [(492, 168), (492, 96)]),
]
CREAM, GOLD, INK = "#fff4d6", "#ffd453", "#1d1530"
TICKS_A_DOT = 3
ABOUT = "The companion plans its own way by lift, ladder and jump. The dots are its plan."

Cell = tuple[int, int]


def build() -> World:
    world = World(TileMap.from_text(LEVEL, legend=LEGEND))
    world.scenery = load_level(SCENERY).build().scenery
    for speed, corners in LIFTS:
        nodes = [PathNode(x, y, delay=0.4, easing=Easing.COSINE) for x, y in corners]
        follow = PathFollow(nodes, speed, Repeat.LOOP)
        world.spawn(AABB(48, 8), Kinematic(one_way=True), follow, Sprite(image="lift.png"))
    fall = [
        PathNode(528, 224, delay=0.9, easing=Easing.CUBIC, duration_scale=0.4),
        PathNode(528, 272, delay=0.4),
    ]
    world.spawn(AABB(32, 32), Kinematic(), PathFollow(fall, 48), Sprite(image="crusher.png"))
    clips = {
        "idle": Clip([0, 1], fps=2),
        "run": Clip([3, 4, 5], fps=12),
        "jump": Clip([6]),
        "fall": Clip([7]),
        "climb": Clip([8, 9], fps=6),
    }
    looks = Sprite(image="hero.png", z=1), Animation((16, 16), clips)
    hero = world.spawn(Position(*START), AABB(12, 16), Character(), Respawn(*START, on_hazard=True), *looks)
    send(world, hero, FIRST_GOAL)
    return world


def send(world: World, companion: int, goal: Cell) -> None:
    if world.has(companion, Walk):
        world.get(companion, Walk).goal = goal  # it keeps to the old plan until it has the new one
    else:
        world.add(companion, Walk(goal, speed=1))


def perch(tiles: TileMap, x: float, y: float) -> Cell:
    """Return the cell nearest to a point in which one can stand, so that a click need not be exact."""
    cells = [
        (column, row)
        for column in range(tiles.columns)
        for row in range(tiles.rows - 1)
        if tiles[column, row] in (Tile.EMPTY, Tile.LADDER)
        and tiles[column, row + 1] in (Tile.SOLID, Tile.ONE_WAY)
    ]
    return min(cells, key=lambda cell: (16 * cell[0] + 8 - x) ** 2 + (16 * cell[1] + 8 - y) ** 2)


class View:
    """The mouse, and the plan drawn over the level."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.companion = world.single(Character)
        self.outcome = ""
        world.on(WalkFinished, self._finished)

    def update(self, frame: display.Frame) -> None:
        world = self.world
        width, height = frame.surface.get_size()  # the whole level stays in view, so all of it can be clicked
        frame.camera.zoom = max(0.25, min(width // 160, height // 90) / 4)
        for point in clicks(frame):
            send(world, self.companion, perch(world.tiles, *point))
        if pygame.mouse.get_focused():
            _ring(frame, perch(world.tiles, *frame.mouse), CREAM)
        status = self.outcome
        if world.has(self.companion, Walk):
            walk = world.get(self.companion, Walk)
            plan = walk.plan
            self._draw_plan(frame, plan)
            goal = cast(Cell, walk.goal)
            _ring(frame, goal, GOLD)
            ends_there = plan and world.tiles.cell_at(plan[-1][0] + 6, plan[-1][1] + 8) == goal
            status = f"There in {len(plan) / world.tick_rate:.1f} s" if ends_there else "Thinking..."
        for drop, heading, small in ((2, INK, INK), (0, GOLD, CREAM)):  # the shadow first
            frame.write("Click anywhere", 200 + drop, 16 + drop, size=32, color=heading)
            frame.write(status, 200 + drop, 56 + drop, color=small)
        caption(frame, ABOUT, "Click: send it there")

    def _draw_plan(self, frame: display.Frame, plan: list[tuple[int, int]]) -> None:
        """Count from the end, so that the dots stay where they are as the plan is used up."""
        dots = [frame.camera.to_screen(x + 6, y + 8) for x, y in plan[::-TICKS_A_DOT]]
        for color, radius in ((INK, 4), (CREAM, 2)):
            for dot in dots:
                pygame.draw.circle(frame.surface, color, dot, radius)

    def _finished(self, event: WalkFinished) -> None:
        self.outcome = "Here!" if event.reached else "I found no way there"


def _ring(frame: display.Frame, cell: Cell, color: str) -> None:
    center = frame.camera.to_screen(16 * cell[0] + 8, 16 * cell[1] + 8)
    pygame.draw.circle(frame.surface, INK, center, 15, 5)
    pygame.draw.circle(frame.surface, color, center, 14, 3)


def play(world: World, **options: Any) -> None:
    keys = dict.fromkeys(("left", "right", "up", "down", "jump"), ())  # the mouse alone steers it
    camera = display.Camera(zoom=2)
    run(world, options, title="Companion", camera=camera, keys=keys, on_frame=View(world).update)
