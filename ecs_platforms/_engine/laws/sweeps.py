"""Swept and Carried, judged on every stretch that a box really travels."""

from typing import Final, final

from mypy_extensions import i64

from ...components._checks import LIMIT
from ...components._numbers import magnitude
from ..collision.box import DOWN, LEFT, RIGHT, UP, Box, collide
from ..collision.space import MoveObserver, Space
from ..collision.spatial_hash import Proxy, SpatialHash
from ..core.roster import Record
from .survey import BoxView, Extent, Survey, Violation, extent_of, has_floors, solids, take_survey

STRAY: Final[i64] = 3  # px that a diagonal move may be off its line
A_TILE: Final = 0  # among the ids of entities

LONGEST_DIAGONAL: Final[i64] = 8192  # px; longer moves stray further


@final
class SweptPath(Record):
    """One box, as its recorded moves have left it."""

    def __init__(self, box: Box) -> None:
        self.entity = box.entity
        self.box: Final = box
        self.rect = extent_of(box)
        self.proxy: Final = Proxy(self)
        self.pushes: list[Push] = []
        # Since `Sweeps.begin`.
        self.met: set[int] = set()  # all that it has touched on its way
        self.moved = False
        self.jumped = False


@final
class Push:
    """A box has moved into another. That is lawful if the other then gets out ahead of it, or is crushed."""

    def __init__(self, pusher: SweptPath, pushed: SweptPath, way: i64) -> None:
        self.pusher: Final = pusher
        self.pushed: Final = pushed
        self.way: Final = way
        self.bite: i64 = 0  # the most overlap that giving way has left, on the axis on which that was less
        self.dodged = False  # they have parted sideways, though the push may yet go on

    def overlap(self) -> tuple[i64, i64]:
        """Return how far they overlap along the push, and across it."""
        a, b = self.pusher.rect, self.pushed.rect
        return a.edge(self.way) + b.edge(self.way ^ 1), a.shared(b, self.way < DOWN)

    def go_on(self) -> None:
        """The pusher is about to move again, so the other has given way as far as it could."""
        depth, shared = self.overlap()
        self.bite = max(self.bite, min(depth, shared))

    def is_over(self, mover: SweptPath) -> bool:
        depth, shared = self.overlap()
        self.dodged = self.dodged or (shared <= 0 and (mover is self.pushed or self.bite <= STRAY))
        return depth <= 0

    def end(self) -> None:
        self.pusher.pushes = [push for push in self.pusher.pushes if push is not self]
        self.pushed.pushes = [push for push in self.pushed.pushes if push is not self]


@final
class Sweeps(MoveObserver):
    """One tick's. It keeps an index of its own, and so relies on none of the engine's caches."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.tracks: Final[dict[int, SweptPath]] = {}
        self._index: Final = SpatialHash()
        self._violations: Final[list[Violation]] = []
        self._pushes: list[Push] = []
        for box in space.platforms.items + space.bodies.items:
            self.appears(box)

    def begin(self) -> None:
        for track in self.tracks.values():
            track.met, track.moved, track.jumped = set(), False, False

    def appears(self, box: Box) -> None:
        known = self.tracks.get(int(box.entity))
        if known is not None:
            known.proxy.retire()
            for push in known.pushes:
                push.end()
        track = self.tracks[int(box.entity)] = SweptPath(box)
        track.jumped = True
        self._put(track, track.rect)
        self.note_touches(track, track.rect)

    def sweeps(self, boxes: list[Box], dx: i64, dy: i64) -> None:
        tracks = [self.tracks[int(box.entity)] for box in boxes]
        for track in tracks:
            self._check_place(track)
            for push in track.pushes:
                if push.pusher is track:
                    push.go_on()
            area = track.rect.joined(track.rect.moved(dx, dy))
            for other in self.note_touches(track, area):
                if other not in tracks and _are_solid(track.box, other.box):
                    self._judge_box(track, dx, dy, other)
            for rect in solids(self.space, area) if track.box.is_body else []:
                if track.rect.runs_into(dx, dy, rect, i64(1)):
                    self._report([track], f"it passed through a tile at {rect.corner()}")
        for track in tracks:
            self._put(track, track.rect.moved(dx, dy))
            track.moved = True
        for track in tracks:
            for push in track.pushes:
                if push.is_over(track):
                    push.end()

    def near(self, area: Extent) -> list[SweptPath]:
        found: list[Proxy] = []
        self._index.collect(area.left, area.top, area.right, area.bottom, found)
        tracks = [self.tracks[entity] for entity in sorted([int(proxy.owner.entity) for proxy in found])]
        return [track for track in tracks if not track.box.gone]

    def note_touches(self, track: SweptPath, area: Extent) -> list[SweptPath]:
        """Note all that a box touches anywhere in an area, and return the boxes among that."""
        others = [one for one in self.near(area.grown(1)) if one is not track and collide(track.box, one.box)]
        for other in others:
            track.met.add(int(other.entity))
            other.met.add(int(track.entity))
        if track.box.is_body and has_floors(self.space, area.grown(1)):
            track.met.add(A_TILE)
        return others

    def excuse_the_crushed(self) -> None:
        self._pushes = [push for push in self._pushes if push in push.pusher.pushes]
        for push in self._pushes:
            if not _are_solid(push.pusher.box, push.pushed.box):
                push.end()

    def verdict(self) -> list[Violation]:
        """At the end of the tick."""
        self.excuse_the_crushed()
        for push in self._pushes:
            pusher, pushed = push.pusher, push.pushed
            # Those that still overlap break Apart.
            if push in pusher.pushes and not (push.dodged or pusher.rect.overlaps(pushed.rect)):
                self._report([pusher, pushed], f"it passed through entity {pushed.entity}")
        for track in self.tracks.values():
            if not track.box.gone:
                self._check_place(track)
        return self._violations

    def _judge_box(self, track: SweptPath, dx: i64, dy: i64, other: SweptPath) -> None:
        if not track.rect.runs_into(dx, dy, other.rect, i64(1)):
            return
        if dx != 0 and dy != 0:
            self._report([track, other], f"it passed through entity {other.entity}")
        elif not any(push.pusher is other or push.pushed is other for push in track.pushes):
            push = Push(track, other, RIGHT if dx > 0 else LEFT if dx < 0 else DOWN if dy > 0 else UP)
            track.pushes, other.pushes = [*track.pushes, push], [*other.pushes, push]
            self._pushes.append(push)

    def _check_place(self, track: SweptPath) -> None:
        box = track.box
        if box.x != track.rect.left or box.y != track.rect.top:
            self._report([track], f"it got to {extent_of(box).corner()} without being swept")
            self._put(track, extent_of(box))

    def _put(self, track: SweptPath, rect: Extent) -> None:
        track.rect = rect
        self._index.put(track.proxy, rect.left, rect.top, rect.right, rect.bottom)

    def _report(self, tracks: list[SweptPath], what: str) -> None:
        entities = [int(track.entity) for track in tracks]
        self._violations.append(Violation("Swept", entities, f"from {tracks[0].rect.corner()}, {what}"))


@final
class Moves:
    """Those of one built-in system, which moves either the platforms or the bodies."""

    def __init__(self, sweeps: Sweeps, bodies_move: bool) -> None:
        self.sweeps: Final = sweeps
        self.bodies_move: Final = bodies_move
        self.before: Final = take_survey(sweeps.space)
        self.after: Survey = {}
        sweeps.begin()

    def verdict(self, by_velocity: bool) -> list[Violation]:
        """Unless things went `by_velocity` or by their aim, each may have made several moves."""
        self.after = take_survey(self.sweeps.space)
        found: list[Violation] = []
        riders: dict[int, list[int]] = {}
        for entity, thing in self.before.items():
            if thing.parent is not None:
                riders.setdefault(thing.parent, []).append(entity)
        for entity, thing in self.before.items():
            if thing.is_body != self.bodies_move or not self._is_free(entity):
                continue
            rides_a_body = thing.parent is not None and self.before[thing.parent].is_body
            stack = [] if rides_a_body else list(riders.get(entity, []))
            for rider in stack:  # grows as it goes
                stack.extend(riders.get(rider, []))
            if len(stack) > 0 and self._move_of(entity) != (0, 0):
                found += self._carried(entity, stack)
            if self.sweeps.space.waits(entity):
                continue
            if by_velocity and (self._move_of(entity) != (0, 0) or self.after[entity].is_restless()):
                found += self._whole(thing, set(stack))
        return found

    def _move_of(self, entity: int) -> tuple[int, int]:
        start, end = self.before[entity].rect, self.after[entity].rect
        return int(end.left - start.left), int(end.top - start.top)

    def _met(self, entity: int) -> set[int]:
        track = self.sweeps.tracks[entity]
        self.sweeps.note_touches(track, track.rect)  # which it may never have left
        return track.met

    def _is_free(self, entity: int) -> bool:
        before, after, track = self.before[entity], self.after[entity], self.sweeps.tracks[entity]
        return not (before.excused or before.pressed or after.excused or after.pressed or track.jumped)

    def _carried(self, base: int, stack: list[int]) -> list[Violation]:
        """A stack that meets nothing but platforms that go with it moves exactly as its base does."""
        move, members = self._move_of(base), {base, *stack}
        for rider in stack:
            if not self._is_free(rider) or not self._only_rides(rider):
                return []
            for other in self._met(rider) - members:
                one = self.after.get(other)
                if one is None or one.is_body:
                    return []
                if self._move_of(other) != move or not one.keeps_step(self.after[base]):
                    return []
        detail = f"entity {base} moved {move}, but its rider moved"
        strays = [rider for rider in stack if self._move_of(rider) != move]
        return [Violation("Carried", [rider, base], f"{detail} {self._move_of(rider)}") for rider in strays]

    def _only_rides(self, entity: int) -> bool:
        """Whether a body was on its parent, and had no motion of its own."""
        before, after = self.before[entity], self.after[entity]
        if before.parent is None or not before.is_on(self.before[before.parent]):
            return False  # its own code has moved it off, and its `Mount` is yet to say so
        return not self.bodies_move or not (before.is_restless() or after.is_restless() or before.driven)

    def _whole(self, thing: BoxView, stack: set[int]) -> list[Violation]:
        entity, end, met = thing.id, self.after[thing.id], self._met(thing.id)
        if len(met - stack) > 0 and (thing.is_body or thing.halts):
            return []
        dx, dy = i64(self._move_of(entity)[0]), i64(self._move_of(entity)[1])
        vx, vy = end.vx + thing.drift_x, end.vy + thing.drift_y
        slowed = max(abs(float(dx) - vx), abs(float(dy) - vy)) >= 2.0  # a remainder is under 1 at each end
        free = thing.is_body and thing.parent is None and len(met) == 0 and abs(float(end.rect.top)) < LIMIT
        if free and slowed:
            detail = f"in the open it moved {int(dx), int(dy)}, though its velocity makes {vx, vy}"
            return [Violation("Swept", [entity], detail)]
        if not 0 < min(magnitude(dx), magnitude(dy)) <= LONGEST_DIAGONAL:
            return []
        area, box = thing.rect.joined(end.rect), self.sweeps.tracks[entity].box
        missed = solids(self.sweeps.space, area) if thing.is_body else []
        for other in self.sweeps.near(area):
            untouched = int(other.entity) not in met and _are_solid(box, other.box)
            if untouched and not (other.moved or other.jumped):
                missed.append(other.rect)
        detail = f"from {thing.rect.corner()}, it went round what is at"
        crossed = [rect for rect in missed if thing.rect.runs_into(dx, dy, rect, STRAY)]
        return [Violation("Swept", [entity], f"{detail} {rect.corner()}") for rect in crossed]


def _are_solid(a: Box, b: Box) -> bool:
    """Whether the laws keep two boxes out of each other."""
    if a.one_way or b.one_way or a.gone or b.gone or not (a.is_body or b.is_body) or not collide(a, b):
        return False
    return not (a.contacts.crushed or a.contacts.stuck or b.contacts.crushed or b.contacts.stuck)
