"""What collisions, sweeps and moves say, beside the pixel oracle."""

import math
from fractions import Fraction

import oracle
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Rect, rect_of

from ecs_platforms import AABB, Body, Collided, Contacts, Kinematic, Position, Tile, TileMap, World
from ecs_platforms.testing import _plans, strategies

STEPS = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}


def touched(world, entity):
    """The boxes and cells that a body touches, on the sides where its contacts say so."""
    rect, contacts, body = rect_of(world, entity), world.get(entity, Contacts), world.get(entity, Body)
    solid, found = oracle.solid_pixels(world.tiles), set()
    for side, step in STEPS.items():
        probe = rect.moved(*step)
        if getattr(contacts, f"{side}_tile"):
            found |= {(x // _plans.SIZE, y // _plans.SIZE) for x, y in probe.pixels() & solid}
        for other, (part,) in world.query(Body) + world.query(Kinematic):
            meets = other != entity and part.layer & body.mask and body.layer & part.mask
            if meets and probe.overlaps(rect_of(world, other)):
                found.add(other)
    return found


@given(strategies.plans())
def test_each_new_touch_is_reported_once_and_no_old_one(plan):
    plan._cells = [(cell, tile) for cell, tile in plan._cells if tile.solid]
    plan._platforms = [one for one in plan._platforms if "one_way" not in one[2]]
    plan._bodies = [(*one[:7], None) for one in plan._bodies[:4]]
    plan._attachments = ()
    world = plan.build()
    for _, (body,) in world.query(Body):
        body.report = True
    world.step()
    bodies = [entity for entity, _ in world.query(Body)]
    before = {entity: touched(world, entity) for entity in bodies}
    for _ in range(8):
        if any(contacts.crushed or contacts.stuck for _, (contacts,) in world.query(Contacts)):
            return
        events = [event for event in world.step() if isinstance(event, Collided)]
        if any(contacts.crushed or contacts.stuck for _, (contacts,) in world.query(Contacts)):
            return
        for entity in bodies:
            now = touched(world, entity)
            things = [event.other or event.cell for event in events if event.entity == entity]
            assert len(things) == len(set(things))
            assert now - before[entity] <= set(things)
            assert before[entity].isdisjoint(things)
            before[entity] = now
        assert all(event.speed >= 0 for event in events)


def first_overlap(rect, solid, dx, dy):
    """The share of a move after which a rectangle first covers any of a solid pixel."""
    times = []
    for x, y in solid:
        spans = []
        for start, size, move, low in (rect.x, rect.width, dx, x), (rect.y, rect.height, dy, y):
            if move:
                spans.append(sorted([Fraction(low - size - start, move), Fraction(low + 1 - start, move)]))
            else:
                spans.append([-math.inf, math.inf] if low - size < start < low + 1 else [1, -1])
        enter, leave = max(span[0] for span in spans), min(span[1] for span in spans)
        if 0 <= enter < min(leave, 1):
            times.append(enter)
    return min(times, default=None)


moves = st.integers(-40, 40) | st.sampled_from([0, 8, -8, 16])


@given(
    _plans.cells(_plans.SOLID_TILES), _plans.xs, _plans.ys, _plans.sizes, _plans.xs, _plans.ys, moves, moves
)
def test_a_sweep_stops_where_the_oracle_does_and_a_move_agrees(cells, x, y, size, block_x, block_y, dx, dy):
    world, rect, block = World(_plans.room(cells), gravity=0), Rect(x, y, *size), Rect(block_x, block_y, 9, 5)
    solid = oracle.solid_pixels(world.tiles) | block.pixels()
    assume(oracle.fits(rect, solid))
    world.spawn(Position(block.x, block.y), AABB(9, 5), Kinematic())
    body = world.spawn(Position(x, y), AABB(*size), Body(step_height=0))
    world.step()
    digest, hit = world.digest(), world.sweep(body, dx, dy)
    assert world.digest() == digest
    reach = Rect(x - abs(dx), y - abs(dy), size[0] + 2 * abs(dx), size[1] + 2 * abs(dy))
    time = first_overlap(rect, {(a, b) for a, b in solid if reach.overlaps(Rect(a, b, 1, 1))}, dx, dy)
    hits = world.move(body, dx, dy)
    assert oracle.fits(rect_of(world, body), solid)
    if hit is None:
        assert time is None
        assert (hits, rect_of(world, body)) == ([], rect.moved(dx, dy))
        return
    stop = rect._replace(x=int(hit.x), y=int(hit.y))
    assert oracle.fits(stop, solid)
    assert hits
    assert math.dist((hit.x, hit.y), (x + dx * time, y + dy * time)) < 1


points = st.tuples(st.integers(1, 23), st.integers(1, 23)).map(lambda point: (point[0] * 4, point[1] * 4))


@given(points, points, st.integers(2, 9), st.booleans(), st.sampled_from([0, 0.1, 1 / 3]))
def test_no_ray_leaks_through_a_diagonal_wall(start, end, diagonal, boxes, shift):
    """The wall is the cells whose column and row add up to `diagonal`, and they touch only at corners."""
    sums = [x + y - 16 * (diagonal + 1) for x, y in (start, end)]
    assume(min(sums) < -16 and max(sums) > 16)
    world = World(TileMap(14, 14, 16, origin=(-2, -2)))
    for column in range(-2, 12):
        if boxes and column % 2:
            world.spawn(Position(16 * column, 16 * (diagonal - column)), AABB(16, 16), Kinematic())
        elif -2 <= diagonal - column < 12:
            world.tiles[column, diagonal - column] = Tile.SOLID
    assert world.raycast((start[0] + shift, start[1] + shift), (end[0] + shift, end[1] + shift)) is not None
