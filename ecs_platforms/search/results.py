"""What `explore` and `fuzz` return."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from textwrap import indent

from ..components.characters import Controls
from ..world import Difference
from .actions import tried
from .driver import Verdict
from .places import Area, Point
from .replays import FOLDER, Replay

MOST_NAMED = 8  # of the entities that were never reached


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Something that went wrong, and the controls that lead to it from a fresh build."""

    kind: str
    message: str
    position: Point  # of the first player's middle, at the end
    controls: list[Controls] = field(repr=False)  # the first player's, one for each tick
    details: str = field(default="", repr=False)  # a traceback, or what differed
    differences: list[Difference] = field(default_factory=list, repr=False)  # for hidden state
    found_at: int = field(default=0, repr=False)  # ticks into the search
    _signature: str = field(repr=False)
    _trap: frozenset[Area] = field(repr=False)  # the cells of a soft lock
    _replay: Replay = field(repr=False, compare=False)

    def __str__(self) -> str:
        x, y = self.position
        heading = f"{self.kind} after {_ticks(self.controls)}, near {x:.0f}, {y:.0f}: {self.message}"
        return f"{heading}\n{indent(self.details.rstrip(), '  ')}".rstrip()

    def controls_of(self, player: int) -> list[Controls]:
        """Return one player's controls for each tick."""
        return self._replay.controls_of(player)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a recording of it or, to a .gif, an animation."""
        self._replay.save(path)


@dataclass(frozen=True, kw_only=True)
class Exploration:
    """What a search of a game came to. To find nothing is no proof that there is nothing."""

    solved: bool
    findings: list[Finding]
    ticks: int  # that were simulated
    states: int  # that it told apart
    controls: list[Controls] = field(repr=False)  # of the win: the first player's, one for each tick
    solved_at: int | None = field(repr=False)  # ticks into the search
    unreached: list[int] = field(repr=False)  # sensors and pickups that no player got to
    deaths: dict[Point, int] = field(repr=False)  # by the middle of the cell
    actions: tuple[str, ...] = field(repr=False)  # that it tried
    ignored: list[str] = field(repr=False)  # fields that changed too freely to tell states apart by
    _has_goal: bool = field(repr=False)
    _cut_short: bool = field(repr=False)  # the look at a likely trap
    _visited: frozenset[Area] = field(repr=False)
    _areas: dict[int, Area] = field(repr=False)  # of the unreached
    _names: dict[int, str] = field(repr=False)  # of their classes
    _replay: Replay = field(repr=False, compare=False)  # of the win, or else of no ticks

    def __str__(self) -> str:
        return "\n".join([self._summary(), *map(str, self.findings)])

    def controls_of(self, player: int) -> list[Controls]:
        """Return one player's controls for each tick of the win."""
        return self._replay.controls_of(player)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a recording of the win or, to a .gif, an animation."""
        if not self.solved:
            raise ValueError("there is no win to save")
        self._replay.save(path)

    def draw(self, path: str | os.PathLike[str]) -> None:
        """Write a PNG of where it got to, where players died, the traps, and what was never reached."""
        from ..display._overlays import save_chart

        traps = sorted({area for finding in self.findings for area in finding._trap})
        unreached = [self._areas[entity] for entity in self.unreached]
        marks = [finding.position for finding in self.findings]
        world, trail = self._replay.build(), self._replay.trail
        save_chart(world, path, sorted(self._visited), traps, self.deaths, unreached, trail, marks)

    def check(self, *, folder: str | os.PathLike[str] = FOLDER) -> None:
        """Raise `AssertionError` if there is a finding, or a goal that was not reached.

        It leaves a recording of each finding in `folder`, and the error gives the commands that show them.
        """
        __tracebackhide__ = True
        if self._failed():
            lines = [self._summary()]
            for one in self.findings:
                lines.append(f"{one}\n  {one._replay.how_to_watch(one._replay.save_in(folder, one.kind))}")
            raise AssertionError("\n".join(lines))

    def _failed(self) -> bool:
        return bool(self.findings) or (self._has_goal and not self.solved)

    def _summary(self) -> str:
        outcome = f"Won in {_ticks(self.controls)}. " if self.solved else ""
        if self._has_goal and not self.solved:
            outcome = "The goal was not reached, though there may be a way. "
        count = len(self.findings)
        found = f"{count or 'no'} finding{'' if count == 1 else 's'}"
        played = f"The search played {self.ticks:,} ticks, saw {self.states:,} states and has {found}."
        is_puzzled = self._has_goal and not self.solved and self.ignored
        ignored = [f"It took {', '.join(self.ignored)} for counters, timers or gauges."] if is_puzzled else []
        doubt = " One state looked like a trap when the ticks ran out: try a larger budget."
        heading = f"{outcome}{played}{doubt * self._cut_short}"
        return "\n".join([heading, tried(self.actions), *self._never_reached(), *ignored])

    def _never_reached(self) -> list[str]:
        named = [
            "entity {} ({}) at {:.0f}, {:.0f}".format(entity, self._names[entity], *self._areas[entity][:2])
            for entity in self.unreached[:MOST_NAMED]
        ]
        more = f", and {len(self.unreached) - MOST_NAMED:,} more" * (len(self.unreached) > MOST_NAMED)
        return [f"It never reached {'; '.join(named)}{more}."] if named else []


def _ticks(controls: list[Controls]) -> str:
    return f"{len(controls):,} tick{'s' * (len(controls) != 1)}"


def finding_of(replay: Replay, found_at: int, trap: frozenset[Area] = frozenset()) -> Finding:
    assert isinstance(replay.verdict, Verdict)
    kind, signature, message, details = replay.verdict
    return Finding(
        kind=kind,
        message=message,
        position=replay.trail[-1],
        controls=replay.controls_of(replay.players[0]),
        details=details,
        differences=replay.differences,
        found_at=found_at,
        _signature=signature,
        _trap=trap,
        _replay=replay,
    )


def merged(results: Sequence[Exploration]) -> Exploration:
    """Return what searches of one game found between them: the shortest win, and each fault once."""
    findings: list[Finding] = []
    for one in (finding for result in results for finding in result.findings):
        if not any(_are_one(one, known) for known in findings):
            findings.append(one)
    best = min(results, key=lambda result: (not result.solved, len(result.controls)))
    return replace(
        best,
        findings=findings,
        ticks=sum(result.ticks for result in results),
        states=max(result.states for result in results),
        unreached=[one for one in best.unreached if all(one in result.unreached for result in results)],
        deaths=dict(sum((Counter(result.deaths) for result in results), Counter())),
        actions=tuple(sorted({name for result in results for name in result.actions})),
        ignored=sorted({name for result in results for name in result.ignored}),
        _cut_short=any(result._cut_short for result in results),
        _visited=frozenset(area for result in results for area in result._visited),
    )


def _are_one(a: Finding, b: Finding) -> bool:
    """Two soft locks are, if they leave much the same room."""
    return a._signature == b._signature and 2 * len(a._trap & b._trap) >= len(a._trap | b._trap)
