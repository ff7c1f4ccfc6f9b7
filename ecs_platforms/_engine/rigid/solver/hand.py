"""Moving ghosts: the items that are held, or were let go inside something.

A ghost is in no space that is stepped. pymunk has no shape cast, so it feels its way by queries, in
strides too short to pass through anything. It has tiles of its own, because even loading
some into the pile's space would change the order in which contacts are solved.
"""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from ....components.items import Grab
from ..links import motion_of
from .ground import Ground
from .pile import Item, Pile
from .surfaces import Surface, depth_of

STIFFNESS = 25.0  # rad/s, of a critically damped spring
TOP_SPEED = 1500.0  # px/s
LOOK_AHEAD = 40.0  # px at which the gentle touch begins
TOUCH_SPEED = 60.0  # px/s at which it lets an item arrive
RISE_SPEED = 120.0  # px/s at which an item that was let go inside something seeks room
MAX_STRIDE = 4.0  # px
TOLERANCE = 0.3  # px of overlap that count as touching; the pile's own items overlap by 0.1
SKIN = 0.01  # px left free by a push, so that the next tile's side is never met
PUSHES = 8  # that one try may take to find a free spot
ZERO = Vec2d(0.0, 0.0)
BY_DEPTH = attrgetter("depth")


class Touch(NamedTuple):
    depth: float
    normal: Vec2d  # the way out
    shape: pymunk.Shape


class Hand:
    def __init__(self, pile: Pile) -> None:
        self.pile = pile
        self.space = pymunk.Space()
        self.ground = Ground(pile.engine.grid, self.space, pile.engine.top_down)

    def add(self, item: Item, body: pymunk.Body) -> None:
        self.space.add(body, *item.shapes)
        item.probes = item.make_shapes(LOOK_AHEAD)

    def remove(self, item: Item, body: pymunk.Body) -> None:
        self.space.remove(*item.shapes, body)

    def place(self, item: Item, body: pymunk.Body) -> None:
        item.place(body)
        self.space.reindex_shapes_for_body(body)

    def move(self, item: Item, body: pymunk.Body) -> None:
        rate, rigid = self.pile.engine.tick_rate, item.rigid
        self.ground.refresh()
        self.ground.cover(*body.position, 3 * item.radius + LOOK_AHEAD + TOP_SPEED / rate)
        move = GhostMove(self, item, body)
        move.make_room()
        velocity = ZERO
        if item.grab is not None:
            velocity = move.pull(item.grab, Vec2d(item.velocity.x, item.velocity.y))
        elif move.is_clear():
            rigid._ghost = False
        else:
            move.rise(RISE_SPEED / rate)
        self.space.reindex_shapes_for_body(body)
        item.position.x, item.position.y = body.position - (item.half_width, item.half_height)
        item.velocity.x, item.velocity.y = velocity
        rigid.spin, rigid._still = 0.0, 0
        item.shown = motion_of(item)


class GhostMove:
    """One ghost's tick."""

    def __init__(self, hand: Hand, item: Item, body: pymunk.Body) -> None:
        self.hand = hand
        self.item = item
        self.body = body
        self.stride = min(item.stride, MAX_STRIDE)
        self.ignores: Callable[[pymunk.Shape], bool] = lambda shape: False
        self.normals: list[Vec2d] = []  # of what the latest try was pushed by

    def make_room(self) -> None:
        """Give way to what has moved into it. Where there is no room, let that pass, but not the ground."""
        here = self.body.position
        inside = {touch.shape for touch in self._touches(self.item.shapes) if touch.depth > TOLERANCE}
        passing = {shape for shape in inside if _is_one_way(shape) and self._is_tile(shape)}
        self.ignores = passing.__contains__
        if self._try(here, 2 * self.stride):
            return
        self.ignores = lambda shape: shape in passing or not self._is_tile(shape)
        buried = not self._try(here, self.item.radius)
        passing.update(touch.shape for touch in self._all_touches() if touch.depth > TOLERANCE)
        self.ignores = lambda shape: shape in passing or (buried and self._is_tile(shape))

    def is_clear(self) -> bool:
        return all(touch.depth <= TOLERANCE or _is_one_way(touch.shape) for touch in self._all_touches())

    def rise(self, distance: float) -> None:
        ignored = self.ignores
        self.ignores = lambda shape: ignored(shape) or not self._is_tile(shape)
        self._slide(Vec2d(0.0, -distance), 1.0)

    def pull(self, grab: Grab, velocity: Vec2d) -> Vec2d:
        """Follow the spring for a tick, and return the new velocity."""
        body, pile = self.body, self.hand.pile
        seconds = 1.0 / (pile.engine.tick_rate * pile.steps)
        target, start = Vec2d(float(grab.x), float(grab.y)), body.position
        nearest = max(self._touches(self.item.probes), key=BY_DEPTH, default=None)
        for _ in range(pile.steps):
            if grab.angle is not None:
                self._turn(float(grab.angle), seconds)
            velocity += ((target - body.position) * STIFFNESS - velocity * 2) * (STIFFNESS * seconds)
            if nearest is not None:  # the gentle touch: only the approach is eased, so that it still slides
                gap = max(LOOK_AHEAD - nearest.depth + (body.position - start).dot(nearest.normal), 0.0)
                excess = -velocity.dot(nearest.normal) - TOUCH_SPEED - TOP_SPEED * gap / LOOK_AHEAD
                velocity += nearest.normal * max(excess, 0.0)
            if velocity.length > TOP_SPEED:
                velocity *= TOP_SPEED / velocity.length
            velocity = self._slide(velocity, seconds)
        return velocity

    def _slide(self, velocity: Vec2d, seconds: float) -> Vec2d:
        strides = math.ceil(velocity.length * seconds / self.stride)
        for _ in range(strides):
            if not self._try(self.body.position + velocity * (seconds / strides), 2 * self.stride):
                return ZERO
            for normal in self.normals:
                velocity -= normal * min(velocity.dot(normal), 0.0)
        return velocity

    def _turn(self, target: float, seconds: float) -> None:
        rigid, body = self.item.rigid, self.body
        rest = math.remainder(target - rigid.angle, 360.0)
        if abs(rest) < 1e-9:
            return
        most = math.degrees(self.stride / self.item.radius)
        change = rest if abs(rest) < 0.05 else max(-most, min(rest * STIFFNESS * seconds, most))
        body.angle = math.radians(rigid.angle + change)
        if self._try(body.position, 2 * self.stride):
            rigid.angle += change
        else:
            body.angle = math.radians(rigid.angle)

    def _try(self, place: Vec2d, leeway: float) -> bool:
        """Go to a free spot within `leeway` of a place, or else stay and return False."""
        body, before = self.body, self.body.position
        body.position = place
        self.normals = []
        while True:
            touches = self._touches(self.item.shapes)
            deepest = max((touch for touch in touches if self._stops(touch)), key=BY_DEPTH, default=None)
            if deepest is None or deepest.depth <= 0.0:
                return True
            if len(self.normals) == PUSHES:
                if deepest.depth <= TOLERANCE:
                    return True
                break
            self.normals.append(deepest.normal)
            body.position += deepest.normal * (deepest.depth + SKIN)
            if (body.position - place).length > leeway:
                break
        body.position = before
        return False

    def _stops(self, touch: Touch) -> bool:
        return not _is_one_way(touch.shape) or touch.depth <= self.stride + TOLERANCE

    def _touches(self, shapes: list[pymunk.Shape]) -> list[Touch]:
        return [
            touch
            for touch in self._all_touches(shapes)
            if not self.ignores(touch.shape) and (touch.normal.y < -0.5 or not _is_one_way(touch.shape))
        ]

    def _all_touches(self, shapes: list[pymunk.Shape] | None = None) -> list[Touch]:
        pile = self.hand.pile.space
        return [
            _touch(hit)
            for shape in shapes or self.item.shapes
            for space in (self.hand.space, pile)
            for hit in space.shape_query(shape)
            if hit.shape.body is not self.body and hit.shape.body is not pile.static_body
        ]

    def _is_tile(self, shape: pymunk.Shape) -> bool:
        return shape.body is self.hand.space.static_body


def _touch(hit: pymunk.ShapeQueryInfo) -> Touch:
    contact = hit.contact_point_set
    if contact.normal == ZERO:  # pymunk finds neither a way out nor a depth when two centers coincide
        return Touch(LOOK_AHEAD, Vec2d(0.0, -1.0), hit.shape)
    return Touch(depth_of(contact), -contact.normal, hit.shape)


def _is_one_way(shape: pymunk.Shape) -> bool:
    return isinstance(shape, Surface) and shape.one_way
