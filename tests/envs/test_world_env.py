"""A user's own world as a Gymnasium or a PettingZoo environment."""

import copy
import pickle
import random
from dataclasses import dataclass

import numpy as np
import pytest
from gymnasium import error, spaces
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Controls,
    Crushed,
    Entered,
    Event,
    HazardTouched,
    Kinematic,
    Position,
    Pressed,
    Respawn,
    Sensor,
    TileMap,
    Velocity,
    Walk,
    World,
)
from ecs_platforms.headless.gym import BodyObserver, GridObserver, PictureObserver, RayObserver, WorldEnv
from ecs_platforms.headless.pettingzoo import ParallelWorldEnv

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:.*not having a spec")
RIGHT, STILL = [2, 1, 0], [1, 1, 0]


@dataclass
class Enemy:
    shots: int = 0


def build(seed, players=1):
    """Its system holds a number of its own that depends on the seed, and draws from the world's generator."""
    world = World(TileMap.from_text("#.........#\n#......^..#\n###########"), seed=seed)
    for index in range(players):
        x = 20 + 50 * index
        world.spawn(Position(x, 20), AABB(8, 12), Character(), Respawn(x, 20, on_hazard=True))
    enemy = world.spawn(Position(world.random.randrange(130, 150), 20), AABB(8, 12), Body(), Enemy())
    pace = random.Random(seed).uniform(5, 20)

    def chase():
        world.get(enemy, Velocity).x = -pace * world.random.random()

    def shoot(event):
        world.get(enemy, Enemy).shots += 1

    world.add_system(chase)
    world.on(Pressed, shoot)
    return world


def build_two(seed):
    return build(seed, 2)


def progress(world, events, player=1):
    return world.get(player, Position).x


def hurt(world, events, player=1):
    return any(isinstance(event, HazardTouched | Crushed) and event.entity == player for event in events)


def places(world):
    return world.arrays(Position)[1]


def play(env, steps=12):
    actions = np.random.default_rng(0).integers(0, [3, 3, 2], (steps, 3))
    return [env.step(action) for action in actions] + [env.reset()]


@pytest.mark.parametrize(
    "observe",
    [
        None,
        PictureObserver((40, 30)),
        places,
        {"rays": RayObserver(4, components=Enemy), "rest": [GridObserver(3, 3), places]},
    ],
)
def test_it_passes_check_env(observe):
    env = WorldEnv(
        build, reward=progress, terminated=hurt, observe=observe, sticky=0.2, render_mode="rgb_array"
    )
    check_env(env)


def test_it_runs_the_world_that_the_seed_builds():
    env, world = WorldEnv(build, reward=progress, observe=places, buttons=["fire"], max_ticks=12), build(7)
    env.reset(seed=7)
    world.add(1, Controls(x=1))
    for step in range(3):
        world.get(1, Controls).held = ("fire",) * (step != 1)
        world.step(4)
        seen, reward, _, truncated, _ = env.step([*RIGHT, step != 1])
        assert (seen.tolist(), reward, truncated) == (places(world).tolist(), progress(world, []), step == 2)
    assert env.world.diff(world) == []
    assert env.world.get(2, Enemy).shots == 2
    assert len({env.reset()[0][1, 0] for _ in range(6)}) > 1


def test_a_world_without_a_player_takes_its_own_actions():
    def puck(seed):
        world = World(tick_rate=4)
        world.spawn(Position(0, 0), Velocity())
        return world

    def push(world, action):
        world.assign([1], Velocity, [action])

    with pytest.raises(ValueError, match="no player"):
        WorldEnv(puck)
    env = WorldEnv(puck, act=push, action_space=spaces.Box(-1, 1, (2,)), observe=places)
    env.reset()
    assert env.step(np.array([1, -0.5]))[0].tolist() == [[1, -0.5]]


def test_sticky_actions_repeat_about_as_often_as_asked():
    taken = []
    env = WorldEnv(
        lambda seed: World(),
        act=lambda world, action: taken.append(action),
        action_space=spaces.Discrete(400),
        observe=lambda world: world.tick,
        ticks_per_step=1,
        sticky=0.25,
    )
    env.reset(seed=0)
    for action in range(400):
        env.step(action)
    assert all(action in (step, taken[step - 1]) for step, action in enumerate(taken))
    assert 70 < sum(action != step for step, action in enumerate(taken)) < 130


def test_a_snapshot_a_copy_and_a_pickle_all_go_on_alike():
    options = {"reward": progress, "terminated": hurt, "observe": places, "sticky": 0.5}
    env, other = WorldEnv(build, **options), WorldEnv(build, **options)
    env.reset(seed=3)
    seen = [env.step(RIGHT)[0] for _ in range(3)][-1]
    snapshot, copies = env.snapshot(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = play(env)
    for one in (env, other):
        assert (one.restore(pickle.loads(pickle.dumps(snapshot))) == seen).all()
    for one in (env, other, *copies):
        assert data_equivalence(play(one), expected, exact=True)


@pytest.mark.parametrize("crush", [False, True])
def test_the_last_observation_is_where_the_player_died(crush):
    def deadly(seed):
        world = build(seed)
        if crush:
            world.spawn(Position(50, -40), AABB(60, 40), Kinematic(), Velocity(0, 60))
        return world

    env = WorldEnv(deadly, terminated=hurt, observe=[lambda world: places(world)[0], BodyObserver()])
    env.reset(seed=0)
    ended, steps = False, 0
    while not ended:
        seen, _, ended, _, _ = env.step(STILL if crush and steps > 5 else RIGHT)
        steps += 1
    assert seen[0] > 45
    assert seen[2] == pytest.approx(seen[0] / 176)
    assert env.world.get(1, Position).x < 30  # it has respawned all the same


def test_a_player_that_is_despawned_ends_the_episode():
    env = WorldEnv(build)
    env.reset()
    env.world.despawn(env.player)
    seen, _, ended, _, _ = env.step(STILL)
    assert (ended, seen.any()) == (True, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"build": World()}, "build must be a function"),
        ({"build": lambda seed: None}, "must return a World"),
        ({"reward": 1}, "reward must be a function"),
        ({"observe": GridObserver}, "observe takes"),
        ({"act": print}, "together with action_space"),
        ({"sticky": 1}, "sticky"),
        ({"buttons": "fire"}, "buttons"),
        ({"player": Enemy}, "has no Controls"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises((KeyError, TypeError, ValueError), match=message):
        WorldEnv(**{"build": build, **options})


def test_a_bad_step_is_named():
    env = WorldEnv(build, reward=lambda world, events: None)
    with pytest.raises(error.ResetNeeded):
        env.step(STILL)
    env.reset()
    with pytest.raises(ValueError, match="an action is 3 integers"):
        env.step([3, 0, 0])
    with pytest.raises(TypeError, match="what reward returns"):
        env.step(STILL)


def two_players():
    return ParallelWorldEnv(build_two, reward=progress, terminated=hurt, max_ticks=80, sticky=0.2)


def test_it_passes_pettingzoos_checks():
    parallel_api_test(two_players(), num_cycles=30)
    parallel_seed_test(two_players, num_cycles=10)


def test_each_player_has_its_own_reward_and_ending():
    env = two_players()
    env.reset(seed=0)
    snapshot, runs = env.snapshot(), []
    for _ in range(2):
        runs.append([])
        while len(env.agents) == 2:
            runs[-1].append(env.step({"player_0": STILL, "player_1": RIGHT}))
        assert (env.agents, env.world.get(2, Controls).x) == (["player_0"], 0)
        env.restore(snapshot)
    assert data_equivalence(*runs, exact=True)
    _, rewards, ended, _, _ = runs[0][-1]
    assert (rewards["player_0"], ended) == (20, {"player_0": False, "player_1": True})
    with pytest.raises(ValueError, match="one for each of"):
        env.step({"player_0": STILL})


def test_a_character_that_walks_by_itself_is_no_player():
    def escorted(seed):
        world = World(TileMap.from_text("......\n######"))
        world.spawn(Position(0, 0), AABB(12, 16), Character(), Walk((60, 8), 60))
        world.spawn(Position(30, 0), AABB(12, 16), Character())
        return world

    assert (WorldEnv(escorted).player, ParallelWorldEnv(escorted).players) == (2, {"player_0": 2})


def test_a_restore_gives_the_same_return_after_a_handler_has_removed_itself():
    def with_a_prize(seed):
        def take(event):
            world.spawn(Enemy())
            world.off(Entered, take)

        world = build(seed)
        world.spawn(Position(40, 20), AABB(8, 8), Sensor())
        world.on(Entered, take)
        return world

    def total():
        env.restore(start)
        return sum(env.step(RIGHT)[1] for _ in range(10))

    env = WorldEnv(with_a_prize, reward=lambda world, events: len(world.query(Enemy)) - 1.0)
    env.reset(seed=1)
    start, returns = env.snapshot(), []
    for seed in (None, None, 2):
        if seed is not None:
            env.reset(seed=seed)
        returns.append(total())
    assert returns[0] == returns[1] == returns[2] > 0


def test_a_restore_leaves_the_handlers_that_the_program_has_added_or_removed():
    env, heard = WorldEnv(build), []
    env.reset(seed=1)
    start = env.snapshot()
    env.world.on(Event, heard.append)
    later = env.snapshot()
    env.restore(start)
    env.world.emit(Event(1))
    env.step(STILL)
    assert heard[0] == Event(1, tick=1)
    env.world.off(Event, heard.append)
    env.restore(later)
    env.world.emit(Event(2))
    env.step(STILL)
    assert Event(2, tick=1) not in heard


def test_a_system_that_the_program_has_added_does_not_stop_a_copy():
    env = WorldEnv(build)
    env.reset(seed=1)
    env.world.add_system(lambda: None)
    assert copy.deepcopy(env).world.digest() == env.world.digest()


def test_a_handler_that_the_game_has_added_is_kept_or_refused_by_name():
    def with_a_lever(seed):
        def armed(event):
            world.spawn(Enemy())

        world = build(seed)
        world.on(Entered, lambda event: world.on(Pressed, armed))
        world.spawn(Position(20, 20), AABB(8, 8), Sensor())
        return world

    env = WorldEnv(with_a_lever)
    env.reset(seed=1)
    env.step(STILL)
    copied = pickle.loads(pickle.dumps(env.snapshot()))
    env.restore(copied)
    env.world.emit(Pressed(1, "jump"))
    env.step(STILL)
    assert len(env.world.query(Enemy)) == 2
    with pytest.raises(ValueError, match=r"had added \S+armed"):
        WorldEnv(with_a_lever).restore(copied)
