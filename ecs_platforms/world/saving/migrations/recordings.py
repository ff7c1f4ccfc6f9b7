"""Recordings of versions 1 and 2: turned into version 3, run by their rules, and checked as they were."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...._engine.collision.box import Box, collide, overlaps, swept
from ...._engine.collision.space import Space
from ...._engine.motion.attachments import Hierarchy
from ...._engine.state.forms import form_of
from ....components import _checks
from ....components.actions import Action
from ....components.paths import PathFollow
from ..._history import History
from ..classes import ClassRegistry
from ..content import Content
from .digest_text import UNHASHED, DigestText, Fields


def migrated_recording(content: Content, version: int) -> Content:
    """Its saves stay as they are, since only their classes can migrate them."""
    if version == 1:
        content = {
            **content,
            "players": [content["player"]],
            "ticks": [[digest, [x, y, jump]] for x, y, jump, digest in content["ticks"]],
            "fields": _fields_in(content["start"]),
            "fields_complete": False,
            "keyframes": [],
        }
    first = content["start"]["tick"]
    return {
        **content,
        "start": [2, content["start"]],
        "keyframes": [[one["tick"] - first, 2, one] for one in content["keyframes"]],
        "fields": {},
        "jumps": [],
        "handovers": [],
        "old": {
            "ticks": len(content["ticks"]),
            "fields": content["fields"],
            "complete": content["fields_complete"],
        },
    }


def _fields_in(content: Content) -> Fields:
    found: Fields = {}
    queue = [content["entities"], content["events"]]
    for data in queue:  # grows as it goes
        if isinstance(data, dict) and data.get("is") == "object":
            found[data["class"]] = list({*found.get(data["class"], ()), *data["value"]})
        queue += data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return {name: fields for name, fields in found.items() if not name.startswith("ecs.")}


class OldDigests:
    """Checks the first `ticks` of a recording. Fields that users' classes have since gained do not count."""

    MOST_SUSPECTS = 12

    def __init__(self, ticks: int, fields: Fields, complete: bool) -> None:
        self.ticks, self.complete = int(ticks), bool(complete)  # version 1 saw no attributes but fields
        self.fields = {str(name): list(map(str, names)) for name, names in fields.items()}
        self._texts = [DigestText(self.fields, self.complete), DigestText(None, True)]

    def stored(self) -> Content:
        return {"ticks": self.ticks, "fields": self.fields, "complete": self.complete}

    def seen_fields(self) -> Fields:
        """Return those of each class that its keyframes hold and its digests saw."""
        ours = {name: form_of(ClassRegistry(()).find({"class": name})).fields for name in UNHASHED}
        return self.fields | {name: [one for one in ours[name] if one not in UNHASHED[name]] for name in ours}

    def match(self, history: History, digest: str, search: bool) -> bool:
        if any(text.digest(history).startswith(digest) for text in self._texts):
            return True
        if self.complete or not search:
            return False
        # Version 1 lists only the classes of its start. Of any other, one or two fields may be new.
        unlisted = {name: fields for name, fields in self._texts[1].met.items() if name not in self.fields}
        suspects = [(name, field) for name, fields in unlisted.items() for field in reversed(fields)]
        for new in itertools.combinations_with_replacement(suspects[: self.MOST_SUSPECTS], 2):
            guess = {name: [one for one in unlisted[name] if (name, one) not in new] for name, _ in new}
            if DigestText({**self.fields, **guess}, False).digest(history).startswith(digest):
                self.fields.update(guess)
                self._texts[0] = DigestText(self.fields, False)
                return True
        return False


@contextmanager
def old_rules(space: Space) -> Iterator[None]:
    """Run a tick as release 0.2.0 did, in the ways that nearly every recorded run has met.

    A character that slid to a stop was running, each axis of a diagonal stepped by itself, a written
    `Position` was rounded, what floated bobbed, only one of two bodies that met head-on bounced, a walker's
    body stayed out of the crowd and could not be thrown, walkers that could not pass were slow to give up,
    and most writes of the last system waited for the next tick.
    """
    space.old_rules = _OldRules(space)
    try:
        yield
    finally:
        space.old_rules = None


class _OldRules:
    def __init__(self, space: Space) -> None:
        self.space = space

    def set_off(self, follow: PathFollow, chains: Sequence[Sequence[Action]]) -> None:
        """Its digests saw each action of a node by itself, with its time."""
        pending = list(follow._pending)
        for chain in chains:
            seconds = 0.0
            for action in chain:
                seconds += action.before
                pending.append((seconds * self.space.tick_rate - follow._left_over, action))
                seconds += action.after
        follow._pending = tuple(sorted(pending, key=lambda run: run[0]))

    def is_late(self) -> bool:
        hierarchy: Hierarchy = self.space.part(Hierarchy)
        trespassed = any(map(self._has_trespassed, self.space.agenda.platforms.ordered()))
        return trespassed or hierarchy.is_late() or len(hierarchy.written.ordered()) > 0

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
