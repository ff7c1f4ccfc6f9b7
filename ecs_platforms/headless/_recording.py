"""A run that can be played again. docs/recordings.md describes the format."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from .._documents import SaveError, read_document, write_document
from ..components import _checks
from ..components.character import Controls
from ..components.events import Event
from ..world import World, _saving

VERSION = 1
DIGEST_LENGTH = 8  # hex digits: a difference goes unseen for a tick once in four billion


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
        self._start = _saving.encode(world)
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
        self._ticks.append((x, y, jump, world.digest()[:DIGEST_LENGTH]))
        return events

    def cut(self, world: World) -> None:
        """Forget the ticks that come after the world's."""
        del self._ticks[self._done(world, len(self)) :]

    def build(self, *, components: Iterable[type] = ()) -> World:
        """Return a new world in the starting state. `components` lists your own classes in it."""
        return _saving.decode(World, self._start, components, self._source)

    def replay(self, world: World | None = None) -> int | None:
        """Run the remaining ticks, and return the first that differs from the recording, or None.

        Give a world from `build` to add your systems and handlers first, or to look at it afterwards.
        """
        world = self.build() if world is None else world
        first = None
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
        }
        write_document(path, "recording", VERSION, content)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Return the recording that a file holds, or raise `SaveError`."""
        _, content = read_document(path, "recording", VERSION)
        self = cls.__new__(cls)
        self._source = os.fspath(path)
        try:
            self.level = None if content["level"] is None else Path(content["level"])
            self.options = dict(content["options"])
            self.player = _checks.whole("player", content["player"], 1)
            self._start = content["start"]
            if type(self._start["tick"]) is not int:
                raise TypeError("the starting tick is not a whole number")
            self._ticks = [_read_tick(*tick) for tick in content["ticks"]]
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise SaveError(f"{path}: corrupt: {type(error).__name__}: {error!s:.200}") from None
        return self

    def _play(self, world: World) -> tuple[list[Event], bool]:
        """Run the world's next tick as recorded. Return its events, and whether it came out the same."""
        x, y, jump, digest = self._ticks[self._done(world, len(self) - 1)]
        steer(world, self.player, Controls(x, y, jump))
        events = world.step()
        return events, digest is None or world.digest()[:DIGEST_LENGTH] == digest

    def _done(self, world: World, most: int) -> int:
        first: int = self._start["tick"]
        if not first <= world.tick <= first + most:
            raise ValueError(
                f"the world is at tick {world.tick}, but the recording covers {first} to {first + len(self)}"
            )
        return world.tick - first


def find_player(world: World, player: int | None) -> int:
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
