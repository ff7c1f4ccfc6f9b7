"""A pytest plugin: every step is judged by the kit, whose failure comes before the test's own."""

from ecs_platforms import World
from ecs_platforms._laws.checker import watching
from ecs_platforms.world._world import internals

plain_step = World.step


def step(world, ticks=1):
    if internals(world).ticker.around_systems is not None:
        return plain_step(world, ticks)
    with watching(world):
        return plain_step(world, ticks)


World.step = step
