"""Slow and obviously right: physics one pixel at a time, sharing no code with the engine."""

import functools
import itertools
import math
from fractions import Fraction
from typing import NamedTuple

from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Character,
    Contacts,
    Kinematic,
    Mount,
    Position,
    Respawn,
    Velocity,
    Zone,
)


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def moved(self, dx, dy):
        return self._replace(x=self.x + dx, y=self.y + dy)

    def pixels(self):
        return set(itertools.product(range(self.x, self.x + self.width), range(self.y, self.y + self.height)))

    def shared(self, other, axis):
        """How many columns (axis 0) or rows (axis 1) two rectangles share; negative for a gap."""
        return min(self[axis] + self[axis + 2], other[axis] + other[axis + 2]) - max(self[axis], other[axis])

    def overlaps(self, other):
        return self.shared(other, 0) > 0 and self.shared(other, 1) > 0


def rect_of(world, entity):
    rect, position = nearest_rect(world, entity), world.get(entity, Position)
    assert (position.x, position.y) == rect[:2]
    return rect


def nearest_rect(world, entity):
    """For a box whose `Position` may have been given a fraction."""
    position, size = world.get(entity, Position), world.get(entity, AABB)
    return Rect(round(position.x), round(position.y), int(size.width), int(size.height))


def root_of(world, entity):
    while world.has(entity, Attach):
        entity = world.get(entity, Attach).parent
    return entity


def obstacles_of(world, entity):
    """The boxes that a body collides with, as (id, rectangle, whether it is one-way)."""
    body = world.get(entity, Body)
    return [
        (other, nearest_rect(world, other), bool(getattr(part, "one_way", False)))
        for other, (part,) in world.query(Body) + world.query(Kinematic)
        if root_of(world, other) != entity and body.layer & part.mask and part.layer & body.mask
    ]


def check_contacts(world):
    """Bodies are apart, and their contacts with all that is not one-way say what is there."""
    solid = solid_pixels(world.tiles)
    cells = itertools.product(range(world.tiles.columns), range(world.tiles.rows))
    soft_tiles = not world.top_down and any(
        world.tiles[cell].one_way or world.tiles[cell].ladder for cell in cells
    )
    for entity, (body, contacts, mount) in world.query(Body, Contacts, Mount):
        if contacts.crushed or contacts.stuck:
            continue
        rect, near, where = (
            nearest_rect(world, entity),
            obstacles_of(world, entity),
            f"tick {world.tick}, body {entity}",
        )
        assert fits(rect, solid), f"in a tile: {where}"
        assert not any(rect.overlaps(other) for _, other, one_way in near if not one_way), (
            f"in a box: {where}"
        )
        feet = None if world.top_down else "top" if body.upside_down else "bottom"
        for side, step in {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}.items():
            probe = rect.moved(*step)
            met = [one_way for _, other, one_way in near if probe.overlaps(other)]
            if side != feet or not any(met):
                assert getattr(contacts, f"{side}_entity") == (not all(met)), f"{side} box: {where}"
            may_step = feet is not None and step[0] and getattr(contacts, feet)  # and then a step is no wall
            if not may_step and not (side == feet and soft_tiles):
                assert getattr(contacts, f"{side}_tile") == (not fits(probe, solid)), f"{side} tile: {where}"
        if mount.parent is not None:
            parent = nearest_rect(world, mount.parent)
            assert min(rect.shared(parent, 0), rect.shared(parent, 1)) >= 0, f"far from its parent: {where}"


def attached_place(world, entity):
    attach, size = world.get(entity, Attach), world.get(entity, AABB)
    anchor, whole = world.get(attach.parent, Position), world.get(attach.parent, AABB)
    if attach.turn:
        return _swung(
            attach, size, anchor, whole, world.has(attach.parent, Attach) and world.get(attach.parent, Attach)
        )
    x = attach.x if attach.facing > 0 else whole.width - size.width - attach.x
    root = root_of(world, entity)
    flipped = (
        attach.mirror and not world.top_down and world.has(root, Body) and world.get(root, Body).upside_down
    )
    return anchor.x + x, anchor.y + (whole.height - size.height - attach.y if flipped else attach.y)


def _swung(attach, size, anchor, whole, above):
    """Points are complex numbers. A box that is nearer upright than flat has its sides swapped."""

    def half(box, angle=0):
        upright = abs(math.sin(math.radians(angle))) > 0.71
        return (complex(box.height, box.width) if upright else complex(box.width, box.height)) / 2

    arm = complex(attach.x, attach.y) + half(size, attach.angle) - half(whole, above.angle if above else 0)
    arm = (
        arm * 1j ** (attach.angle / 90)
        if attach.angle
        else complex(attach.x, attach.y) + half(size) - half(whole)
    )
    place = complex(anchor.x, anchor.y) + half(whole) + arm - half(size)
    return place.real, place.imag


def frame_after(clip, ticks, rate):
    begun = math.floor(Fraction(ticks * round(clip.fps), rate))
    return begun % len(clip.frames) if clip.loop else min(begun, len(clip.frames) - 1)


def feet_of(rect, body):
    return Rect(rect.x, rect.y - 1 if body.upside_down else rect.y + rect.height, rect.width, 1)


def can_ride(world, entity, support):
    ways = {bool(world.get(one, Body).upside_down) for one in (entity, support) if world.has(one, Body)}
    return len(ways) == 1


@functools.cache
def _pixels_of(polygons, width, height):
    """The pixels whose centers are in or on one of these convex polygons."""

    def inside(polygon, x, y):
        corners = [(Fraction(a) * width, Fraction(b) * height) for a, b in polygon]
        sides = [
            (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
            for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True)
        ]
        return min(sides) >= 0 or max(sides) <= 0

    half = Fraction(1, 2)
    return [
        (x, y)
        for x, y in itertools.product(range(width), range(height))
        if any(inside(polygon, x + half, y + half) for polygon in polygons)
    ]


def solid_pixels(tiles):
    if tiles is None:
        return set()
    width, height = tiles.tile_width, tiles.tile_height
    return {
        (column * width + x, row * height + y)
        for column, row in itertools.product(range(tiles.columns), range(tiles.rows))
        for x, y in _pixels_of(tiles[column, row].solid, width, height)
    }


def fits(rect, solid):
    return solid.isdisjoint(rect.pixels())


def fly(rect, solid, dx, dy, steps):
    """Go up to `steps` pixels in one direction, stopping at the first thing in the way."""
    for _ in range(steps):
        if not fits(rect.moved(dx, dy), solid):
            break
        rect = rect.moved(dx, dy)
    return rect


def walk(rect, solid, dx, steps, step_height):
    """Go along the ground, one pixel at a time, following rises and drops of up to `step_height`."""
    for _ in range(steps):
        standing = not fits(rect.moved(0, 1), solid)
        for rise in range(step_height + 1 if standing else 1):
            if not fits(rect.moved(0, -rise), solid):
                return rect
            if fits(rect.moved(dx, -rise), solid):
                break
        else:
            return rect
        rect = rect.moved(dx, -rise)
        lowered = fly(rect, solid, 0, 1, step_height + 1)
        if standing and lowered.y - rect.y <= step_height:
            rect = lowered
    return rect


def glide(rect, solid, dx, dy, steps, slip):
    """Seen from above: each step goes ahead or, if that is blocked, toward the nearer way round."""

    def way_round(side):
        for aside in range(1, min(slip, rect.height if dx else rect.width) + 1):
            beside = rect.moved(side * aside * dy, side * aside * dx)
            if not fits(beside, solid):
                break
            if fits(beside.moved(dx, dy), solid):
                return aside
        return math.inf

    for _ in range(steps):
        if fits(rect.moved(dx, dy), solid):
            rect = rect.moved(dx, dy)
        elif way_round(1) == way_round(-1):
            break
        else:
            side = min(1, -1, key=way_round)
            rect = rect.moved(side * dy, side * dx)
    return rect


def holds_center(area, rect):
    return all(
        area[axis] <= rect[axis] + rect[axis + 2] / 2 <= area[axis] + area[axis + 2] for axis in (0, 1)
    )


def squeeze(bodies, platforms, moves, axis):
    """Move platforms along one axis while everything keeps its order.

    Return how far each body has to go at least, and how far it can go at most.
    """
    things = [*bodies, *platforms]
    pairs = [
        (back, front, -things[back].shared(things[front], axis))
        for back, front in itertools.permutations(range(len(things)), 2)
        if min(back, front) < len(bodies)
        and things[back].shared(things[front], 1 - axis) > 0
        and things[back][axis] < things[front][axis]
    ]
    reach = max(map(abs, moves), default=0) + 1
    least, most = [-reach] * len(bodies) + list(moves), [reach] * len(bodies) + list(moves)
    changed = True
    while changed:
        changed = False
        for back, front, gap in pairs:
            if front < len(bodies) and least[back] - least[front] > gap:
                least[front] += 1
                changed = True
            if back < len(bodies) and most[back] - most[front] > gap:
                most[back] -= 1
                changed = True
    return least[: len(bodies)], most[: len(bodies)]


def timetable(nodes, speed, repeat, reverse):
    """Yield (time, "leave" or "arrive", node index, next index) for a path with whole-number legs."""
    count = len(nodes)
    order = {
        "once": range(count - 1, -1, -1) if reverse else range(count),
        "loop": itertools.cycle([0, *range(count - 1, 0, -1)] if reverse else range(count)),
        "ping_pong": itertools.cycle([*range(count), *range(count - 2, 0, -1)]),
    }[repeat.value]
    time = Fraction(0)
    for here, there in itertools.pairwise(order):
        node = nodes[here]
        time += Fraction(node.delay)
        yield time, "leave", here, there
        time += Fraction(abs(nodes[there].x - node.x)) / Fraction(speed) * Fraction(node.duration_scale)
        yield time, "arrive", there, there


def placed_in_something(world):
    rects = {entity: rect_of(world, entity) for entity, _ in world.query(Contacts)}
    solid = solid_pixels(world.tiles)
    return any(
        not fits(rects[body], solid)
        or any(rects[body].overlaps(rects[other]) for other in rects if other != body)
        for body, _ in world.query(Body)
    )


def may_have_respawned(world):
    return any(
        abs(place.x - respawn.x) <= size.width and abs(place.y - respawn.y) <= size.height
        for _, (respawn, place, size) in world.query(Respawn, Position, AABB)
        if len(world.query(Body)) > 1
    )


def has_a_tie(world):
    """Whether ids may decide the coming tick, in one of the ways that docs/laws.md lists."""
    rects = {entity: rect_of(world, entity) for entity, _ in world.query(Contacts)}
    reaches = []
    for entity, (velocity, contacts, body) in world.query(Velocity, Contacts, Body):
        rect = rects[entity]
        feet = feet_of(rect, body)
        footings = [feet.shared(other, 0) for other in rects.values() if feet.overlaps(other)]
        if len(footings) > 1 and footings.count(max(footings)) > 1:
            return True
        standing = contacts.top if body.upside_down else contacts.bottom
        held = standing if world.tick else footings or not fits(feet, solid_pixels(world.tiles))
        resting = held and body.gravity_scale >= 0 and not (velocity.x or velocity.y)
        if not resting or world.has(entity, Character) or _on_a_belt(world, feet) or world.query(Zone):
            reach = int((abs(velocity.x) + abs(velocity.y)) / world.tick_rate) + 3
            reaches.append((entity, reach))
    return any(
        max(-rects[a].shared(rects[b], 0), -rects[a].shared(rects[b], 1)) <= near + far
        for (a, near), (b, far) in itertools.combinations(reaches, 2)
    )


def _on_a_belt(world, feet):
    return any(world.tiles[world.tiles.cell_at(x, y)].conveyor for x, y in feet.pixels())
