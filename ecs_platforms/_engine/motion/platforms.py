"""Aiming platforms: each is aimed by its path, its velocity or a write, and moves at the coming carry."""

from typing import ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._checks import LIMIT
from ...components._numbers import rounded
from ...components.bodies import Contacts, FloorBelow, Kinematic, WallFollow
from ...components.events import Crushed, Halted
from ...components.motion import AABB, Position, Velocity
from ..collision.box import DOWN, LEFT, RIGHT, UP, Box, lead_of, offset
from ..collision.fractions import is_rewritten, straightened, whole_move
from ..collision.space import Space, leg, slices_for
from ..collision.terrain import ONE_WAYS, SOLIDS, sweep
from ..core.checks import check_velocity, named
from ..core.roster import Record, Roster
from ..core.stage import Components, Feature, Kinds, Stage

CLOCKWISE: Final = [RIGHT, DOWN, LEFT, UP]


@final
class WallFollower(Record):
    def __init__(self, box: Box, follow: WallFollow) -> None:
        self.entity = box.entity
        self.box = box
        self.follow = follow


@final
class Platforms(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Kinematic, WallFollow, FloorBelow),
        events=(Crushed, Halted),
        brings={WallFollow: (Kinematic, Velocity), Kinematic: (Contacts,)},
        needs={Kinematic: (Position, AABB)},
        personal=(WallFollow,),
    )
    binds: ClassVar[Kinds] = (WallFollow,)

    def __init__(self, space: Space) -> None:
        self.space = space
        self.wall_followers: Roster[WallFollower] = Roster()

    def bind(self, entity: int, components: Components) -> None:
        box = self.space.platforms.get(entity)
        if box is not None and WallFollow in components and not box.driven:
            self.wall_followers.put(WallFollower(box, components[WallFollow]))
        else:
            self.wall_followers.drop(entity)

    def run(self) -> None:
        """Turn velocities into positions. The platforms move there at the coming carry."""
        for follower in self.wall_followers.items:
            if not self.space.waits(follower.entity):
                self._steer(follower.box, follower.follow)
        for box in self.space.agenda.platforms.ordered():
            drifts = not box.driven and (box.velocity.x != 0.0 or box.velocity.y != 0.0)
            if drifts and not self.space.waits(box.entity):
                self._sweep(box)

    def _steer(self, box: Box, follow: WallFollow) -> None:
        speed = follow.speed
        if not 0.0 < speed <= LIMIT:
            _checks.positive(named(box.entity, "WallFollow.speed"), speed)
        box.wake()
        way: i64 = RIGHT
        for _ in range(4):
            way = CLOCKWISE[follow._turns]
            if self._room(box, box.x, box.y, way, 1) > 0:
                break
            follow._turns = (follow._turns + 1) % 4
        box.velocity.x = speed if way == RIGHT else -speed if way == LEFT else 0.0
        box.velocity.y = speed if way == DOWN else -speed if way == UP else 0.0
        check_velocity(box.entity, box.velocity, self.space.tick_rate)

    def _sweep(self, box: Box) -> None:
        """Sweep a platform along its velocity, against tiles only."""
        velocity, position = box.velocity, box.position
        start_x, start_y = box.written_pixel()
        x, y, rate = i64(start_x), i64(start_y), self.space.tick_rate
        # A fraction that users' code wrote takes the place of the remainder, and so goes on showing.
        fraction_x, fraction_y = position.x - start_x, position.y - start_y
        left_x, left_y = box.remainder_x, box.remainder_y
        box.remainder_x, box.remainder_y = fraction_x or left_x, fraction_y or left_y
        across, down = whole_move(box, velocity.x / rate, velocity.y / rate)
        if self.space.old_rules is None and fraction_x == fraction_y == 0.0:
            across, down = straightened(box, velocity.x / rate, velocity.y / rate, across, down)
        dx, dy, exact_x, exact_y = i64(across), i64(down), box.remainder_x, box.remainder_y
        box.remainder_x, box.remainder_y = left_x, left_y
        slices = slices_for(dx, dy)
        y_first = box.top_down and lead_of(dx, dy, velocity.x, velocity.y) < 0
        for index in range(2 * slices):
            way, wanted = leg(dx, dy, y_first, index, slices)
            if wanted == 0:
                continue
            free = self._room(box, x, y, way, wanted)
            step_x, step_y = offset(way, free)
            x, y = x + step_x, y + step_y
            if free < wanted and way < DOWN:
                dx, velocity.x, exact_x = 0, 0.0, 0.0
            elif free < wanted:
                dy, velocity.y, exact_y = 0, 0.0, 0.0
        end_x, end_y, aimed = float(x), float(y), box.aim
        aim(box, end_x, end_y, end_x, end_y)
        aimed.x, aimed.y = end_x + exact_x, end_y + exact_y
        if fraction_x != 0.0:
            position.x = aimed.shown_x = aimed.x
        if fraction_y != 0.0:
            position.y = aimed.shown_y = aimed.y

    def _room(self, box: Box, x: i64, y: i64, way: i64, limit: i64) -> i64:
        floors = SOLIDS if box.top_down else SOLIDS | ONE_WAYS
        return sweep(self.space.grid, x, y, x + box.width, y + box.height, way, limit, floors)


def aim(box: Box, x: float, y: float, near_x: float, near_y: float) -> None:
    """Send a platform to the pixel nearest (x, y); halves round toward the pixel (near_x, near_y)."""
    box.wake()
    box.aim.x, box.aim.y = x, y
    box.position.x = box.aim.shown_x = near_x + rounded(x - near_x)
    box.position.y = box.aim.shown_y = near_y + rounded(y - near_y)
    box.active = True


def halts(platform: Box) -> bool:
    return bool(platform.kinematic.halt) and not platform.one_way  # which crushes nothing in any case


def planned_moves(space: Space, late: bool) -> list[Box]:
    """Return the platforms whose `Position` is not where they stand, with their moves set.

    A `late` move comes on top of what they have done in this tick.
    """
    rate = space.tick_rate
    moving: list[Box] = []
    for box in space.agenda.platforms.ordered():
        position, move, aimed = box.position, box.move, box.aim
        if not (late or space.waits(box.entity)):
            box.true_vx = box.true_vy = 0.0
        if is_rewritten(box):
            _aim_as_written(box)
        if not box.active:
            continue
        x, y = box.written_pixel()
        move.due_x, move.due_y = i64(x) - box.x, i64(y) - box.y
        box.true_vx += (aimed.x - box.synced_x - box.remainder_x) * rate
        box.true_vy += (aimed.y - box.synced_y - box.remainder_y) * rate
        box.remainder_x, box.remainder_y = aimed.x - x, aimed.y - y
        if space.old_rules is not None:
            aimed.shown_x, aimed.shown_y = x, y
        position.x, position.y = box.synced_x, box.synced_y
        box.active = False
        moving.append(box)
    return moving


def _aim_as_written(box: Box) -> None:
    position, aimed = box.position, box.aim
    if not box.active:
        aimed.shown_x, aimed.shown_y = box.synced_x, box.synced_y
        aimed.x, aimed.y = box.synced_x + box.remainder_x, box.synced_y + box.remainder_y
    aimed.x = _new_aim(position.x, aimed.shown_x, aimed.x, box.velocity.x)
    aimed.y = _new_aim(position.y, aimed.shown_y, aimed.y, box.velocity.y)
    aimed.shown_x, aimed.shown_y = position.x, position.y
    box.wake()
    box.active = True


def _new_aim(written: float, shown: float, aimed: float, speed: float) -> float:
    """Keep the hidden part of a pixel unless the write has its own, or a slow velocity would be lost."""
    keeps = written == shown or (speed != 0.0 and written == rounded(written))
    return written + (aimed - shown) if keeps else written
