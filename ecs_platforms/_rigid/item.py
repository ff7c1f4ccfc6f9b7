"""One item: its components, and the pymunk objects that are made from them."""

import math

import pymunk

from .._engine.items.links import PymunkLink, pushed_as
from ..components._outlines import BOX, Point, area
from .polygons import convex_pieces, core, thickness

STRIDE_SHARE = 0.4  # of its thickness: under a half, an overlap is undone on the side that it came from
LEAST_STRIDE = 0.4
ANY_ITEM = 1 << 31  # a category that every item has, and that no body looks for


def categories(layers: int) -> int:
    """Fold 64 layers into the 31 categories that pymunk has left."""
    return (layers | layers >> 31 | layers >> 62 & 3) & ANY_ITEM - 1


class Item(PymunkLink):
    def forget(self) -> None:
        super().forget()
        self.body: pymunk.Body | None = None
        self.shapes: list[pymunk.Shape] = []
        self.feelers: list[pymunk.Shape] = []  # a ghost's shapes, grown by its look-ahead
        self.is_ghost = False  # what `body` was built as

    def build(self) -> pymunk.Body:
        rigid = self.rigid
        self.built_from, self.built_shape = self.make_up(), rigid.shape
        self.is_ghost = rigid._ghost
        self.moving = False
        self.half_width, self.half_height = self.size.width / 2, self.size.height / 2
        self.radius = math.hypot(self.half_width, self.half_height)
        self.body = pymunk.Body(body_type=pymunk.Body.KINEMATIC if self.is_ghost else pymunk.Body.DYNAMIC)
        pieces = self._pieces()
        least = min(map(thickness, pieces), default=min(self.size.width, self.size.height))
        self.stride = max(least * STRIDE_SHARE, LEAST_STRIDE)
        circle = (0.0, 0.0), min(self.half_width, self.half_height)
        (self.core_x, self.core_y), self.core_radius = core(max(pieces, key=area)) if pieces else circle
        self.shapes = self.make_shapes(0.0)
        self.feelers = []
        for shape in () if self.is_ghost else self.shapes:
            shape.density = float(rigid.density)
            shape.friction = float(rigid.friction)
            shape.elasticity = float(rigid.bounce)
        return self.body

    def make_shapes(self, margin: float) -> list[pymunk.Shape]:
        shapes: list[pymunk.Shape] = [
            pymunk.Poly(self.body, piece, radius=margin) for piece in self._pieces()
        ]
        if self.rigid.shape == "circle":
            shapes = [pymunk.Circle(self.body, min(self.half_width, self.half_height) + margin)]
        for shape in shapes:
            shape.filter = pymunk.ShapeFilter(self.entity, ANY_ITEM | categories(pushed_as(self.rigid)))
        return shapes

    def _pieces(self) -> list[list[Point]]:
        shape, size = self.rigid.shape, self.size
        if shape == "circle":
            return []
        outline = BOX if isinstance(shape, str) else shape
        return convex_pieces([((x - 0.5) * size.width, (y - 0.5) * size.height) for x, y in outline])

    def place(self, body: pymunk.Body) -> None:
        """Give the body the components' motion."""
        x, y, speed_x, speed_y, angle, spin = self.shown = self.motion()
        body.angle = math.radians(angle)  # first, because it turns about the center of mass
        body.position = (x + self.half_width, y + self.half_height)
        body.velocity = (speed_x, speed_y)
        body.angular_velocity = math.radians(spin)
