"""Steps of `Level-v1` under random actions, with resets, beside Gymnasium's CartPole and ALE's Pong."""

import itertools
from functools import partial
from pathlib import Path

import ale_py
import gymnasium
import lamplighter
import numpy as np
from gymnasium.vector import SyncVectorEnv
from PIL import Image
from timing import Row, race, report, timed

from ecs_platforms import load_level
from ecs_platforms.headless.gym import LevelEnvV1, LevelVectorEnv, PictureObserver

LEVELS = {
    "a level with a lift": Path(__file__).parents[1] / "studies" / "lift.tmx",
    "Lamplighter's level": lamplighter.LEVEL,
}
COPIES, STEPS, SIZE = 256, 200, (84, 84)


def random_actions(env):
    env.action_space.seed(0)
    return itertools.cycle([env.action_space.sample() for _ in range(997)])


def single(env, steps=STEPS, look=None):
    env.reset(seed=0)
    actions = random_actions(env)

    def work():
        for action in itertools.islice(actions, steps):
            seen, _, terminated, truncated, _ = env.step(action)
            if look is not None:
                look(seen)
            if terminated or truncated:
                env.reset()

    return timed(work)


def vector(envs):
    envs.reset(seed=0)
    actions = random_actions(envs)
    return timed(lambda: envs.step(next(actions)))


def pong():
    """One emulated frame a step, which is a quarter of the game time of ours, made gray and small."""
    gymnasium.register_envs(ale_py)
    ale_py.ALEInterface.setLoggerMode(ale_py.LoggerMode.Error)
    env = gymnasium.make("ALE/Pong-v5", frameskip=1, obs_type="grayscale").unwrapped
    return single(
        env, 20, lambda seen: np.asarray(Image.fromarray(seen).resize(SIZE, Image.Resampling.NEAREST))
    )


def rows():
    cartpole = single(gymnasium.make("CartPole-v1").unwrapped)
    cartpoles = vector(gymnasium.make_vec("CartPole-v1", COPIES, vectorization_mode="vector_entry_point"))
    for name, path in LEVELS.items():
        level = load_level(path)
        singles = vector(SyncVectorEnv([partial(LevelEnvV1, level)] * COPIES))
        ours = vector(LevelVectorEnv(COPIES, level)), single(LevelEnvV1(level))
        many, one, sync, peer, peers = race(*ours, singles, cartpole, cartpoles, calls=10)
        peer *= 1000 / STEPS
        what, each = f"One `Level-v1` among {COPIES}, on {name}", many * 1000 / COPIES
        yield Row(what, each, "a single CartPole", peer, 0.5, "µs")
        yield Row(what, each, f"one CartPole among {COPIES}", peers * 1000 / COPIES, None, "µs")
        yield Row(what, each, "the same in `SyncVectorEnv`", sync * 1000 / COPIES, None, "µs")
        yield Row(f"A single `Level-v1`, on {name}", one * 1000 / STEPS, "CartPole", peer, 3, "µs")
    for gray in (True, False):
        env = LevelEnvV1(level, observe=PictureObserver(SIZE, gray=gray))
        ours, peer = race(single(env), pong(), calls=5)
        what = f"A step with an 84 by 84 picture in {'gray' if gray else 'color'}, on {name}"
        yield Row(what, ours * 1000 / STEPS, "ALE Pong, a gray frame", peer * 1000 / 20, 0.333, "µs")


if __name__ == "__main__":
    report(rows())
