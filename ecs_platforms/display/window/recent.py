"""Keeping the painted art of the worlds that were shown last, without keeping those worlds alive."""

import weakref

from ...world import World
from ...world._world import internals
from .._renderer import RenderSystem

WORLDS_KEPT = 4


def renderer_of(world: World) -> RenderSystem:
    kept = internals(world).painted
    return kept if isinstance(kept, RenderSystem) else RenderSystem(world)


class Recent:
    def __init__(self) -> None:
        self._worlds: list[weakref.ref[World]] = []  # the longest unseen first

    def keep(self, world: World, renderer: RenderSystem) -> None:
        internals(world).painted = renderer
        self._worlds = [*(one for one in self._worlds if one() is not world), weakref.ref(world)]
        self._trim(WORLDS_KEPT)

    def clear(self) -> None:
        self._trim(0)

    def _trim(self, most: int) -> None:
        while len(self._worlds) > most:
            world = self._worlds.pop(0)()
            if world is not None:
                internals(world).painted = None
