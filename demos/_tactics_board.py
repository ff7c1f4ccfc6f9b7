"""The tactics demo's mouse, markers and panel."""

import pygame

from ecs_platforms import Elevation, Position, TileMap, Walk, World
from ecs_platforms.display import Frame

from ._tactics_moves import MOVE, Cell, Scout, board, cell_of, center, move_range, path_to, send, set_wall
from ._widgets import caption

RANGE, RIM, CLEAR = (70, 150, 255, 85), (170, 220, 255, 200), (0, 0, 0, 0)
GOLD, CREAM, INK, RED = "#ffd453", "#fff4d6", "#1d2238", "#ff7a6b"
ABOUT = "Path search over hills: mud costs 3 and road 0.5. Fetch the coins, and mind the hidden mines."
KEYS = "Left button: select and move   Right button: build or clear walls"


def outline(tiles: TileMap, cell: Cell, inset: float = 0.0) -> list[tuple[float, float]]:
    """Return the world points at which the corners of a cell's top are drawn."""
    tile, (x, y), half = tiles[cell], center(tiles, cell), 0.5 - inset
    height = tile.height + (tiles.tile_height / 2 if tile.solid else 0)
    return [
        (
            x + across * tiles.tile_width,
            y + down * tiles.tile_height - height - across * tile.ramp[0] - down * tile.ramp[1],
        )
        for across, down in ((-half, -half), (half, -half), (half, half), (-half, half))
    ]


def pick(tiles: TileMap, x: float, y: float) -> Cell | None:
    """Return the cell whose top or cliff is drawn at a world point. Nearer cells hide farther ones."""
    column, share = int(x // tiles.tile_width), x / tiles.tile_width % 1
    for row in reversed(range(tiles.rows)):
        left, right, *_ = outline(tiles, (column, row))
        if left[1] + (right[1] - left[1]) * share <= y < (row + 1) * tiles.tile_height:
            return (column, row) if (column, row) in tiles else None
    return None


class Board:
    def __init__(self, world: World, coins: int) -> None:
        self._world = world
        self._coins = coins  # how many there are to find
        self._tiles = board(world)
        [(self._scout, _)] = world.query(Scout)
        self._selected = False
        self._hovered: Cell | None = None
        self._building: bool | None = None  # what the held right button does to walls

    def update(self, frame: Frame) -> None:
        for event in frame.events:
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self._handle(frame, event)
        costs = self._range()
        self._draw_range(frame, costs)
        if self._world.has(self._scout, Walk):
            self._draw_path(frame, list(self._world.get(self._scout, Walk).route))
        elif self._hovered is not None and self._hovered in costs:
            self._draw_path(frame, path_to(self._world, self._scout, self._hovered)[1:])
        if self._hovered is not None:
            pygame.draw.polygon(frame.surface, CREAM, self._corners(frame, self._hovered), 2)
        self._draw_panel(frame, costs)

    def _range(self) -> dict[Cell, float]:
        waiting = self._selected and not self._world.has(self._scout, Walk)
        return move_range(self._world, self._scout) if waiting else {}

    def _handle(self, frame: Frame, event: pygame.Event) -> None:
        point = frame.camera.to_world(*event.pos)
        cell = self._hovered = pick(self._tiles, *point)
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_RIGHT:
            self._building = None
        if cell is None:
            return
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self._building = not self._tiles[cell].solid
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if cell == cell_of(self._world, self._scout) or self._scout_area().collidepoint(point):
                self._selected = not self._selected
            elif cell in self._range():
                send(self._world, self._scout, cell)
        if self._building is not None:
            set_wall(self._world, cell, self._building)

    def _scout_area(self) -> pygame.FRect:
        position, elevation = self._world.get(self._scout, Position), self._world.get(self._scout, Elevation)
        return pygame.FRect(position.x - 5, position.y - elevation.height - 13, 10, 16)

    def _corners(self, frame: Frame, cell: Cell, inset: float = 0.0) -> list[tuple[int, int]]:
        return [frame.camera.to_screen(*point) for point in outline(self._tiles, cell, inset)]

    def _draw_range(self, frame: Frame, costs: dict[Cell, float]) -> None:
        if not costs:
            return
        sheet = pygame.Surface(frame.surface.size, pygame.SRCALPHA)
        for row in range(self._tiles.rows):  # far to near, so that a hill wipes out what lies behind it
            for column in range(self._tiles.columns):
                pygame.draw.polygon(sheet, CLEAR, self._corners(frame, (column, row)))
                if costs.get((column, row)):
                    corners = self._corners(frame, (column, row), 0.07)
                    pygame.draw.polygon(sheet, RANGE, corners)
                    pygame.draw.polygon(sheet, RIM, corners, 2)
        frame.surface.blit(sheet)

    def _draw_path(self, frame: Frame, cells: list[Cell]) -> None:
        for cell in cells:
            x, y = center(self._tiles, cell)
            point = frame.camera.to_screen(x, y - self._tiles.height_at(x, y))
            radius = 10 if cell == cells[-1] else 5
            pygame.draw.circle(frame.surface, INK, point, radius + 2)
            pygame.draw.circle(frame.surface, GOLD, point, radius)

    def _draw_panel(self, frame: Frame, costs: dict[Cell, float]) -> None:
        scout = self._world.get(self._scout, Scout)
        if scout.coins == self._coins:
            prompt = "You have every coin!"
        elif self._world.has(self._scout, Walk):
            prompt = "Try a wall in its way"
        elif self._hovered is not None and costs.get(self._hovered):
            prompt = f"This move costs {costs[self._hovered]:.1f} of {MOVE:g}"
        else:
            prompt = (
                "Click a blue cell to walk there" if self._selected else "Click the scout to see its range"
            )
        coins = frame.write(f"Coins {scout.coins}/{self._coins}", 64, 16, size=24, color=GOLD)
        mines = frame.write(f"Mines hit {scout.blasts}", coins.right + 40, 16, size=24, color=RED)
        frame.write(prompt, mines.right + 40, 16, size=24, color=CREAM)
        caption(frame, ABOUT, KEYS)
