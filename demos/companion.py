"""Click anywhere, and a companion finds its way there by lift, ladder and jump.

All of the planning is the one `Walk` in `_companion_orders.py`. The mouse and the drawn plan are in
`_companion_view.py`.
"""

from pathlib import Path
from typing import Any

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
    World,
    load_level,
)

from ._companion_orders import send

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


def play(world: World, **options: Any) -> None:
    from ecs_platforms import display

    from ._companion_view import View

    usual = {"title": "Companion", "camera": display.Camera(zoom=2), "on_frame": View(world).update}
    no_steering: dict[str, list[str]] = {action: [] for action in ("left", "right", "up", "down", "jump")}
    display.run(world, **{**usual, "keys": no_steering, **options})
