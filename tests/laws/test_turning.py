"""No direction is special: a scene that is turned or mirrored gives the turned or mirrored result."""

import itertools

import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Rect, rect_of
from turns import SAME, TURNS

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Collided,
    Contacts,
    Controls,
    Facing,
    Kinematic,
    Mount,
    PathFollow,
    Position,
    Respawn,
    TileMap,
    Velocity,
    Walk,
    World,
)
from ecs_platforms.testing import _plans, strategies

SIDES = {(1, 0): "right", (-1, 0): "left", (0, 1): "bottom", (0, -1): "top"}


def build(plan, turn):
    """Leave out respawning, and bodies that begin inside something: two ways out may be equally short."""
    tiles = _plans.room(plan._cells)
    world, taken = World(turn.tiles(tiles), top_down=True), set(oracle.solid_pixels(tiles))
    for components in plan._entities():
        parts = {type(part): part for part in components if not isinstance(part, Respawn)}
        size, place = parts[AABB], parts.get(Position) or parts[PathFollow].nodes[0]
        pixels = Rect(*map(int, (place.x, place.y, size.width, size.height))).pixels()
        if Body in parts and not taken.isdisjoint(pixels):
            continue
        if Body in parts or (Kinematic in parts and not parts[Kinematic].one_way):
            taken |= pixels
        world.spawn(*(turn.component(part, size) for part in [*parts.values(), Facing()]))
    return world


def is_exactly_diagonal(x, y):
    return x != 0 and abs(x) == pytest.approx(abs(y), abs=1e-4)


def has_a_tie(world):
    legs = [
        (a.x - b.x, a.y - b.y)
        for _, (path,) in world.query(PathFollow)
        for a, b in itertools.combinations(path.nodes, 2)
    ]
    speeds = [(velocity.x, velocity.y) for _, (velocity, _) in world.query(Velocity, Body)]
    return any(itertools.starmap(is_exactly_diagonal, legs + speeds))


def summary(event, turn):
    if not isinstance(event, Collided):
        return repr(event)
    if event.cell is not None:  # a cell that is met on two sides at once reports one of them
        return repr((event.entity, turn.rect(*event.cell, 1, 1)[:2]))
    x, y = turn.vector(*event.normal)
    return repr((event.entity, event.other, x + 0.0, y + 0.0, round(event.speed, 3)))


leans = st.sampled_from([0, 1, -1, 0.7, -0.3])
shoves = st.tuples(st.integers(0, 9), leans, leans, st.sampled_from([31, 130, 500, 4000]))


@given(strategies.plans(top_down=True), st.sampled_from(TURNS), st.lists(shoves, min_size=4, max_size=4))
def test_a_turned_scene_gives_the_turned_result(plan, turn, shoves):
    world, turned = build(plan, SAME), build(plan, turn)
    bodies = [entity for entity, _ in world.query(Body)]
    assume(bodies)
    for index, x, y, speed in shoves:
        entity = bodies[index % len(bodies)]
        for one, (across, down) in (world, (x, y)), (turned, turn.vector(x, y)):
            steered = one.has(entity, Controls)
            one.add(entity, Controls(across, down) if steered else Velocity(across * speed, down * speed))
        for _ in range(5):
            tied = has_a_tie(world) or is_exactly_diagonal(x, y)
            events, turned_events = world.step(), turned.step()
            try:
                compare(world, turned, turn)
                assert sorted(summary(one, SAME) for one in turned_events) == sorted(
                    summary(one, turn) for one in events
                )
            except AssertionError:
                if turn.swap and tied:  # the one tie that favors an axis. It excuses no mirror.
                    return
                raise


moves = st.tuples(st.integers(0, 9), st.integers(-60, 60), st.integers(-60, 60))


@given(strategies.plans(top_down=True), st.sampled_from(TURNS), st.lists(moves, min_size=4, max_size=4))
def test_a_turned_move_gives_the_turned_result(plan, turn, moves):
    world, turned = build(plan, SAME), build(plan, turn)
    bodies = [entity for entity, _ in world.query(Body)]
    assume(bodies)
    for index, x, y in moves:
        if not (turn.swap and abs(x) == abs(y)):
            entity = bodies[index % len(bodies)]
            hits, theirs = world.move(entity, x, y), turned.move(entity, *turn.vector(x, y))
            compare(world, turned, turn)
            assert {hit.normal for hit in theirs} == {turn.vector(*hit.normal) for hit in hits}


def compare(world, turned, turn):
    for entity, (contacts,) in world.query(Contacts):
        assert rect_of(turned, entity) == turn.rect(*rect_of(world, entity)), f"tick {world.tick}: {entity}"
        theirs = turned.get(entity, Contacts)
        assert (theirs.crushed, theirs.stuck) == (contacts.crushed, contacts.stuck)
        for (way, side), kind in itertools.product(SIDES.items(), ("_tile", "_entity")):
            assert getattr(theirs, SIDES[turn.vector(*way)] + kind) == getattr(contacts, side + kind)
    for entity, (velocity, mount, facing) in world.query(Velocity, Mount, Facing):
        theirs = turned.get(entity, Velocity)
        assert (theirs.x, theirs.y) == pytest.approx(turn.vector(velocity.x, velocity.y), abs=1e-6)
        assert turned.get(entity, Mount) == mount
        assert turned.get(entity, Facing) == Facing(*turn.vector(facing.x, facing.y))
    for entity, (character,) in world.query(Character):
        assert turned.get(entity, Character).state == character.state


@pytest.mark.parametrize("turn", [SAME, *TURNS])
@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_an_exact_diagonal_favors_x_only_where_corner_meets_corner(turn, offset):
    world = World(top_down=True)
    world.spawn(Position(*turn.rect(20 + offset, 20, 30, 30)[:2]), AABB(30, 30), Kinematic())
    start = turn.rect(0, 0, 10, 10)
    body = world.spawn(
        Position(*start[:2]), AABB(10, 10), Body(step_height=0), Velocity(*turn.vector(180, 180))
    )
    world.step(6)
    along_x = offset < 0 or (offset == 0 and not turn.swap)
    assert rect_of(world, body) == turn.rect(*((18, 10) if along_x else (10 + offset, 18)), 10, 10)


@pytest.mark.parametrize("turn", [SAME, *TURNS])
def test_a_walker_passes_a_corner_along_its_longer_axis(turn):
    world = World(TileMap(8, 8, origin=(-4, -4)), top_down=True)
    post = world.spawn(Position(200, 200), AABB(2, 2), Kinematic())
    walk = Walk(turn.rect(2, 1, 1, 1)[:2], 134, any_angle=True)
    body = world.spawn(Position(*turn.rect(3, 3, 10, 10)[:2]), AABB(10, 10), Body(), walk)
    world.step()  # or it would see the post as it sets out, and go round
    world.teleport(post, *turn.rect(15, 14, 2, 2)[:2])
    world.step()
    assert rect_of(world, body) == turn.rect(7, 4, 10, 10)
