from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from maps import tmx
from skills import hill_with_goal

from ecs_platforms import World
from ecs_platforms.headless.gym import LevelEnv

HILL = Path(__file__).parents[1] / "data" / "hill.tmx"
NAME = "ecs_platforms/Level-v0"


@pytest.mark.filterwarnings("error::UserWarning:gymnasium")
def test_it_passes_check_env():
    check_env(gymnasium.make(NAME, level=HILL).unwrapped)


def test_sync_and_async_agree():
    results = []
    for mode in ("sync", "async"):
        envs = gymnasium.make_vec(NAME, 2, vectorization_mode=mode, level=HILL, max_ticks=20)
        envs.reset(seed=1)
        results.append([[part.tolist() for part in envs.step([[2, 1, 0], [1, 1, 1]])[:4]] for _ in range(8)])
        envs.close()
    assert results[0] == results[1]
    _, rewards, _, truncated = results[0][4]
    assert rewards[0] > rewards[1] == 0
    assert truncated == [True, True]


def test_a_fall_ends_the_episode_unless_overridden():
    class Endless(LevelEnv):
        def terminated(self, events):
            return False

    for env, ends in ((LevelEnv(HILL), True), (Endless(HILL), False)):
        env.reset()
        env.world.teleport(env.player, 16, 400)
        assert env.step([1, 1, 0])[1:3] == (-1, ends)


def test_a_goal_is_rewarded_and_ends_the_episode(tmp_path):
    env = LevelEnv(hill_with_goal(tmp_path, x=60))
    env.reset()
    steps = [env.step([2, 1, 0])[1:3] for _ in range(5)]
    assert [ended for _, ended in steps].count(True) == 1
    assert all((reward > 100) == ended for reward, ended in steps)


def test_it_asks_for_a_reset_first():
    env = LevelEnv(HILL, render_mode="rgb_array")
    for call in (env.render, lambda: env.step([1, 1, 0])):
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()


def test_a_level_without_cells_can_be_observed(tmp_path):
    (tmp_path / "new.tmx").write_text(tmx(infinite=1))
    env = LevelEnv(tmp_path / "new.tmx")
    assert env.reset()[0] in env.observation_space


def test_the_reward_after_a_restore_is_the_same_again(tmp_path):
    env = LevelEnv(HILL)
    env.reset()
    env.world.save(tmp_path / "slot")
    starts = [env.world.snapshot(), World.load(tmp_path / "slot").snapshot(), env.level.build().snapshot()]
    first = [env.step([2, 1, 0])[1] for _ in range(3)]
    assert min(first) > 0
    for start in starts:
        env.world.restore(start)
        assert [env.step([2, 1, 0])[1] for _ in range(3)] == first


def test_the_last_observation_is_where_the_player_died():
    env = LevelEnv(HILL)
    start, _ = env.reset()
    env.world.teleport(env.player, -64, 100)
    while not (step := env.step([1, 1, 0]))[2]:
        pass
    assert step[0][:2].tolist() == pytest.approx([-0.2, 1])
    assert step[0][3] > 0  # still falling
    assert env.observe()[:2].tolist() == start[:2].tolist()  # the world has respawned it, as ever
