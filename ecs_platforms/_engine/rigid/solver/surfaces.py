"""What items touch of tiles and platforms, and which of those contacts count."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import pymunk

from ....components.items import Point

RESTING, MOVING, TILE, ONE_WAY, PASSING = range(5)  # collision types; the first two are items'
SEAM_DEPTH = 4.0  # px: an item that is in deeper than this is not just brushing a seam
ONE_WAY_DEPTH = 4.5  # px: one that is in deeper came from below or from the side
LIP = 0.6  # px
SQUARE = 1.0 - 1e-9  # the least cosine between a face's normal and that of a contact with it


class Corner(NamedTuple):
    """Of a piece of a tile, with the directions in which the edges of all pieces leave that point."""

    point: Point
    solid: list[Point]
    one_way: list[Point]


class Surface(pymunk.Poly):
    """A piece of a tile or a platform. pymunk multiplies two materials, so the item's alone counts."""

    def __init__(self, body: pymunk.Body, points: list[Point], one_way: bool, conveyor: float) -> None:
        super().__init__(body, points)
        self.friction = self.elasticity = 1.0
        self.surface_velocity = (conveyor, 0.0)
        self.collision_type = ONE_WAY if one_way else TILE
        self.one_way = one_way
        self.faces: list[tuple[float, float, bool]] = []  # a tile's: each normal, and whether it is covered
        self.find_corners: Callable[[], list[Corner]] = list  # few tiles are ever met at a corner
        self.passing: list[pymunk.Shape] = []  # the items that it would have pressed into a tile

    @functools.cached_property
    def corners(self) -> list[Corner]:
        return self.find_corners()

    def is_seam(self, arbiter: pymunk.Arbiter) -> bool:
        """Whether a contact is with a face that another tile covers, or a corner that it levels out."""
        (x, y), best, covered = arbiter.normal, -math.inf, False
        for normal_x, normal_y, is_covered in self.faces:
            match = normal_x * x + normal_y * y
            if match > best:
                best, covered = match, is_covered
        if covered:
            return True
        if not self.faces or best > SQUARE or not isinstance(arbiter.shapes[1], pymunk.Circle):
            return abs(y) < 0.1 and self._is_lip(arbiter)
        corner = max(self.corners, key=lambda one: one.point[0] * x + one.point[1] * y)
        # From below, a one-way floor is not there.
        return _rises(corner.solid, x, y) or (y < -0.5 and _rises(corner.one_way, x, y))

    def _is_lip(self, arbiter: pymunk.Arbiter) -> bool:
        """Whether an item meets a side only by the hair that it has sunk into a floor that is as high."""
        top = self.bb.bottom  # pymunk's y points up
        return all(
            point.point_a.y < top + LIP and point.point_b.y < top + LIP
            for point in arbiter.contact_point_set.points
        )

    def pass_over(self, shape: pymunk.Shape) -> None:
        if shape not in self.passing:
            self.passing.append(shape)
        self.collision_type = PASSING

    def forget_those_clear(self) -> None:
        self.passing = [one for one in self.passing if one.space is not None and one.bb.intersects(self.bb)]
        if not self.passing:
            self.collision_type = ONE_WAY if self.one_way else TILE


def _rises(edges: list[Point], x: float, y: float) -> bool:
    """Whether any of these leads out over a contact, so that its own tile is met first."""
    return any(across * x + down * y > 1e-6 for across, down in edges)


def skip_seams(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    """Sunk in by a hair, a sliding item would stub itself on the next tile, and a ball glance off it."""
    surface, item = arbiter.shapes
    if isinstance(surface, Surface) and surface.is_seam(arbiter):
        deep = depth_of(arbiter.contact_point_set) >= SEAM_DEPTH
        if deep and isinstance(item, pymunk.Circle):  # pymunk misjudges one that is exactly over a seam
            deep = item.radius - surface.point_query(arbiter.bodies[1].position).distance >= SEAM_DEPTH
        arbiter.process_collision = deep
    else:
        arbiter.process_collision = True


def hold_from_above(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    floor, item = arbiter.bodies
    normal, surface = arbiter.normal, arbiter.shapes[0]
    closing = (floor.velocity - item.velocity).dot(normal) * space.current_time_step  # px a step
    near_top = depth_of(arbiter.contact_point_set) < ONE_WAY_DEPTH + max(closing, 0.0)
    holds = normal.y < -0.5 and near_top and closing > -0.1
    arbiter.process_collision = holds and not (isinstance(surface, Surface) and surface.is_seam(arbiter))


def let_pass(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    surface, item = arbiter.shapes
    if not isinstance(surface, Surface) or item in surface.passing:
        arbiter.process_collision = False
    elif surface.one_way:
        hold_from_above(arbiter, space, data)


def depth_of(contact: pymunk.ContactPointSet) -> float:
    return -min(point.distance for point in contact.points)
