"""Build a tower: the mouse carries the next item, the wheel turns it, and a click lets it go.

The score is the height of the settled pile. The item that you hold cannot knock it over.
"""

from __future__ import annotations

import math
from typing import Any

from ecs_platforms import AABB, Grab, Position, Rigid, Sprite, TileMap, World

from ._widgets import caption, display, pygame, run

LEVEL = r"""
    ........########........
    .........######.........
    ..........####..........
    ..........####..........
"""
MIDDLE, GROUND, ABYSS = 192, 0, 400
ITEMS: tuple[tuple[int, int, Any, str], ...] = (
    (64, 12, "box", "#e2b276"),
    (24, 24, "box", "#ff8a66"),
    (32, 32, [(0, 0), (0.4, 0), (0.4, 0.6), (1, 0.6), (1, 1), (0, 1)], "#8be0c8"),
    (40, 20, [(0.25, 0), (0.75, 0), (1, 1), (0, 1)], "#c9a7ff"),
    (40, 24, [(0, 0), (0.2, 0), (0.2, 0.6), (0.8, 0.6), (0.8, 0), (1, 0), (1, 1), (0, 1)], "#ffd166"),
    (18, 18, "circle", "#ff9ecb"),
)
CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
NOTCH = 15  # degrees for each step of the wheel
HEADROOM = 140  # px above the pile at which the next item appears
ABOUT = "Build a tower of rigid items. Its height counts once it has settled."


def build() -> World:
    world = World(TileMap.from_text(LEVEL, tile_size=16))
    take_next(world, 0)
    return world


def take_next(world: World, height: float) -> int:
    width, tall, shape, color = world.random.choice(ITEMS)
    y = GROUND - height - HEADROOM
    position = Position(MIDDLE - width / 2, y - tall / 2)
    return world.spawn(
        position, AABB(width, tall), Rigid(shape=shape), Grab(MIDDLE, y, angle=0), Sprite(color=color)
    )


def settled_height(world: World) -> float | None:
    """Return how far the pile reaches above the ground, or None while any of it moves."""
    top = float(GROUND)
    for entity, (position, size, rigid) in world.query(Position, AABB, Rigid):
        if not world.has(entity, Grab):
            if not rigid.resting:
                return None
            top = min(top, position.y + size.height / 2 - _reach_up(size, rigid))
    return GROUND - top


def _reach_up(size: AABB, rigid: Rigid) -> float:
    if rigid.shape == "circle":
        return size.height / 2
    sin, cos = math.sin(math.radians(rigid.angle)), math.cos(math.radians(rigid.angle))
    points = CORNERS if isinstance(rigid.shape, str) else rigid.shape
    return max((0.5 - x) * size.width * sin + (0.5 - y) * size.height * cos for x, y in points)


class Game:
    def __init__(self, world: World) -> None:
        self.world = world
        self.held = world.single(Grab)
        self.height = self.best = 0.0
        self.pointing = False  # until the mouse first moves, its place is unknown

    def update(self, frame: display.Frame) -> None:
        world = self.world
        self._obey(frame)
        for entity, (position, _) in world.query(Position, Rigid):
            if position.y > ABYSS and entity != self.held:
                world.despawn(entity)
        height = settled_height(world)
        if height is not None:
            self.height, self.best = height, max(self.best, height)
        frame.camera.center = (MIDDLE, GROUND - 60 - max(self.height - 30, 0))
        frame.write(f"Height {self.height:.0f}   Best {self.best:.0f}", 12, 12, size=24)
        caption(frame, ABOUT, "Mouse: carry   Wheel: turn   Click: let go")

    def _obey(self, frame: display.Frame) -> None:
        grab = self.world.get(self.held, Grab)
        for event in frame.events:
            if event.type == pygame.MOUSEMOTION:
                self.pointing = True
            elif event.type == pygame.MOUSEWHEEL:
                grab.angle += NOTCH * event.y
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self.world.remove(self.held, Grab)
                self.held = take_next(self.world, self.height)
                self.pointing = False  # or it would land on the item that was just let go
                return
        if self.pointing:
            grab.x, grab.y = frame.mouse


def play(world: World, **options: Any) -> None:
    bounds = (0, -100_000, 2 * MIDDLE, 100_064)
    camera = display.Camera(zoom=2, center=(MIDDLE, GROUND - 60), bounds=bounds, smoothing=0.4)
    run(world, options, title="Stacking", camera=camera, on_frame=Game(world).update)
