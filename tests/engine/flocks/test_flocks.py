import math
import random
from dataclasses import dataclass

import pytest
from cast import only, place, platform
from hypothesis import given
from hypothesis import strategies as st

from ecs_platforms import (
    AABB,
    Boid,
    Flock,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Stuck,
    Tile,
    TileMap,
    Velocity,
    World,
    spawn_boids,
    steering,
)

ROOM = "\n".join(
    [
        "#" * 20,
        *["#" + "." * 18 + "#"] * 5,
        "#" + "." * 12 + "#" * 7,
        "#" + "." * 18 + "#",
        "#" + "." * 12 + "#" * 7,
        *["#..../" + "." * 13 + "#"] * 5,
        "#" * 20,
    ]
)
MAZE = """
    ###########
    #...#.....#
    #.#.#.###.#
    #.#...#...#
    ###########
"""


def boid(world, flock, x, y, vx=0, vy=0, *extras):
    return world.spawn(Position(x, y), Velocity(vx, vy), Boid(flock), *extras)


def velocity(world, entity):
    return world.get(entity, Velocity).x, world.get(entity, Velocity).y


@pytest.mark.parametrize(("seed", "radius", "speed"), [(0, 20, 60), (1, 30, 180), (2, 50, 100)])
def test_the_defaults_flock(seed, radius, speed):
    world = World(seed=seed)
    boids = spawn_boids(world, world.spawn(Flock(radius, speed, wrap=(240, 240))), 100)
    world.step(400)
    angles = [math.atan2(*velocity(world, one)) for one in boids]
    assert math.hypot(sum(map(math.sin, angles)), sum(map(math.cos, angles))) > 70


def test_a_flock_sees_across_a_wrapping_edge():
    world = World()
    flock = world.spawn(Flock(20, 60, rules=[steering.Cohesion()], wrap=(320, 240)))
    first, second = boid(world, flock, 2, 50), boid(world, flock, 318, 50)
    world.step()
    assert velocity(world, first)[0] == -velocity(world, second)[0] < 0


states = st.tuples(*[st.integers(-300, 300).map(lambda n: n / 4)] * 2, st.integers(-9, 9), st.integers(1, 9))


@given(
    st.lists(states, min_size=1, max_size=30),
    st.sampled_from([3.1, 20.1, 90.1]),
    st.sampled_from([None, (100, 50), (900, 700)]),
    st.sampled_from([360, 200.5]),
)
def test_neighbors_match_brute_force(states, radius, wrap, view):
    world = World()
    rules = [steering.Alignment()]
    flock = world.spawn(
        Flock(radius, 1e6, rules=rules, wrap=wrap, field_of_view=view, drive=6e-5, max_turn=math.inf)
    )
    boids = {boid(world, flock, *state): state for state in states}
    expected = {}
    for entity, (x, y, vx, vy) in boids.items():
        neighbors = []
        for other, (other_x, other_y, *_) in boids.items():
            dx, dy = other_x - x, other_y - y
            copies = (
                [(dx, dy)] if wrap is None else [(math.remainder(dx, wrap[0]), math.remainder(dy, wrap[1]))]
            )
            if wrap and view < 360 and (abs(copies[0][0]) == wrap[0] / 2 or abs(copies[0][1]) == wrap[1] / 2):
                return  # two copies are equally near, and only one of them is in view
            dx, dy = copies[0]
            seen = dx * vx + dy * vy >= math.cos(math.radians(view / 2)) * math.hypot(dx, dy) * math.hypot(
                vx, vy
            )
            if other != entity and math.hypot(dx, dy) < radius and (seen or view == 360):
                neighbors.append(other)
        assert steering.senses(world, entity).neighbors == neighbors
        headings = [boids[other][2] / math.hypot(*boids[other][2:]) for other in neighbors]
        expected[entity] = vx + sum(headings) / max(len(headings), 1)
    world.step()
    assert {entity: velocity(world, entity)[0] for entity in boids} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("crowd", [32, 2])
@pytest.mark.parametrize("wrap", [None, (61, 61), (130.3, 90), (4000, 70)])
def test_visiting_each_pair_once_gives_what_each_boid_sees_for_itself(wrap, crowd):
    def steered(partitions):
        world = World(tick_rate=60 * partitions)
        flock = world.spawn(Flock(20, 60, wrap=wrap, partitions=partitions, max_crowd=crowd))
        boids = spawn_boids(world, flock, 160, area=(-60, -40, 120, 80), seed=1)
        before = {(one, velocity(world, one)) for one in boids}
        world.step()
        return {(one, velocity(world, one)) for one in boids} - before

    alone = steered(partitions=2)  # only half steer, so each looks for itself
    assert len(alone) == 80
    assert alone < steered(partitions=1)


def test_a_crowd_in_one_column_is_sampled_whatever_the_order_of_creation():
    results = []
    for heights in (range(9), reversed(range(9))):
        world = World()
        flock = world.spawn(Flock(20, 60, max_crowd=2))
        boids = {y: boid(world, flock, 5, y, y, 9) for y in heights}
        world.step()
        results.append({y: velocity(world, one) for y, one in boids.items()})
    assert results[0] == results[1]


@pytest.mark.parametrize("crowd", [32, 2])
def test_creation_order_does_not_matter(crowd):
    rng = random.Random(0)
    states = [
        (rng.uniform(20, 90), rng.uniform(20, 90), rng.uniform(-50, 50), rng.uniform(-50, 50))
        for _ in range(40)
    ]
    results = []
    for order in (states, states[::-1]):
        world = World(TileMap.from_text(ROOM))
        settings = Flock(25, 90, max_crowd=crowd)
        settings.rules = [*settings.rules, steering.Wander()]
        flock = world.spawn(settings)
        boids = [boid(world, flock, *state) for state in order]
        world.step(60)
        results.append(sorted(place(world, one) for one in boids))
    assert results[0] == results[1]


@pytest.mark.parametrize("size", [None, 5])
@pytest.mark.parametrize(
    ("rules", "speed"), [(None, 180), ([steering.Seek(1000)], 180), ([steering.Wander(50)], 4000)]
)
def test_none_enters_a_solid_or_leaves_the_room(size, rules, speed):
    world = World(TileMap.from_text(ROOM))
    lift = world.spawn(AABB(40, 20), Kinematic(), PathFollow([PathNode(30, 40), PathNode(240, 60)], 200))
    settings = Flock(20, speed, target=(600, 120))
    settings.rules = rules or settings.rules
    boids = spawn_boids(
        world, world.spawn(settings), 15, components=lambda: [AABB(size, size)] if size else []
    )
    for _ in range(300):
        assert not only(Stuck, world.step())
        left, top = place(world, lift)
        for x, y in (place(world, one) for one in boids):
            for corner in (
                [(x, y)] if size is None else [(x + a, y + b) for a in (0, 4.999) for b in (0, 4.999)]
            ):
                assert world.tiles.cell_at(*corner) in world.tiles
                assert world.tiles[world.tiles.cell_at(*corner)] != Tile.SOLID
                assert not (left <= corner[0] < left + 40 and top <= corner[1] < top + 20)


def test_avoidance_turns_before_the_wall_and_is_silent_in_the_open():
    world = World()
    world.spawn(*platform(200, -500, 10, 1000))
    flyer = boid(world, world.spawn(Flock(20, 120, rules=[steering.AvoidObstacles()])), 0, 0, 100, 0)
    world.step(90)
    assert velocity(world, flyer) == (100, 0)
    world.step(10)
    casts = steering.senses(world, flyer).casts
    assert [hit for *_, hit in casts] == [True] * (len(casts) - 1) + [False]
    for _ in range(120):
        world.step()
        assert place(world, flyer)[0] < 197


def test_an_embedded_boid_gets_out_or_is_reported():
    world = World(TileMap.from_text("\n".join(["#" * 12] * 12)))
    flock = world.spawn(Flock(20, 60))
    shallow, deep = boid(world, flock, 5, 90), boid(world, flock, 96, 96, 9, 9)
    assert world.step(20) == [Stuck(deep, tick=1)]
    assert (place(world, shallow), place(world, deep)) == ((-1, 90), (96, 96))


@pytest.mark.parametrize("partitions", [1, 3, 7, 300])
def test_partitions_steer_every_boid_once(partitions):
    world = World()
    flock = world.spawn(Flock(1, 60, target=(0, 1e6), partitions=partitions, drive=0.1))
    boids = [boid(world, flock, 5 * index, 0) for index in range(250)]
    world.step(partitions)
    assert [velocity(world, one)[1] for one in boids] == pytest.approx([partitions / 10] * 250)


def test_speed_and_turn_limits():
    world = World()
    flyer = boid(
        world,
        world.spawn(Flock(9, 50, rules=[steering.Seek(99)], target=(-999, 9), max_turn=60)),
        0,
        0,
        500,
        0,
    )
    for degrees in range(1, 90):
        world.step()
        x, y = velocity(world, flyer)
        assert math.hypot(x, y) <= 50 + 1e-9
        assert abs(math.degrees(math.atan2(y, x))) <= degrees + 1e-6
    assert abs(y) > abs(x)


def test_arriving_at_an_entity_and_surviving_its_loss():
    world = World()
    beacon = world.spawn(Position(295, 95), AABB(10, 10))
    flock = world.spawn(Flock(9, 120, rules=[steering.Arrive()], target=beacon))
    flyer = boid(world, flock, 0, 0, -50, 0)
    world.step(600)
    assert place(world, flyer) == pytest.approx((300, 100), abs=0.5)
    world.despawn(beacon)
    world.step()
    world.despawn(flock)
    world.add(flyer, Velocity(60, 0))
    world.step(60)
    assert place(world, flyer) == pytest.approx((360, 100), abs=0.5)


@pytest.mark.parametrize(
    ("rule", "flees"),
    [
        (steering.Flee(target=(0, 0)), True),
        (steering.AvoidFlock(flock=1), True),
        (steering.Separation(), False),
    ],
)
def test_flocks_ignore_or_avoid_each_other(rule, flees):
    world = World()
    boid(world, world.spawn(Flock(50, 60, rules=[])), 0, 0)
    other = boid(world, world.spawn(Flock(50, 60, rules=[rule])), 10, 0)
    world.step(30)
    assert (place(world, other)[0] > 12) == flees


def test_wanderers_stay_within_bounds():
    world = World()
    flock = world.spawn(Flock(9, 60, rules=[steering.Wander(), steering.StayWithin(area=(0, 0, 200, 100))]))
    flyer = boid(world, flock, 100, 50)
    trail = [world.step() or place(world, flyer) for _ in range(2000)]
    assert all(-5 < x < 205 and -5 < y < 105 for x, y in trail)
    assert len({(x // 50, y // 50) for x, y in trail}) >= 6


def test_a_flock_finds_its_way_through_a_maze():
    world = World(TileMap.from_text(MAZE, 32))
    settings = Flock(12, 90)
    settings.rules = [*settings.rules, steering.FollowField(goal=(7, 3))]
    boids = spawn_boids(world, world.spawn(settings), 10, area=(32, 64, 32, 64))
    arrived = set()
    for _ in range(900):
        world.step()
        arrived |= {one for one in boids if world.tiles.cell_at(*place(world, one)) == (7, 3)}
    assert arrived == set(boids)


@dataclass
class Copycat(steering.Rule):
    def steer(self, boid, neighbors):
        return (neighbors[0].vx, 0) if neighbors else (0, math.nan if boid.x < 0 else 0)


def test_a_users_rule_mixes_with_ours_and_sees_the_earlier_state():
    world = World()
    flock = world.spawn(
        Flock(50, 60, rules=[Copycat(2), steering.Seek(target=(0, 1e9))], drive=1, max_turn=math.inf)
    )
    first, second = boid(world, flock, 0, 0, 0, 0), boid(world, flock, 9, 0, -30, 0)
    world.step()
    assert [*velocity(world, first), *velocity(world, second)] == pytest.approx(
        [-2, 1, -30 + 0.2**0.5, 0.8**0.5]
    )
    boid(world, flock, -500, 0)
    with pytest.raises(ValueError, match=r"Copycat\.steer returns .* nan"):
        world.step()


def test_boids_on_one_spot_part():
    world = World()
    flock = world.spawn(Flock(20, 60))
    boids = [boid(world, flock, 0, 0) for _ in range(80)]
    assert len(steering.senses(world, boids[0]).neighbors) <= 32
    world.step(30)
    assert len({place(world, one) for one in boids}) == 80


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: steering.Cohesion(-1), "Cohesion.weight must not be negative, got -1"),
        (lambda: Flock(0, 60), "radius must be positive"),
        (lambda: Flock(9, 60, partitions=0), "partitions"),
        (lambda: boid(World(), 7, 0, 0), "must be an entity with a Flock, got 7"),
    ],
)
def test_bad_values_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_settings_are_checked_while_it_runs():
    world = World()
    flock = world.spawn(Flock(20, 60))
    world.get(flock, Flock).rules[0].weight = math.nan
    with pytest.raises(ValueError, match=r"entity 1: Cohesion\.weight"):
        world.step()


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        (Position, "x", math.nan),
        (Position, "y", 2.0**31),
        (Velocity, "y", math.inf),
        (AABB, "width", math.nan),
        (AABB, "height", -4),
    ],
)
def test_a_bad_value_written_to_a_boid_is_named(kind, field, value):
    world = World()
    entity = boid(world, world.spawn(Flock(20, 60)), 0, 0, 5, 0, AABB(4, 4))
    setattr(world.get(entity, kind), field, value)
    with pytest.raises(ValueError, match=rf"entity {entity}: {kind.__name__}\.{field}"):
        world.step()


@pytest.mark.parametrize("radius", [1e-160, 1e-200])
def test_a_radius_too_small_to_square_sees_nobody(radius):
    world = World()
    flock = world.spawn(Flock(radius, 60))
    first, _ = boid(world, flock, 0, 0, 5, 0), boid(world, flock, 1, 0, 0, 5)
    world.step(2)
    assert velocity(world, first) == (5, 0)


def test_slips_in_spawning_boids_are_explained():
    world = World()
    with pytest.raises(TypeError, match=r"world\.spawn\(Flock"):
        spawn_boids(world, Flock(20, 60), 3)
    with pytest.raises(TypeError, match="components must be a function"):
        spawn_boids(world, world.spawn(Flock(20, 60)), 3, components=[])
