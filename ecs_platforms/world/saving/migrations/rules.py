"""The rules of motion under which an old recording replays."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...._engine.attachments.family import Family
from ...._engine.collision.box import Box, collide, overlaps, swept
from ...._engine.collision.space import Space
from ....components import _checks


@contextmanager
def old_rules(space: Space) -> Iterator[None]:
    """Run a tick as release 0.2.0 did, in the ways that nearly every recorded run has met.

    A character that slid to a stop was running, each axis of a diagonal stepped by itself, a written
    `Position` was rounded, what floated bobbed, only one of two bodies that met head-on bounced, a walker's
    body stayed out of the crowd and could not be thrown, and most writes of the last system waited for the
    next tick.
    """
    space.old_rules = _OldRules(space)
    try:
        yield
    finally:
        space.old_rules = None


class _OldRules:
    def __init__(self, space: Space) -> None:
        self.space = space

    def is_late(self) -> bool:
        family: Family = self.space.part(Family)
        trespassed = any(map(self._has_trespassed, self.space.agenda.platforms.ordered()))
        return trespassed or family.is_late() or len(family.written.ordered()) > 0

    def _has_trespassed(self, box: Box) -> bool:
        """Whether users' code has moved a platform from under a rider, or put it into or through a body."""
        x, y = box.written_pixel()
        if not max(abs(x), abs(y), box.size.width + box.size.height) <= _checks.LIMIT:
            return False
        dx, dy, one_way = int(x) - box.x, int(y) - box.y, box.kinematic.one_way
        wider, taller = int(box.size.width) - box.width, int(box.size.height) - box.height
        if (dx or dy) and box.riders:
            return True
        if not (dx or dy or box.placed or wider or taller) or (one_way and (box.top_down or not dy)):
            return False
        left, top, right, bottom = swept(box, dx, dy)
        area = left, top, right + wider, bottom + taller
        return any(
            overlaps(body, *area)
            and (collide(box, body) or box.proxy.home is None)
            and (not one_way or (dy > 0) == body.upside_down)
            for body in self.space.broad.bodies_in(*area)
        )
