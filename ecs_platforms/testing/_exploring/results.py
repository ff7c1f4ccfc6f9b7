"""What `explore` and `fuzz` return."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent

from ...components.controls import Controls
from ...search.driver import Incident
from ...search.moves import Route, controls_of, length
from ...world import Difference
from .confirming import Replay
from .playthroughs import FOLDER, Source

Point = tuple[float, float]
Area = tuple[float, float, float, float]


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
    _route: Route = field(repr=False, compare=False)
    _source: Source = field(repr=False, compare=False)

    def __str__(self) -> str:
        x, y = self.position
        heading = f"{self.kind} after {len(self.controls):,} ticks, near {x:.0f}, {y:.0f}: {self.message}"
        return f"{heading}\n{indent(self.details.rstrip(), '  ')}".rstrip()

    def controls_of(self, player: int) -> list[Controls]:
        """Return one player's controls for each tick."""
        return self._source.controls(self._route, player)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a recording of it or, to a .gif, an animation."""
        self._source.save(self._route, path, self.kind == "error")

    def _leave(self, folder: str | os.PathLike[str]) -> Path:
        return self._source.leave(self._route, self.kind, folder, self.kind == "error")

    def _told(self, recording: Path) -> str:
        return f"{self}\n  Watch it with: {self._source.command(recording)}"


@dataclass(frozen=True)
class Chart:
    """What a picture of a search shows."""

    visited: list[Area]
    traps: list[Area]
    trail: list[Point]
    unreached: list[Area]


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
    _route: Route = field(repr=False, compare=False)
    _source: Source = field(repr=False, compare=False)
    _chart: Chart = field(repr=False, compare=False)

    def __str__(self) -> str:
        return "\n".join([self._summary(), *map(str, self.findings)])

    def controls_of(self, player: int) -> list[Controls]:
        """Return one player's controls for each tick of the win."""
        return self._source.controls(self._route, player)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a recording of the win or, to a .gif, an animation."""
        if not self.solved:
            raise ValueError("there is no win to save")
        self._source.save(self._route, path)

    def draw(self, path: str | os.PathLike[str]) -> None:
        """Write a PNG of where it got to, where players died, the traps, and what was never reached."""
        from ...display.pictures.overlays import save_chart

        chart, marks = self._chart, [finding.position for finding in self.findings]
        world = self._source.build()
        save_chart(world, path, chart.visited, chart.traps, self.deaths, chart.unreached, chart.trail, marks)

    def check(self, *, folder: str | os.PathLike[str] = FOLDER) -> None:
        """Raise `AssertionError` if there is a finding, or a goal that was not reached.

        It leaves a recording of each finding in `folder`, and the error gives the commands that show them.
        """
        __tracebackhide__ = True
        if self.findings or (self._has_goal and not self.solved):
            raise AssertionError(
                "\n".join([self._summary(), *(one._told(one._leave(folder)) for one in self.findings)])
            )

    def _summary(self) -> str:
        outcome = f"Won in {length(self._route):,} ticks. " if self.solved else ""
        if self._has_goal and not self.solved:
            outcome = "The goal was not reached, though there may be a way. "
        count = len(self.findings)
        found = f"{count or 'no'} finding{'' if count == 1 else 's'}"
        played = f"The search played {self.ticks:,} ticks, saw {self.states:,} states and has {found}."
        doubt = " One state looked like a trap when the ticks ran out: try a larger budget."
        return f"{outcome}{played}{doubt * self._cut_short}"


def finding_of(incident: Incident, replay: Replay, found_at: int, source: Source) -> Finding:
    return Finding(
        kind=incident.kind,
        message=incident.message,
        position=replay.trail[-1],
        controls=controls_of(replay.route),
        details=incident.details,
        differences=replay.differences,
        found_at=found_at,
        _route=replay.route,
        _source=source,
    )
