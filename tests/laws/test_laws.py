"""The six laws, as properties. test_mutations.py shows that each fails when its mechanism is broken."""

import itertools
import math
from fractions import Fraction

import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Rect, rect_of

from ecs_platforms import (
    AABB,
    Animation,
    Attach,
    Body,
    Character,
    Contacts,
    Crushed,
    Easing,
    Kinematic,
    Mount,
    NodeArrived,
    NodeLeft,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Tile,
    TileMap,
    Unpausable,
    Velocity,
    Walk,
    WalkFinished,
    World,
)
from ecs_platforms.testing import _plans, check_laws, strategies
from ecs_platforms.world._world import internals


def spawn(world, rect, *components):
    return world.spawn(Position(rect.x, rect.y), AABB(rect.width, rect.height), *components)


any_plans = strategies.plans() | strategies.plans(top_down=True)


@given(any_plans)
def test_apart(plan):
    world = plan.add_systems(plan.build())
    for _ in range(30):
        plan.poke(world)
        world.step()
        internals(world).simulation.validate()
        oracle.check_contacts(world)


@given(any_plans)
def test_attachments_clips_and_walkers_keep_to_the_oracle(plan):
    world = plan.add_systems(plan.build())
    plain = [e for e, _ in world.query(Animation, without=Character)]
    played = dict.fromkeys(plain, 0)
    for _ in range(25):
        plan.poke(world)
        for entity in plain:
            played[entity] += not world.paused or world.has(entity, Unpausable)
        walks = {entity: walk for entity, (walk,) in world.query(Walk)}
        events = world.step()
        for entity, (_, position) in world.query(Attach, Position):
            slack = 0.5 if world.has(entity, Kinematic) else 1e-9
            assert (position.x, position.y) == pytest.approx(oracle.attached_place(world, entity), abs=slack)
        for entity in filter(world.exists, plain):
            animation = world.get(entity, Animation)
            assert animation.frame == oracle.frame_after(animation.clips["idle"], played[entity], 60)
        ended = {event.entity for event in events if isinstance(event, WalkFinished)}
        for entity in filter(world.exists, walks):
            assert world.has(entity, Walk) == (entity not in ended)
            assert walks[entity].current_speed <= walks[entity].speed + 1e-6


@given(strategies.plans())
def test_contacts_and_mounts_say_what_is_there(plan):
    plan._cells = [(cell, tile) for cell, tile in plan._cells if tile.solid]
    plan._platforms = [one for one in plan._platforms if "one_way" not in one[2]]
    world = plan.build()
    solid = oracle.solid_pixels(world.tiles)
    for _ in range(15):
        plan.poke(world)
        world.step()
        for entity, (body, contacts, mount) in world.query(Body, Contacts, Mount):
            if contacts.crushed or contacts.stuck:
                continue
            rect = rect_of(world, entity)
            near = [(e, other) for e, other, _ in oracle.obstacles_of(world, entity)]
            for side, step in {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}.items():
                probe = rect.moved(*step)
                assert getattr(contacts, f"{side}_entity") == any(probe.overlaps(other) for _, other in near)
                if step[1] or not (
                    contacts.top if body.upside_down else contacts.bottom
                ):  # on the ground, a step is no wall
                    assert getattr(contacts, f"{side}_tile") == (not oracle.fits(probe, solid))
            feet = oracle.feet_of(rect, body).pixels()
            near = [(e, other) for e, other in near if oracle.can_ride(world, entity, e)]
            footing = {None: len(feet & solid)} | {e: len(feet & other.pixels()) for e, other in near}
            if body.gravity_scale or mount.parent is not None:
                assert footing[mount.parent] == max(footing.values())


@given(
    _plans.cells(_plans.SOLID_TILES), _plans.xs, _plans.ys, st.integers(1, 12), st.integers(1, 12), st.data()
)
def test_swept_bodies_stop_where_the_oracle_does(cells, x, y, width, height, data):
    world = World(_plans.room(cells), gravity=0)
    block = Rect(
        data.draw(_plans.xs), data.draw(_plans.ys), data.draw(st.integers(1, 9)), data.draw(st.integers(1, 9))
    )
    spawn(world, block, Kinematic())
    solid = oracle.solid_pixels(world.tiles) | block.pixels()
    rect = Rect(x, y, width, height)
    assume(oracle.fits(rect, solid))
    step_height = data.draw(st.integers(0, 6))
    body = spawn(world, rect, Body(step_height=step_height))
    for _ in range(6):
        dx, dy = data.draw(st.sampled_from([(0, 1), (1, 0), (-1, 0), (0, -1)]))
        steps = data.draw(st.sampled_from([1, 2, 7, 30, 10**8]))
        was_standing = not oracle.fits(rect.moved(0, 1), solid)
        world.add(body, Velocity(dx * steps * 60, dy * steps * 60))
        world.step()
        actual = rect_of(world, body)
        assert oracle.fits(actual, solid)
        flown = oracle.fly(rect, solid, dx, dy, min(steps, 200))
        if dy or (not was_standing and oracle.fits(flown.moved(0, 1), solid)):
            assert actual == flown
        elif was_standing and steps <= 2:
            one_by_one = oracle.walk(rect, solid, dx, steps, step_height)
            assert actual == one_by_one or (
                actual == flown and flown.x == rect.x + dx * steps
            )  # over a 1 px slot
        rect = actual


@given(
    st.lists(st.integers(-3, 3), min_size=5, max_size=60),
    st.integers(1, 10),
    st.integers(1, 40),
    st.booleans(),
)
def test_swept_walkers_follow_rough_ground_as_the_oracle_does(rises, width, pace, leftward):
    world = World()
    side = -1 if leftward else 1
    tops = itertools.accumulate([0] * width + [rise for rise in rises for rise in (rise, *[0] * width)])
    ground = [Rect(side * x - leftward, top, 1, 4) for x, top in enumerate(tops)]
    for column in ground:
        spawn(world, column, Kinematic())
    solid = set().union(*(column.pixels() for column in ground))
    rect = Rect(-width if leftward else 0, -8, width, 8)
    body = spawn(world, rect, Body(step_height=3), Velocity(side * pace * 60, 0))
    for _ in range(min(8, (len(ground) - width) // pace)):
        world.step()
        rect = oracle.walk(rect, solid, side, pace, 3)
        assert rect_of(world, body) == rect


lines = st.tuples(st.integers(-400, 400), st.integers(-400, 400))


@given(lines, st.fractions(0, 1, max_denominator=50), st.booleans())
def test_swept_holds_along_a_diagonal_whichever_moves(move, share, platform_moves):
    # The still one straddles the mover's line, so they must meet.
    mover, still = Rect(0, 0, 8, 8), Rect(round(move[0] * share), round(move[1] * share), 8, 8)
    assume(not mover.overlaps(still))
    world = World(gravity=0)
    velocity = Velocity(move[0] * 60, move[1] * 60)
    platform = spawn(world, *((mover, Kinematic(), velocity) if platform_moves else (still, Kinematic())))
    body = spawn(world, *((still, Body()) if platform_moves else (mover, Body(), velocity)))
    world.step()
    assert rect_of(world, body) != (still if platform_moves else mover.moved(*move))
    assert not rect_of(world, body).overlaps(rect_of(world, platform))


@pytest.mark.parametrize("start", [(48, 19), (54, 21), (55, 22)])
def test_swept_lets_a_platform_rise_past_a_body_that_it_has_pushed_down_a_slope(start):
    world = World(TileMap.from_text("......\n......\n#/####\n######"))
    body = spawn(world, Rect(33, 17, 10, 15), Body())
    spawn(world, Rect(*start, 34, 11), Kinematic(), Velocity(-1860, -600))
    check_laws(world, 1)
    assert rect_of(world, body) == Rect(16, 23, 10, 15)


@given(
    st.lists(st.lists(st.integers(4, 12), min_size=1, max_size=5), min_size=1, max_size=4),
    st.lists(st.tuples(_plans.speeds, _plans.speeds), min_size=1, max_size=5),
    st.sampled_from(["solid", "one-way", "cabin", "body"]),
    st.randoms(use_true_random=False),
)
def test_carried(stacks, velocities, kind, order):
    world = World()
    width = 12 * len(stacks)
    things = [(Rect(0, 0, width, 4), "base")]
    if kind == "cabin":  # walls and a roof that fit exactly, as entities of their own
        top = max(map(sum, stacks))
        walls = [Rect(-4, -top, 4, top), Rect(width, -top, 4, top), Rect(0, -top - 4, width, 4)]
        things += [(wall, "base") for wall in walls]
    for column, heights in enumerate(stacks):
        things += [
            (Rect(12 * column, -top, 12 - h % 2, h), "rider")  # so some touch the next stack, and some do not
            for h, top in zip(heights, itertools.accumulate(heights), strict=True)
        ]
    order.shuffle(things)
    bases, riders = [], {}
    for rect, role in things:
        if role == "rider":
            riders[spawn(world, rect, Body())] = rect
        else:
            part = Body(gravity_scale=0) if kind == "body" else Kinematic(one_way=kind == "one-way")
            bases.append((spawn(world, rect, part, Velocity()), rect))
    for vx, vy in velocities:
        for _ in range(3):
            for base, _ in bases:
                world.add(base, Velocity(max(vx, -5000), min(vy, 5000)))
            assert world.step() == []
            now, start = rect_of(world, bases[0][0]), bases[0][1]
            for rider, rect in riders.items():
                assert rect_of(world, rider) == rect.moved(now.x - start.x, now.y - start.y)


@given(st.integers(-9, 9), st.integers(-300, 300), st.integers(-300, 300), *[st.booleans()] * 3)
def test_carried_adds_to_a_riders_own_move(own, dx, dy, on_a_body, rider_first, in_company):
    world = World()
    if in_company:  # of something that stops nothing, but keeps the two from moving as a convoy
        spawn(world, Rect(-2000, -2000, 4000, 4000), Kinematic(mask=0))
    things = [
        (
            Rect(-50, 0, 100, 8),
            Body(gravity_scale=0) if on_a_body else Kinematic(),
            Velocity(dx * 60, dy * 60),
        ),
        (Rect(0, -8, 8, 8), Body(), Velocity(own * 60, 0)),
    ]
    entities = [spawn(world, *thing) for thing in things[:: -1 if rider_first else 1]]
    world.step(3)
    assert rect_of(world, entities[0 if rider_first else 1]) == Rect(3 * (own + dx), 3 * dy - 8, 8, 8)


# Along the axis: the gap after the last thing, and a length. Across: an offset and a breadth. Then a
# platform's move, or None for a body.
in_a_row = st.tuples(
    st.sampled_from([1, 1, 2, 3, -2]),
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
        # Nothing starts flush with anything else, so nobody rides.
        if all(min(rect.shared(other, 0), rect.shared(other, 1)) < 0 for other in bodies + platforms):
            (bodies if move is None else platforms).append(rect)
            moves += [] if move is None else [move]
    world = World(gravity=0)
    entities = [spawn(world, rect, Body(step_height=0)) for rect in bodies]
    for rect, move in zip(platforms, moves, strict=True):
        spawn(world, rect, Kinematic(), Velocity(move * 60 * (1 - axis), move * 60 * axis))
    reported = {event.entity for event in world.step() if isinstance(event, Crushed)}

    least, most = oracle.squeeze(bodies, platforms, moves, axis)
    without_room = {entity for entity, low, high in zip(entities, least, most, strict=True) if low > high}
    assert reported == {entity for entity in entities if world.get(entity, Contacts).crushed}
    assert reported <= without_room  # a row that jams early spares one that it would have jammed later
    assert bool(reported) == bool(without_room)
    for entity, rect, low, high in zip(entities, bodies, least, most, strict=True):
        if not without_room:
            assert rect_of(world, entity)[axis] == rect[axis] + max(low, min(0, high))


path_nodes = st.builds(
    PathNode,
    st.integers(-90, 90),
    st.just(0),
    delay=st.sampled_from([0, 0, 0.125, 0.3]),
    easing=st.sampled_from([Easing.LINEAR, Easing.COSINE, Easing.QUADRATIC]),
    duration_scale=st.sampled_from([1, 0.5, 3]),
)
CURVES = {
    "linear": lambda t: t,
    "cosine": lambda t: (1 - math.cos(math.pi * t)) / 2,
    "quadratic": lambda t: t * t,
}


@given(
    st.lists(path_nodes, min_size=2, max_size=4),
    st.sampled_from([7, 60, 70, 333, 9000]),
    st.sampled_from(Repeat),
    st.booleans(),
    st.sampled_from([30, 60, 144]),
)
def test_on_time(nodes, speed, repeat, reverse, rate):
    assume(len({node.x for node in nodes}) > 1)
    world = World(tick_rate=rate)
    point = world.spawn(PathFollow(nodes, speed, repeat, reverse=reverse))
    schedule = oracle.timetable(nodes, speed, repeat, reverse)
    coming = next(schedule)
    last = (0, "arrive", coming[2], coming[2])
    for tick in range(1, 120):
        now, due = Fraction(tick, rate), []
        while coming is not None and coming[0] <= now + Fraction(1, 10**9):
            due.append((NodeLeft if coming[1] == "leave" else NodeArrived)(point, coming[2], tick=tick))
            last, coming = coming, next(schedule, None)
        assert [event for event in world.step() if hasattr(event, "index")] == due
        start, end = nodes[last[2]], nodes[last[3]]
        done = (
            CURVES[start.easing.value](float((now - last[0]) / (coming[0] - last[0])))
            if last[1] == "leave"
            else 0
        )
        assert world.get(point, Position).x == pytest.approx(start.x + (end.x - start.x) * done, abs=1e-6)


@given(any_plans)
def test_the_kit_finds_nothing_and_changes_nothing(plan):
    checked, plain = plan.add_systems(plan.build()), plan.add_systems(plan.build())
    for _ in range(12):
        plan.poke(checked)
        plan.poke(plain)
        assert check_laws(checked, 1) == plain.step()
    assert checked.digest() == plain.digest()


@given(st.integers(20, 900), _plans.speeds)
def test_the_kit_watches_a_bullet_meet_a_wall(distance, speed):
    world = World(gravity=0)
    spawn(world, Rect(distance, -20, 1, 40), Kinematic())
    bullet = spawn(world, Rect(0, 0, 2, 2), Body(), Velocity(speed, 0))
    check_laws(world, 3)
    assert rect_of(world, bullet).x + 2 <= distance


def test_the_kit_watches_a_firing_range():
    """Shots cross a crowd of targets, all of which move too, while a system drops bodies on one spot."""
    world = World(gravity=0)
    for row in range(6):
        spawn(world, Rect(90, 20 * row, 2, 10), Body(), Velocity(0, 20))
        spawn(world, Rect(0, 20 * row + 7, 2, 2), Body(), Velocity(3600 if row % 2 else 420, 0))
    spawn(world, Rect(0, -500, 2, 2), Body(), Velocity(3600, 0))
    world.add_system(lambda: spawn(world, Rect(300, 0, 8, 8), Body()))
    check_laws(world, 15)
    assert [rect_of(world, shot).x for shot in range(2, 13, 2)] == [88] * 6


def test_the_kit_watches_curves():
    world = World()
    for easing, smooth, arc, repeat in itertools.product(Easing, (False, True), (0, -130), Repeat):
        places = (0, 0), (40, -25), (-10, 30), (35, 28)
        nodes = [
            PathNode(x, y, easing=easing, arc=arc * (x > 0)) for x, y in places[: 2 + len(easing.name) % 3]
        ]
        world.spawn(PathFollow(nodes, 700, repeat, smooth=smooth, reverse=len(easing.name) % 2))
    assert any(isinstance(event, NodeArrived) for event in check_laws(world, 30, repeatable=False))


@given(strategies.plans())
def test_repeatable(plan):
    first, second = plan.build(), plan.build()
    for _ in range(20):
        plan.poke(first)
        plan.poke(second)
        # Looking, and shaking up the caches, are not inputs.
        second.digest()
        space = internals(second).space
        for box in space.bodies.items:
            space.broad.cover(box, box.x - 40, box.y - 9, box.x + 50, box.y + 33)
            box.mark_stale()
        assert first.step() == second.step()
        assert first.digest() == second.digest()


@given(strategies.plans(), st.integers(0, 24))
def test_repeatable_in_a_new_world_from_any_tick(plan, start):
    original = plan.add_systems(plan.build())
    for tick in range(start + 12):
        plan.poke(original)
        if tick >= start:
            restored = plan.add_systems(World())
            restored.restore(original.snapshot())
            assert (restored.step(), restored.digest()) == (original.step(), original.digest())
            internals(restored).simulation.validate()
        else:
            original.step()


GROUND = {
    "flat": [None],
    "slope": [Tile.SLOPE_UP],
    "steep": [Tile(solid=[[(0, 1), (0.5, 0), (1, 0), (1, 1)]])],
    "gentle": [Tile(solid=[[(0, 1), (1, 0.5), (1, 1)]]), Tile(solid=[[(0, 0.5), (1, 0), (1, 1), (0, 1)]])],
}


@given(
    st.lists(st.sampled_from(list(GROUND)), min_size=1, max_size=5),
    st.lists(st.tuples(st.integers(2, 16), st.integers(2, 18)), min_size=2, max_size=5),
    st.sampled_from([133, 480, 3000]),
    st.randoms(use_true_random=False),
)
def test_crushed_never_under_open_sky(hill, sizes, speed, order):
    """No rise is higher than a step, and nothing is overhead, so there is always room."""
    tiles, column, floor = TileMap(40, 12, 8), 0, 11
    for kind in ["flat"] * 11 + hill + ["flat"] * 19:
        for tile in GROUND[kind]:
            tiles[column, floor - 1] = tile or Tile.EMPTY
            tiles[column, floor] = Tile.SOLID
            column += 1
        floor -= kind != "flat"
    world = World(tiles)
    lefts = itertools.accumulate([width for width, _ in sizes], initial=6)
    boxes = [Rect(x, 88 - height, width, height) for x, (width, height) in zip(lefts, sizes, strict=False)]
    order.shuffle(boxes)
    world.spawn(
        AABB(4, 400), Kinematic(), PathFollow([PathNode(0, -200), PathNode(160, -200)], speed, Repeat.ONCE)
    )
    entities = [spawn(world, rect, Body()) for rect in boxes]
    assert not any(isinstance(event, Crushed) for event in world.step(160 * 60 // speed + 2))
    assert min(rect_of(world, entity).x for entity in entities) >= 164


@pytest.mark.parametrize(
    "plans", [_plans.shoves(), _plans.ramps(), _plans.scatters], ids=["shoves", "ramps", "all"]
)
@given(st.data(), st.randoms(use_true_random=False))
def test_any_creation_order_gives_the_same_places(plans, data, chance):
    plan = data.draw(plans)
    plan._attachments = plan._clips = plan._walkers = ()  # these go by ids
    first, second = plan.build(), World(_plans.room(plan._cells))
    shuffled = list(enumerate(plan._entities(), 1))
    chance.shuffle(shuffled)
    twins = {entity: second.spawn(*components) for entity, components in shuffled}
    assume(not oracle.placed_in_something(first))
    for _ in range(25):
        if oracle.has_a_tie(first):
            break
        first.step()
        second.step()
        if any(contacts.stuck for _, (contacts,) in first.query(Contacts)) or oracle.may_have_respawned(
            first
        ):
            break  # of two bodies that are put on one spot, the newer gives way
        places = {entity: rect_of(second, twin) for entity, twin in twins.items()}
        assert {entity: rect_of(first, entity) for entity in twins} == places
