"""A run that can be played again. docs/recordings.md describes the format."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self

from .._documents import read_document, write_document
from .._engine.state.schemas import note_fields
from .._engine.state.world_state import State
from ..components import _checks
from ..components.characters import Controls
from ..components.events import Event
from ..world import Difference, World
from ..world._world import internals, world_of
from ..world.saving.decoding import Decoder
from ..world.saving.files import as_first_written, content_of, migrated, refusing, state_from
from ..world.saving.names import Directory
from ._verifying import DIGEST_LENGTH, Fields, Keyframes, fields_in

VERSION = 2


class Recording:
    """A world's present state, then one player's controls and a short digest for each tick.

    It steps `world` through `controls`. `player` is by default the first entity with `Controls`.
    `level` and `options` are what `load_level` was given, and serve only to find the art.
    """

    def __init__(
        self,
        world: World,
        controls: Iterable[Controls] = (),
        *,
        player: int | None = None,
        level: str | os.PathLike[str] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.player = find_player(world, player)
        self.level = None if level is None else Path(level).absolute()
        self.options = _storable(options or {})
        self.differences: list[Difference] = []
        self._last: State | None = internals(world).history.state_to_keep("save")
        self._start = content_of(self._last)
        self._fields, self._keyframes = Fields({}, True), Keyframes([])
        note_fields(self._last, None, self._fields.by_class)
        self._classes: list[type] = []
        self._differs = False  # in the replay under way
        self._source = "recording"
        self._ticks: list[tuple[float, float, bool, str | None]] = []
        for one in controls:
            self.record(world, one)

    def __len__(self) -> int:
        return len(self._ticks)

    @property
    def controls(self) -> list[Controls]:
        return [Controls(x, y, jump) for x, y, jump, _ in self._ticks]

    def record(self, world: World, controls: Controls | None = None) -> list[Event]:
        """Run and keep one tick, by default with the controls that the player holds.

        If the world was restored to an earlier tick, the later ones are forgotten.
        """
        self.cut(world)
        if controls is None:
            controls = world.get(self.player, Controls) if world.has(self.player, Controls) else Controls()
        x, y = _checks.finite("Controls.x", controls.x), _checks.finite("Controls.y", controls.y)
        jump = bool(controls.jump)
        steer(world, self.player, Controls(x, y, jump))
        try:
            events = world.step()
        except Exception:
            self._ticks.append((x, y, jump, None))  # so that a replay meets the same crash
            raise
        history = internals(world).history
        state = history.state()
        self._ticks.append((x, y, jump, history.digest(state)[:DIGEST_LENGTH]))
        self._keyframes.add(state)
        note_fields(state, self._last, self._fields.by_class)
        self._last = state
        return events

    def cut(self, world: World) -> None:
        """Forget the ticks that come after the world's."""
        del self._ticks[self._done(world, len(self)) :]
        self._keyframes.cut(world.tick)

    def build(self, *, components: Iterable[type] = ()) -> World:
        """Return a new world in the starting state. `components` lists your own classes in it."""
        self._classes = list(components)
        decoder = Decoder(self._classes)
        with refusing(self._source):
            state = state_from(self._start, decoder)
        return world_of(World, state, self._source)

    def replay(self, world: World | None = None) -> int | None:
        """Run the remaining ticks, and return the first that differs from the recording, or None.

        Give a world from `build` to add your systems and handlers first, or to look at it afterwards.
        `differences` then says what differed at the next tick whose whole state the recording holds.
        """
        world = self.build() if world is None else world
        first, self.differences, self._differs = None, [], False
        for _ in range(self._done(world, len(self)), len(self)):
            if not self._play(world)[1] and first is None:
                first = world.tick
        return first

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a file. If that fails, an older file of that name is left whole."""
        content = {
            "level": None if self.level is None else str(self.level),
            "options": self.options,
            "player": self.player,
            "start": self._start,
            "ticks": self._ticks,
            "fields": self._fields.by_class,
            "fields_complete": self._fields.complete,
            "keyframes": self._keyframes.stored(self._start),
        }
        write_document(path, "recording", VERSION, content)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Return the recording that a file holds, or raise `SaveError`."""
        version, content = read_document(path, "recording", VERSION, partial(as_first_written, Directory(())))
        self = cls.__new__(cls)
        self._source, self.differences = os.fspath(path), []
        self._last, self._classes, self._differs = None, [], False
        with refusing(path):
            content = _migrated(content) if version == 1 else content
            fields = {str(name): list(map(str, names)) for name, names in content["fields"].items()}
            self._fields = Fields(fields, bool(content["fields_complete"]))
            self._keyframes = Keyframes(content["keyframes"])
            self.level = None if content["level"] is None else Path(content["level"])
            self.options = dict(content["options"])
            self.player = _checks.whole("player", content["player"], 1)
            self._start = content["start"]
            if type(self._start["tick"]) is not int:
                raise TypeError("the starting tick is not a whole number")
            self._ticks = [_read_tick(*tick) for tick in content["ticks"]]
        return self

    def _play(self, world: World) -> tuple[list[Event], bool]:
        """Run the world's next tick as recorded. Return its events, and whether it came out the same."""
        x, y, jump, digest = self._ticks[self._done(world, len(self) - 1)]
        steer(world, self.player, Controls(x, y, jump))
        events = world.step()
        same = digest is None or self._fields.match(world, digest, not self._differs)
        if not same and not self.differences:
            self._differs = True
            self.differences = self._keyframes.compare(
                world, self._start, self._classes, self._fields.wording()
            )
        return events, same

    def _done(self, world: World, most: int) -> int:
        first: int = self._start["tick"]
        if not first <= world.tick <= first + most:
            raise ValueError(
                f"the world is at tick {world.tick}, but the recording covers {first} to {first + len(self)}"
            )
        return world.tick - first


def _migrated(content: Any) -> Any:
    """Return the content of version 1 as version 2 has it."""
    start = migrated(content["start"], 1)
    return {**content, "start": start, "fields": fields_in(start), "fields_complete": False, "keyframes": []}


def find_player(world: World, player: int | None) -> int:
    _checks.not_a_flag("player", player)
    found = [entity for entity, _ in world.query(Controls) if player is None or entity == player]
    if not found:
        raise ValueError(f"{'no entity has' if player is None else f'entity {player!r} has no'} Controls")
    return found[0]


def steer(world: World, player: int, controls: Controls) -> None:
    if world.has(player, Controls):
        live = world.get(player, Controls)
        live.x, live.y, live.jump = controls.x, controls.y, controls.jump


def _storable(options: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse now what `save` could not write later. `objects` holds functions, which are not state."""
    kept = {name: value for name, value in options.items() if name != "objects"}
    try:
        json.dumps(kept, allow_nan=False)
    except (TypeError, ValueError):
        raise TypeError(f"options must hold numbers, text, None or lists of them, got {kept!r}") from None
    return kept


def _read_tick(x: Any, y: Any, jump: Any, digest: Any) -> tuple[float, float, bool, str | None]:
    if type(jump) is not bool or not (digest is None or type(digest) is str):
        raise TypeError(f"a tick is [x, y, jump, digest], got {[x, y, jump, digest]!r}")
    return _checks.finite("a tick's x", x), _checks.finite("a tick's y", y), jump, digest
