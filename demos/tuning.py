"""A headless batch finds the lowest jump that clears a wall, and the window shows the contest.

Each lane has a runner with a different `jump_height`. `compare` runs the same lanes with no window.
"""

from typing import Any

import esper

from ecs_platforms import AABB, Character, Contacts, Controls, Position, Sprite, TileMap, Velocity, World
from ecs_platforms.headless import run_batch
from ecs_platforms.systems import ControlSystem

from ._widgets import caption, display, run

LANE = ["#......................#"] * 3 + ["#...........#..........#"] * 3 + ["#" * 24]
WALL_X = 12 * 16
HEIGHTS = (24, 40, 56)
ABOUT = "Three jump heights were tried in a batch without a window. Green is the one that cleared the wall."


class RunnerSystem(esper.Processor):
    """Runs right, and jumps at a wall."""

    def process(self, dt: float) -> None:
        for _, (controls, contacts, velocity) in esper.get_components(Controls, Contacts, Velocity):
            controls.x, controls.y = 1.0, 0.0
            controls.jump = (contacts.bottom and contacts.right) or velocity.y < 0


def lanes(heights: tuple[float, ...], colors: tuple[str, ...], seed: int = 0) -> World:
    world = World(TileMap.from_text("\n".join(LANE * len(heights))), seed=seed)
    world.add_system(RunnerSystem(), before=ControlSystem)  # so that the keyboard changes nothing
    for lane, (height, color) in enumerate(zip(heights, colors, strict=True)):
        start = Position(world.random.randrange(16, 96), ((lane + 1) * len(LANE) - 2) * 16)
        world.spawn(start, AABB(12, 16), Character(jump_height=height), Sprite(color=color))
    return world


def attempt(seed: int, jump_height: float) -> dict[str, bool]:
    world = lanes((jump_height,), ("white",), seed)
    world.step(180)
    return {"cleared": world.query(Position)[0][1][0].x > WALL_X}


def compare() -> list[dict[str, Any]]:
    """The runs are too short to be worth more processes."""
    return run_batch(attempt, seeds=range(2), grid={"jump_height": HEIGHTS}, workers=0, progress=False)


def build() -> World:
    rows = compare()
    cleared = [all(row["cleared"] for row in rows if row["jump_height"] == height) for height in HEIGHTS]
    return lanes(HEIGHTS, tuple("springgreen" if good else "tomato" for good in cleared))


def play(world: World, **options: Any) -> None:
    def explain(frame: display.Frame) -> None:
        for _, (character, position) in world.query(Character, Position):
            x, y = frame.camera.to_screen(position.x, position.y)
            frame.write(f"{character.jump_height:g} px", x - 14, y - 22)
        caption(frame, ABOUT)

    camera = display.Camera(bounds=(0, 0, 384, 350))  # with room for the caption
    run(world, options, title="Tuning", camera=camera, on_frame=explain)
