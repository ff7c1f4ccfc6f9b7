"""A tactics board with hills: see how far a move reaches, walk there, and mind the mines."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import esper

from ecs_platforms import (
    Animation,
    Clip,
    Elevation,
    Facing,
    Position,
    Sprite,
    Tile,
    TileMap,
    TileVisited,
    Timer,
    TimerFinished,
    Walk,
    World,
    find_path,
    reachable,
)

from ._widgets import caption, display, pygame, run

Cell = tuple[int, int]

STOREY = 10  # px
MOVE = 6.0  # the cost that one move may have
CLIMB = STOREY / 2  # a ramp, but no cliff
SPEED = 70.0  # px/s
LEVEL = """
    11122222211..111
    1112222221...111
    111)222221...1^1
    .111111A11......
    .>111111.....##.
    ....1^1...~~..#.
    =======..~~~~...
    ......==..~~..11
    .##....=====.>11
    .#...~~.......11
"""
LEGEND = {
    "1": Tile(height=STOREY),
    "2": Tile(height=2 * STOREY),
    ">": Tile(height=STOREY / 2, ramp=(STOREY, 0)),
    "^": Tile(height=STOREY / 2, ramp=(0, -STOREY)),
    ")": Tile(height=1.5 * STOREY, ramp=(STOREY, 0)),
    "A": Tile(height=1.5 * STOREY, ramp=(0, -STOREY)),
    "~": Tile(cost=3),
    "=": Tile(cost=0.5),
}
START = (2, 6)
COINS = ((5, 0), (14, 0), (15, 8), (10, 6), (0, 9))
MINES = ((8, 8), (6, 1), (12, 3), (3, 4))
CRATER_COST = 6.0
SOLE = (0, -5)  # lifts a picture so that its feet are near the cell's center
RANGE, RIM, CLEAR = (70, 150, 255, 85), (170, 220, 255, 200), (0, 0, 0, 0)
GOLD, CREAM, INK, RED = "#ffd453", "#fff4d6", "#1d2238", "#ff7a6b"
ABOUT = "Path search over hills: mud costs 3 and road 0.5. Fetch the coins, and mind the hidden mines."
KEYS = "Left button: select and move   Right button: build or clear walls"


@dataclass(slots=True)
class Scout:
    coins: int = 0
    blasts: int = 0


@dataclass(slots=True)
class Coin:
    pass


@dataclass(slots=True)
class Mine:
    pass


class Posing(esper.Processor):
    """Turns the scout the way it walks, and moves its legs."""

    def process(self, dt: float) -> None:
        for scout, (facing, sprite, animation) in esper.get_components(Facing, Sprite, Animation):
            walk = esper.try_component(scout, Walk)
            animation.playing = "run" if walk and walk.current_speed else "idle"
            if facing.x:
                sprite.flip_x = facing.x < 0


def build() -> World:
    world = World(TileMap.from_text(LEVEL, (24, 18), legend=LEGEND))
    world.scenery.folder = Path(__file__).parent / "assets"
    world.scenery.background = (29, 34, 56, 255)
    poses = Animation((16, 16), {"idle": Clip([0, 1], fps=2), "run": Clip([3, 4, 5], fps=12)})
    place(world, START, Scout(), Facing(), Sprite(image="hero.png", offset=SOLE, z=1), poses)
    for cell in COINS:
        spin = Animation((12, 12), {"spin": Clip(range(6), fps=10)})
        place(world, cell, Coin(), Sprite(image="coin.png", offset=SOLE), spin)
    for cell in MINES:
        place(world, cell, Mine())
    world.add_system(Posing())
    world.on(TileVisited, partial(on_visit, world))
    world.on(TimerFinished, lambda event: world.despawn(event.entity))
    return world


def place(world: World, cell: Cell, *components: object) -> int:
    x, y = center(world.tiles, cell)
    return world.spawn(Position(x, y), Elevation(world.tiles.height_at(x, y)), *components)


def on_visit(world: World, event: TileVisited) -> None:
    scout, cell = world.get(event.entity, Scout), event.cell
    for coin, _ in world.query(Coin):
        if cell_of(world, coin) == cell:
            world.despawn(coin)
            scout.coins += 1
    for mine, _ in world.query(Mine):
        if cell_of(world, mine) == cell:
            world.despawn(mine)
            scout.blasts += 1
            explode(world, cell)
            send(world, event.entity, cell)  # the move ends in the crater


def explode(world: World, cell: Cell) -> None:
    tiles = world.tiles
    tiles[cell] = replace(tiles[cell], cost=CRATER_COST)
    x, y = center(tiles, cell)
    burst = Animation((24, 24), {"burst": Clip(range(5), fps=10, loop=False)})
    flash = Sprite(image="spark.png", size=(72, 72), z=2)
    world.spawn(Position(x, y - tiles.height_at(x, y)), flash, burst, Timer(0.5))


# Moves


def center(tiles: TileMap, cell: Cell) -> tuple[float, float]:
    return (cell[0] + 0.5) * tiles.tile_width, (cell[1] + 0.5) * tiles.tile_height


def cell_of(world: World, entity: int) -> Cell:
    position = world.get(entity, Position)
    cell: Cell = world.tiles.cell_at(position.x, position.y)
    return cell


def send(world: World, scout: int, goal: Cell) -> None:
    world.add(scout, Walk(goal, SPEED, max_climb=CLIMB))


def set_wall(world: World, cell: Cell, standing: bool) -> None:
    """Build or clear a wall. The ground under it keeps its height and cost."""
    if not any(cell_of(world, entity) == cell for entity, _ in world.query(Sprite)):
        tiles = world.tiles
        tiles[cell] = replace(tiles[cell], solid=Tile.SOLID.solid if standing else ())


# The mouse, the markers and the panel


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
    def __init__(self, world: World) -> None:
        self._world = world
        self._tiles: TileMap = world.tiles
        self._scout = world.single(Scout)
        self._selected = False
        self._hovered: Cell | None = None
        self._building: bool | None = None  # what the held right button does to walls

    def update(self, frame: display.Frame) -> None:
        for event in frame.events:
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self._handle(frame, event)
        costs = self._range()
        self._draw_range(frame, costs)
        if self._world.has(self._scout, Walk):
            self._draw_path(frame, list(self._world.get(self._scout, Walk).route))
        elif self._hovered is not None and self._hovered in costs:
            path = find_path(self._tiles, cell_of(self._world, self._scout), self._hovered, max_climb=CLIMB)
            self._draw_path(frame, list(path or ())[1:])
        if self._hovered is not None:
            pygame.draw.polygon(frame.surface, CREAM, self._corners(frame, self._hovered), 2)
        self._draw_panel(frame, costs)

    def _range(self) -> dict[Cell, float]:
        if not self._selected or self._world.has(self._scout, Walk):
            return {}
        return reachable(self._tiles, cell_of(self._world, self._scout), MOVE, max_climb=CLIMB)

    def _handle(self, frame: display.Frame, event: pygame.Event) -> None:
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

    def _corners(self, frame: display.Frame, cell: Cell, inset: float = 0.0) -> list[tuple[int, int]]:
        return [frame.camera.to_screen(*point) for point in outline(self._tiles, cell, inset)]

    def _draw_range(self, frame: display.Frame, costs: dict[Cell, float]) -> None:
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

    def _draw_path(self, frame: display.Frame, cells: list[Cell]) -> None:
        for cell in cells:
            x, y = center(self._tiles, cell)
            point = frame.camera.to_screen(x, y - self._tiles.height_at(x, y))
            radius = 10 if cell == cells[-1] else 5
            pygame.draw.circle(frame.surface, INK, point, radius + 2)
            pygame.draw.circle(frame.surface, GOLD, point, radius)

    def _draw_panel(self, frame: display.Frame, costs: dict[Cell, float]) -> None:
        scout = self._world.get(self._scout, Scout)
        if scout.coins == len(COINS):
            prompt = "You have every coin!"
        elif self._world.has(self._scout, Walk):
            prompt = "Try a wall in its way"
        elif self._hovered is not None and costs.get(self._hovered):
            prompt = f"This move costs {costs[self._hovered]:.1f} of {MOVE:g}"
        elif self._selected:
            prompt = "Click a blue cell to walk there"
        else:
            prompt = "Click the scout to see its range"
        coins = frame.write(f"Coins {scout.coins}/{len(COINS)}", 64, 16, size=24, color=GOLD)
        mines = frame.write(f"Mines hit {scout.blasts}", coins.right + 40, 16, size=24, color=RED)
        frame.write(prompt, mines.right + 40, 16, size=24, color=CREAM)
        caption(frame, ABOUT, KEYS)


def play(world: World, **options: Any) -> None:
    x, y, width, height = world.tiles.bounds
    camera = display.Camera(bounds=(x, y - 2 * STOREY, width, height + 4 * STOREY))
    run(world, options, title="Tactics", camera=camera, on_frame=Board(world).update)
