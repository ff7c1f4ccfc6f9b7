"""The debug overlay, and what the other debug keys do: pausing, slow motion and the systems' costs."""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product

from .._engine.collision.terrain import cells_under
from .._engine.drawing.art import View
from .._engine.drawing.drawables import Drawable
from .._engine.drawing.listing import Drawables
from .._engine.drawing.widgets import Widgets
from .._engine.scripts.curves import bends_of
from ..components._shapes import Material
from ..components.bodies import Body, Contacts, Hazard, Kinematic, Mount, Sensor, Zone
from ..components.motion import Attach
from ..components.nodes import Repeat
from ..components.paths import PathFollow
from ..components.tilemap import TileMap
from ..components.walking import Walk
from ..world import World
from ..world._world import internals
from ._font import render_text
from ._images import draw_line
from ._pygame import pygame

BODY, PLATFORM, OTHER, TROUBLE = "#39ff88", "#3ad7ff", "#ffffff", "#ff2a2a"
CONTACT, MOUNT, PATH = "#ffe600", "#ff5cf0", "#ff9d2e"
SENSOR, ROUTE = "#b388ff", "#00ffe1"
HAZARD, ZONE, LINK = "#ff6b4a", "#4a90ff", "#c8c8c8"
SPRING, BOUNCY, ICE, MUD = "#7dff3a", "#ff8ad8", "#c9f4ff", "#a9713c"
HIGHLIGHT = "#ffe600"
CHORDS = 24  # of a drawn curve
TAIL = 7  # screen pixels
SLOW_MOTION = 0.2
COST_TICKS = 30  # that costs are averaged over, so that the figures can be read
PANEL_WIDTH, ROW, MARGIN = 330, 20, 10


class DebugTools:
    """What the function keys switch. Each stays on from one world to the next."""

    def __init__(self) -> None:
        self.flip_debug = False  # the overlay is the other way from what the scene asked for
        self.paused = self._slow = self._timing = False
        self.drawing_seconds = self.own_seconds = 0.0  # ours and the user's, in the latest frame
        self._world: World | None = None
        self._ticks = 0  # since the costs were last worked out
        self._totals: defaultdict[str, float] = defaultdict(float)  # seconds by system, in those ticks
        self._costs: dict[str, float] = {}

    @property
    def speed(self) -> float:
        return 0.0 if self.paused else SLOW_MOTION if self._slow else 1.0

    def toggle(self, action: str) -> None:
        self.flip_debug ^= action == "debug"
        self.paused ^= action == "pause"
        self._slow ^= action == "slow"
        if action == "costs":
            self._timing = not self._timing
            self.watch(self._world)

    def watch(self, world: World | None) -> None:
        """Stop timing the world that was shown, and begin with this one if costs are wanted."""
        if self._world is not None and self._time in (old := internals(self._world).ticker.observers):
            old.remove(self._time)
            internals(self._world).events.observer = None
        if world is not None and self._timing:
            internals(world).ticker.observers.append(self._time)
            internals(world).events.observer = partial(self._time, "handlers")
        self._world, self._ticks, self._totals, self._costs = world, 0, defaultdict(float), {}

    def count_tick(self) -> None:
        self._ticks += 1

    def draw(self, surface: pygame.Surface) -> None:
        if self._world is not None and self._timing:
            self._draw_costs(surface)
        if self._world is not None and (self.paused or self._slow):
            note = f"{'paused' if self.paused else 'slow motion'}, tick {self._world.tick}"
            _write(surface, note, surface.width // 2 - 100, surface.height - 28, HIGHLIGHT)

    def _time(self, system: object, run: Callable[[], None]) -> None:
        start = time.perf_counter()
        run()
        self._totals[system if isinstance(system, str) else type(system).__name__] += (
            time.perf_counter() - start
        )

    def _draw_costs(self, surface: pygame.Surface) -> None:
        if self._ticks >= (COST_TICKS if self._costs else 1):
            self._costs = {name: seconds / self._ticks for name, seconds in self._totals.items()}
            self._costs["handlers"] = self._costs.pop("handlers", 0.0)
            self._costs["whole tick"] = sum(self._costs.values())
            self._costs |= {"drawing": self.drawing_seconds, "your drawing": self.own_seconds}
            self._ticks = 0
            self._totals.clear()
        rows = [("cost", "ms"), *((name, f"{seconds * 1000:.3f}") for name, seconds in self._costs.items())]
        left = surface.width - PANEL_WIDTH
        surface.fill("#14121f", (left, 0, PANEL_WIDTH, len(rows) * ROW + 2 * MARGIN))
        for number, (name, cost) in enumerate(rows):
            _write(surface, name, left + MARGIN, MARGIN + number * ROW, "white")
            _write(surface, cost, surface.width - 80, MARGIN + number * ROW, HIGHLIGHT)


def _write(surface: pygame.Surface, text: str, x: int, y: int, color: str) -> None:
    surface.blit(render_text(text, 16, tuple(pygame.Color(color))), (x, y))


def draw_debug(surface: pygame.Surface, world: World, drawables: Drawables, view: View, alpha: float) -> None:
    """Draw boxes, triggers, zones, materials, contacts, links, paths and routes."""

    def located(entity: int | None) -> Drawable | None:
        drawable: Drawable | None = None if entity is None else drawables.roster.get(entity)
        if drawable is not None:
            drawable.locate(alpha)
        return drawable

    if world.tiles is not None:
        _draw_materials(surface, view, world.tiles)
    widgets = drawables.space.part(Widgets).roster
    for drawable in drawables.roster.items:
        if drawable.size is None and not drawable.has_sprite and widgets.get(int(drawable.entity)) is None:
            drawable.locate(alpha)
            _draw_point(surface, view, drawable)
    for entity, (attach,) in world.query(Attach):
        if (child := located(entity)) and (owner := located(attach.parent)):
            draw_line(surface, LINK, _middle(view, child), _middle(view, owner))
    for entity, (path,) in world.query(PathFollow):
        _draw_path(surface, view, path, drawables.roster.get(entity))
    for entity, (walk,) in world.query(Walk):
        if world.tiles is not None and (walker := located(entity)):
            _draw_route(surface, view, world.tiles, walk, walker)
    for drawable in drawables.boxes_in(view, alpha):
        entity = drawable.entity
        _draw_box(surface, world, entity, *_corners(view, drawable))
        if world.has(entity, Mount) and (support := located(world.get(entity, Mount).parent)):
            start, end = _middle(view, drawable), _middle(view, support)
            draw_line(surface, MOUNT, start, end, 2)
            pygame.draw.circle(surface, MOUNT, start, 3)


def _draw_point(surface: pygame.Surface, view: View, point: Drawable) -> None:
    """Mark an entity that nothing else shows. A boid gets a tail."""
    x, y = point.x * view.zoom - int(view.left), point.y * view.zoom - int(view.top)
    if 0 <= x < surface.width and 0 <= y < surface.height:
        pygame.draw.circle(surface, OTHER, (x, y), 2)
        flight = point.flight
        if flight is not None and 0 < (speed := math.hypot(flight.x, flight.y)) < math.inf:
            tail = x - flight.x / speed * TAIL, y - flight.y / speed * TAIL
            pygame.draw.line(surface, OTHER, (x, y), tail)


def _draw_path(surface: pygame.Surface, view: View, path: PathFollow, follower: Drawable | None) -> None:
    size = follower.size if follower else None
    x, y = (size.width / 2, size.height / 2) if size else (0.0, 0.0)  # the line that its middle takes
    points = [view.to_screen(node.x + x, node.y + y) for node in path.nodes]
    loops = path.repeat is Repeat.LOOP
    bends = bends_of(list(path.nodes), bool(path.smooth), loops)
    for bend, (start, end) in zip(bends, pairwise([*points, points[0]] if loops else points), strict=False):
        curve = [] if bend is None else [bend.at(step / CHORDS) for step in range(1, CHORDS)]
        for one, other in pairwise([start, *(view.to_screen(a + x, b + y) for a, b in curve), end]):
            draw_line(surface, PATH, one, other)
    for point in points:
        if 0 <= point[0] < view.width and 0 <= point[1] < view.height:
            pygame.draw.circle(surface, PATH, point, 4)


def _draw_materials(surface: pygame.Surface, view: View, tiles: TileMap) -> None:
    if not tiles._grid.has_materials:
        return
    left, top = int(int(view.left) / view.zoom), int(int(view.top) / view.zoom)
    right, bottom = left + int(int(view.width) / view.zoom) + 2, top + int(int(view.height) / view.zoom) + 2
    first_column, first_row, end_column, end_row = cells_under(tiles._grid, left, top, right, bottom)
    for row, column in product(range(first_row, end_row), range(first_column, end_column)):
        cell = row * tiles.columns + column
        if color := _color_of(tiles._grid.cells[cell].material):
            x0, y0, x1, y1 = map(int, tiles._grid.cell_rect(cell))
            (x0, y0), (x1, y1) = view.to_screen(x0, y0), view.to_screen(x1, y1)
            pygame.draw.rect(surface, color, (x0, y0, x1 - x0, y1 - y0), 1)


def _color_of(material: Material | Kinematic) -> str | None:
    if material.spring or material.bounce:
        return SPRING if material.spring else BOUNCY
    return ICE if material.friction < 1 else MUD if material.friction > 1 else None


def _draw_route(surface: pygame.Surface, view: View, tiles: TileMap, walk: Walk, walker: Drawable) -> None:
    start = _middle(view, walker) if walker.size else view.to_screen(walker.x, walker.y)
    for column, row in walk.route:
        x, y = (column + walk.size / 2) * tiles.tile_width, (row + walk.size / 2) * tiles.tile_height
        end = view.to_screen(x, y if walker.elevation is None else y - tiles.height_at(x, y))
        draw_line(surface, ROUTE, start, end)
        if 0 <= end[0] < view.width and 0 <= end[1] < view.height:
            pygame.draw.circle(surface, ROUTE, end, 3)
        start = end


def _draw_box(
    surface: pygame.Surface, world: World, entity: int, left: int, top: int, right: int, bottom: int
) -> None:
    contacts = world.get(entity, Contacts) if world.has(entity, Contacts) else Contacts()
    color = BODY if world.has(entity, Body) else PLATFORM if world.has(entity, Kinematic) else OTHER
    if world.has(entity, Sensor):
        color = SENSOR
        draw_line(surface, SENSOR, (left, top), (right, bottom))
        draw_line(surface, SENSOR, (left, bottom), (right, top))
    middle = (left + right) // 2, (top + bottom) // 2
    if world.has(entity, Kinematic):
        color = _color_of(world.get(entity, Kinematic)) or color
        if world.get(entity, Kinematic).halt:  # two bars, as on a pause button
            for x in middle[0] - 2, middle[0] + 2:
                draw_line(surface, color, (x, middle[1] - 3), (x, middle[1] + 3), 2)
    if world.has(entity, Body):
        color = BOUNCY if world.get(entity, Body).bounce else color
        if world.get(entity, Body).upside_down:  # it points at its feet
            draw_line(surface, color, middle, (middle[0], top), 2)
    if world.has(entity, Zone):
        zone, color = world.get(entity, Zone), ZONE
        scale = 20 / (math.hypot(zone.push_x, zone.push_y) or 1)
        tip = round(middle[0] + zone.push_x * scale), round(middle[1] + zone.push_y * scale)
        draw_line(surface, ZONE, middle, tip, 2)
    if world.has(entity, Hazard) or contacts.hazard:
        color = HAZARD
    if contacts.crushed or contacts.stuck:
        color = TROUBLE
    for touching, start, end in (
        (contacts.left, (left, top), (left, bottom)),
        (contacts.right, (right, top), (right, bottom)),
        (contacts.top, (left, top), (right, top)),
        (contacts.bottom, (left, bottom), (right, bottom)),
    ):
        draw_line(surface, CONTACT if touching else color, start, end, 3 if touching else 1)


def _corners(view: View, drawable: Drawable) -> tuple[int, int, int, int]:
    width, height = (drawable.size.width, drawable.size.height) if drawable.size else (0.0, 0.0)
    right, bottom = view.to_screen(drawable.x + width, drawable.y + height)
    return *view.to_screen(drawable.x, drawable.y), right - 1, bottom - 1


def _middle(view: View, drawable: Drawable) -> tuple[int, int]:
    left, top, right, bottom = _corners(view, drawable)
    return (left + right) // 2, (top + bottom) // 2
