"""The evacuation's doors under the mouse, and its chart."""

import pygame

from ecs_platforms import AABB, Position, Walk, World
from ecs_platforms.display import Frame

from ._evacuation_building import Door, fill, set_door
from ._widgets import caption

ABOUT = "People with four walking speeds make for the nearest open exit, and never overlap."
VIEW = (1280, 720)  # px of the world that the window shows
REACH = 12  # px from a door within which a click counts
SAMPLE = 15  # ticks between the chart's points
POINTS = 240
FLOW_POINTS = 8  # that the flow is averaged over


class Tools:
    def __init__(self, world: World) -> None:
        self.world = world
        self.inside: dict[int, int] = {}  # by the number of the sample

    def update(self, frame: Frame) -> None:
        frame.camera.zoom = min(frame.surface.width / VIEW[0], frame.surface.height / VIEW[1])
        for event in frame.events:
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self.toggle_door_at(*frame.camera.to_world(*event.pos))
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_r:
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


def _draw_chart(frame: Frame, top: int, label: str, values: list[int] | list[float], color: str) -> None:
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
