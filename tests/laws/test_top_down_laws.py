"""The laws hold in top-down worlds, and `check_laws` judges them there."""

import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Rect, rect_of

from ecs_platforms import AABB, Body, Contacts, Crushed, Kinematic, Mount, Position, Velocity, World
from ecs_platforms._engine.laws.sweeps import Moves, Sweeps
from ecs_platforms.testing import _plans, check_laws, strategies
from ecs_platforms.world._world import internals

WAYS = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}
plans = strategies.plans(top_down=True)


def spawn(world, rect, *components):
    return world.spawn(Position(rect.x, rect.y), AABB(rect.width, rect.height), *components)


@given(plans)
def test_apart_and_contacts_and_mounts_say_what_is_there(plan):
    world = plan.build()
    solid = oracle.solid_pixels(world.tiles)
    for _ in range(10):
        plan.poke(world)
        world.step()
        internals(world).simulation.validate()
        for entity, (contacts, mount) in world.query(Contacts, Mount):
            if contacts.crushed or contacts.stuck:
                continue
            rect, walls, rafts = rect_of(world, entity), [], {}
            for other, place, one_way in oracle.obstacles_of(world, entity):
                if not one_way:
                    walls.append(place)
                elif oracle.holds_center(place, rect):
                    rafts[other] = len(place.pixels() & rect.pixels())
            assert oracle.fits(rect, solid)
            assert not any(map(rect.overlaps, walls))
            for side, step in WAYS.items():
                assert getattr(contacts, f"{side}_entity") == any(map(rect.moved(*step).overlaps, walls))
                assert getattr(contacts, f"{side}_tile") == (not oracle.fits(rect.moved(*step), solid))
            assert rafts[mount.parent] == max(rafts.values()) if rafts else mount.parent is None


@given(_plans.cells(_plans.SOLID_TILES), _plans.xs, _plans.ys, _plans.sizes, st.integers(0, 6), st.data())
def test_swept_bodies_slip_and_stop_where_the_oracle_does(cells, x, y, size, slip, data):
    world = World(_plans.room(cells), top_down=True)
    block = Rect(data.draw(_plans.xs), data.draw(_plans.ys), *data.draw(_plans.sizes))
    spawn(world, block, Kinematic())
    solid, rect = oracle.solid_pixels(world.tiles) | block.pixels(), Rect(x, y, *size)
    assume(oracle.fits(rect, solid))
    body = spawn(world, rect, Body(step_height=slip))
    for _ in range(8):
        dx, dy = data.draw(st.sampled_from(list(WAYS.values())))
        steps = data.draw(st.sampled_from([30, 1, 2, 7, 10**8]))
        world.add(body, Velocity(dx * steps * 60, dy * steps * 60))
        check_laws(world, 1, repeatable=False)
        rect = oracle.glide(rect, solid, dx, dy, steps, slip)
        assert rect_of(world, body) == rect


@given(
    st.lists(st.tuples(_plans.speeds, _plans.speeds), min_size=1, max_size=3),
    st.tuples(st.integers(-2, 2), st.integers(-2, 2)),
    st.booleans(),
    st.randoms(use_true_random=False),
)
def test_carried_on_top_of_its_own_move(velocities, own, fenced, order):
    """Six riders fill two rafts that go together, and may be fenced in with no room to spare."""
    world, own = World(top_down=True), (0, 0) if fenced else own
    things = [(Rect(x, -30, 45, 80), Kinematic(one_way=True)) for x in (-30, 15)]
    things += [(Rect(x, y, 10, 10), Body()) for x in (0, 10, 20) for y in (0, 10)]
    fence = [Rect(-2, 0, 2, 20), Rect(30, 0, 2, 20), Rect(0, -2, 30, 2), Rect(0, 20, 30, 2)]
    things += [(rect, Kinematic()) for rect in fence if fenced]
    order.shuffle(things)
    starts = {spawn(world, rect, part, Velocity(own[0] * 60, own[1] * 60)): rect for rect, part in things}
    platforms = [entity for entity, _ in world.query(Kinematic)]
    for vx, vy in velocities:
        for platform in platforms:
            world.add(platform, Velocity(max(vx, -900), min(vy, 900)))
        assert not any(isinstance(event, Crushed) for event in world.step(2))
        now, start = rect_of(world, platforms[0]), starts[platforms[0]]
        dx, dy = now.x - start.x + own[0] * world.tick, now.y - start.y + own[1] * world.tick
        for rider, _ in world.query(Body):
            assert rect_of(world, rider) == starts[rider].moved(dx, dy)


# Along the axis: the gap after the last thing, and a length. Across: an offset and a breadth. Then a
# platform's move, or None for a body.
in_a_row = st.tuples(
    st.sampled_from([0, 0, 1, 3, -2]),
    st.integers(2, 5),
    st.integers(0, 4),
    st.integers(3, 8),
    st.none() | st.integers(-6, 6) | st.none() | st.sampled_from([-60, 0, 60]),
)


@given(st.lists(in_a_row, min_size=5, max_size=12), st.sampled_from([0, 1]))
def test_crushed(row, axis):
    bodies, platforms, moves, end = [], [], [], 0
    for gap, length, offset, breadth, move in row:
        rect = Rect(offset, end + gap, breadth, length) if axis else Rect(end + gap, offset, length, breadth)
        end += gap + length
        if not any(map(rect.overlaps, bodies + platforms)):
            (bodies if move is None else platforms).append(rect)
            moves += [] if move is None else [move]
    world = World(top_down=True)
    entities = [spawn(world, rect, Body()) for rect in bodies]
    for rect, move in zip(platforms, moves, strict=True):
        spawn(world, rect, Kinematic(), Velocity(move * 60 * (1 - axis), move * 60 * axis))
    reported = {event.entity for event in check_laws(world, 1) if isinstance(event, Crushed)}
    least, most = oracle.squeeze(bodies, platforms, moves, axis)
    without_room = {entity for entity, low, high in zip(entities, least, most, strict=True) if low > high}
    assert reported <= without_room
    assert bool(reported) == bool(without_room)
    for entity, rect, low, high in zip(entities, bodies, least, most, strict=True):
        if not without_room:
            assert rect_of(world, entity)[axis] == rect[axis] + max(low, min(0, high))


@given(plans)
def test_the_kit_finds_nothing_and_neither_caches_nor_a_restore_change_anything(plan):
    checked, other = plan.build(), plan.build()
    for tick in range(8):
        if tick % 4 == 3:
            other = World()
            other.restore(checked.snapshot())
        plan.poke(checked)
        plan.poke(other)
        space = internals(other).space
        for box in space.bodies.items:
            space.broad.cover(box, box.x - 40, box.y - 9, box.x + 50, box.y + 33)
        assert check_laws(checked, 1) == other.step()
        assert checked.diff(other) == []


def breaches(world, entity, strides, told=True):
    """Judge a step that did nothing but move one box, whatever was in its way."""
    internals(world).simulation.take_in()
    space = internals(world).space
    box, sweeps = space.box_of(entity), Sweeps(space)
    moves, space.move_observer = Moves(sweeps, box.is_body), sweeps if told else None
    for dx, dy in strides:
        space.shift_by(box, dx, dy)
    return {breach.law for breach in moves.verdict(True) + sweeps.verdict()}


@pytest.mark.parametrize("move", [(60, 0), (-60, 0), (0, 60), (0, -60), (60, 40), (-40, 60)])
@pytest.mark.parametrize("fault", ["post", "wall", "wall by axes", "slow", "detour", "untold"])
def test_the_kit_catches_a_move_that_was_not_swept(move, fault):
    world, (dx, dy) = World(top_down=True), move
    body = spawn(world, Rect(0, 0, 10, 10), Body(), Velocity(dx * 60, dy * 60))
    if fault in ("post", "detour"):
        spawn(world, Rect(dx // 2, dy // 2, 10, 10), Body())
    for along in range(-96, 96, 8) if "wall" in fault else ():
        spawn(world, Rect(dx // 2, along, 1, 8) if abs(dx) == 60 else Rect(along, dy // 2, 8, 1), Kinematic())
    strides = {"slow": [(dx // 2, dy // 2)], "wall by axes": [(dx, 0), (0, dy)], "detour": [(dx, 0), (0, dy)]}
    assert breaches(world, body, strides.get(fault, [move]), fault != "untold") == {"Swept"}


@pytest.mark.parametrize("move", WAYS.values())
def test_the_kit_catches_a_rider_that_was_left_behind(move):
    world = World(top_down=True)
    raft = spawn(world, Rect(0, 0, 30, 30), Kinematic(one_way=True))
    spawn(world, Rect(10, 10, 10, 10), Body())
    assert breaches(world, raft, [move]) == {"Carried"}
