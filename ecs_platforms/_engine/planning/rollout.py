"""A private engine in which one character can be put back to any earlier state, and try another move."""

from dataclasses import fields
from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from ...components._numbers import mix, nearest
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
from ..motion.carrying import Carrying
from ..motion.characters import Characters, CharacterStates, CharacterWrites
from ..motion.crushing import Crushing
from ..motion.physics import Physics
from ..motion.surfaces import Springs
from ..motion.zones import Forces, Zones
from ..simulation import Simulation
from ..state.freezing import is_same
from .heuristic import Goal
from .origins import empty_engine, populate
from .tracks import Timeline, Track, TrackPlayer

# The stages that concern a character. They run in the tick's order.
_STAGES: Final[list[type]] = [
    *(Zones, Characters, Carrying, Crushing, CharacterWrites),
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

# What a character remembers from tick to tick. Its `state` is only a report.
_MEMORY: Final = [one.name for one in fields(Character) if not one.init and one.name != "state"]
_RECALL: Final[Any] = attrgetter(*_MEMORY)


@final
@mypyc_attr(acyclic=True)
class SearchState:
    """All that can differ between two branches of a search."""

    def __init__(self, time: i64, box: Box, character: Character) -> None:
        self.time = time
        self.box = copy_of(box)
        self.velocity_x = box.velocity.x
        self.velocity_y = box.velocity.y
        self.memory: tuple[Any, ...] = _RECALL(character)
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
        walker: int,
        used: "PlanningSimulation | None" = None,
    ) -> None:
        """Begin at an origin from `capture`. It takes over the engines of a `used` one."""
        grid, tick_rate = like.grid, like.tick_rate
        engine = empty_engine(like, gravity, None if used is None else used.simulation)
        sources = empty_engine(like, gravity, None if used is None else used.timeline.sources)
        self.simulation: Simulation = populate(engine, origin, False)
        self.space = self.simulation.space
        self.crushing: Final[Crushing] = self.space.part(Crushing)
        self.player: Final[TrackPlayer] = self.space.part(TrackPlayer)
        kinds = [TrackPlayer if kind is Carrying else kind for kind in like.catalog.stages if kind in _STAGES]
        self.stages: Final = self.simulation.pipeline(kinds)
        box = self.space.bodies.get(walker)
        if box is None:
            raise ValueError(f"entity {walker} is not in its own plan")
        self.box: Box = box
        self.character: Character = self.space.entities[walker][Character]
        self.controls: Controls = self.space.entities[walker][Controls]
        # The unit of distance is a tile, and that of time a hold: the ticks in which it runs half of one.
        self.tile: i64 = min(grid.tile_width, grid.tile_height) if grid.columns > 0 else max(box.height, 8)
        pace = max(self.character.run_speed / tick_rate, 1e-3)
        self.hold: i64 = max(min(nearest(float(self.tile) / 2.0 / pace), nearest(tick_rate / 10.0)), 1)
        self.timeline: Timeline = Timeline(populate(sources, origin, True), self.simulation, 3 * self.hold)
        self.time: i64 = 0
        self.steps: i64 = 0  # the measure of work
        self.floor: i64 = max(grid.top + grid.height, box.y + box.height)  # nothing is below this
        self._pushable: set[int] = set()
        self._triggered: set[int] = set()
        for entity, components, _ in origin:
            for part in components:
                if isinstance(part, Body) and part.pushable and entity != walker:
                    self._pushable.add(entity)
                elif isinstance(part, PathFollow) and part.start_when_ridden and part.stopped:
                    self._triggered.add(entity)
        for platform in self.space.platforms.items:
            self.floor = max(self.floor, platform.y + platform.height)
        for track in self.timeline.tracks:
            self.floor = max(self.floor, track.bottom)
        self.simulation.take_in()

    def save(self) -> SearchState:
        return SearchState(self.time, self.box, self.character)

    def restore(self, state: SearchState) -> None:
        box, space = self.box, self.space
        self.time = state.time
        write_box(box, state.box, space)
        box.put(box.x, box.y)
        box.velocity.x, box.velocity.y = state.velocity_x, state.velocity_y
        present: tuple[Any, ...] = _RECALL(self.character)
        for index in range(i64(len(_MEMORY))):
            if not is_same(present[index], state.memory[index], None):  # few differ, and a write is dear
                setattr(self.character, _MEMORY[index], state.memory[index])
        if len(space.pressed) > 0 or len(box.presses) > 0:
            space.pressed = [box] if len(box.presses) > 0 else []
        self.crushing.crushed.clear()
        self.simulation.placing.stuck.clear()

    def play(self, move: i64, ticks: i64, goal: Goal | None) -> i64:
        """Hold a move for some ticks, or until it arrives. Return HARMED, ARRIVED or SAFE."""
        self.steps += self.timeline.extend(self.time + ticks) + self._place_platforms(ticks)
        self.player.tracks = [track for track in self.timeline.tracks if track.live]
        press(self.controls, move)
        for _ in range(ticks):
            if not self._tick():
                return HARMED
            if goal is not None and goal.holds(self.box):
                return ARRIVED
        return SAFE

    def _place_platforms(self, ticks: i64) -> i64:
        """Put the platforms that may matter in the next ticks where they belong. The rest lie idle."""
        box = self.box
        speed = nearest((abs(box.velocity.x) + abs(box.velocity.y)) / self.space.tick_rate) + self.tile
        for track in self.timeline.tracks:
            speed = max(speed, track.top_speed)
        margin = 3 * speed * ticks
        left, top = box.x - margin, box.y - margin
        right, bottom = box.x + box.width + margin, box.y + box.height + margin
        live: i64 = 0
        for track in self.timeline.tracks:
            copy, frame = track.copy, track.frames[self.time]
            across = frame.x < right and left < frame.x + copy.width
            track.live = across and frame.y < bottom and top < frame.y + copy.height
            if track.live or overlaps(copy, left, top, right, bottom):
                copy.put(frame.x, frame.y)
                copy.true_vx, copy.true_vy = frame.true_vx, frame.true_vy
                self.space.broad.cover(copy, copy.x, copy.y, copy.x + copy.width, copy.y + copy.height)
                live += 1
        return live * ticks // 4 + len(self.timeline.tracks) // 16

    def _tick(self) -> bool:
        """Run one tick, and return False if the character came to harm."""
        box = self.box
        self.time += 1
        self.steps += 1
        for track in self.player.tracks:
            self._follow_reset(track)
        if self.space.agenda.keeps_trails:
            box.begin_trail()
        self.player.time = self.time
        self.stages.run()
        self.space.events.clear()
        self.space.fallen.clear()
        fell = (box.touch & BELOW_MAP != 0 and not box.grounded) or (box.y > self.floor and box.down == DOWN)
        if fell or box.touch & (CRUSHED | STUCK):
            return False
        for hazard in self.timeline.hazards:
            if hazard.is_within(box, self.time, 2):  # which allows for its own move between two ticks
                return False
        harmed = self.space.agenda.keeps_trails and crossed_hazard(self.space.grid, box)
        return not (harmed or self._disturbs())

    def _follow_reset(self, track: Track) -> None:
        frame = track.frames[self.time]
        if frame.from_x != track.copy.x or frame.from_y != track.copy.y:
            self.simulation.placing.put(track.copy, float(frame.from_x), float(frame.from_y))
            self.simulation.take_in()

    def _disturbs(self) -> bool:
        """Whether it is about to set something moving, after which the rollout would be wrong."""
        box = self.box
        if box.top_down:
            touched = [int(other.entity) for other in box.near if side(box, other, 0, 0) != APART]
            return int(box.mounted) in self._triggered or not self._pushable.isdisjoint(touched)
        if box.touch & (ENTITY * 15) == 0 or len(self._pushable) + len(self._triggered) == 0:
            return False
        for other in box.near:
            beside = gap(box, other, LEFT) == 0 or gap(box, other, RIGHT) == 0
            if beside and int(other.entity) in self._pushable:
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
            frame, copy = track.frames[self.time], track.copy
            if waiting:
                near = track.left < right and left < track.right and track.top < bottom and top < track.bottom
            else:
                near = left - copy.width < frame.x < right and top - copy.height < frame.y < bottom
            if near:
                phase = mix(phase, frame.phase + 1)
        for hazard in self.timeline.hazards:
            if hazard.follow is not None and hazard.is_within(box, self.time, down if waiting else across):
                phase = mix(phase, hazard.phase(self.time))
        return phase


def press(controls: Controls, move: i64) -> None:
    controls.x = float(i64(move & GO_RIGHT != 0) - i64(move & GO_LEFT != 0))
    controls.y = float(i64(move & GO_DOWN != 0) - i64(move & GO_UP != 0))
    controls.jump = move & JUMP != 0
