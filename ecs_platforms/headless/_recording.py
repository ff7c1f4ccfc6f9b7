"""A run that can be played again. docs/recordings.md describes the format."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from .._documents import read_document, write_document
from .._engine.state.schemas import note_fields
from .._engine.state.world_state import State
from ..components import _checks
from ..components.controls import Controls, action_names
from ..components.events import Event
from ..world import Difference, World
from ..world._world import internals, world_of
from ..world.saving.decoding import Decoder
from ..world.saving.files import as_first_written, content_of, migrated, refusing, state_from
from ..world.saving.names import Directory
from ._verifying import DIGEST_LENGTH, Fields, Keyframes, fields_in

VERSION = 2


class Tick(NamedTuple):
    digest: str | None  # None if the tick raised
    inputs: tuple[tuple[Any, ...], ...]  # for each player: x, y, jump, and then the actions held


class Recording:
    """A world's present state, then its players' controls and a short digest for each tick.

    It steps `world` through `controls`. `player` is by default the first entity with `Controls`. To record
    several, list them in `players`; each item of `controls` is then a list with one `Controls` for each.
    `level` and `options` are what `load_level` was given, and serve only to find the art.
    """

    def __init__(
        self,
        world: World,
        controls: Iterable[Controls | Sequence[Controls]] = (),
        *,
        player: int | None = None,
        players: Iterable[int] | None = None,
        level: str | os.PathLike[str] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.players = _find_players(world, player, players)
        self.player = self.players[0]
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
        self._ticks: list[Tick] = []
        for one in controls:
            self.record(world, one)

    def __len__(self) -> int:
        return len(self._ticks)

    @property
    def controls(self) -> list[Controls]:
        """The first player's, for each tick."""
        return self.controls_of(self.player)

    def controls_of(self, player: int) -> list[Controls]:
        """Return one player's controls for each tick."""
        if player not in self.players:
            raise ValueError(f"entity {player!r} is not one of the recording's players, {self.players}")
        index = self.players.index(player)
        return [_controls(*tick.inputs[index]) for tick in self._ticks]

    def record(self, world: World, controls: Controls | Sequence[Controls] | None = None) -> list[Event]:
        """Run and keep one tick, by default with the controls that the players hold.

        If the world was restored to an earlier tick, the later ones are forgotten.
        """
        self.cut(world)
        if controls is None:
            controls = [
                world.get(one, Controls) if world.has(one, Controls) else Controls() for one in self.players
            ]
        given = controls if isinstance(controls, Sequence) else [controls]
        if len(given) != len(self.players):
            raise ValueError(
                f"give a list of one Controls for each of the players {self.players}, got {controls!r}"
            )
        inputs = tuple(_input(one) for one in given)
        self._steer(world, inputs)
        try:
            events = world.step()
        except Exception:
            self._ticks.append(Tick(None, inputs))  # so that a replay meets the same crash
            raise
        history = internals(world).history
        state = history.state()
        self._ticks.append(Tick(history.digest(state)[:DIGEST_LENGTH], inputs))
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
            "level": None if self.level is None else _relative(self.level, _folder_of(path)),
            "options": self.options,
            "players": self.players,
            "start": self._start,
            "ticks": [[tick.digest, *tick.inputs] for tick in self._ticks],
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
            level = content["level"]
            self.level = None if level is None else Path(os.path.normpath(_folder_of(path) / level))
            self.options = dict(content["options"])
            self.players = _distinct([_checks.whole("a player", one, 1) for one in content["players"]])
            self.player = self.players[0]
            self._start = content["start"]
            if type(self._start["tick"]) is not int:
                raise TypeError("the starting tick is not a whole number")
            self._ticks = [_read_tick(len(self.players), *tick) for tick in content["ticks"]]
        return self

    def _play(self, world: World) -> tuple[list[Event], bool]:
        """Run the world's next tick as recorded. Return its events, and whether it came out the same."""
        digest, inputs = self._ticks[self._done(world, len(self) - 1)]
        self._steer(world, inputs)
        events = world.step()
        same = digest is None or self._fields.match(world, digest, not self._differs)
        if not same and not self.differences:
            self._differs = True
            self.differences = self._keyframes.compare(
                world, self._start, self._classes, self._fields.wording()
            )
        return events, same

    def _steer(self, world: World, inputs: tuple[tuple[Any, ...], ...]) -> None:
        for player, one in zip(self.players, inputs, strict=True):
            steer(world, player, _controls(*one))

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
    return {
        **content,
        "start": start,
        "players": [content["player"]],
        "ticks": [[digest, [x, y, jump]] for x, y, jump, digest in content["ticks"]],
        "fields": fields_in(start),
        "fields_complete": False,
        "keyframes": [],
    }


def _folder_of(path: str | os.PathLike[str]) -> Path:
    return Path(path).resolve().parent


def _relative(level: Path, folder: Path) -> str:
    level = level.parent.resolve() / level.name  # a linked level finds its art from where the link is
    on_one_drive = level.anchor == folder.anchor
    return (Path(os.path.relpath(level, folder)) if on_one_drive else level).as_posix()


def _find_players(world: World, player: int | None, players: Iterable[int] | None) -> tuple[int, ...]:
    if players is None:
        return (find_player(world, player),)
    if player is not None:
        raise TypeError("give player or players, not both")
    if not isinstance(players, Iterable):
        raise TypeError(f"players must be a list of entities, got {players!r}")
    return _distinct([find_player(world, _checks.entity_id("a player", one)) for one in players])


def _distinct(players: list[int]) -> tuple[int, ...]:
    if not players or len(set(players)) < len(players):
        raise ValueError(f"players must list one entity or more, each once, got {players!r:.80}")
    return tuple(players)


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
        live.held = action_names("Controls.held", controls.held)


def _storable(options: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse now what `save` could not write later. `objects` holds functions, which are not state."""
    kept = {name: value for name, value in options.items() if name != "objects"}
    try:
        json.dumps(kept, allow_nan=False)
    except (TypeError, ValueError):
        raise TypeError(f"options must hold numbers, text, None or lists of them, got {kept!r}") from None
    return kept


def _input(controls: Controls) -> tuple[Any, ...]:
    x, y = _checks.finite("Controls.x", controls.x), _checks.finite("Controls.y", controls.y)
    return x, y, bool(controls.jump), *action_names("Controls.held", controls.held)


def _controls(x: float, y: float, jump: bool, *held: str) -> Controls:
    return Controls(x, y, jump, held=held)


def _read_tick(players: int, digest: Any, *inputs: Any) -> Tick:
    if len(inputs) != players or not (digest is None or type(digest) is str):
        raise TypeError(f"a tick is a digest and then each player's controls, got {[digest, *inputs]!r:.80}")
    for x, y, jump, *_ in inputs:
        if type(jump) is not bool:
            raise TypeError(f"a player's controls begin [x, y, jump], got {[x, y, jump]!r:.80}")
    return Tick(digest, tuple(_input(_controls(*one)) for one in inputs))
