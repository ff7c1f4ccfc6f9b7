"""The companion demo's mouse, and its plan drawn over the level."""

import pygame

from ecs_platforms import Character, Walk, WalkFinished, World
from ecs_platforms.display import Frame

from ._companion_orders import Cell, perch, send
from ._widgets import caption

CREAM, GOLD, INK = "#fff4d6", "#ffd453", "#1d1530"
TICKS_A_DOT = 3
ABOUT = "The companion plans its own way by lift, ladder and jump. The dots are its plan."


class View:
    def __init__(self, world: World) -> None:
        self.world = world
        [(self.companion, _)] = world.query(Character)
        self.outcome = ""
        world.on(WalkFinished, self._finished)

    def update(self, frame: Frame) -> None:
        world = self.world
        assert world.tiles is not None
        width, height = frame.surface.get_size()  # the whole level stays in view, so all of it can be clicked
        frame.camera.zoom = max(0.25, min(width // 160, height // 90) / 4)
        for event in frame.events:
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                send(world, self.companion, perch(world.tiles, *frame.camera.to_world(*event.pos)))
        if pygame.mouse.get_focused():
            _ring(frame, perch(world.tiles, *frame.mouse), CREAM)
        status = self.outcome
        if world.has(self.companion, Walk):
            walk = world.get(self.companion, Walk)
            plan = walk.plan
            self._draw_plan(frame, plan)
            _ring(frame, (walk.goal[0], walk.goal[1]), GOLD)
            ends_there = plan and world.tiles.cell_at(plan[-1][0] + 6, plan[-1][1] + 8) == tuple(walk.goal)
            status = f"There in {len(plan) / world.tick_rate:.1f} s" if ends_there else "Thinking..."
        for drop, heading, small in ((2, INK, INK), (0, GOLD, CREAM)):  # the shadow first
            frame.write("Click anywhere", 200 + drop, 16 + drop, size=32, color=heading)
            frame.write(status, 200 + drop, 56 + drop, color=small)
        caption(frame, ABOUT, "Click: send it there")

    def _draw_plan(self, frame: Frame, plan: list[tuple[int, int]]) -> None:
        """Count from the end, so that the dots stay where they are as the plan is used up."""
        dots = [frame.camera.to_screen(x + 6, y + 8) for x, y in plan[::-TICKS_A_DOT]]
        for color, radius in ((INK, 4), (CREAM, 2)):
            for dot in dots:
                pygame.draw.circle(frame.surface, color, dot, radius)

    def _finished(self, event: WalkFinished) -> None:
        self.outcome = "Here!" if event.reached else "I found no way there"


def _ring(frame: Frame, cell: Cell, color: str) -> None:
    center = frame.camera.to_screen(16 * cell[0] + 8, 16 * cell[1] + 8)
    pygame.draw.circle(frame.surface, INK, center, 15, 5)
    pygame.draw.circle(frame.surface, color, center, 14, 3)
