"""Telling whether a replay matches its recording, and if not, how they differ."""

import itertools
from contextlib import suppress
from typing import Any

from .._documents import SaveError
from .._engine.state.schemas import note_fields
from .._engine.state.wording import WHOLE_TRUTH, Wording
from .._engine.state.world_state import State
from ..world import Difference, World
from ..world._differences import differences
from ..world._world import internals
from ..world.saving.content import decode, encode
from ..world.saving.decoding import Decoder
from ..world.saving.encoding import Encoder
from ..world.saving.files import content_of, refusing

DIGEST_LENGTH = 8  # hex digits: a difference goes unseen for a tick once in four billion
FIRST_STRIDE, MOST_KEYFRAMES = 30, 6  # the stride doubles as they fill up
MOST_ENTITIES = 20_000  # a larger world keeps no keyframes, which could fill the file
MOST_SUSPECTS = 12


class Fields:
    """The fields that a recording's digests saw. One that a class has gained since must not count."""

    def __init__(self, by_class: dict[str, list[str]], complete: bool) -> None:
        self.by_class = by_class
        self.complete = complete  # version 1 lists none, and saw no attributes but fields

    def wording(self) -> Wording:
        return Wording(self.by_class, self.complete)

    def match(self, world: World, digest: str, search: bool) -> bool:
        history = internals(world).history
        state = history.state()
        if any(history.digest(state, one)[:DIGEST_LENGTH] == digest for one in (WHOLE_TRUTH, self.wording())):
            return True
        if self.complete or not search:
            return False
        # Of a class that was not there at the start, any one or two fields may be new.
        present: dict[str, list[str]] = {}
        note_fields(state, None, present)
        unlisted = {name: fields for name, fields in present.items() if name not in self.by_class}
        suspects = [(name, field) for name, fields in unlisted.items() for field in reversed(fields)][
            :MOST_SUSPECTS
        ]
        for new in itertools.combinations_with_replacement(suspects, 2):
            guess = {name: [one for one in unlisted[name] if (name, one) not in new] for name, _ in new}
            if history.digest(state, Wording({**self.by_class, **guess}, False))[:DIGEST_LENGTH] == digest:
                self.by_class.update(guess)
                return True
        return False


def fields_in(content: Any) -> dict[str, list[str]]:
    """Return the fields of the users' classes that a save's content holds."""
    found: dict[str, list[str]] = {}
    queue = [content["entities"], content["events"]]
    for data in queue:  # grows as it goes
        if isinstance(data, dict) and data.get("is") == "object":
            found[data["class"]] = list({*found.get(data["class"], ()), *data["value"]})
        queue += data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return {name: fields for name, fields in found.items() if not name.startswith("ecs.")}


class Keyframes:
    """The whole state at a few ticks, and at the last. A digest says only that something differs."""

    def __init__(self, stored: list[Any]) -> None:
        self._by_tick: dict[int, Any] = {int(content["tick"]): content for content in stored}
        self._stride = FIRST_STRIDE
        self._latest: int | None = None  # kept only until there is a later one

    def add(self, state: State) -> None:
        if self._latest is not None and self._latest % self._stride:
            self._by_tick.pop(self._latest, None)
        while len(self._by_tick) > MOST_KEYFRAMES:
            self._stride *= 2
            self._by_tick = {tick: one for tick, one in self._by_tick.items() if tick % self._stride == 0}
        if len(state.entities) <= MOST_ENTITIES:
            self._latest = state.now - 1
            self._by_tick[self._latest] = state

    def cut(self, tick: int) -> None:
        self._by_tick = {at: one for at, one in self._by_tick.items() if at <= tick}

    def stored(self, start: Any) -> list[Any]:
        """Return them as saves' content. A map that is as it was at the start is left out."""
        contents = []
        for one in self._by_tick.values():
            with suppress(TypeError, ValueError):  # the run may have ended in a bad value
                content = content_of(one) if isinstance(one, State) else one
                contents.append({k: v for k, v in content.items() if k != "tiles" or v != start["tiles"]})
        return contents

    def compare(self, world: World, start: Any, classes: list[type], wording: Wording) -> list[Difference]:
        """Return how a world differs from the keyframe of its tick, if there is one."""
        recorded = self._by_tick.get(world.tick)
        if recorded is None:
            return []
        state = internals(world).history.state()
        if not isinstance(recorded, State):
            encoder = Encoder()
            try:
                with refusing("a keyframe"):
                    encode(state, encoder)
                    decoder = Decoder([*classes, *encoder.classes()])
                    recorded = decode({"tiles": start["tiles"], **recorded}, decoder)
            except SaveError:  # it holds a class that this world has never had
                return []
        return differences(state, recorded, wording)
