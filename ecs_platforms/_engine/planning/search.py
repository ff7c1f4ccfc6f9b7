"""A best-first search over held controls.

States that differ little are merged. Distance to the goal pulls the search along, and a charge on
places that it has often been to pushes it out of the dead ends that gravity makes of that distance.
"""

import heapq
from typing import Final, final

from mypy_extensions import i64

from ..collision.box import DOWN
from ..collision.box_parts import NOBODY
from ..collision.space import ALONE
from ..collision.terrain import SOLIDS
from ..core.numbers import mix, nearest
from ..motion.character_moves import at_ladder
from .heuristic import Goal, Guide
from .trial import ARRIVED, GO_DOWN, GO_LEFT, GO_RIGHT, GO_UP, JUMP, SAFE, PlanningSimulation, SearchState

SEARCHING: Final[i64] = 0
FOUND: Final[i64] = 1
EXHAUSTED: Final[i64] = 2

GREED: Final = 3.0  # the weight of the time still to go, against that spent
CROWDING: Final[i64] = 6  # beats charged for each earlier state in the same place
IDLE_DISCOUNT: Final[i64] = 3  # waiting branches little, so it may look further ahead
PATIENCE: Final[i64] = 8  # beats that a move is held for, at most, to get somewhere new
GRAINS: Final = [2, 4]  # cells of merging to a tile: coarse first, then fine


@final
class BestFirstSearch:
    def __init__(self, trial: PlanningSimulation, goal: Goal) -> None:
        """Search from the trial's present moment."""
        self.trial = trial
        self.goal = goal
        self.guide = Guide(trial.space.grid, goal, trial.tile)
        self.root = trial.moment()
        self.found: SearchState | None = self.root if goal.holds(trial.box) else None
        self.places: dict[int, tuple[int, int]] = {}  # a center from each merging cell that it got to
        self.nearest: i64 = 1 << 60  # px from the goal
        self._pace = max(trial.character.run_speed / trial.space.tick_rate, 0.01)
        self._grains = list(GRAINS)
        self._grain: i64 = 1
        self._open: list[tuple[int, int, SearchState]] = []
        # Three numbers a link: the one before it, a move and its ticks. Moments need not be kept for that.
        self._links: list[int] = []
        self._seen: set[int] = set()
        self._crowds: dict[int, int] = {}

    def run(self, until: i64) -> i64:
        """Go on until the trial has done that many steps in all. After `take_route`, find another."""
        while self.found is None and self.trial.steps < until:
            if len(self._open) > 0:
                self._expand(heapq.heappop(self._open)[2])
            elif len(self._grains) > 0:
                self._grain = max(self.trial.tile // self._grains.pop(0), 1)
                self._seen, self._crowds = set(), {}
                self._expand(self.root)
            else:
                return EXHAUSTED
        return SEARCHING if self.found is None else FOUND

    def take_route(self) -> list[int]:
        """Return the moves of what was found, one for each tick."""
        moves: list[int] = []
        moment, self.found = self.found, None
        link = -1 if moment is None else int(moment.link)
        while link >= 0:
            link, move, ticks = self._links[3 * link : 3 * link + 3]
            moves += [move] * ticks
        moves.reverse()
        return moves

    def _expand(self, moment: SearchState) -> None:
        trial = self.trial
        trial.go_back(moment)
        here = self._key(trial.phase(moment.waited))
        self._seen.add(here)
        for move in self._moves():
            if trial.time != moment.time:
                trial.go_back(moment)
            self._try(moment, here, move)
            if self.found is not None:
                return

    def _moves(self) -> list[int]:
        """Return the moves that can make a difference now."""
        trial = self.trial
        box, character, space = trial.box, trial.character, trial.space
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
        trial = self.trial
        for _ in range(PATIENCE):
            outcome = trial.play(move, trial.hold, self.goal)
            if outcome == ARRIVED:
                self.found = self._follow_on(start, move, False)
            if outcome != SAFE:
                return
            box = trial.box
            still = box.x == start.box.x and box.y == start.box.y
            waited = (
                move == 0
                and (box.grounded or box.top_down or trial.character._mode != 0)
                and (still or box.mounted != NOBODY)
            )
            phase = trial.phase(waited)
            key = self._key(phase)
            if key not in self._seen:
                self._seen.add(key)
                self._queue(self._follow_on(start, move, waited), phase)
            if key != here or (still and phase == 0):
                return

    def _follow_on(self, start: SearchState, move: i64, waited: bool) -> SearchState:
        moment = self.trial.moment()
        moment.link, moment.move, moment.waited = len(self._links) // 3, move, waited
        fuss = i64(move != start.move) + 2 * i64(move & JUMP != 0 and start.move & JUMP == 0)
        ticks = moment.time - start.time
        self._links += [int(start.link), int(move), int(ticks)]
        moment.cost = start.cost + (ticks // IDLE_DISCOUNT if waited else ticks) + fuss * self.trial.hold // 2
        return moment

    def _queue(self, moment: SearchState, phase: i64) -> None:
        box, tile = self.trial.box, self.trial.tile
        x, y = box.x + (box.width >> 1), box.y + (box.height >> 1)
        distance = self.guide.distance(x, y)
        self.nearest = min(self.nearest, distance)
        self.places[int(mix(2 * x // tile, 2 * y // tile))] = (int(x), int(y))
        # Being somewhere at a new phase is news, or it would never wait for a lift.
        place = mix(mix(mix(x // tile, y // tile), i64(box.grounded)), box.mounted)
        crowd_key = int(mix(place, phase))
        crowd: i64 = self._crowds.get(crowd_key, 0)
        self._crowds[crowd_key] = int(crowd + 1)
        priority = (
            moment.cost + nearest(GREED * float(distance) / self._pace) + crowd * CROWDING * self.trial.hold
        )
        heapq.heappush(self._open, (int(priority), len(self._seen), moment))

    def _key(self, phase: i64) -> int:
        box, character, grain = self.trial.box, self.trial.character, self._grain
        per_hold = float(self.trial.hold) / self.trial.space.tick_rate / float(grain)
        key = mix(mix(box.x // grain, box.y // grain), nearest(min(box.velocity.y * per_hold, 4.0)))
        key = mix(key, nearest(box.velocity.x * per_hold * 0.6))
        flags = i64(box.grounded) + 2 * i64(character._jump_held) + 4 * i64(character._down_held)
        flags += 8 * i64(box.dropped_from != NOBODY) + 16 * character._mode + 64 * i64(character._jumps_used)
        return int(mix(mix(key, flags), phase))
