"""Thousands of people leave a building, by the doors that the mouse opens and shuts.

Each is a body with a `Walk` that avoids the others and has all the exits as its goals.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ecs_platforms import (
    AABB,
    COMPILED,
    Blocked,
    Body,
    Position,
    Sprite,
    Tile,
    TileMap,
    Walk,
    WalkFinished,
    World,
)

from ._widgets import caption, clicks, display, fit, pygame, run

TILE, COLUMNS, ROWS = 8, 124, 82
STREET = 4  # cells round the building
PEOPLE = 3000 if COMPILED else 100
WALLS_ACROSS, WALLS_DOWN = (4, 36, 45, 77), (4, 33, 62, 90, 119)  # their rows, and their columns
# Each door's column, row, width and height.
EXITS = ((4, 38, 1, 6), (119, 38, 1, 6), (46, 4, 4, 1), (74, 77, 4, 1), (103, 4, 3, 1), (17, 77, 3, 1))
INNER_DOORS = (
    *((column, row, 3, 1) for column in (17, 46, 74, 103) for row in (36, 45)),
    *((column, row, 1, 2) for column in (33, 62, 90) for row in (19, 60)),
)
PACES = ((34, "#ff9d6b"), (42, "#ffe08a"), (50, "#8be0c8"), (58, "#7dc8ff"))  # px/s, and who has it
ABOUT = "People with four walking speeds make for the nearest open exit, and never overlap."
VIEW = (1280, 720)  # px of the world that the window shows
REACH = 12  # px from a door within which a click counts
SAMPLE = 15  # ticks between the chart's points
POINTS = 240
FLOW_POINTS = 8  # that the flow is averaged over


@dataclass
class Door:
    is_open: bool = True


def cells_of(column: int, row: int, width: int, height: int) -> list[tuple[int, int]]:
    return [(x, y) for x in range(column, column + width) for y in range(row, row + height)]


def beyond(cell: tuple[int, int]) -> tuple[int, int]:
    """Return the cell at the edge of the map that is straight out from an exit's."""
    x, y = cell
    columns, rows = {STREET: 0, WALLS_DOWN[-1]: COLUMNS - 1}, {STREET: 0, WALLS_ACROSS[-1]: ROWS - 1}
    return columns.get(x, x), rows.get(y, y)


OUTSIDE = [beyond(cell) for door in EXITS for cell in cells_of(*door)]


def build(people: int = PEOPLE) -> World:
    world = World(floor_plan(), top_down=True, seed=1)
    world.scenery.background = (22, 24, 38, 255)
    for column, row, width, height in EXITS + INNER_DOORS:
        place, size = Position(column * TILE, row * TILE), AABB(width * TILE, height * TILE)
        set_door(world, world.spawn(place, size, Door(), Sprite(y_sort=False)), True)
    fill(world, people)
    world.on(WalkFinished, lambda event: world.despawn(event.entity))
    return world


def floor_plan() -> TileMap:
    tiles = TileMap(COLUMNS, ROWS, TILE)
    for x, y in cells_of(STREET, STREET, COLUMNS - 2 * STREET, ROWS - 2 * STREET):
        in_hall = WALLS_ACROSS[1] < y < WALLS_ACROSS[2] and STREET < x < WALLS_DOWN[-1]
        if (y in WALLS_ACROSS or x in WALLS_DOWN) and not in_hall:
            tiles[x, y] = Tile.SOLID
    return tiles


def set_door(world: World, door: int, is_open: bool) -> None:
    place, size = world.get(door, Position), world.get(door, AABB)
    for cell in cells_of(*(int(length) // TILE for length in (place.x, place.y, size.width, size.height))):
        world.tiles[cell] = Tile.EMPTY if is_open else Tile.SOLID
    world.get(door, Door).is_open = is_open
    world.get(door, Sprite).color = "#2f9e5b" if is_open else "#ff4d5e"
    caught = [] if is_open else world.overlapping(place.x, place.y, size.width, size.height, having=Walk)
    if caught:  # they would be walled in until it opens
        nearest = sorted(free_places(world), key=lambda free: math.dist(free, (place.x, place.y)))
        for person, (x, y) in zip(caught, nearest, strict=False):
            world.teleport(person, x, y)


def free_places(world: World) -> list[tuple[int, int]]:
    """Return a person's top-left in each of the building's cells that is empty."""
    rooms = cells_of(STREET + 1, STREET + 1, COLUMNS - 2 * STREET - 2, ROWS - 2 * STREET - 2)
    places = [at for _, (_, at) in world.query(Walk, Position)]
    taken = {((at.x + x) // TILE, (at.y + y) // TILE) for at in places for x in (0, 5) for y in (0, 5)}
    return [
        (x * TILE + 1, y * TILE + 1) for x, y in rooms if (x, y) not in taken and not world.tiles[x, y].solid
    ]


def fill(world: World, people: int = PEOPLE) -> None:
    """Bring the building up to that many people."""
    for x, y in world.random.sample(free_places(world), max(people - len(world.query(Walk)), 0)):
        speed, color = world.random.choice(PACES)
        walk = Walk(OUTSIDE, speed, avoid=True, when_blocked=Blocked.WAIT, patience=math.inf)
        world.spawn(Position(x, y), AABB(6, 6), Body(), walk, Sprite(color=color))


class Tools:
    """The doors under the mouse, and the charts."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.inside: dict[int, int] = {}  # by the number of the sample

    def update(self, frame: display.Frame) -> None:
        fit(frame, *VIEW)
        for point in clicks(frame):
            self.toggle_door_at(*point)
        if any(event.type == pygame.KEYDOWN and event.key == pygame.K_r for event in frame.events):
            fill(self.world)
        self._sample()
        counts = list(self.inside.values())
        seconds = FLOW_POINTS * SAMPLE / self.world.tick_rate
        flows = [
            max(counts[max(at - FLOW_POINTS, 0)] - count, 0) / seconds for at, count in enumerate(counts)
        ]
        _draw_chart(frame, 32, f"Inside: {counts[-1]:,}", counts, "#ffe08a")
        _draw_chart(frame, 352, f"Out a second: {flows[-1]:.0f}", flows, "#8be0c8")
        caption(frame, ABOUT, "Click a door: open or shut it   R: fill the building")

    def toggle_door_at(self, x: float, y: float) -> None:
        for entity, (door, place, size) in self.world.query(Door, Position, AABB):
            if -REACH <= x - place.x <= size.width + REACH and -REACH <= y - place.y <= size.height + REACH:
                set_door(self.world, entity, not door.is_open)

    def _sample(self) -> None:
        now = self.world.tick // SAMPLE
        self.inside = {at: count for at, count in self.inside.items() if now - POINTS < at <= now}
        if now not in self.inside:
            self.inside[now] = len(self.world.query(Walk))


def _draw_chart(frame: display.Frame, top: int, label: str, values: Sequence[float], color: str) -> None:
    """Draw the last minute of a quantity, beside the building."""
    x, y = frame.camera.to_screen(1004, top)
    right, bottom = frame.camera.to_screen(1264, top + 272)
    box = pygame.Rect(x, y + 24, right - x, bottom - y - 24)
    pygame.draw.rect(frame.surface, "#2b2f4a", box, border_radius=4)
    frame.write(label, x, y, size=16 if box.width >= 220 else 8, color=color)
    most = max(*values, 1) * 1.1
    points = [
        (box.left + box.width * at / POINTS, box.bottom - box.height * value / most)
        for at, value in enumerate(values)
    ]
    pygame.draw.lines(frame.surface, color, False, [points[0], *points], 2)


def play(world: World, **options: Any) -> None:
    camera = display.Camera(zoom=1, bounds=(0, -6, *VIEW))
    run(world, options, title="Evacuation", camera=camera, on_frame=Tools(world).update)
