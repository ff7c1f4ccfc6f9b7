"""Turning and mirroring the parts of a scene."""

import dataclasses
import functools
import itertools
from typing import NamedTuple

from oracle import Rect

from ecs_platforms import (
    AABB,
    Facing,
    Kinematic,
    PathFollow,
    Position,
    TileMap,
    Velocity,
    Zone,
)


class Turn(NamedTuple):
    """One of the eight symmetries of a square: swap the axes or not, and then flip either."""

    swap: bool
    x: int
    y: int

    def vector(self, x, y):
        x, y = (y, x) if self.swap else (x, y)
        return x * self.x, y * self.y

    def rect(self, x, y, width, height):
        (x, y), (width, height) = self.vector(x, y), self.vector(width, height)
        return Rect(min(x, x + width), min(y, y + height), abs(width), abs(height))

    def fields(self, thing, x, y):
        return dict(zip((x, y), self.vector(getattr(thing, x), getattr(thing, y)), strict=True))

    @functools.cache  # noqa: B019 - there are only eight
    def tile(self, tile):
        corner = self.rect(0, 0, 1, 1)
        shapes = {
            name: [
                [(x - corner.x, y - corner.y) for x, y in itertools.starmap(self.vector, polygon)]
                for polygon in getattr(tile, name)
            ]
            for name in ("solid", "one_way", "hazard")
        }
        return dataclasses.replace(tile, **shapes, **self.fields(tile, "conveyor", "conveyor_y"))

    def tiles(self, tiles):
        area = self.rect(0, 0, tiles.columns, tiles.rows)
        turned = TileMap(area.width, area.height, tiles.tile_width, origin=area[:2])
        for cell in itertools.product(range(tiles.columns), range(tiles.rows)):
            turned[self.rect(*cell, 1, 1)[:2]] = self.tile(tiles[cell])
        return turned

    def component(self, part, size):
        def corner(place):
            return dict(zip("xy", self.rect(place.x, place.y, size.width, size.height), strict=False))

        match part:
            case Position():
                return Position(**corner(part))
            case AABB():
                return AABB(*self.rect(0, 0, part.width, part.height)[2:])
            case Velocity() | Facing():
                return dataclasses.replace(part, **self.fields(part, "x", "y"))
            case Kinematic():
                return dataclasses.replace(part, **self.fields(part, "conveyor", "conveyor_y"))
            case Zone():
                return dataclasses.replace(part, **self.fields(part, "push_x", "push_y"))
            case PathFollow():
                sense = self.x * self.y * (-1 if self.swap else 1)  # a mirror makes clockwise anticlockwise
                part.nodes = [
                    dataclasses.replace(node, arc=node.arc * sense, **corner(node)) for node in part.nodes
                ]
        return part


SAME, *TURNS = itertools.starmap(Turn, itertools.product((False, True), (1, -1), (1, -1)))
