"""Observing the end of an episode where it happened, though the player has respawned since."""

from collections.abc import Iterator
from contextlib import contextmanager

from .._engine.episodes.deaths import DeathWatch
from ..world import World
from ..world._world import internals


def watch_deaths(world: World, players: list[int]) -> DeathWatch:
    internals(world).entities.sync()
    watch: DeathWatch = internals(world).space.part(DeathWatch)
    watch.join(internals(world).simulation)
    watch.watched = list(players)
    return watch


@contextmanager
def where_it_died(watch: DeathWatch, player: int) -> Iterator[None]:
    watch.swap(player)
    try:
        yield
    finally:
        watch.swap(player)
