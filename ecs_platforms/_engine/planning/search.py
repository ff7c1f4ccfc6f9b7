"""A best-first search over held controls.

States that differ little are merged. Distance to the goal pulls the search along, and a charge on
places that it has often been to pushes it out of the dead ends that gravity makes of that distance.
"""

import heapq
from typing import Final, final

from mypy_extensions import i64

from ...components._numbers import mix, nearest
from ..collision.box import DOWN
from ..collision.box_parts import NOBODY
from ..collision.space import ALONE
from ..collision.terrain import SOLIDS
from ..motion.character_moves import at_ladder
from .heuristic import Goal, Heuristic
from .rollout import ARRIVED, GO_DOWN, GO_LEFT, GO_RIGHT, GO_UP, JUMP, SAFE, PlanningSimulation, SearchState

SEARCHING: Final[i64] = 0
FOUND: Final[i64] = 1
EXHAUSTED: Final[i64] = 2

_GREED: Final = 3.0  # the weight of the time still to go, against that spent
_REVISIT_COST: Final[i64] = 6  # holds that are charged for each earlier state in the same place
_IDLE_DISCOUNT: Final[i64] = 3  # waiting branches little, so it may look further ahead
_LONGEST_HOLD: Final[i64] = 8  # holds for which a move is kept up, at most, to get somewhere new
_RESOLUTIONS: Final = [2, 4]  # buckets to a tile, within which states are merged: coarse first, then fine


@final
class BestFirstSearch:
    def __init__(self, rollout: PlanningSimulation, goal: Goal) -> None:
        """Search from the rollout's present state."""
        self.rollout = rollout
        self.goal = goal
        self.heuristic = Heuristic(rollout.space.grid, goal, rollout.tile)
        self.root = rollout.save()
        self.found: SearchState | None = self.root if goal.holds(rollout.box) else None
        self.places: dict[int, tuple[int, int]] = {}  # a center from each half tile that it got to
        self._pace = max(rollout.character.run_speed / rollout.space.tick_rate, 0.01)
        self._resolutions = list(_RESOLUTIONS)
        self._bucket: i64 = 1
        self._open: list[tuple[int, int, SearchState]] = []
        # Three numbers a link: the one before it, a move and its ticks. States need not be kept for that.
        self._links: list[int] = []
        self._seen: set[int] = set()
        self._visits: dict[int, int] = {}

    def run(self, until: i64) -> i64:
        """Go on until the rollout has done that many steps in all. After `take_route`, find another."""
        while self.found is None and self.rollout.steps < until:
            if len(self._open) > 0:
                self._expand(heapq.heappop(self._open)[2])
            elif len(self._resolutions) > 0:
                self._bucket = max(self.rollout.tile // self._resolutions.pop(0), 1)
                self._seen, self._visits = set(), {}
                self._expand(self.root)
            else:
                return EXHAUSTED
        return SEARCHING if self.found is None else FOUND

    def take_route(self) -> list[int]:
        """Return the moves of what was found, one for each tick."""
        moves: list[int] = []
        state, self.found = self.found, None
        link = -1 if state is None else int(state.link)
        while link >= 0:
            link, move, ticks = self._links[3 * link : 3 * link + 3]
            moves += [move] * ticks
        moves.reverse()
        return moves

    def _expand(self, state: SearchState) -> None:
        rollout = self.rollout
        rollout.restore(state)
        here = self._key(rollout.phase(state.waited))
        self._seen.add(here)
        for move in self._moves():
            if rollout.time != state.time:
                rollout.restore(state)
            self._try(state, here, move)
            if self.found is not None:
                return

    def _moves(self) -> list[int]:
        """Return the moves that can make a difference now."""
        rollout = self.rollout
        box, character, space = rollout.box, rollout.character, rollout.space
        moves = [int(GO_RIGHT), int(GO_LEFT), 0]
        if box.top_down:
            return [move | more for more in [0, int(GO_UP), int(GO_DOWN)] for move in moves]
        rising = character._cuttable and box.velocity.y < 0.0
        spare = character._jumps_used + 1.0 <= character.extra_jumps or bool(character.wall_jump)
        able = box.grounded or character._mode != 0 or character._coyote > 2.0 or spare
        if rising or (able and not character._jump_held):
            moves += [int(GO_RIGHT | JUMP), int(GO_LEFT | JUMP), int(JUMP)]
        on_ladder = box.climbs and at_ladder(space, box, box.y, box.y + box.height)
        if on_ladder:
            moves.append(int(GO_UP))
        if on_ladder or (box.grounded and space.room(box, DOWN, 1, SOLIDS, ALONE) > 0):
            moves.append(int(GO_DOWN))
        return moves

    def _try(self, start: SearchState, here: int, move: i64) -> None:
        rollout = self.rollout
        for _ in range(_LONGEST_HOLD):
            outcome = rollout.play(move, rollout.hold, self.goal)
            if outcome == ARRIVED:
                self.found = self._successor(start, move, False)
            if outcome != SAFE:
                return
            box = rollout.box
            still = box.x == start.box.x and box.y == start.box.y
            supported = box.grounded or box.top_down or rollout.character._mode != 0
            waited = move == 0 and supported and (still or box.mounted != NOBODY)
            phase = rollout.phase(waited)
            key = self._key(phase)
            if key not in self._seen:
                self._seen.add(key)
                self._queue(self._successor(start, move, waited), phase)
            if key != here or (still and phase == 0):
                return

    def _successor(self, start: SearchState, move: i64, waited: bool) -> SearchState:
        state = self.rollout.save()
        state.link, state.move, state.waited = len(self._links) // 3, move, waited
        switches = i64(move != start.move) + 2 * i64(move & JUMP != 0 and start.move & JUMP == 0)
        ticks = state.time - start.time
        self._links += [int(start.link), int(move), int(ticks)]
        spent = ticks // _IDLE_DISCOUNT if waited else ticks
        state.cost = start.cost + spent + switches * self.rollout.hold // 2
        return state

    def _queue(self, state: SearchState, phase: i64) -> None:
        box, tile = self.rollout.box, self.rollout.tile
        x, y = box.x + (box.width >> 1), box.y + (box.height >> 1)
        distance = self.heuristic.distance(x, y)
        self.places[int(mix(2 * x // tile, 2 * y // tile))] = (int(x), int(y))
        # Being somewhere at a new phase is news, or it would never wait for a lift.
        place = mix(mix(mix(x // tile, y // tile), i64(box.grounded)), box.mounted)
        visit_key = int(mix(place, phase))
        visits: i64 = self._visits.get(visit_key, 0)
        self._visits[visit_key] = int(visits + 1)
        estimate = nearest(_GREED * float(distance) / self._pace)
        priority = state.cost + estimate + visits * _REVISIT_COST * self.rollout.hold
        heapq.heappush(self._open, (int(priority), len(self._seen), state))

    def _key(self, phase: i64) -> int:
        box, character, bucket = self.rollout.box, self.rollout.character, self._bucket
        per_hold = float(self.rollout.hold) / self.rollout.space.tick_rate / float(bucket)
        key = mix(mix(box.x // bucket, box.y // bucket), nearest(min(box.velocity.y * per_hold, 4.0)))
        key = mix(key, nearest(box.velocity.x * per_hold * 0.6))
        flags = i64(box.grounded) + 2 * i64(character._jump_held) + 4 * i64(character._down_held)
        flags += 8 * i64(box.dropped_from != NOBODY) + 16 * character._mode + 64 * i64(character._jumps_used)
        return int(mix(mix(key, flags), phase))
