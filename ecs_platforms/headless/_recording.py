"""A run that can be played again. docs/recordings.md describes the format."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from .._documents import read_document, write_document
from .._engine.core.checks import is_ours
from .._engine.state.freezing import Freezer
from .._engine.state.world_state import State
from ..components import _checks
from ..components.controls import Controls, action_names
from ..components.events import Event
from ..components.walking import Walk
from ..world import Difference, World
from ..world._players import find_player
from ..world._world import internals, world_of
from ..world.saving import files
from ..world.saving.files import content_of, refusing, state_from
from ..world.saving.migrations.digest_text import Fields
from ..world.saving.migrations.recordings import OldDigests, migrated_recording
from ..world.saving.migrations.rules import old_rules
from ..world.saving.migrations.saves import as_first_written
from ..world.saving.names import Directory
from ._verifying import Keyframes, as_recorded, note_fields, short_digest

VERSION = 3

Kinds = frozenset[type]


class Step(NamedTuple):
    """One tick that was run. A game that restores a checkpoint runs some ticks more than once."""

    tick: int  # the world's, afterward
    digest: str | None  # None if the tick raised
    players: tuple[int, ...]
    inputs: tuple[tuple[Any, ...], ...]  # for each player: x, y, jump, and then the actions held


class Recording:
    """A world's present state, then its players' controls and a short digest for each tick.

    It steps `world` through `controls`. `player` is by default the first entity with `Controls`. To record
    several, list them in `players`; each item of `controls` is then a list with one `Controls` for each.
    A player that the game replaces with a new entity is followed.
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
        self._start_version, self._start = (
            files.VERSION,
            content_of(internals(world).history.state_to_keep("save")),
        )
        self._fields: Fields = {}
        self._noted = 0  # how many schemas that is of
        self._keyframes, self._old = Keyframes([]), OldDigests(0, {}, True)
        self._source = "recording"
        self._steps: list[Step] = []
        self._prepare()
        self._seen: object = _sighting(world)
        for one in controls:
            self.record(world, one)

    def _prepare(self) -> None:
        self.differences: list[Difference] = []
        self._classes: list[type] = []
        self._differs = False  # in the replay under way
        self._done = 0  # the steps that the world which was seen last has behind it
        self._seen = None
        self._kinds: list[Kinds] = []  # of the players, as they were first seen

    def __len__(self) -> int:
        return len(self._steps)

    @property
    def controls(self) -> list[Controls]:
        """The first player's, for each tick."""
        return self.controls_of(self.player)

    def controls_of(self, player: int) -> list[Controls]:
        """Return one player's controls for each tick."""
        if player not in self.players:
            raise ValueError(f"entity {player!r} is not one of the recording's players, {self.players}")
        index = self.players.index(player)
        return [_controls(*step.inputs[index]) for step in self._steps]

    def record(self, world: World, controls: Controls | Sequence[Controls] | None = None) -> list[Event]:
        """Run and keep one tick, by default with the controls that the players hold.

        If the world was restored since the last call, the ticks that this undid are forgotten.
        """
        self.cut(world)
        players = self._players_in(world)
        if controls is None:
            controls = [
                world.get(one, Controls) if world.has(one, Controls) else Controls() for one in players
            ]
        given = controls if isinstance(controls, Sequence) else [controls]
        if len(given) != len(players):
            raise ValueError(
                f"give a list of one Controls for each of the players {self.players}, got {controls!r}"
            )
        inputs, history = tuple(_input(one) for one in given), internals(world).history
        self._seen = None
        try:
            events = _run(world, players, inputs)
            state = history.state()
            step = Step(world.tick, short_digest(world, state), players, inputs)
        except BaseException:
            self._steps.append(
                Step(world.tick, None, players, inputs)
            )  # so that a replay meets the same crash
            raise
        if self._noted != len(history.freezer.schemas):
            note_fields(history.freezer.schemas, self._fields)
            self._noted = len(history.freezer.schemas)
        self._steps.append(step)
        self._keyframes.add(len(self), state)
        self._done, self._seen = len(self), _sighting(world)
        return events

    def cut(self, world: World) -> None:
        """Forget the ticks that come after the world's state."""
        if self._seen != _sighting(world) or self._done < len(self):
            done, self._noted = self._find(world, len(self)), 0
            del self._steps[done:]
            self._keyframes.cut(done)
            self._old.ticks = min(self._old.ticks, done)

    def build(self, *, components: Iterable[type] = ()) -> World:
        """Return a new world in the starting state. `components` lists your own classes in it."""
        self._classes = list(components)
        freezer = Freezer()
        return world_of(World, self._first_state(freezer), freezer, self._source)

    def replay(self, world: World | None = None) -> int | None:
        """Run the remaining ticks, and return the first that differs from the recording, or None.

        Give a world from `build` to add your systems and handlers first, or to look at it afterwards.
        `differences` then says what differed at the next tick whose whole state the recording holds.
        """
        world = self.build() if world is None else world
        first, self.differences, self._differs = None, [], False
        for _ in range(self._find(world, None), len(self)):
            if not self._play(world)[1] and first is None:
                first = world.tick
        return first

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a file. If that fails, an older file of that name is left whole."""
        before = [Step(self._start["tick"], None, self.players, ()), *self._steps]
        pairs = list(enumerate(zip(before, self._steps, strict=False)))
        content = {
            "level": None if self.level is None else _relative(self.level, _folder_of(path)),
            "options": self.options,
            "players": self.players,
            "start": [self._start_version, self._start],
            "ticks": [[step.digest, *step.inputs] for step in self._steps],
            "jumps": [[index, step.tick] for index, (last, step) in pairs if step.tick != last.tick + 1],
            "handovers": [
                [index, step.players] for index, (last, step) in pairs if step.players != last.players
            ],
            "fields": self._fields,
            "keyframes": self._keyframes.stored(self._start),
            "old": self._old.stored(),
        }
        write_document(path, "recording", VERSION, content)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Return the recording that a file holds, or raise `SaveError`."""
        version, content = read_document(path, "recording", VERSION, partial(as_first_written, Directory(())))
        self = cls.__new__(cls)
        self._prepare()
        self._source, self._noted = os.fspath(path), 0
        with refusing(path):
            content = content if version == VERSION else migrated_recording(content, version)
            self._fields = {str(name): list(map(str, names)) for name, names in content["fields"].items()}
            self._keyframes, self._old = Keyframes(content["keyframes"]), OldDigests(**content["old"])
            level = content["level"]
            self.level = None if level is None else Path(os.path.normpath(_folder_of(path) / level))
            self.options = dict(content["options"])
            self.players = _read_players(content["players"])
            self.player = self.players[0]
            self._start_version, self._start = content["start"]
            self._steps = list(_read_steps(content, self._start["tick"], self.players))
        return self

    def _players_in(self, world: World) -> tuple[int, ...]:
        """A checkpoint may bring back the entity that a player first was."""
        last = self._steps[-1].players if self._steps else self.players
        known = tuple(
            first if world.has(first, Controls) else one
            for first, one in zip(self.players, last, strict=True)
        )
        self._kinds = self._kinds or kinds_of(world, known)
        return reborn(world, known, self._kinds, self._start["next_id"])

    def _first_state(self, freezer: Freezer) -> State:
        directory = Directory(self._classes)
        with refusing(self._source):
            return state_from(self._start, self._start_version, directory, freezer)

    def _play(self, world: World) -> tuple[list[Event], bool]:
        """Run the world's next tick as recorded. Return its events, and whether it came out the same."""
        index = self._find(world, self._done if self._seen else None)
        if index == len(self):
            raise ValueError(f"the world is at tick {world.tick}, where the recording ends")
        step, self._seen = self._steps[index], None
        with old_rules(internals(world).space) if index < self._old.ticks else nullcontext():
            events = _run(world, step.players, step.inputs)
        self._done, self._seen = index + 1, _sighting(world)
        same = step.digest is None or self._matches(world, index, not self._differs)
        if not same and not self.differences:
            self._differs = True
            fields = self._old.seen_fields() if index < self._old.ticks else self._fields
            self.differences = self._keyframes.compare(index + 1, world, self._start, self._classes, fields)
        return events, same

    def _matches(self, world: World, index: int, search: bool = False) -> bool:
        digest = self._steps[index].digest
        if digest is not None and index < self._old.ticks:
            return self._old.match(internals(world).history, digest, search)
        state = internals(world).history.state()
        return digest == short_digest(world, state) or digest == short_digest(
            world, as_recorded(world, state, self._fields)
        )

    def _find(self, world: World, most: int | None) -> int:
        """Return how many steps a world has behind it: as many as may be up to `most`, or else as few."""
        if self._seen == _sighting(world):
            return self._done
        ticks = [self._start["tick"], *(step.tick for step in self._steps[:most])]
        counts = [count for count, tick in enumerate(ticks) if tick == world.tick][
            :: 1 if most is None else -1
        ]
        if not counts:
            raise ValueError(
                f"the world is at tick {world.tick}, but the recording covers {min(ticks)} to {max(ticks)}"
            )
        if len(counts) > 1:  # its digest tells which time round this is
            counts = [count for count in counts if count == 0 or self._matches(world, count - 1)] or counts
        self._done, self._seen = counts[0], _sighting(world)
        return self._done


def _sighting(world: World) -> object:
    """It stays the same for as long as a world is neither stepped nor restored."""
    history = internals(world).history
    return history.freezer.identity, history.restores, world.tick


def _run(world: World, players: tuple[int, ...], inputs: tuple[tuple[Any, ...], ...]) -> list[Event]:
    for player, one in zip(players, inputs, strict=True):
        steer(world, player, _controls(*one))
    return world.step()


def reborn(world: World, players: Sequence[int], kinds: Sequence[Kinds], first_new: int) -> tuple[int, ...]:
    """Return the entities that the players are now. `kinds` has the classes of each one's first components.

    A player that has lost its `Controls` is the newer entity with some that is most like it. An entity from
    before `first_new` was there all along, and so is somebody else.
    """
    found, table = list(players), internals(world).context.entities
    for index, player in enumerate(players):
        if player >= first_new or not world.has(player, Controls):
            own = {kind for kind in kinds[index] if not is_ours(kind)}
            ranks = [
                (-len(kinds[index] - table[one].keys()), one == player, -len(table[one]), one)
                for one, _ in world.query(Controls, without=Walk)
                if one >= first_new
                and (one == player or one not in found)
                and (not own or own & table[one].keys())
            ]
            found[index] = max(ranks)[-1] if ranks else player
    return tuple(found)


def kinds_of(world: World, players: Sequence[int]) -> list[Kinds]:
    return [frozenset(internals(world).context.entities.get(player, ())) for player in players]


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


def _read_players(players: Any) -> tuple[int, ...]:
    return _distinct([_checks.whole("a player", one, 1) for one in players])


def _read_steps(content: Any, tick: Any, players: tuple[int, ...]) -> Iterator[Step]:
    jumps, handovers = dict(content["jumps"]), dict(content["handovers"])
    if not all(type(one) is int for one in (tick, *jumps.values())):
        raise TypeError("a tick is not a whole number")
    for index, (digest, *inputs) in enumerate(content["ticks"]):
        tick = jumps.get(index, tick + 1)
        players = _read_players(handovers[index]) if index in handovers else players
        if len(inputs) != len(players) or not (digest is None or type(digest) is str):
            raise TypeError(
                f"a tick is a digest and then each player's controls, got {[digest, *inputs]!r:.80}"
            )
        for x, y, jump, *_ in inputs:
            if type(jump) is not bool:
                raise TypeError(f"a player's controls begin [x, y, jump], got {[x, y, jump]!r:.80}")
        yield Step(tick, digest, players, tuple(_input(_controls(*one)) for one in inputs))
