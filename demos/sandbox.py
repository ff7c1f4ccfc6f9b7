"""A room to try things in: make clones and platforms, paint tiles, and change your size.

Whoever is crushed reappears in the middle of the room.
"""

from __future__ import annotations

from typing import Any

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Kinematic,
    Position,
    Respawn,
    Sprite,
    Tile,
    TileMap,
    WallFollow,
    World,
)

from ._widgets import Slider, caption, display, pygame, run

LEVEL = r"""
    ########################################
    #......................................#
    #......................................#
    #......................................#
    #......................................#
    #.........................#............#
    #......................................#
    #......................................#
    #......................................#
    #####..........................#########
    #......................................#
    #......................................#
    #..----.................#....----......#
    #......................................#
    #......................................#
    #.....----...............----..........#
    #................................./#####
    #............/##\................/######
    ########################################
"""
# Space and the arrows have other work here.
KEYS = {"left": "a", "right": "d", "down": "s", "up": (), "jump": ("w", "pad a")}
MIDDLE = (312, 128)
CLONE_COLORS = ("#ffd166", "#8be0c8", "#c9a7ff", "#ff9ecb")
BRUSHES = {
    "solid": Tile.SOLID,
    "eraser": Tile.EMPTY,
    "one-way": Tile.ONE_WAY,
    "slope up": Tile.SLOPE_UP,
    "slope down": Tile.SLOPE_DOWN,
    "half": Tile.HALF,
}
BRUSH_KEYS = {"left": -1, "up": -1, "right": 1, "down": 1}
HELP = """A D: run    W: jump    S: drop    Space: clone    P: platform
Right button: paint    Wheel or arrows: choose a tile"""
ABOUT = "Add clones and platforms, paint tiles and change your size, all while the world runs."
PANEL_HEIGHT = 88


def build() -> World:
    world = World(TileMap.from_text(LEVEL, tile_size=16))
    world.spawn(Position(64, 264), AABB(14, 24), Character(), Respawn(*MIDDLE), Sprite(color="tomato", z=1))
    add_platform(world, 272, 192)
    add_clone(world, 288, 168, AABB(14, 24))
    return world


def add_clone(world: World, x: float, y: float, size: AABB) -> int:
    sprite = Sprite(color=CLONE_COLORS[len(world.query(Body)) % len(CLONE_COLORS)])
    box = AABB(size.width, size.height)
    return world.spawn(Position(x, y), box, Body(pushable=True), Respawn(*MIDDLE), sprite)


def add_platform(world: World, x: float, y: float) -> int:
    return world.spawn(Position(x, y), AABB(48, 8), Kinematic(), WallFollow(50), Sprite(color="#e2b276"))


class Tools:
    """The keys, the brush and the sliders."""

    def __init__(self, world: World, player: int) -> None:
        self._world = world
        self._tiles = world.tiles
        self._player = player
        self._brush = 0
        self._pointer = (-1.0, -1.0)  # in the world
        self._painting = False
        size = world.get(player, AABB)
        self._width = Slider("width", 4, 64, size.width, 16, 12)
        self._height = Slider("height", 4, 64, size.height, 16, 36)

    def update(self, frame: display.Frame) -> None:
        for event in frame.events:
            self._handle(frame, event)
        self._draw_cursor(frame)
        self._draw_panel(frame)
        self._resize(frame)
        caption(frame, ABOUT)

    def _handle(self, frame: display.Frame, event: pygame.Event) -> None:
        match event.type:
            case pygame.KEYDOWN if event.key == pygame.K_SPACE:
                size = self._world.get(self._player, AABB)
                add_clone(self._world, *self._place_for(size.width, size.height), size)
            case pygame.KEYDOWN if event.key == pygame.K_p:
                add_platform(self._world, *self._place_for(48, 8))
            case pygame.KEYDOWN:
                self._brush = (self._brush + BRUSH_KEYS.get(pygame.key.name(event.key), 0)) % len(BRUSHES)
            case pygame.MOUSEWHEEL:
                self._brush = (self._brush - event.y) % len(BRUSHES)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_RIGHT:
                self._pointer = frame.camera.to_world(*event.pos)
                self._painting = event.type == pygame.MOUSEBUTTONDOWN
                self._move_pointer(*self._pointer)
            case pygame.MOUSEMOTION:
                self._move_pointer(*frame.camera.to_world(*event.pos))

    def _move_pointer(self, x: float, y: float) -> None:
        """Paint all the way, because a quick stroke skips cells."""
        start, self._pointer = pygame.Vector2(self._pointer), (x, y)
        steps = int(start.distance_to((x, y))) + 1
        for step in range(steps + 1) if self._painting else ():
            cell = self._tiles.cell_at(*start.lerp((x, y), step / steps))
            if self._inside_the_walls(cell):
                self._tiles[cell] = list(BRUSHES.values())[self._brush]

    def _inside_the_walls(self, cell: tuple[int, int]) -> bool:
        return 0 < cell[0] < self._tiles.columns - 1 and 0 < cell[1] < self._tiles.rows - 1

    def _place_for(self, width: float, height: float) -> tuple[float, float]:
        """Return a top-left that centers a box on the pointer or, if tiles are there, the room's middle."""
        x, y = round(self._pointer[0] - width / 2), round(self._pointer[1] - height / 2)
        left, top = self._tiles.cell_at(x, y)
        right, bottom = self._tiles.cell_at(x + width - 1, y + height - 1)
        cells = [(column, row) for column in range(left, right + 1) for row in range(top, bottom + 1)]
        free = all(cell in self._tiles and not self._tiles[cell].solid for cell in cells)
        return (x, y) if free else MIDDLE

    def _resize(self, frame: display.Frame) -> None:
        self._width.update(frame)
        self._height.update(frame)
        # Asked anew on every frame, so that a size with no room yet is taken as soon as there is some.
        size, wanted = self._world.get(self._player, AABB), (self._width.value, self._height.value)
        if (size.width, size.height) != wanted and not self._world.resize(self._player, *wanted):
            frame.write("no room to grow here", 16, 64, color="#ff9d2e")

    def _draw_cursor(self, frame: display.Frame) -> None:
        column, row = self._tiles.cell_at(*self._pointer)
        if self._inside_the_walls((column, row)):
            side = self._tiles.tile_width
            left, top = frame.camera.to_screen(column * side, row * side)
            right, bottom = frame.camera.to_screen((column + 1) * side, (row + 1) * side)
            pygame.draw.rect(frame.surface, "white", (left, top, right - left, bottom - top), 1)

    def _draw_panel(self, frame: display.Frame) -> None:
        frame.surface.fill("#14121f", (0, 0, frame.surface.width, PANEL_HEIGHT))
        frame.write(HELP, 350, 14, color="#b9b6d3")
        x = 350
        for number, name in enumerate(BRUSHES):
            chosen = number == self._brush
            area = frame.write(name, x, 62, color="#ffe600" if chosen else "white")
            if chosen:
                pygame.draw.rect(frame.surface, "#ffe600", area.inflate(12, 4).move(-1, -2), 2)
            x = area.right + 24


def play(world: World, **options: Any) -> None:
    player = world.single(Character)
    camera = display.Camera(player, bounds=(0, -42, 640, 360))  # with room for the panel and the caption
    run(world, options, title="Sandbox", camera=camera, keys=KEYS, on_frame=Tools(world, player).update)
