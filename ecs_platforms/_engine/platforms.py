"""Where each platform is going this tick."""

from typing import Any, Final, final

from mypy_extensions import i64

from ..components import _checks
from ..components._checks import LIMIT
from ..components.bodies import WallFollow
from .box import DOWN, LEFT, RIGHT, UP, Box
from .checking import check_velocity, named
from .numbers import TOLERANCE, magnitude, nearest, rounded, share
from .roster import Record, Roster, Watcher, is_driven
from .space import Space, slices_for
from .terrain import ONE_WAYS, SOLIDS, sweep

CLOCKWISE: Final = [RIGHT, DOWN, LEFT, UP]


@final
class WallFollower(Record):
    def __init__(self, box: Box, follow: WallFollow) -> None:
        self.entity = box.entity
        self.box = box
        self.follow = follow


@final
class Platforms(Watcher):
    def __init__(self, space: Space) -> None:
        self.space = space
        self.wall_followers: Roster[WallFollower] = Roster()

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        box = self.space.platforms.get(entity)
        if box is not None:
            box.driven = is_driven(components)
        if box is not None and WallFollow in components and not box.driven:
            self.wall_followers.put(WallFollower(box, components[WallFollow]))
        else:
            self.wall_followers.drop(entity)

    def unbind(self, entity: int) -> None:
        self.wall_followers.drop(entity)

    def run(self) -> None:
        """Turn velocities into positions. The platforms move there at the coming carry."""
        for follower in self.wall_followers.items:
            self._steer(follower.box, follower.follow)
        for box in self.space.platforms.items:
            if box.restless and not box.driven and (box.velocity.x != 0.0 or box.velocity.y != 0.0):
                self._glide(box)

    def departures(self) -> list[Box]:
        """Return the platforms whose `Position` is not where they stand, with `due_x` and `due_y` set."""
        rate = self.space.tick_rate
        moving: list[Box] = []
        for box in self.space.platforms.items:
            if not box.restless:
                continue
            position = box.position
            box.course.true_vx = box.course.true_vy = 0.0
            if _rewritten(box):
                aim(box, position.x, position.y, box.shown_x, box.shown_y)
            if not box.active:
                box.restless = False
                continue
            box.due_x = i64(position.x) - box.x
            box.due_y = i64(position.y) - box.y
            box.course.true_vx = (box.course.aim_x - box.shown_x - box.remainder_x) * rate
            box.course.true_vy = (box.course.aim_y - box.shown_y - box.remainder_y) * rate
            box.remainder_x = box.course.aim_x - position.x
            box.remainder_y = box.course.aim_y - position.y
            position.x, position.y = box.shown_x, box.shown_y
            box.active = False
            moving.append(box)
        return moving

    def _steer(self, box: Box, follow: WallFollow) -> None:
        speed = follow.speed
        if not 0.0 < speed <= LIMIT:
            _checks.positive(named(box.entity, "WallFollow.speed"), speed)
        box.restless = True
        way: i64 = RIGHT
        for _ in range(4):
            way = CLOCKWISE[follow._turns]
            if self._room(box, box.x, box.y, way, 1) > 0:
                break
            follow._turns = (follow._turns + 1) % 4
        box.velocity.x = speed if way == RIGHT else -speed if way == LEFT else 0.0
        box.velocity.y = speed if way == DOWN else -speed if way == UP else 0.0
        check_velocity(box.entity, box.velocity, self.space.tick_rate)

    def _glide(self, box: Box) -> None:
        """Sweep a platform along its velocity, against tiles only."""
        velocity, position = box.velocity, box.position
        x = box.x + nearest(position.x - box.shown_x)
        y = box.y + nearest(position.y - box.shown_y)
        exact_x = box.remainder_x + velocity.x / self.space.tick_rate
        exact_y = box.remainder_y + velocity.y / self.space.tick_rate
        dx, dy = nearest(exact_x), nearest(exact_y)
        exact_x -= float(dx)
        exact_y -= float(dy)
        slices = slices_for(magnitude(dx), magnitude(dy))
        for part in range(slices):
            wanted = magnitude(share(dx, part, slices))
            free = self._room(box, x, y, RIGHT if dx > 0 else LEFT, wanted)
            x += free if dx > 0 else -free
            if free < wanted:
                dx = 0
                velocity.x = exact_x = 0.0
            wanted = magnitude(share(dy, part, slices))
            free = self._room(box, x, y, DOWN if dy > 0 else UP, wanted)
            y += free if dy > 0 else -free
            if free < wanted:
                dy = 0
                velocity.y = exact_y = 0.0
        aim(box, float(x) + exact_x, float(y) + exact_y, float(x), float(y))

    def _room(self, box: Box, x: i64, y: i64, way: i64, limit: i64) -> i64:
        return sweep(self.space.grid, x, y, x + box.width, y + box.height, way, limit, SOLIDS | ONE_WAYS)


def aim(box: Box, x: float, y: float, near_x: float, near_y: float) -> None:
    """Send a platform to the pixel nearest (x, y); halves round toward the pixel (near_x, near_y)."""
    box.course.aim_x, box.course.aim_y = x, y
    box.position.x = near_x + rounded(x - near_x)
    box.position.y = near_y + rounded(y - near_y)
    box.active = box.restless = True


def _rewritten(box: Box) -> bool:
    """Whether users' code has set a platform's `Position` since it was last aimed or moved."""
    position, course = box.position, box.course
    if box.active:
        return max(abs(position.x - course.aim_x), abs(position.y - course.aim_y)) > 0.5 + TOLERANCE
    return position.x != box.shown_x or position.y != box.shown_y
