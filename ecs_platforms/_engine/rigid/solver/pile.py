"""The pymunk space in which items tumble, and each item's objects in it. Ghosts only ask it questions."""

import math
from typing import Any

import pymunk
from pymunk import batch  # reads all bodies in one call; pymunk marks it as experimental

from ....components.items import BOX, Point, area
from ...collision.box import Box, overlaps
from ...collision.space import Space
from ...motion.carrying import exact_place
from ..links import (
    SLACK,
    Influence,
    PymunkLink,
    Starts,
    build_of,
    core_of,
    keep_out,
    motion_of,
    pushed_as,
    show,
    way_out,
)
from .ground import Ground, convex_pieces, core, thickness
from .surfaces import MOVING, ONE_WAY, PASSING, RESTING, TILE, Surface, hold_from_above, let_pass, skip_seams

STRIDE_SHARE = 0.4  # of its thickness: under a half, an overlap is undone on the side that it came from
LEAST_STRIDE = 0.4
ANY_ITEM = 1 << 31  # a category that every item has, and that no body looks for

STEP_RATE, ITERATIONS = 240.0, 20  # what a tower of 10 needs
MOST_ITERATIONS, EFFORT = 80, 8000  # a small pile can afford more, which steadies its towers after a rebuild
MAX_REFINEMENT = 16  # times as many steps, while something fast is about to hit
LOOKOUT = 48.0  # px of tiles beyond SLACK, for an item that is knocked away during a tick
EVERYTHING = pymunk.ShapeFilter()
ITEM_LAYER = 1
FIELDS = (
    batch.BodyFields.BODY_ID
    | batch.BodyFields.ANGLE
    | batch.BodyFields.POSITION
    | batch.BodyFields.VELOCITY
    | batch.BodyFields.ANGULAR_VELOCITY
)


class Item(PymunkLink):
    def forget(self) -> None:
        super().forget()
        self.body: pymunk.Body | None = None
        self.shapes: list[pymunk.Shape] = []
        self.probes: list[pymunk.Shape] = []  # a ghost's shapes, grown by its look-ahead
        self.is_ghost = False  # what `body` was built as

    def build(self) -> pymunk.Body:
        rigid = self.rigid
        self.built_from, self.built_shape = build_of(self), rigid.shape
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
        self.probes = []
        for shape in () if self.is_ghost else self.shapes:
            shape.density = float(rigid.density)
            shape.friction = float(rigid.friction)
            shape.elasticity = float(rigid.bounce)
        return self.body

    def make_shapes(self, margin: float) -> list[pymunk.Shape]:
        shapes: list[pymunk.Shape] = [pymunk.Poly(self.body, one, radius=margin) for one in self._pieces()]
        if self.rigid.shape == "circle":
            shapes = [pymunk.Circle(self.body, min(self.half_width, self.half_height) + margin)]
        for shape in shapes:
            shape.filter = pymunk.ShapeFilter(self.entity, ANY_ITEM | _categories(pushed_as(self.rigid)))
        return shapes

    def _pieces(self) -> list[list[Point]]:
        shape, size = self.rigid.shape, self.size
        if shape == "circle":
            return []
        outline = BOX if isinstance(shape, str) else shape
        return convex_pieces([((x - 0.5) * size.width, (y - 0.5) * size.height) for x, y in outline])

    def place(self, body: pymunk.Body) -> None:
        """Give the body the components' motion."""
        x, y, speed_x, speed_y, angle, spin = self.shown = motion_of(self)
        body.angle = math.radians(angle)  # first, because it turns about the center of mass
        body.position = (x + self.half_width, y + self.half_height)
        body.velocity = (speed_x, speed_y)
        body.angular_velocity = math.radians(spin)


class KinematicProxy:
    """The stand-in of a platform, or of a body that is near a pushable item."""

    def __init__(self, build_values: tuple[int, int, bool, float, int, int | None]) -> None:
        width, height, one_way, conveyor, group, mask = self.build_values = build_values
        self.body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        corners: list[Point] = [(0, 0), (width, 0), (width, height), (0, height)]
        self.surface = Surface(self.body, corners, one_way, conveyor)
        meets = EVERYTHING.mask if mask is None else _categories(mask)
        # An item's group is its entity, so it passes through what is attached to it.
        self.surface.filter = pymunk.ShapeFilter(group, mask=meets)
        self.trip: object = None


class Pile:
    def __init__(self, engine: Space) -> None:
        self.engine = engine
        self.space = pymunk.Space()
        self.space.solver_mode = pymunk.SolverMode.BASELINE  # the others vary with the processor
        self.space.on_collision(TILE, MOVING, pre_solve=skip_seams)  # a call for each contact is dear
        self.space.on_collision(ONE_WAY, None, pre_solve=hold_from_above)
        self.space.on_collision(PASSING, None, pre_solve=let_pass)
        self.ground = Ground(engine.grid, self.space, engine.top_down)
        self.steps = math.ceil(STEP_RATE / engine.tick_rate)
        self._items: dict[int, PymunkLink] = {}  # by their bodies' ids
        self._proxies: dict[int, KinematicProxy] = {}
        self._fast: dict[Item, None] = {}  # those that may go further than their stride in a step
        self._pushable: dict[Item, None] = {}
        self._sunk: list[tuple[PymunkLink, float, float]] = []  # in a tile, each with its way out
        self._buffer = batch.Buffer()

    def is_empty(self) -> bool:
        return not self._items

    def add(self, item: Item, body: pymunk.Body) -> None:
        item.place(body)  # or all shapes would enter the index at the origin
        self.space.add(body, *item.shapes)
        self._items[body.id] = item
        if item.rigid.pushable:
            self._pushable[item] = None

    def remove(self, item: Item, body: pymunk.Body) -> None:
        self.space.remove(*item.shapes, body)
        del self._items[body.id]
        self._fast.pop(item, None)
        self._pushable.pop(item, None)

    def place(self, item: Item, body: pymunk.Body) -> None:
        item.place(body)
        self.space.reindex_shapes_for_body(body)
        self._set_moving(item, True)
        if math.dist(core := core_of(item), (item.last_x, item.last_y)) > item.radius:  # or it is a nudge
            item.last_x, item.last_y = core
        self._sunk.append((item, *way_out(self.engine.grid, item)))
        speed = body.velocity.length + abs(body.angular_velocity) * item.radius
        self._look_ahead(item, *body.position, speed)

    def step(self, starts: Starts, influences: list[Influence]) -> None:
        """Run a tick, in which the platforms come from `starts` to where they are."""
        self.ground.refresh()
        self._aim_proxies(starts)
        if not self._items and not self._proxies:
            return
        self.space.gravity = (0.0, self.engine.gravity)
        self.space.iterations = max(ITERATIONS, min(EFFORT // max(len(self._items), 1), MOST_ITERATIONS))
        steps = self.steps * self._refinement()
        self._pass_over_sunk()
        forces = [self._apply(influence) for influence in influences]
        for _ in range(steps):
            for body, force in forces:  # pymunk clears them after each step
                body.force = force
            self.space.step(1.0 / (self.engine.tick_rate * steps))
        self._show()
        self._sunk = keep_out(self.engine.grid, self._items)

    def _apply(self, influence: Influence) -> tuple[pymunk.Body, tuple[float, float]]:
        """Slow and carry an item, and return the force that is to act on its body."""
        item = influence.item
        assert isinstance(item, Item)
        assert item.body is not None
        body, kept = item.body, 1.0 / (1.0 + influence.drag / self.engine.tick_rate)
        if influence.drag:
            body.velocity, body.angular_velocity = body.velocity * kept, body.angular_velocity * kept
        if influence.carry_x or influence.carry_y:
            body.position += (influence.carry_x, influence.carry_y)
        return body, (influence.push_x * body.mass, influence.push_y * body.mass)

    def _pass_over_sunk(self) -> None:
        """Nothing stops a platform, so one that presses items into a tile must pass over the first."""
        for proxy in self._proxies.values():
            if proxy.surface.passing:
                proxy.surface.forget_those_clear()
        for sunk, x, y in self._sunk:
            row = [sunk.body] if isinstance(sunk, Item) and (x or y) and self._proxies else []
            for body in row:  # grows as it goes
                for shape in body.shapes if body is not None and body.id in self._items else ():
                    for hit in self.space.shape_query(shape):
                        other = hit.shape
                        behind = hit.contact_point_set.normal.dot((x, y)) < 0.3
                        if behind or other.body is self.space.static_body:
                            continue
                        if isinstance(other, Surface):
                            other.pass_over(shape)
                        elif other.body not in row:
                            row.append(other.body)

    def _aim_proxies(self, starts: Starts) -> None:
        rate = self.engine.tick_rate
        gone, self._proxies = self._proxies, {}
        platforms = [box for box in self.engine.platforms.items if box.mask & ITEM_LAYER and box.layer]
        platforms = [box for box in platforms if not (box.top_down and box.one_way)]
        for box in platforms + self._pushers(starts):
            belt, mask = (0.0, box.mask) if box.is_body else (0.0 if box.top_down else box.belt, None)
            build_values = (box.width, box.height, box.one_way, belt, box.collision_group, mask)
            known = box.entity in gone and gone[box.entity].build_values == build_values
            proxy = self._proxies[box.entity] = (
                gone.pop(box.entity) if known else KinematicProxy(build_values)
            )
            end = exact_place(box)
            start = starts.get(box.entity, end)
            if proxy.trip != (start, end) or start != end:
                proxy.trip = (start, end)
                proxy.body.position = start
                proxy.body.velocity = ((end[0] - start[0]) * rate, (end[1] - start[1]) * rate)
            if not known:
                self.space.add(proxy.body, proxy.surface)
        for proxy in gone.values():
            self.space.remove(proxy.surface, proxy.body)

    def _pushers(self, starts: Starts) -> list[Box]:
        """Return the bodies that may meet a pushable item in this tick."""
        if not self._pushable:
            return []
        engine, found = self.engine, {}
        awake = engine.agenda.bodies.ordered()
        ends = {box.entity: exact_place(box) for box in awake}
        fastest = max((math.dist(starts.get(entity, end), end) for entity, end in ends.items()), default=0)
        for item in self._pushable:
            travel = math.hypot(item.velocity.x, item.velocity.y) / engine.tick_rate
            reach = item.radius + travel + fastest + SLACK
            x, y = item.position.x + item.half_width, item.position.y + item.half_height
            area = int(x - reach), int(y - reach), int(x + reach), int(y + reach)
            found.update({box.entity: box for box in engine.broad.bodies_in(*area) if overlaps(box, *area)})
        return [found[entity] for entity in sorted(found)]

    def _refinement(self) -> int:
        """Return by how much to shorten the steps. What falls through the void slows nothing down."""
        needed, rate = 1.0, self.engine.tick_rate
        for proxy in self._proxies.values():
            travel = proxy.body.velocity.length / rate
            if travel > LEAST_STRIDE * self.steps:
                (x, y), (width, height) = proxy.body.position, proxy.build_values[:2]
                area = pymunk.BB(x - travel, y - travel, x + width + travel, y + height + travel)
                for shape in self.space.bb_query(area, proxy.surface.filter):
                    if shape.body is not None and (item := self._items.get(shape.body.id)) is not None:
                        needed = max(needed, travel / (item.stride * self.steps))
        for item in self._fast:
            travel = math.hypot(item.velocity.x, item.velocity.y) / rate
            strides = travel / (item.stride * self.steps)
            if strides > needed:
                center = (item.position.x + item.half_width, item.position.y + item.half_height)
                near = self.space.bb_query(pymunk.BB.newForCircle(center, item.radius + travel), EVERYTHING)
                if any(shape.body is not item.body for shape in near):
                    needed = strides
        self._fast.clear()
        return min(math.ceil(needed), MAX_REFINEMENT)

    def _show(self) -> None:
        """Write the bodies' motion to the components."""
        self._buffer.clear()
        batch.get_space_bodies(self.space, FIELDS, self._buffer)
        ids = memoryview(self._buffer.int_buf()).cast("P").tolist()
        numbers: list[Any] = memoryview(self._buffer.float_buf()).cast("d").tolist()
        for item, x, y, speed, moving in show(self._items, ids, numbers, self.engine.tick_rate, self.steps):
            if moving != item.moving:
                self._set_moving(item, moving)
            self._look_ahead(item, x, y, speed)

    def _look_ahead(self, item: Item, x: float, y: float, speed: float) -> None:
        travel = speed / self.engine.tick_rate
        if travel > item.stride * self.steps:
            self._fast[item] = None
        if abs(x - item.covered_x) + abs(y - item.covered_y) + travel > SLACK:
            item.covered_x, item.covered_y = x, y
            fall = abs(self.engine.gravity) / self.engine.tick_rate**2
            self.ground.cover(x, y, item.radius + travel + fall + SLACK + LOOKOUT)

    def _set_moving(self, item: Item, moving: bool) -> None:
        item.moving = moving
        for shape in item.shapes:
            shape.collision_type = MOVING if moving else RESTING


def _categories(layers: int) -> int:
    """Fold 64 layers into the 31 categories that pymunk has left."""
    return (layers | layers >> 31 | layers >> 62 & 3) & ANY_ITEM - 1
