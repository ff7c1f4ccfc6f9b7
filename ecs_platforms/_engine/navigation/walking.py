"""The stages that run every `Walk` and keep every `Elevation`. Lone walkers are moved here."""

from typing import ClassVar, Final, cast, final

from mypy_extensions import i64

from ...components._numbers import length, nearest
from ...components.bodies import Body, Kinematic
from ...components.characters import Character
from ...components.choices import Blocked
from ...components.events import TileVisited, WalkFinished
from ...components.motion import AABB, Position, Vector
from ...components.paths import PathFollow
from ...components.walking import CrowdProgress, Elevation, Facing, PlanProgress, RouteProgress, Walk
from ..collision.box import HALTED, Box
from ..collision.push_group import PushGroup
from ..collision.reporting import after_moves, before_moves
from ..collision.space import Space
from ..core.checks import check_position
from ..core.roster import BY_ID, Record, Roster
from ..core.stage import Components, Feature, Kinds, Stage
from ..motion.platforms import aim, halts
from .bodies import fits_route, is_beside_target, is_thrown, meets_traffic, read_drift, shove_body
from .crowd.crowd import Crowd
from .crowd.records import OFF_GRID, Member
from .routing import Router, center_of
from .walker import SLACK, ChaseTarget, Walker, check_for_character, finish, is_goal, locate_target

Start = tuple[Box, float, float, float]  # a walker's body, where it set off in this tick, and its speed


@final
class Walking(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Walk, Facing, Elevation),
        events=(TileVisited, WalkFinished),
        values=(Blocked, RouteProgress, CrowdProgress, PlanProgress),
        needs={Walk: (Position,), Elevation: (Position,)},
        excludes={Walk: (PathFollow,)},
        personal=(Walk,),
        drivers=(Walk,),
    )
    concerns: ClassVar[Kinds] = (Walk,)
    binds: ClassVar[Kinds] = (Body, Kinematic)

    def __init__(self, space: Space) -> None:
        self.space = space
        self.group: Final[PushGroup] = space.part(PushGroup)
        self.router: Final = Router(space)
        self.walkers: Final[Roster[Walker]] = Roster()
        self.members: Final[Roster[Member]] = Roster()  # those that avoid each other
        self.crowd: Crowd | None = None  # made when the first of them runs
        self.grid_version: i64 = space.grid.version
        self._has_chasers = False
        self._switched: Final[list[int]] = []  # who are to join the crowd, or leave it

    def admit(self, entity: int, components: Components) -> None:
        if Walk in components:
            if self.space.grid.columns == 0:
                raise ValueError(f"entity {entity}: Walk needs a world with tiles")
            if self._is_planned(components):
                check_for_character(entity, components[Walk])
            elif Body in components:
                _check_weightless(entity, components[Body].gravity_scale * self.space.gravity)

    def _is_planned(self, components: Components) -> bool:
        """Whether a walk of this entity's would be one of runs and jumps, which is another stage's job."""
        return Character in components and not self.space.top_down

    def bind(self, entity: int, components: Components) -> None:
        walk: Walk | None = None if self._is_planned(components) else components.get(Walk)
        if walk is None and self.crowd is None and len(self.walkers.items) + len(self.members.items) == 0:
            return
        self._drop(entity)
        box = self.space.box_of(entity)
        if walk is not None and self._is_member(entity, walk, box):
            self.members.put(Member(entity, components, box))
            return
        if walk is not None:
            self.walkers.put(Walker(entity, components, box))
        if box is not None and self.crowd is not None:
            self.crowd.floor.add_obstacle(box)

    def _is_member(self, entity: i64, walk: Walk, box: Box | None) -> bool:
        """A crowd waits as a whole, so one that goes on in a pause walks alone."""
        return _is_of_crowd(walk, box) and (not self.space.paused or self.space.waits(entity))

    def _drop(self, entity: int) -> None:
        self.walkers.drop(entity)
        member = self.members.drop(entity)
        if self.crowd is not None:
            self.crowd.floor.drop_obstacle(entity)
            if member is not None:
                self.crowd.release(member)

    def restored(self) -> None:
        for walker in self.walkers.items:
            walker.reviewed = False
        crowd = self.crowd
        if crowd is not None:
            for member in self.members.items:
                crowd.forget_place(member)

    def check(self) -> None:
        self._has_chasers = False
        for walker in self.walkers.items:
            self._check(walker, False)
        for member in self.members.items:
            self._check(member, True)
        while len(self._switched) > 0:
            entity = self._switched.pop()
            self.bind(entity, self.space.entities[entity])
            other = self.walkers.get(entity) or self.members.get(entity)
            if other is not None:
                other.check()

    def _check(self, walker: Walker, avoids: bool) -> None:
        box = walker.box
        unsure = walker.check() or (box is not None and _has_joined(walker.walk) != avoids)
        unsure = unsure or self.space.paused or (not avoids and walker.walk.avoid is not False)
        if unsure and self._is_member(walker.entity, walker.walk, box) != avoids:
            self._switched.append(int(walker.entity))
        if walker.chases:
            self._has_chasers = True
        if box is not None and box.is_body and self.space.gravity != 0.0:
            _check_weightless(walker.entity, box.body.gravity_scale * self.space.gravity)

    def run(self) -> None:
        space, known = self.space, len(self.space.events)
        if len(self.walkers.items) + len(self.members.items) == 0:
            return
        before_moves(space)
        starts = _starts(self._everyone()) if space.reports.wanted else []
        if self._has_chasers:
            self._locate_targets()
        if len(self.walkers.items) > 0:
            self._run_walkers()
        if len(self.members.items) > 0 and not space.paused:
            if self.crowd is None or self.crowd.floor.grid is not space.grid:
                self.crowd = Crowd(space, self.router, self.members)
            self.crowd.run()
            space.events[known:] = sorted(space.events[known:], key=BY_ID)
        self.group.finish_carry()
        if space.reports.wanted:
            _report_collisions(space, starts)

    def validate(self) -> None:
        if self.crowd is not None:
            self.crowd.floor.validate(self.members.items)

    def _locate_targets(self) -> None:
        """Note where each chased entity is before any walker moves."""
        known: dict[int, ChaseTarget | None] = {}
        for walker in self._everyone():
            if walker.chases:
                entity = cast(int, walker.walk.goal)
                if entity not in known:
                    known[entity] = locate_target(self.space, entity)
                target = walker.target = known[entity]
                if target is None or target.cell != walker.route.goal:
                    walker.reviewed = False

    def _everyone(self) -> list[Walker]:
        return [*self.walkers.items, *self.members.items]

    # Lone walkers.

    def _run_walkers(self) -> None:
        changed = self.grid_version != self.space.grid.version
        if not self.space.paused:
            self.grid_version = self.space.grid.version
        for walker in self.walkers.items:
            if self.space.waits(walker.entity):
                continue
            walk, route = walker.walk, walker.route
            if self.space.paused and walk._crowd is not None and walk._crowd.seen != 0:
                walk._crowd.seen = 0  # it has left the crowd, and will join it anew
                self.router.abandon(walker)
            walker.read_size()
            if walker.chases and (walker.target is None or walker.has_caught()):
                self._finish(walker, walker.target is not None)
                continue
            box = walker.box
            if box is not None and box.is_body and is_thrown(self.space, walker, box):
                self.router.abandon(walker)  # it plans anew where it lands
                walk.current_speed = 0.0
                continue
            x, y = walker.position.x + walker.half_x, walker.position.y + walker.half_y
            astray = max(abs(x - route.x), abs(y - route.y)) > self._leeway(box)
            # A body may be swept off its way again and again, and only the crowd counts its patience.
            swept_off = astray and len(route.cells) > 0
            unsure = astray or changed or not walker.reviewed or len(route.cells) == 0
            if unsure:
                self._plan(walker, x, y, astray)
            if box is not None and box.is_body:
                # A chaser may stay on a route that it does not fit, so that is asked on every tick.
                misfit = (unsure or walker.chases) and not fits_route(self.space, walker, box)
                hindered = read_drift(self.space, walker, box) or swept_off or misfit
            else:
                hindered = box is not None and box.touch & HALTED != 0 and halts(box)
            if box is None or not (hindered and self._joins_crowd(walker, box)):
                self._advance(walker)

    def _joins_crowd(self, walker: Walker, box: Box) -> bool:
        """Have one that is held up join the crowd. Return False if it is to go on by itself."""
        walk, route = walker.walk, walker.route
        if self.space.old_rules is not None or self.space.paused:
            return False
        if walker.chases and walker.has_caught():
            self._finish(walker, True)
            return True
        if walker.chases and is_beside_target(self.space, walker, box):  # the crowd would bring it no nearer
            route.stalled += 1
            if float(route.stalled) >= walk.patience * self.space.tick_rate:
                route.stalled = 0
                self._finish(walker, False)
            return len(route.cells) == 0
        self.router.abandon(walker)
        walk._crowd_progress().span = 1  # the next check finds it a member
        return True

    def _leeway(self, box: Box | None) -> float:
        """Return how far an entity may be from where it was put, without having been moved by others."""
        if box is None:
            return SLACK
        grid = self.space.grid
        return float(min(grid.tile_width, grid.tile_height)) / 2.0 if box.is_body else 0.51

    def _plan(self, walker: Walker, x: float, y: float, astray: bool) -> None:
        walk, route = walker.walk, walker.route
        if _has_joined(walk):  # it was of the crowd until now
            state = walk._crowd_progress()
            state.stance, state.span, route.cells = OFF_GRID, 0, ()
        if astray or len(route.cells) == 0:
            route.x, route.y = x, y
            self.router.begin(walker)
        else:
            self.router.review(walker)
        walker.reviewed = True
        self._measure_leg(walker)

    def _measure_leg(self, walker: Walker) -> None:
        walk, route = walker.walk, walker.route
        if route.next < route.open:
            walker.head_for(center_of(self.space.grid, walk.size, route.cells[route.next]))

    def _advance(self, walker: Walker) -> None:
        walk, route = walker.walk, walker.route
        budget = walk.speed / self.space.tick_rate
        left, box, held = budget, walker.box, False
        while route.next < route.open:
            if box is not None and route.along == 0.0 and meets_traffic(self.space, walker, box):
                held = not (walker.chases and is_beside_target(self.space, walker, box))
                if held:
                    break
            walker.face_step()
            x, y, arrives = walker.aim(left, self.space.old_rules is None)
            held = not self._go(walker, x, y)
            if held:
                break
            if not arrives:
                walker.walk_on(left)
                left = 0.0
                break
            left = walker.arrive(left, self.space)
            route.from_x, route.from_y, route.along = walker.to_x, walker.to_y, 0.0
            self._measure_leg(walker)
        walk.current_speed = walk.speed if left == 0.0 else (budget - left) * self.space.tick_rate
        if not (held and box is not None and self._joins_crowd(walker, box)) and route.next >= route.open:
            self._halt(walker)

    def _halt(self, walker: Walker) -> None:
        walk, route = walker.walk, walker.route
        at_end = route.next == len(route.cells)
        reached = at_end and is_goal(route.goal, route.cells[-1])
        if reached or walk.when_blocked is not Blocked.WAIT or (at_end and walk.nearest):
            self._finish(walker, reached or walker.has_caught())

    def _finish(self, walker: Walker, reached: bool) -> None:
        walker.route.cells = ()  # so that the same component can be added again
        finish(self.space, walker.entity, walker.walk, reached)

    def _go(self, walker: Walker, x: float, y: float) -> bool:
        """Put a walker's center somewhere. Return False for a body that was held up on the way."""
        box = walker.box
        left, top = x - walker.half_x, y - walker.half_y
        if box is None:
            walker.position.x, walker.position.y = left, top
        elif not box.is_body:
            aim(box, left, top, box.synced_x, box.synced_y)
        elif not shove_body(self.group, box, nearest(left - box.synced_x), nearest(top - box.synced_y)):
            return False
        walker.route.x, walker.route.y = x, y
        return True


def _is_of_crowd(walk: Walk, box: Box | None) -> bool:
    """One that can be held up joins the crowd when that happens, and stays in it."""
    return bool(walk.avoid) or (_has_joined(walk) and box is not None and (box.is_body or halts(box)))


def _has_joined(walk: Walk) -> bool:
    return walk._crowd is not None and walk._crowd.span != 0


def _starts(walkers: list[Walker]) -> list[Start]:
    bodies = [(one.box, one.walk.speed) for one in walkers if one.box is not None and one.box.is_body]
    return [(box, box.synced_x, box.synced_y, speed) for box, speed in bodies]


def _report_collisions(space: Space, starts: list[Start]) -> None:
    """A body that walks has no velocity, so it is lent one for as long as speeds are worked out."""
    kept: list[tuple[Vector, float, float]] = []
    for box, x, y, speed in starts:
        dx, dy = box.synced_x - x, box.synced_y - y
        if dx != 0.0 or dy != 0.0:
            kept.append((box.velocity, box.velocity.x, box.velocity.y))
            box.velocity.x, box.velocity.y = dx / length(dx, dy) * speed, dy / length(dx, dy) * speed
    after_moves(space)
    for velocity, x, y in kept:
        velocity.x, velocity.y = x, y


def _check_weightless(entity: i64, pull: float) -> None:
    if pull != 0.0:
        raise ValueError(
            f"entity {entity}: Walk cannot move a Body under gravity. "
            "Give it a Character, or use Body(gravity_scale=0)"
        )


@final
class _Elevated(Record):
    def __init__(self, entity: i64, components: Components) -> None:
        self.entity = entity
        self.position: Final[Vector] = components[Position]
        self.size: Final[AABB | None] = components.get(AABB)
        self.elevation: Final[Elevation] = components[Elevation]


@final
class Elevations(Stage):
    concerns: ClassVar[Kinds] = (Elevation,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.elevated: Final[Roster[_Elevated]] = Roster()

    def bind(self, entity: int, components: Components) -> None:
        if Elevation in components:
            one = _Elevated(entity, components)
            self.elevated.put(one)
            self._elevate(one)
        else:
            self.elevated.drop(entity)

    def check(self) -> None:
        for one in self.elevated.items:
            check_position(one.entity, one.position)

    def run(self) -> None:
        for one in self.elevated.items:
            self._elevate(one)

    def _elevate(self, one: _Elevated) -> None:
        x, y, size = one.position.x, one.position.y, one.size
        if size is not None:
            x, y = x + size.width / 2.0, y + size.height / 2.0
        one.elevation.height = self.space.grid.height_at(x, y)
