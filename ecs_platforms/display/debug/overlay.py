"""The overlay that shows boxes, triggers, zones, materials, contacts, links, paths and routes."""

import math
from itertools import pairwise, product

from ..._engine.collision.terrain import cells_under
from ..._engine.paths.bends import bends_of
from ..._engine.sprites.drawables import Drawable
from ..._engine.sprites.listing import Drawables
from ..._engine.sprites.view import View
from ...components._shapes import Material
from ...components.attachments import Attach
from ...components.bodies import Body, Contacts, Mount
from ...components.nodes import Repeat
from ...components.paths import PathFollow
from ...components.platforms import Kinematic
from ...components.sensors import Hazard, Sensor
from ...components.tilemap import TileMap
from ...components.walking import Walk
from ...components.zones import Zone
from ...world import World
from .._pygame import pygame

BODY, PLATFORM, OTHER, TROUBLE = "#39ff88", "#3ad7ff", "#ffffff", "#ff2a2a"
CONTACT, MOUNT, PATH = "#ffe600", "#ff5cf0", "#ff9d2e"
SENSOR, ROUTE = "#b388ff", "#00ffe1"
HAZARD, ZONE, LINK = "#ff6b4a", "#4a90ff", "#c8c8c8"
SPRING, BOUNCY, ICE, MUD = "#7dff3a", "#ff8ad8", "#c9f4ff", "#a9713c"
CHORDS = 24  # of a drawn curve
TAIL = 7  # screen pixels


def draw_debug(surface: pygame.Surface, world: World, drawables: Drawables, view: View, alpha: float) -> None:
    if world.tiles is not None:
        _draw_materials(surface, view, world.tiles)
    for drawable in drawables.roster.items:
        if drawable.size is None and not drawable.has_sprite and drawable.entity not in drawables.texts:
            drawable.locate(alpha)
            _draw_point(surface, view, drawable)
    for entity, (attach,) in world.query(Attach):
        child, owner = drawables.roster.get(entity), drawables.roster.get(attach.parent)
        if child is not None and owner is not None:
            child.locate(alpha)
            owner.locate(alpha)
            _line(surface, LINK, _middle(view, child), _middle(view, owner), 1)
    for entity, (path,) in world.query(PathFollow):
        _draw_path(surface, view, path, drawables.roster.get(entity))
    for entity, (walk,) in world.query(Walk):
        walker = drawables.roster.get(entity)
        if walker is not None and world.tiles is not None:
            walker.locate(alpha)
            _draw_route(surface, view, world.tiles, walk, walker)
    for drawable in drawables.boxes_in(view, alpha):
        _draw_box(surface, world, drawable.entity, *_corners(view, drawable))
        parent = world.get(drawable.entity, Mount).parent if world.has(drawable.entity, Mount) else None
        support = None if parent is None else drawables.roster.get(parent)
        if support is not None:
            support.locate(alpha)
            start, end = _middle(view, drawable), _middle(view, support)
            _line(surface, MOUNT, start, end, 2)
            pygame.draw.circle(surface, MOUNT, start, 3)


def _draw_point(surface: pygame.Surface, view: View, point: Drawable) -> None:
    """Mark an entity that nothing else shows. A boid gets a tail."""
    x, y = point.x * view.zoom - int(view.left), point.y * view.zoom - int(view.top)
    if 0 <= x < surface.width and 0 <= y < surface.height:
        pygame.draw.circle(surface, OTHER, (x, y), 2)
        flight = point.flight
        if flight is not None and 0 < (speed := math.hypot(flight.x, flight.y)) < math.inf:
            pygame.draw.line(
                surface, OTHER, (x, y), (x - flight.x / speed * TAIL, y - flight.y / speed * TAIL)
            )


def _draw_path(surface: pygame.Surface, view: View, path: PathFollow, follower: Drawable | None) -> None:
    size = follower.size if follower else None
    x, y = (size.width / 2, size.height / 2) if size else (0.0, 0.0)  # the line that its middle takes
    points = [view.to_screen(node.x + x, node.y + y) for node in path.nodes]
    loops = path.repeat is Repeat.LOOP
    bends = bends_of(list(path.nodes), bool(path.smooth), loops)
    for bend, (start, end) in zip(bends, pairwise([*points, points[0]] if loops else points), strict=False):
        curve = [] if bend is None else [bend.at(step / CHORDS) for step in range(1, CHORDS)]
        for one, other in pairwise([start, *(view.to_screen(a + x, b + y) for a, b in curve), end]):
            _line(surface, PATH, one, other, 1)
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
        _line(surface, ROUTE, start, end, 1)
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
        _line(surface, SENSOR, (left, top), (right, bottom), 1)
        _line(surface, SENSOR, (left, bottom), (right, top), 1)
    middle = (left + right) // 2, (top + bottom) // 2
    if world.has(entity, Kinematic):
        color = _color_of(world.get(entity, Kinematic)) or color
        if world.get(entity, Kinematic).halt:  # two bars, as on a pause button
            for x in middle[0] - 2, middle[0] + 2:
                _line(surface, color, (x, middle[1] - 3), (x, middle[1] + 3), 2)
    if world.has(entity, Body):
        color = BOUNCY if world.get(entity, Body).bounce else color
        if world.get(entity, Body).upside_down:  # it points at its feet
            _line(surface, color, middle, (middle[0], top), 2)
    if world.has(entity, Zone):
        zone, color = world.get(entity, Zone), ZONE
        scale = 20 / (math.hypot(zone.push_x, zone.push_y) or 1)
        _line(
            surface,
            ZONE,
            middle,
            (round(middle[0] + zone.push_x * scale), round(middle[1] + zone.push_y * scale)),
            2,
        )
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
        _line(surface, CONTACT if touching else color, start, end, 3 if touching else 1)


def _corners(view: View, drawable: Drawable) -> tuple[int, int, int, int]:
    width, height = (drawable.size.width, drawable.size.height) if drawable.size else (0.0, 0.0)
    right, bottom = view.to_screen(drawable.x + width, drawable.y + height)
    return *view.to_screen(drawable.x, drawable.y), right - 1, bottom - 1


def _middle(view: View, drawable: Drawable) -> tuple[int, int]:
    left, top, right, bottom = _corners(view, drawable)
    return (left + right) // 2, (top + bottom) // 2


def _line(
    surface: pygame.Surface, color: str, start: tuple[int, int], end: tuple[int, int], width: int
) -> None:
    # pygame walks a line's whole length, on the surface or not.
    visible = pygame.FRect(surface.get_rect()).clipline(start, end)
    if visible:
        pygame.draw.line(surface, color, visible[0], visible[1], width)
