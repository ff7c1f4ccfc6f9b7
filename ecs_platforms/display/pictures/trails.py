"""A picture of where things went, over the whole level."""

import math
import os

from ...components.motion import AABB, Position
from ...world import World
from .._pygame import pygame
from .overview import draw_overview
from .screenshots import save_still

_COLORS = ("gold", "cyan", "magenta", "springgreen", "orange", "white")
_LONGEST_STRIDE = 2  # tiles in a tick: any further is a teleport, which leaves no line

Point = tuple[int, int]


class Trails:
    """Call `note` after each tick, then `save`. Ground that is covered again takes no more memory."""

    def __init__(self, world: World) -> None:
        if world.tiles is None:
            raise ValueError("a picture of trails needs a world with tiles")
        self._world, self._tiles = world, world.tiles
        self._latest: dict[int, Point] = {}
        self._strides: dict[int, set[tuple[Point, Point]]] = {}

    def note(self) -> None:
        longest = _LONGEST_STRIDE * max(self._tiles.tile_width, self._tiles.tile_height)
        for entity, (place, box) in self._world.query(Position, AABB):
            here = round(place.x + box.width / 2), round(place.y + box.height / 2)
            before, self._latest[entity] = self._latest.get(entity, here), here
            if 0 < math.dist(before, here) <= longest:
                self._strides.setdefault(entity, set()).add((before, here))

    def save(self, path: str | os.PathLike[str]) -> None:
        surface, camera = draw_overview(self._world)
        for outline in (True, False):  # so that a trail shows on any art
            for number, strides in enumerate(self._strides.values()):
                color, thickness = ("black", 4) if outline else (_COLORS[number % len(_COLORS)], 2)
                for start, end in strides:
                    pygame.draw.line(
                        surface, color, camera.to_screen(*start), camera.to_screen(*end), thickness
                    )
        save_still(surface, path)
