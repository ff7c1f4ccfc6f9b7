"""Keeping ticks that are only a trial out of traces and collectors, which cannot be put back."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..world import World

_ON_TRIAL: list[World] = []


@contextmanager
def unwatched(world: World) -> Iterator[None]:
    _ON_TRIAL.append(world)
    try:
        yield
    finally:
        _ON_TRIAL.remove(world)


def is_real(world: World) -> bool:
    """Whether the tick under way will stand."""
    return world not in _ON_TRIAL
