"""All of an environment's state."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...world import Snapshot


@dataclass(frozen=True, slots=True, eq=False)
class EnvSnapshot:
    """What an environment's `snapshot()` returns. It can be restored many times, and can be pickled."""

    world: Snapshot
    seed: int  # that the episode's world was built with
    _generator: Any = field(repr=False)  # the state of the one that draws seeds and sticky actions
    _rest: Any = field(repr=False)  # what else that kind of environment keeps


def checked_snapshot(snapshot: object) -> EnvSnapshot:
    if not isinstance(snapshot, EnvSnapshot):
        kind = type(snapshot).__name__
        raise TypeError(f"restore() takes what an environment's snapshot() returned, got a {kind}")
    return snapshot


def restored_generator(generator: np.random.Generator | None, snapshot: EnvSnapshot) -> np.random.Generator:
    """Return the same generator where it can take the state, as making one takes longer than a step."""
    state = snapshot._generator
    if generator is None or type(generator.bit_generator).__name__ != state["bit_generator"]:
        generator = np.random.Generator(getattr(np.random, state["bit_generator"])())
    generator.bit_generator.state = state
    return generator


def episode_seed(generator: np.random.Generator, seed: int | None) -> int:
    return int(generator.integers(1 << 31) if seed is None else seed)
