"""Where the hazards that are boxes will be."""

from typing import Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.paths import PathFollow
from ..collision.box import Box, overlaps
from ..core.numbers import mix
from ..sensors.tracking import Trigger


@final
class Danger:
    def __init__(self, source: Trigger, follow: PathFollow | None) -> None:
        self.source: Final = source
        self.follow: Final = follow
        self.mask: Final[i64] = _checks.bits("Hazard.mask", source.settings.mask)
        self.places: Final[list[tuple[i64, i64, i64]]] = []  # x, y and phase, for each tick
        self.record(1)

    def record(self, beat: i64) -> None:
        source, follow, phase = self.source, self.follow, i64(0)
        source.follow()
        if follow is not None:
            phase = 1 + mix(mix(follow.node, follow._next), i64(follow._ticks + follow._left_over) // beat)
        self.places.append((source.x, source.y, phase))

    def is_within(self, box: Box, time: i64, margin: i64) -> bool:
        """Whether all that it covers in a tick comes within a margin of a body."""
        last = i64(len(self.places)) - 1
        (x0, y0, _), (x1, y1, _) = self.places[min(max(time - 1, i64(0)), last)], self.places[min(time, last)]
        right, bottom = max(x0, x1) + self.source.width + margin, max(y0, y1) + self.source.height + margin
        return box.layer & self.mask != 0 and overlaps(
            box, min(x0, x1) - margin, min(y0, y1) - margin, right, bottom
        )

    def phase(self, time: i64) -> i64:
        return self.places[min(time, i64(len(self.places)) - 1)][2]
