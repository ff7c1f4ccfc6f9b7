"""Moving walkers along their cells."""

from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components._checks import LIMIT
from ...components.bodies import Body
from ...components.characters import Character
from ...components.choices import Blocked
from ...components.events import TileVisited, WalkFinished
from ...components.walking import Facing, Walk
from ..collision.box import CRUSHED, DOWN, LEFT, RIGHT, STUCK, UP, Box
from ..collision.push_group import SHOVE, PushGroup
from ..collision.space import Space, slices_for
from ..core.checks import check_named, check_position
from ..core.numbers import TOLERANCE, length, magnitude, nearest, share
from ..core.roster import Roster
from ..core.stage import Components, Feature, Stage
from ..platforms.aiming import aim
from . import itinerary
from .feature import WALKING
from .placed import Placed


@final
class Walker(Placed):
    def __init__(self, entity: i64, components: dict[type, Any], box: Box | None) -> None:
        super().__init__(entity, components)
        self.walk: Walk = components[Walk]
        self.facing: Facing | None = components.get(Facing)
        self.box = box
        self.read_goal: Any = None
        self.read_rules = (0.0, 0.0)
        self.read_choices: tuple[Any, Any, Any] = (None, None, None)
        self.reviewed = False  # its route has been checked against the map, and the step below is current
        self.to_x = 0.0
        self.to_y = 0.0
        self.length = 0.0

    def has_same_rules(self) -> bool:
        walk = self.walk
        size, max_climb = self.read_rules
        when_blocked, nearest, diagonal = self.read_choices
        same = walk.when_blocked is when_blocked and walk.nearest is nearest and walk.diagonal is diagonal
        return same and walk.size == size and walk.max_climb == max_climb


@final
class Walking(Stage):
    feature: ClassVar[Feature | None] = WALKING

    def __init__(self, space: Space) -> None:
        self.space = space
        self.group: Final[PushGroup] = space.part(PushGroup)
        self.walkers: Roster[Walker] = Roster()
        self.grid_version: i64 = space.grid.version

    def admit(self, entity: int, components: Components) -> None:
        if Walk in components:
            if self.space.grid.columns == 0:
                raise ValueError(f"entity {entity}: Walk needs a world with tiles")
            if Body in components and Character not in components:
                check_weightless(entity, components[Body].gravity_scale * self.space.gravity)

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Walk in components and (Character not in components or self.space.top_down):
            self.walkers.put(Walker(entity, components, self.space.box_of(entity)))
        else:
            self.walkers.drop(entity)

    def unbind(self, entity: int) -> None:
        self.walkers.drop(entity)

    def restored(self) -> None:
        for walker in self.walkers.items:
            walker.reviewed = False

    def check(self) -> None:
        for walker in self.walkers.items:
            walk, box = walker.walk, walker.box
            check_position(walker.entity, walker.position)
            sound = 0.0 < walk.speed <= LIMIT and 1.0 <= walk.size <= LIMIT and walk.max_climb >= 0.0
            if not sound or walk.goal is not walker.read_goal:
                check_named(walker.entity, walk)
                walker.read_goal = walk.goal
                walker.reviewed = False
            if not walker.has_same_rules():
                walker.read_rules = (walk.size, walk.max_climb)
                walker.read_choices = (walk.when_blocked, walk.nearest, walk.diagonal)
                walker.reviewed = False
            if box is not None and box.is_body:
                check_weightless(walker.entity, box.body.gravity_scale * self.space.gravity)

    def run(self) -> None:
        if len(self.walkers.items) == 0:
            return
        changed = self.grid_version != self.space.grid.version
        self.grid_version = self.space.grid.version
        for walker in self.walkers.items:
            walk = walker.walk
            x, y = walker.position.x + walker.half_width(), walker.position.y + walker.half_height()
            astray = max(abs(x - walk._x), abs(y - walk._y)) > self._leeway(walker)
            if astray or changed or not walker.reviewed:
                self._plan(walker, x, y, astray)
            self._advance(walker)

    def _leeway(self, walker: Walker) -> float:
        """Return how far an entity may be from where it was put, without having been moved by others."""
        box = walker.box
        if box is None:
            return 1e-6
        return (
            float(min(self.space.grid.tile_width, self.space.grid.tile_height)) / 2.0 if box.is_body else 0.51
        )

    def _plan(self, walker: Walker, x: float, y: float, astray: bool) -> None:
        grid, walk = self.space.grid, walker.walk
        if astray or len(walk._cells) == 0:
            walk._x, walk._y = x, y
            itinerary.begin(grid, walk)
        elif walk.goal != walk._planned:
            itinerary.retarget(grid, walk)
        else:
            itinerary.review(grid, walk)
        walker.reviewed = True
        self._measure_step(walker)

    def _measure_step(self, walker: Walker) -> None:
        walk = walker.walk
        if walk._next < walk._open:
            walker.to_x, walker.to_y = itinerary.center_of(self.space.grid, walk, walk._cells[walk._next])
            walker.length = length(walker.to_x - walk._from_x, walker.to_y - walk._from_y)

    def _advance(self, walker: Walker) -> None:
        walk = walker.walk
        budget = walk.speed / self.space.tick_rate
        left = budget
        while walk._next < walk._open:
            rest = walker.length - walk._along
            facing = walker.facing
            if facing is not None and walker.length > TOLERANCE:
                facing.x, facing.y = _sign(walker.to_x - walk._from_x), _sign(walker.to_y - walk._from_y)
            if left < rest - TOLERANCE:
                done = (walk._along + left) / walker.length
                x = walk._from_x + (walker.to_x - walk._from_x) * done
                if self._go(walker, x, walk._from_y + (walker.to_y - walk._from_y) * done):
                    walk._along += left
                    left = 0.0
                break
            if not self._go(walker, walker.to_x, walker.to_y):
                break
            left = max(left - rest, 0.0)
            if walk._next > 0:
                self.space.emit(TileVisited, walker.entity).cell = walk._cells[walk._next]
            walk._next += 1
            walk._from_x, walk._from_y, walk._along = walker.to_x, walker.to_y, 0.0
            self._measure_step(walker)
        walk.current_speed = walk.speed if left == 0.0 else (budget - left) * self.space.tick_rate
        if walk._next >= walk._open:
            self._halt(walker)

    def _halt(self, walker: Walker) -> None:
        walk = walker.walk
        at_end = walk._next == len(walk._cells)
        reached = at_end and walk._cells[-1] == walk.goal
        if reached or walk.when_blocked is not Blocked.WAIT or (at_end and walk.nearest):
            walk.current_speed = 0.0
            walk._cells = ()  # so that the same component can be added again
            self.space.emit(WalkFinished, walker.entity).reached = reached
            self.space.spent.append((int(walker.entity), walk))

    def _go(self, walker: Walker, x: float, y: float) -> bool:
        """Put a walker's center somewhere. Return False for a body that was held up on the way."""
        walk, box = walker.walk, walker.box
        left, top = x - walker.half_width(), y - walker.half_height()
        if box is None:
            walker.position.x, walker.position.y = left, top
        elif not box.is_body:
            aim(box, left, top, box.synced_x, box.synced_y)
        elif not self._move_body(box, nearest(left - box.synced_x), nearest(top - box.synced_y)):
            return False
        walk._x, walk._y = x, y
        return True

    def _move_body(self, box: Box, dx: i64, dy: i64) -> bool:
        box.wake()
        box.velocity.x = box.velocity.y = 0.0
        if box.touch & (CRUSHED | STUCK):
            return False
        goal_x, goal_y = box.x + dx, box.y + dy
        box.grounded = False  # what touches its lower side is a wall, not ground to follow
        box.mark_stale()
        slices = slices_for(magnitude(dx), magnitude(dy))
        for part in range(slices):
            if dx != 0:
                self.group.move(box, RIGHT if dx > 0 else LEFT, magnitude(share(dx, part, slices)), SHOVE)
            if dy != 0:
                self.group.move(box, DOWN if dy > 0 else UP, magnitude(share(dy, part, slices)), SHOVE)
        return box.x == goal_x and box.y == goal_y


def check_weightless(entity: i64, pull: float) -> None:
    if pull != 0.0:
        raise ValueError(
            f"entity {entity}: Walk cannot move a Body under gravity. "
            "Give it a Character, or use Body(gravity_scale=0)"
        )


def _sign(value: float) -> float:
    return 0.0 if abs(value) <= TOLERANCE else 1.0 if value > 0.0 else -1.0
