import pytest
import skills
from cast import crate, field, hero, only, place
from hypothesis import given, settings
from hypothesis import strategies as st

from ecs_platforms import (
    AABB,
    Blocked,
    Character,
    Controls,
    Crushed,
    Event,
    HazardTouched,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Tile,
    TileMap,
    TileVisited,
    Velocity,
    Walk,
    WalkFinished,
    World,
)
from ecs_platforms.headless import solve


def replays(world, player, solution, point):
    for controls in solution.controls:
        world.add(player, controls)
        if only(Crushed | HazardTouched, world.step()):
            return False
    x, y = place(world, player)
    return x <= point[0] < x + 12 and y <= point[1] < y + 16


def walk_on(world, ticks=3000):
    events = []
    while not only(WalkFinished, events) and world.tick < ticks:
        events += world.step()
    return events


@pytest.mark.parametrize("skill", skills.SKILLS)
def test_each_skill_is_found_without_touching_the_world(skill):
    world, player, goal = skill()
    world.on(Event, lambda event: world.spawn())
    before = world.digest()
    solution = solve(world, skills.center(goal))
    assert (solution.solved, world.digest()) == (True, before)
    assert replays(world, player, solution, skills.center(goal))


@pytest.mark.parametrize("skill", skills.SKILLS)
def test_each_twin_fails(skill):
    world, _, goal = skill(means=False)
    solution = solve(world, skills.center(goal), budget=100_000)
    assert (solution.solved, solution.controls) == (False, [])
    assert solution.explored


def test_it_says_what_it_ran_out_of():
    world, _, goal = skills.drop(means=False)
    outcomes = [solve(world, skills.center(goal), budget=budget).outcome for budget in (50, 10**6)]
    assert outcomes == ["out of budget", "out of states"]


@pytest.mark.parametrize(
    ("character", "solved"),
    [(Character(), False), (Character(jump_height=90), True), (Character(extra_jumps=1), True)],
)
def test_it_goes_by_the_characters_own_tuning(character, solved):
    world = field(6, {(4, row): Tile.SOLID for row in range(5, 10)})
    world.spawn(*hero(16, 144), character)
    assert solve(world, (72, 72), budget=40_000).solved == solved


@pytest.mark.parametrize("pushable", [False, True])
def test_it_goes_over_a_crate(pushable):
    world = field(12)
    player = world.spawn(*hero(16, 144), Character())
    world.spawn(*crate(64, 144, pushable=pushable))
    assert replays(world, player, solve(world, (150, 150)), (150, 150))


cells = st.tuples(st.integers(2, 11), st.integers(5, 10))
tiles = st.sampled_from([Tile.SOLID, Tile.EMPTY, Tile.HAZARD, Tile.ONE_WAY, Tile.SLOPE_UP, Tile.LADDER])
nodes = st.builds(PathNode, st.integers(30, 180), st.integers(60, 160), delay=st.just(0.2))


def test_every_route_replays_to_its_goal_unharmed():
    lengths = []

    @settings(max_examples=settings().max_examples // 6)
    @given(
        st.dictionaries(cells, tiles, max_size=14),
        st.lists(st.lists(nodes, min_size=2, max_size=3), max_size=2),
        cells,
    )
    def route_replays(changes, paths, goal):
        world = field(12, changes)
        player = world.spawn(*hero(2, 144), Character())
        for path in paths:
            world.spawn(AABB(30, 10), Kinematic(), PathFollow(path, 80))
        solution = solve(world, skills.center(goal), budget=8000)
        assert not solution.solved or replays(world, player, solution, skills.center(goal))
        lengths.append(len(solution.controls))

    route_replays()
    assert sum(length > 10 for length in lengths) >= len(lengths) // 3, (
        "too few were solved to prove anything"
    )


@pytest.mark.parametrize("skill", skills.SKILLS)
def test_a_character_walks_there(skill):
    world, player, goal = skill()
    world.add(player, Walk(goal, 1))
    events = walk_on(world)
    assert only(WalkFinished, events)[0].reached
    assert not only(Crushed | HazardTouched, events)
    assert only(TileVisited, events)[-1].cell == goal
    world.step(30)
    assert (
        world.get(player, Controls),
        world.tiles.cell_at(place(world, player)[0] + 6, place(world, player)[1] + 8),
    ) == (Controls(), goal)


def test_it_replans_when_knocked_off_course_and_follows_a_moving_goal():
    world = field(40, {(10, 9): Tile.SOLID})
    player = world.spawn(*hero(16, 144), Character(), Walk((20, 9), 1))
    world.step(30)
    world.add(player, Velocity(-300, -200))
    for column in range(20, 35):
        world.get(player, Walk).goal = (column, 9)
        world.step(5)
    assert only(TileVisited, walk_on(world, 400))[-1].cell == (34, 9)


@pytest.mark.parametrize("policy", [Blocked.REPLAN, Blocked.WAIT])
def test_with_no_way_it_gives_up_or_waits(policy):
    world, player, goal = skills.drop(means=False)
    world.add(player, Walk(goal, 1, when_blocked=policy))
    events = world.step(100)
    world.tiles[4, 2] = Tile.EMPTY
    assert [event.reached for event in only(WalkFinished, events + world.step(200))] == [
        policy is Blocked.WAIT
    ]


def test_cancelling_lets_go_of_the_controls():
    world = field()
    player = world.spawn(*hero(16, 144), Character(), Walk((30, 9), 1))
    world.step(30)
    world.remove(player, Walk)
    assert world.get(player, Controls) == Controls()


@pytest.mark.parametrize("tick", [2, 9, 20, 150])
def test_a_plan_in_the_making_survives_a_save(tick, tmp_path):
    world, player, goal = skills.gap()
    world.add(player, Walk(goal, 1))
    world.step(tick)
    world.save(tmp_path / "save")
    twin = World.load(tmp_path / "save")
    for _ in range(40):
        assert (twin.step(), twin.digest()) == (world.step(), world.digest())


def test_a_crowd_takes_turns_even_behind_a_goal_that_keeps_moving():
    world = field(40)
    restless, *others = [
        world.spawn(*hero(16 + 80 * place, 144), Character(), Walk((5 * place + 3, 9), 1))
        for place in range(4)
    ]
    events = []
    for tick in range(60):
        world.add(restless, Walk((38 + tick % 2, 9), 1))
        events += world.step()
    assert {event.entity for event in only(WalkFinished, events) if event.reached} == set(others)


def test_a_character_that_is_walled_in_may_plan_again_and_again():
    world = World(TileMap.from_text("\n".join(["#" * 30] * 30)))
    walled_in = world.spawn(Position(240, 240), AABB(12, 16), Character())
    for column in range(3):
        world.add(walled_in, Walk((column, 0), 1))
        assert [event.reached for event in world.step(1200) if isinstance(event, WalkFinished)] == [False]
