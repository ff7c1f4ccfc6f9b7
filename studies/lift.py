"""Learning to ride a lift, by Q-learning in NumPy. `python studies/lift.py` writes docs/lift.png and .gif."""

import time
from pathlib import Path

import numpy as np

from ecs_platforms import Controls, Kinematic, display, load_level
from ecs_platforms.headless.gym import BodyObserver, GridObserver, LevelVectorEnv
from ecs_platforms.systems import ControlSystem

LEVEL = Path(__file__).with_name("lift.tmx")
COLUMNS, ROWS = 24, 14  # of the level
TICKS, MAX_TICKS = 8, 1200  # in a step, and in an episode
SIGHT = 17  # cells, across and down
ACTIONS = np.array([[x, 1, jump] for x in range(3) for jump in range(2)])
STATES = (COLUMNS, ROWS, 3, SIGHT + 1)
RATE, DISCOUNT = 0.4, 0.97
HOPE = 15.0  # the value of what it has not tried, which makes it try


def make(copies, seed, sticky=0.1):
    """Sticky actions keep it from learning one sequence of keys by heart."""
    observe = {"body": BodyObserver(), "grid": GridObserver(SIGHT, SIGHT, components=Kinematic)}
    envs = LevelVectorEnv(
        copies, LEVEL, observe=observe, ticks_per_step=TICKS, max_ticks=MAX_TICKS, sticky=sticky
    )
    return envs, state_of(envs.reset(seed=seed)[0])


def state_of(seen):
    """Number each copy's situation: its cell, whether it stands, rises or falls, and where the lift is."""
    x, y, _, vy, _, _, _, standing = seen["body"].T
    lift = seen["grid"][:, -1].any(axis=2)
    height = np.where(lift.any(axis=1), lift.argmax(axis=1), SIGHT)
    parts = [x * COLUMNS, y * ROWS, np.where(standing, 0, 1 + (vy > 0)), height]
    return np.ravel_multi_index(np.array(parts, int), STATES, mode="clip")


def learn(steps=12000, copies=64, seed=0):
    """Return each action's value in each state, and how many episodes ended and finished at each step."""
    (envs, states), rng = make(copies, seed), np.random.default_rng(seed)
    values, history = np.full((np.prod(STATES), len(ACTIONS)), HOPE), []
    playing = np.ones(copies, bool)  # the step after an ending only resets that copy
    for step in range(steps):
        exploring = rng.random(copies) < 0.6 * (1 - step / steps) ** 3
        chosen = np.where(exploring, rng.integers(len(ACTIONS), size=copies), values[states].argmax(axis=1))
        seen, rewards, terminated, truncated, info = envs.step(ACTIONS[chosen])
        following = state_of(seen)
        errors = rewards + DISCOUNT * values[following].max(axis=1) * ~terminated - values[states, chosen]
        values[states[playing], chosen[playing]] += RATE * (1 - step / steps) * errors[playing]
        states, playing = following, ~(terminated | truncated)
        history.append([(~playing).sum(), info["finished"].sum()])
    return values, np.array(history)


def success(values, episodes=100, seed=1_000_000):
    """Return the share of new episodes that the best actions finish, or random ones without `values`."""
    (envs, states), rng = make(episodes, seed), np.random.default_rng(seed)
    finished, over = np.zeros((2, episodes), bool)
    while not over.all():
        chosen = (
            rng.integers(len(ACTIONS), size=episodes) if values is None else values[states].argmax(axis=1)
        )
        seen, _, terminated, truncated, info = envs.step(ACTIONS[chosen])
        finished |= info["finished"] & ~over
        states, over = state_of(seen), over | terminated | truncated
    return finished.mean()


def plot(history, copies, path):
    from matplotlib.figure import Figure

    ended, finished = np.array([part.sum(axis=0) for part in np.array_split(history, 40)]).T
    figure = Figure((6, 3), layout="constrained")
    axes = figure.subplots()
    axes.plot(np.arange(1, 41) * len(history) * copies / 40_000, 100 * finished / np.maximum(ended, 1))
    axes.set(xlabel="Steps, in thousands", ylabel="Episodes finished, in percent", ylim=(0, 100))
    figure.savefig(path)


def film(values, path):
    (envs, states), keys, ended = make(1, 0, sticky=0), [], False
    while not ended:
        keys.append(ACTIONS[values[states].argmax(axis=1)])
        seen, _, terminated, truncated, _ = envs.step(keys[-1])
        states, ended = state_of(seen), terminated[0] or truncated[0]
    world = load_level(LEVEL).build()
    controls = world.get(world.single(Controls), Controls)

    def press():
        x, _, jump = keys[world.tick // TICKS][0]
        controls.x, controls.jump = x - 1, bool(jump)

    world.add_system(press, before=ControlSystem)
    size = COLUMNS * 16, ROWS * 16
    display.save_animation(world, path, ticks=len(keys) * TICKS, size=size, camera=display.Camera(zoom=1))


if __name__ == "__main__":
    start, docs = time.process_time(), Path(__file__).parents[1] / "docs"
    learned, log = learn()
    print(f"It learned from {log[:, 0].sum():,} episodes in {time.process_time() - start:.0f} s of one core.")
    print(f"It finishes {success(learned):.1%} of new episodes, and random actions {success(None):.1%}.")
    plot(log, 64, docs / "lift.png")
    film(learned, docs / "lift.gif")
