"""A private engine in which one character can be put back to any moment, and try something else."""

import dataclasses
from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from ...components.bodies import Body
from ...components.characters import Character, Controls
from ...components.paths import PathFollow
from ..collision.box import (
    APART,
    BELOW_MAP,
    CRUSHED,
    DOWN,
    ENTITY,
    LEFT,
    RIGHT,
    STUCK,
    Box,
    gap,
    overlaps,
    side,
)
from ..collision.box_states import copy_of, write_box
from ..collision.space import Space
from ..collision.trails import crossed_hazard
from ..core.numbers import mix, nearest
from ..motion.carrying import Carrying
from ..motion.characters import Characters, CharacterStates, CharacterWrites
from ..motion.crushing import Crushing
from ..motion.physics import Physics
from ..motion.runners import Runners
from ..motion.surfaces import Springs
from ..motion.zones import Forces, Zones
from ..simulation import Pipeline, Simulation
from ..state.freezing import is_same
from .heuristic import Goal
from .origins import empty_engine, stage
from .tracks import Timeline, Track, TrackPlayer

STAGES: Final[list[type]] = [
    *(Zones, Characters, Runners, Carrying, Crushing, CharacterWrites),
    *(Forces, Physics, Springs, CharacterStates),
]

# A move is a set of these.
GO_LEFT: Final[i64] = 1
GO_RIGHT: Final[i64] = 2
GO_UP: Final[i64] = 4
GO_DOWN: Final[i64] = 8
JUMP: Final[i64] = 16

# How holding one ends.
SAFE: Final[i64] = 0
ARRIVED: Final[i64] = 1
HARMED: Final[i64] = 2


def press(controls: Controls, move: i64) -> None:
    controls.x = float(i64(move & GO_RIGHT != 0) - i64(move & GO_LEFT != 0))
    controls.y = float(i64(move & GO_DOWN != 0) - i64(move & GO_UP != 0))
    controls.jump = move & JUMP != 0


# What a character remembers from tick to tick. Its `state` is only a report.
MEMORY: Final[list[str]] = [
    one.name for one in dataclasses.fields(Character) if not one.init and one.name != "state"
]
RECALL: Final[Any] = attrgetter(*MEMORY)


@final
@mypyc_attr(acyclic=True)
class SearchState:
    """All that can differ between two branches of a search."""

    def __init__(self, time: i64, box: Box, character: Character) -> None:
        self.time = time
        self.box = copy_of(box)
        self.velocity_x = box.velocity.x
        self.velocity_y = box.velocity.y
        self.memory: tuple[Any, ...] = RECALL(character)
        self.link: i64 = -1  # the last of those that lead here, in its search's list
        self.move: i64 = 0  # held along that
        self.waited = False  # that was standing or riding, doing nothing
        self.cost: i64 = 0


@final
class PlanningSimulation:
    def __init__(
        self,
        like: Space,
        gravity: float,
        origin: tuple[Any, ...],
        hero: int,
        used: "PlanningSimulation | None" = None,
    ) -> None:
        """It takes over the engines of a `used` one."""
        grid, tick_rate = like.grid, like.tick_rate
        engine = empty_engine(like, gravity, None if used is None else used.simulation)
        machinery = empty_engine(like, gravity, None if used is None else used.timeline.machinery)
        self.simulation: Simulation = stage(engine, origin, False)
        self.space = self.simulation.space
        self.crushing: Final[Crushing] = self.space.part(Crushing)
        self.player: Final[TrackPlayer] = self.space.part(TrackPlayer)
        kinds = [TrackPlayer if kind is Carrying else kind for kind in like.catalog.stages if kind in STAGES]
        self.stages: Final = Pipeline(self.space, kinds)
        box = self.space.bodies.get(hero)
        if box is None:
            raise ValueError(f"entity {hero} is not in its own plan")
        self.box: Box = box
        self.character: Character = self.space.entities[hero][Character]
        self.controls: Controls = self.space.entities[hero][Controls]
        # The unit of distance is a tile, and of time the ticks in which it runs half of one.
        self.tile: i64 = min(grid.tile_width, grid.tile_height) if grid.columns > 0 else max(box.height, 8)
        pace = max(self.character.run_speed / tick_rate, 1e-3)
        self.hold: i64 = max(min(nearest(float(self.tile) / 2.0 / pace), nearest(tick_rate / 10.0)), 1)
        self.timeline: Timeline = Timeline(stage(machinery, origin, True), self.simulation, 3 * self.hold)
        self.time: i64 = 0
        self.steps: i64 = 0  # the measure of work
        self.floor: i64 = max(grid.top + grid.height, box.y + box.height)  # nothing is below this
        self._pushable: set[int] = set()
        self._triggered: set[int] = set()
        for entity, components, _ in origin:
            for part in components:
                if isinstance(part, Body) and part.pushable and entity != hero:
                    self._pushable.add(entity)
                elif isinstance(part, PathFollow) and part.start_when_ridden and part.stopped:
                    self._triggered.add(entity)
        for platform in self.space.platforms.items:
            self.floor = max(self.floor, platform.y + platform.height)
        for track in self.timeline.tracks:
            self.floor = max(self.floor, track.bottom)
        self.simulation.take_in()

    def moment(self) -> SearchState:
        return SearchState(self.time, self.box, self.character)

    def go_back(self, moment: SearchState) -> None:
        box, space = self.box, self.space
        self.time = moment.time
        write_box(box, moment.box, space)
        box.put(box.x, box.y)
        box.velocity.x, box.velocity.y = moment.velocity_x, moment.velocity_y
        present: tuple[Any, ...] = RECALL(self.character)
        for index in range(i64(len(MEMORY))):
            if not is_same(present[index], moment.memory[index], None):  # few differ, and a write is dear
                setattr(self.character, MEMORY[index], moment.memory[index])
        if len(space.pressed) > 0 or len(box.presses) > 0:
            space.pressed = [box] if len(box.presses) > 0 else []
        self.crushing.crushed.clear()
        self.simulation.placing.stuck.clear()

    def play(self, move: i64, ticks: i64, goal: Goal | None) -> i64:
        """Hold a move for some ticks, or until it arrives. Return HARMED, ARRIVED or SAFE."""
        self.steps += self.timeline.extend(self.time + ticks) + self._seat_platforms(ticks)
        self.player.tracks = [track for track in self.timeline.tracks if track.live]
        press(self.controls, move)
        for _ in range(ticks):
            if not self._tick():
                return HARMED
            if goal is not None and goal.holds(self.box):
                return ARRIVED
        return SAFE

    def _seat_platforms(self, ticks: i64) -> i64:
        """Put the platforms that may matter in the next ticks where they belong. The rest lie idle."""
        box = self.box
        speed = nearest((abs(box.velocity.x) + abs(box.velocity.y)) / self.space.tick_rate) + self.tile
        for track in self.timeline.tracks:
            speed = max(speed, track.top_speed)
        margin = 3 * speed * ticks
        left, top, right, bottom = (
            box.x - margin,
            box.y - margin,
            box.x + box.width + margin,
            box.y + box.height + margin,
        )
        live: i64 = 0
        for track in self.timeline.tracks:
            double, frame = track.double, track.frames[self.time]
            across = frame.x < right and left < frame.x + double.width
            track.live = across and frame.y < bottom and top < frame.y + double.height
            if track.live or overlaps(double, left, top, right, bottom):
                double.put(frame.x, frame.y)
                double.true_vx, double.true_vy = frame.true_vx, frame.true_vy
                self.space.broad.cover(
                    double, double.x, double.y, double.x + double.width, double.y + double.height
                )
                live += 1
        return live * ticks // 4 + len(self.timeline.tracks) // 16

    def _tick(self) -> bool:
        """The stages of a world's tick that concern the character. Return False if it came to harm."""
        box = self.box
        self.time += 1
        self.steps += 1
        for track in self.player.tracks:
            self._follow_reset(track)
        if self.space.agenda.trailing:
            box.begin_trail()
        self.player.time = self.time
        self.stages.run()
        self.space.events.clear()
        self.space.fallen.clear()
        if (
            box.touch & (CRUSHED | STUCK)
            or (box.touch & BELOW_MAP and not box.grounded)
            or (box.y > self.floor and box.down == DOWN)
        ):
            return False
        for danger in self.timeline.dangers:
            if danger.is_within(box, self.time, 2):  # which allows for its own move between two ticks
                return False
        return (
            not (self.space.agenda.trailing and crossed_hazard(self.space.grid, box)) and not self._meddles()
        )

    def _follow_reset(self, track: Track) -> None:
        frame = track.frames[self.time]
        if frame.from_x != track.double.x or frame.from_y != track.double.y:
            self.simulation.placing.put(track.double, float(frame.from_x), float(frame.from_y))
            self.simulation.take_in()

    def _meddles(self) -> bool:
        """Whether it is about to set something moving, after which the trial would be wrong."""
        box = self.box
        if box.top_down:
            touched = [other for other in box.near if side(box, other, 0, 0) != APART]
            return int(box.mounted) in self._triggered or any(
                int(one.entity) in self._pushable for one in touched
            )
        if box.touch & (ENTITY * 15) == 0 or len(self._pushable) + len(self._triggered) == 0:
            return False
        for other in box.near:
            if int(other.entity) in self._pushable and (
                gap(box, other, LEFT) == 0 or gap(box, other, RIGHT) == 0
            ):
                return True
            if int(other.entity) in self._triggered and gap(box, other, box.down) == 0:
                return True
        return False

    def phase(self, waiting: bool) -> i64:
        """Return a hash of where in their cycles the platforms within a jump are; 0 if there are none.

        For a character that is `waiting`, those that will come within a jump count too.
        """
        box = self.box
        up = nearest(self.character.jump_height) + (self.tile >> 1)
        across, down = (up, up) if box.top_down else (2 * up, 3 * up)
        left, top, right, bottom = box.x - across, box.y - up, box.edge(RIGHT) + across, box.edge(DOWN) + down
        phase: i64 = 0
        for track in self.timeline.tracks:
            frame, double = track.frames[self.time], track.double
            if waiting:
                near = track.left < right and left < track.right and track.top < bottom and top < track.bottom
            else:
                near = left - double.width < frame.x < right and top - double.height < frame.y < bottom
            if near:
                phase = mix(phase, frame.phase + 1)
        for danger in self.timeline.dangers:
            if danger.follow is not None and danger.is_within(box, self.time, down if waiting else across):
                phase = mix(phase, danger.phase(self.time))
        return phase
