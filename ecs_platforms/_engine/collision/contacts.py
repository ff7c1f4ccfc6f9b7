"""What each box touches, and what each body rides."""

from typing import Final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._shapes import Shape
from ...components.bodies import ContactFlags
from ...components.events import Dismounted, Landed, Mounted
from ..core.roster import BY_ID, sort_by_id
from .box import (
    APART,
    BELOW_MAP,
    CRUSHED,
    DOWN,
    ENTITY,
    FELL,
    IN_HAZARD,
    LEFT,
    RIGHT,
    SIDES,
    STUCK,
    TILE,
    TILES,
    UP,
    WEIGHTLESS,
    Box,
    collide,
    intersect,
    overlaps,
    side,
)
from .box_parts import NOBODY
from .fractions import trim_fraction
from .impacts import meets_head_on, report_stop, stop, stop_alone
from .space import ALONE, Space, blocks
from .terrain import (
    ONE_WAYS,
    cell_beyond,
    find_free_rectangle,
    flush_sides,
    in_free_rectangle,
    solid_parts,
    sweep,
)

SHOWN: Final[i64] = SIDES | CRUSHED | STUCK | IN_HAZARD


def update_contacts(space: Space, after_moves: bool = False) -> None:
    """Bring up to date every box that moved or is near one that did.

    Only `after_moves` do velocities count: doing this once more at any other time changes nothing.
    """
    stale, count = space.agenda.stale, space.agenda.stale_count
    if count == 0:
        return
    if after_moves and (space.reports.wanted or space.has_materials) and not space.top_down:
        _land(space, stale[:count])
        count = space.agenda.stale_count
    known = len(space.events)
    for index in range(count):
        box = stale[index]
        if not box.is_body and not box.gone:
            _update(space, box, False)
    for index in range(count):
        box = stale[index]
        if box.is_body and not box.gone:
            _update(space, box, after_moves and not space.waits(box.entity))
    space.agenda.stale_count = 0
    if len(stale) > 4 * count + 64:  # or it would keep despawned boxes alive
        stale.clear()
    if len(space.events) > known + 1:  # they became stale in no particular order
        space.events[known:] = sorted(space.events[known:], key=BY_ID)


def _land(space: Space, stale: list[Box]) -> None:
    """Speeds depend on who rides whom, so those that land flush report and rebound before that changes."""
    falling = [box for box in stale if box.is_body and not box.gone and box.fall_speed() > 0.0]
    if space.paused:
        falling = [body for body in falling if not space.waits(body.entity)]
    if not space.reports.wanted:
        falling = [body for body in falling if len(body.near) > 0]
    landing = [body for body in falling if space.room(body, body.down, 1, space.floors(body), ALONE) == 0]
    sort_by_id(landing)
    for body in landing:
        report_stop(space, body, body.down)
    for body in landing:
        if any(meets_head_on(space, body, other, body.down) for other in body.near):
            stop(space, body, body.down, 0)


def sides_touched(space: Space, box: Box) -> i64:
    """Work out the bits of `SIDES` afresh."""
    floors = space.floors_touched(box)
    touch = _tiles_touched(space, box, floors) | _boxes_touched(box, floors)
    return _without_slopes(space, box, touch) if box.is_body and touch & box.ground() else touch


def is_at_rest(body: Box, pull: float) -> bool:
    """Whether a body that has no speed stays as it is."""
    if body.dropping or body.rising:
        return False
    if body.grounded:
        return pull >= 0.0
    return pull == 0.0 and body.dropped_from == NOBODY and not body.is_trapped()


def _update(space: Space, box: Box, after_moves: bool) -> None:
    space.broad.tighten(box)
    box.stale = box.always_recheck = False
    space.outdate_touches(box)
    if after_moves:
        box.rising = box.fall_speed() < 0.0 and not (box.rebounded or box.top_down)
    touch = sides_touched(space, box) | box.touch & ~SIDES
    if box.is_body:
        if box.top_down:
            touch = _update_raft(space, box, touch)
        else:
            touch = _update_ground(space, box, touch, after_moves)
        if (NOBODY if box.parent is None else box.parent.entity) != box.mounted:
            _report_mount(space, box)
        if box.has_fraction():
            trim_fraction(box, touch, touch & ~box.touch if after_moves else i64(0))
    box.placed = box.bearing_down = False
    if touch != box.touch:
        set_touch(box, touch)


def _update_ground(space: Space, body: Box, touch: i64, after_moves: bool) -> i64:
    """Find what a body stands on, seen from the side, and return its new `touch`."""
    ground = body.ground()
    if touch & ground:
        body.dropped_from = NOBODY
        if after_moves and body.fall_speed() > 0.0:  # it arrived with no pixel to spare
            if space.reports.wanted:
                report_stop(space, body, body.down)
            stop_alone(space, body, body.down, 0)
        if body.touch & ground == 0 and not body.placed:
            space.emit(Landed, body.entity)
    body.grounded = touch & ground != 0
    held = body.grounded and _is_held_down(space, body)
    parent = _support(space, body, touch) if held and touch & (ENTITY << body.down) else None
    if body.grip != NOBODY and not body.grounded:
        parent = space.platforms.get(int(body.grip))
    body.belt = _belt(space, body, parent) if held else 0.0
    if not body.active:
        falls = not body.grounded and not is_at_rest(body, body.body.gravity_scale * space.gravity)
        body.active = falls or body.belt != 0.0
    if parent is not body.parent:
        body.set_parent(parent)
    return _note_fall(space, body, touch)


def _is_held_down(space: Space, body: Box) -> bool:
    """Whether something keeps a body on the ground that it touches, so that this can carry it."""
    if body.touch & WEIGHTLESS or (space.gravity == 0.0 and not body.heavy):
        return False
    # With a `gravity_scale` of 0, users' code may supply the fall. One that only brushes past has had none.
    return not body.weightless or body.bearing_down or body.parent is not None or body.belt != 0.0


def _update_raft(space: Space, body: Box, touch: i64) -> i64:
    """Find what is under a body, seen from above, and return its new `touch`."""
    raft = _raft_under(body) if space.agenda.has_platforms else None
    if raft is not None:
        body.belt, body.belt_y = raft.belt, raft.belt_y
    else:
        body.belt, body.belt_y = _floor_belt(space.grid, body) if space.grid.has_conveyors else (0.0, 0.0)
    body.active = body.active or body.belt != 0.0 or body.belt_y != 0.0
    body.set_parent(raft)
    return touch & ~BELOW_MAP if raft is not None else _note_fall(space, body, touch)


def _belt(space: Space, box: Box, parent: Box | None) -> float:
    if parent is not None:
        return 0.0 if parent.is_body else parent.belt
    if not space.grid.has_conveyors:
        return 0.0
    floors = space.floors_touched(box)
    cell = cell_beyond(space.grid, box.x, box.y, box.edge(RIGHT), box.edge(DOWN), box.down, floors, None)
    return 0.0 if cell < 0 else space.grid.cells[cell].conveyor


def has_left_map(space: Space, box: Box) -> bool:
    if box.top_down:
        return _is_off_map(space.grid, box)
    return box.y + box.height <= space.grid.ceiling if box.upside_down else box.y >= space.grid.bottom


def _is_off_map(grid: Grid, box: Box) -> bool:
    right, bottom = grid.left + grid.width, grid.top + grid.height
    return grid.rows > 0 and not overlaps(box, grid.left, grid.top, right, bottom)


def _note_fall(space: Space, box: Box, touch: i64) -> i64:
    if not has_left_map(space, box):
        return touch & ~BELOW_MAP
    if touch & (BELOW_MAP | box.ground()):
        return touch
    space.fallen.append(box)
    return touch | BELOW_MAP | FELL


def _tiles_touched(space: Space, box: Box, floors: i64) -> i64:
    if not in_free_rectangle(box):
        find_free_rectangle(space.grid, box)
    touch: i64 = 0
    unsure: i64 = TILES
    if in_free_rectangle(box):
        flush = flush_sides(box)
        touch, unsure = flush & box.free.walls, flush & ~box.free.walls
    if unsure != 0 and box.top_down and not box.is_body:
        return _tiles_beside(space, box)
    if unsure != 0:
        right, bottom = box.x + box.width, box.y + box.height
        for way in range(i64(4)):
            if unsure >> way & 1 and sweep(space.grid, box.x, box.y, right, bottom, way, 1, floors) == 0:
                touch |= TILE << way
    return touch


def _tiles_beside(space: Space, platform: Box) -> i64:
    """A platform may lie in a slanted wall, where a sweep would meet the wall's columns but not its rows."""
    left, top, right, bottom = platform.x, platform.y, platform.edge(RIGHT), platform.edge(DOWN)
    touch = i64(len(solid_parts(space.grid, right, top, right + 1, bottom)) > 0) << RIGHT
    touch |= i64(len(solid_parts(space.grid, left - 1, top, left, bottom)) > 0) << LEFT
    touch |= i64(len(solid_parts(space.grid, left, bottom, right, bottom + 1)) > 0) << DOWN
    return touch | i64(len(solid_parts(space.grid, left, top - 1, right, top)) > 0) << UP


def _boxes_touched(box: Box, floors: i64) -> i64:
    touch: i64 = 0
    for other in box.near:
        way = side(box, other, 0, 0)
        if way == APART:
            continue
        if blocks(box, other, way ^ 1, ONE_WAYS) if box.one_way else blocks(other, box, way, floors):
            touch |= ENTITY << way
    return touch


def _without_slopes(space: Space, box: Box, touch: i64) -> i64:
    """Ground that a body would step onto is no wall."""
    if touch & (TILE << RIGHT | TILE << LEFT) == 0:
        return touch
    box.always_recheck = True
    for way in range(i64(DOWN)):
        if touch & (TILE << way) and space.rise_ahead(box, way, ALONE) > 0:
            touch &= ~(TILE << way)
    return touch


def _support(space: Space, box: Box, touch: i64) -> Box | None:
    """Return the box under most of a body's feet, or None if that is tiles."""
    best: Box | None = None
    floors = space.floors_touched(box)
    most = _tile_footing(space, box, floors) if touch & (TILE << box.down) else i64(0)
    for other in box.near:
        # Two bodies that stand on each other's feet would each carry the other.
        alike = not other.is_body or other.down == box.down
        if side(box, other, 0, 0) == box.down and blocks(other, box, box.down, floors) and alike:
            box.always_recheck |= best is not None or touch & TILE << box.down != 0
            footing = min(box.x + box.width, other.x + other.width) - max(box.x, other.x)
            if footing > most or (footing == most and other is box.parent):
                best, most = other, footing
    return best


def _tile_footing(space: Space, box: Box, floors: i64) -> i64:
    grid = space.grid
    footing: i64 = 0
    for x in range(max(box.x, grid.left), min(box.x + box.width, grid.left + grid.width)):
        footing += 1 - sweep(grid, x, box.y, x + 1, box.y + box.height, box.down, 1, floors)
    return footing


def _report_mount(space: Space, box: Box) -> None:
    parent = box.parent
    if box.mounted != NOBODY:
        space.emit(Dismounted, box.entity).parent = int(box.mounted)
    if parent is not None and not box.placed:
        space.emit(Mounted, box.entity).parent = int(parent.entity)
    box.mounted = NOBODY if parent is None else parent.entity
    show_mount(box)


def show_mount(box: Box) -> None:
    """Write a body's parent to its `Mount`."""
    parent = None if box.mounted == NOBODY else int(box.mounted)
    if box.mount.parent != parent:
        box.mount.parent = parent


def set_touch(box: Box, touch: i64) -> None:
    box.touch = touch
    show_touch(box.contacts, touch)


def show_touch(contacts: ContactFlags, touch: i64) -> None:
    """Write the bits of `touch` to a `Contacts`."""
    if contacts._shown == int(touch & SHOWN):
        return
    if contacts._shown < 0:
        contacts._changed_silently()
    contacts.right_tile = touch & (TILE << RIGHT) != 0
    contacts.left_tile = touch & (TILE << LEFT) != 0
    contacts.bottom_tile = touch & (TILE << DOWN) != 0
    contacts.top_tile = touch & (TILE << UP) != 0
    contacts.right_entity = touch & (ENTITY << RIGHT) != 0
    contacts.left_entity = touch & (ENTITY << LEFT) != 0
    contacts.bottom_entity = touch & (ENTITY << DOWN) != 0
    contacts.top_entity = touch & (ENTITY << UP) != 0
    contacts.right = touch & ((TILE | ENTITY) << RIGHT) != 0
    contacts.left = touch & ((TILE | ENTITY) << LEFT) != 0
    contacts.bottom = touch & ((TILE | ENTITY) << DOWN) != 0
    contacts.top = touch & ((TILE | ENTITY) << UP) != 0
    contacts.crushed = touch & CRUSHED != 0
    contacts.stuck = touch & STUCK != 0
    contacts.hazard = touch & IN_HAZARD != 0
    contacts._shown = int(touch & SHOWN)


def _raft_under(body: Box) -> Box | None:
    """Return the raft under a body's center; of several, the one under most of it."""
    best: Box | None = None
    most: i64 = 0
    x, y = 2 * body.x + body.width, 2 * body.y + body.height  # doubled, to stay whole
    for other in body.near:
        if other.one_way and intersect(body, other) and collide(other, body):
            right, bottom = other.x + other.width, other.y + other.height
            if 2 * other.x <= x <= 2 * right and 2 * other.y <= y <= 2 * bottom:
                across = min(body.x + body.width, right) - max(body.x, other.x)
                area = across * (min(body.y + body.height, bottom) - max(body.y, other.y))
                if area > most or (area == most and other is body.parent):
                    best, most = other, area
    return best


def _floor_belt(grid: Grid, body: Box) -> tuple[float, float]:
    a, b, c, d = _cells_at_center(grid, body)
    return (
        _mean(a.conveyor, b.conveyor, c.conveyor, d.conveyor),
        _mean(a.conveyor_y, b.conveyor_y, c.conveyor_y, d.conveyor_y),
    )


def floor_friction(grid: Grid, body: Box) -> float:
    parent = body.parent
    if parent is not None:
        return parent.kinematic.friction
    if not grid.has_materials:
        return 1.0
    a, b, c, d = _cells_at_center(grid, body)
    return _mean(a.material.friction, b.material.friction, c.material.friction, d.material.friction)


def _cells_at_center(grid: Grid, body: Box) -> tuple[Shape, Shape, Shape, Shape]:
    """Return the cells round a body's center, clockwise. They differ only if it is exactly on a seam."""
    x, y = 2 * body.x + body.width, 2 * body.y + body.height
    left, right = (x - 1) // (2 * grid.tile_width), x // (2 * grid.tile_width)
    top, bottom = (y - 1) // (2 * grid.tile_height), y // (2 * grid.tile_height)
    return _at(grid, left, top), _at(grid, right, top), _at(grid, right, bottom), _at(grid, left, bottom)


def _at(grid: Grid, column: i64, row: i64) -> Shape:
    index = grid.index_of(column, row)
    return grid.empty if index < 0 else grid.cells[index]


def _mean(a: float, b: float, c: float, d: float) -> float:
    return ((a + c) + (b + d)) / 4.0  # opposite corners first, so that a turned map rounds alike
