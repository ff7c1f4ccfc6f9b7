"""Where the platforms and hazards will be. They ignore bodies, so one run serves every branch of a search."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from ...components import _checks
from ...components._numbers import magnitude, mix, nearest
from ...components.bodies import WallFollow
from ...components.paths import PathFollow
from ...components.walking import Walk
from ..collision.box import Box, overlaps
from ..collision.space import Space
from ..core.stage import Stage
from ..motion.carrying import Carrying
from ..motion.halting import Halting
from ..motion.platforms import Platforms
from ..navigation.walking import Walking
from ..scripts.following import Following, HaltedClocks
from ..scripts.scripting import Scripting
from ..simulation import Simulation
from ..triggers.harming import Harming
from ..triggers.tracking import Trigger

_STAGES: Final[list[type]] = [Following, Scripting, Walking, Platforms, Carrying, Halting, HaltedClocks]


@final
@mypyc_attr(acyclic=True)
class TrackFrame:
    """A platform's move in one tick."""

    def __init__(self, from_x: i64, from_y: i64, box: Box, phase: i64) -> None:
        self.from_x = from_x  # not where the last one ended, if it was reset
        self.from_y = from_y
        self.x = box.x
        self.y = box.y
        self.true_vx = box.true_vx
        self.true_vy = box.true_vy
        self.phase = phase  # equal for times that differ little, and again a cycle later


@final
class Track:
    def __init__(self, source: Box, follow: PathFollow | None, copy: Box) -> None:
        self.source = source
        self.follow = follow
        self.copy = copy  # the same platform, in the engine that has the character
        self.frames = [TrackFrame(source.x, source.y, source, 0)]
        self.top_speed: i64 = 0  # px a tick
        self.live = False  # near enough to the character to be moved
        self.from_x = source.x
        self.from_y = source.y
        # All that it is known to cover.
        self.left = source.x
        self.top = source.y
        self.right = source.x + source.width
        self.bottom = source.y + source.height
        if follow is not None:
            for node in follow.nodes:
                self.reach(nearest(float(node.x)), nearest(float(node.y)))

    def reach(self, x: i64, y: i64) -> None:
        self.left, self.right = min(self.left, x), max(self.right, x + self.source.width)
        self.top, self.bottom = min(self.top, y), max(self.bottom, y + self.source.height)


@final
class HazardTrack:
    def __init__(self, source: Trigger, follow: PathFollow | None) -> None:
        self.source: Final = source
        self.follow: Final = follow
        self.mask: Final[i64] = _checks.bits("Hazard.mask", source.settings.mask)
        self.places: Final[list[tuple[i64, i64, i64]]] = []  # x, y and phase, for each tick
        self.record(1)

    def record(self, hold: i64) -> None:
        source, follow = self.source, self.follow
        source.follow()
        phase = i64(0) if follow is None else 1 + _phase_of(follow, hold)
        self.places.append((source.x, source.y, phase))

    def is_within(self, box: Box, time: i64, margin: i64) -> bool:
        """Whether all that it covers in a tick comes within a margin of a body."""
        last = i64(len(self.places)) - 1
        (x0, y0, _), (x1, y1, _) = self.places[min(max(time - 1, i64(0)), last)], self.places[min(time, last)]
        right, bottom = max(x0, x1) + self.source.width + margin, max(y0, y1) + self.source.height + margin
        left, top = min(x0, x1) - margin, min(y0, y1) - margin
        return box.layer & self.mask != 0 and overlaps(box, left, top, right, bottom)

    def phase(self, time: i64) -> i64:
        return self.places[min(time, i64(len(self.places)) - 1)][2]


@final
class Timeline:
    """Runs the movers in the engine `sources`, and records them for their `copies` in the character's."""

    def __init__(self, sources: Simulation, copies: Simulation, hold: i64) -> None:
        self.sources = sources
        space = sources.space
        self.stages = sources.pipeline([kind for kind in space.catalog.stages if kind in _STAGES])
        self.following: Following = space.part(Following)
        self.hold = hold  # ticks that count as one phase
        self.known: i64 = 0  # ticks
        harming: Harming = space.part(Harming)
        self.hazards: Final = [
            HazardTrack(hazard, space.entities[int(hazard.entity)].get(PathFollow))
            for hazard in harming.hazards.all.items
        ]
        self._has_moving_hazards: Final = any(hazard.follow is not None for hazard in self.hazards)
        self.tracks: list[Track] = []
        for box in space.platforms.items:
            parts = space.entities[int(box.entity)]
            copy = copies.space.platforms.get(int(box.entity))
            rewritten = box.position.x != box.synced_x or box.position.y != box.synced_y
            drifts = rewritten or box.velocity.x != 0.0 or box.velocity.y != 0.0
            if copy is not None and (drifts or PathFollow in parts or WallFollow in parts or Walk in parts):
                self.tracks.append(Track(box, parts.get(PathFollow), copy))
                copy.put(copy.x, copy.y)

    def extend(self, ticks: i64) -> i64:
        """Run the platforms until that many ticks are known, and return how many steps that took."""
        steps: i64 = 0
        sources = self.sources
        while self.known < ticks and (len(self.tracks) > 0 or self._has_moving_hazards):
            sources.take_in()
            for track in self.tracks:
                track.from_x, track.from_y = track.source.x, track.source.y
            self.stages.run()
            sources.space.now += 1
            sources.space.events.clear()
            for entity, _ in sources.space.spent:
                del sources.space.entities[entity][Walk]
                sources.bind(entity, sources.space.entities[entity])
            sources.space.spent.clear()
            for track in self.tracks:
                self._record(track)
            for hazard in self.hazards:
                hazard.record(self.hold)
            self.known += 1
            steps += 1 + len(self.tracks) // 4
        return steps

    def _record(self, track: Track) -> None:
        box, follow = track.source, track.follow
        if follow is not None:
            phase = _phase_of(follow, self.hold)
            if follow.stopped and len(follow._pending) == 0:
                phase = mix(phase, self._commands_pending())
        else:
            vx, vy = box.true_vx, box.true_vy
            heading = i64(vx > 0.0) + 2 * i64(vy > 0.0)
            stride = max(nearest((abs(vx) + abs(vy)) / self.sources.space.tick_rate * float(self.hold)), 1)
            phase = mix(mix(box.x // stride, box.y // stride), heading)
        track.frames.append(TrackFrame(track.from_x, track.from_y, box, phase))
        speed = magnitude(box.x - track.from_x) + magnitude(box.y - track.from_y)
        track.top_speed = max(track.top_speed, speed)
        track.reach(box.x, box.y)

    def _commands_pending(self) -> i64:
        """A stopped platform waits on the followers that can start it, so their phase is its own."""
        phase: i64 = 0
        for follower in self.following.followers.items:
            follow = follower.follow
            if follower.has_actions:
                phase = mix(mix(mix(phase, follow.node), follow._next), i64(follow._ticks) // self.hold)
                if len(follow._pending) > 0:
                    phase = mix(phase, i64(follow._pending[0][0]) // self.hold)
        return phase


@final
class TrackPlayer(Stage):
    """Stands in for all that aims platforms: it moves them as their tracks say."""

    def __init__(self, space: Space) -> None:
        self.carrying: Final[Carrying] = space.part(Carrying)
        self.tracks: list[Track] = []
        self.time: i64 = 0

    def run(self) -> None:
        for track in self.tracks:
            copy, frame = track.copy, track.frames[self.time]
            copy.move.due_x, copy.move.due_y = frame.x - copy.x, frame.y - copy.y
            copy.true_vx, copy.true_vy = frame.true_vx, frame.true_vy
        if len(self.tracks) > 0:
            self.carrying.move([track.copy for track in self.tracks])


def _phase_of(follow: PathFollow, hold: i64) -> i64:
    return mix(mix(follow.node, follow._next), i64(follow._ticks + follow._left_over) // hold)
