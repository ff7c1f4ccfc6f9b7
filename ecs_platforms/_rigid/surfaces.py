"""What items touch of tiles and platforms, and which of those contacts count."""

import math

import pymunk

from ..components._outlines import Point

RESTING, MOVING, TILE, ONE_WAY = range(4)  # collision types; the first two are items'
SEAM_DEPTH = 4.0  # px: an item that is in deeper than this is not just brushing a seam
ONE_WAY_DEPTH = 4.5  # px: one that is in deeper came from below or from the side


class Surface(pymunk.Poly):
    """A piece of a tile or a platform. pymunk multiplies two materials, so the item's alone counts."""

    def __init__(self, body: pymunk.Body, points: list[Point], one_way: bool, conveyor: float) -> None:
        super().__init__(body, points)
        self.friction = self.elasticity = 1.0
        self.surface_velocity = (conveyor, 0.0)
        self.collision_type = ONE_WAY if one_way else TILE
        self.one_way = one_way
        self.faces: list[tuple[float, float, bool]] = []  # a tile's: each normal, and whether it is covered

    def is_seam(self, x: float, y: float) -> bool:
        """Whether a push in this direction comes from a face that another tile covers."""
        best, seam = -math.inf, False
        for normal_x, normal_y, covered in self.faces:
            match = normal_x * x + normal_y * y
            if match > best:
                best, seam = match, covered
        return seam


def skip_seams(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    """Sunk in by a hair, a sliding item would stub itself on the side of the next tile."""
    surface = arbiter.shapes[0]
    seam = isinstance(surface, Surface) and surface.is_seam(*arbiter.normal)
    arbiter.process_collision = not (seam and depth_of(arbiter.contact_point_set) < SEAM_DEPTH)


def hold_from_above(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    floor, item = arbiter.bodies
    normal = arbiter.normal
    closing = (floor.velocity - item.velocity).dot(normal) * space.current_time_step  # px a step
    near_top = depth_of(arbiter.contact_point_set) < ONE_WAY_DEPTH + max(closing, 0.0)
    arbiter.process_collision = normal.y < -0.5 and near_top and closing > -0.1


def depth_of(contact: pymunk.ContactPointSet) -> float:
    return -min(point.distance for point in contact.points)
