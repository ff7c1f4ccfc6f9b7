"""Carried, and the rest of Swept: a box that met nothing has made the whole of its move, along its line."""

from typing import Final, final

from mypy_extensions import i64

from ...components._checks import LIMIT
from ..core.numbers import magnitude
from .survey import Breach, Sighting, Survey, solids, take_survey
from .sweeps import STRAY, Sweeps, are_solid

LONGEST_DIAGONAL: Final[i64] = 8192  # px; longer moves stray further


@final
class Moves:
    """Those of one built-in system, which moves either the platforms or the bodies."""

    def __init__(self, sweeps: Sweeps, bodies_move: bool) -> None:
        self.sweeps: Final = sweeps
        self.bodies_move: Final = bodies_move
        self.before: Final = take_survey(sweeps.space)
        self.after: Survey = {}
        sweeps.begin()

    def verdict(self, by_velocity: bool) -> list[Breach]:
        """Unless things went `by_velocity` or by their aim, each may have made several moves."""
        self.after = take_survey(self.sweeps.space)
        found: list[Breach] = []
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
            if len(stack) > 0 and self._of(entity) != (0, 0):
                found += self._carried(entity, stack)
            if by_velocity and (self._of(entity) != (0, 0) or self.after[entity].is_restless()):
                found += self._whole(thing, set(stack))
        return found

    def _of(self, entity: int) -> tuple[int, int]:
        start, end = self.before[entity].rect, self.after[entity].rect
        return int(end.left - start.left), int(end.top - start.top)

    def _met(self, entity: int) -> set[int]:
        track = self.sweeps.tracks[entity]
        self.sweeps.look_round(track, track.rect)  # which it may never have left
        return track.met

    def _is_free(self, entity: int) -> bool:
        before, after, track = self.before[entity], self.after[entity], self.sweeps.tracks[entity]
        return not (before.excused or before.pressed or after.excused or after.pressed or track.jumped)

    def _carried(self, base: int, stack: list[int]) -> list[Breach]:
        """A stack that meets nothing but platforms that go with it moves exactly as its base does."""
        move, members = self._of(base), {base, *stack}
        for rider in stack:
            if not self._is_free(rider) or not self._only_rides(rider):
                return []
            for other in self._met(rider) - members:
                one = self.after.get(other)
                if (
                    one is None
                    or one.is_body
                    or self._of(other) != move
                    or not one.keeps_step(self.after[base])
                ):
                    return []
        return [
            Breach(
                "Carried", [rider, base], f"entity {base} moved {move}, but its rider moved {self._of(rider)}"
            )
            for rider in stack
            if self._of(rider) != move
        ]

    def _only_rides(self, entity: int) -> bool:
        """Whether a body was on its parent, and had no motion of its own."""
        before, after = self.before[entity], self.after[entity]
        if before.parent is None or not before.is_on(self.before[before.parent]):
            return False  # its own code has moved it off, and its `Mount` is yet to say so
        return not self.bodies_move or not (before.is_restless() or after.is_restless() or before.driven)

    def _whole(self, thing: Sighting, stack: set[int]) -> list[Breach]:
        entity, end, met = thing.id, self.after[thing.id], self._met(thing.id)
        if len(met - stack) > 0 and (thing.is_body or thing.halts):
            return []
        dx, dy = i64(self._of(entity)[0]), i64(self._of(entity)[1])
        vx, vy = end.vx + thing.drift_x, end.vy + thing.drift_y
        slowed = max(abs(float(dx) - vx), abs(float(dy) - vy)) >= 2.0  # a remainder is under 1 at each end
        free = thing.is_body and thing.parent is None and len(met) == 0 and abs(float(end.rect.top)) < LIMIT
        if free and slowed:
            detail = f"in the open it moved {int(dx), int(dy)}, though its velocity makes {vx, vy}"
            return [Breach("Swept", [entity], detail)]
        if not 0 < min(magnitude(dx), magnitude(dy)) <= LONGEST_DIAGONAL:
            return []
        area, box = thing.rect.joined(end.rect), self.sweeps.tracks[entity].box
        missed = solids(self.sweeps.space, area) if thing.is_body else []
        for other in self.sweeps.near(area):
            if (
                int(other.entity) not in met
                and are_solid(box, other.box)
                and self._is_still(int(other.entity))
            ):
                missed.append(other.rect)
        return [
            Breach("Swept", [entity], f"from {thing.rect.corner()}, it went round what is at {rect.corner()}")
            for rect in missed
            if thing.rect.runs_into(dx, dy, rect, STRAY)
        ]

    def _is_still(self, entity: int) -> bool:
        track = self.sweeps.tracks[entity]
        return not (track.moved or track.jumped)
