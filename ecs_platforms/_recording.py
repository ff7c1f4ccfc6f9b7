"""A run that can be played again. docs/recordings.md describes the format."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

from ._documents import SaveError, read_document, write_document
from ._engine.state.digests import VALUE_DIGITS
from ._engine.state.freezing import Freezer
from ._engine.state.world_state import State, hide_fields, names_of
from .components import _checks
from .components.characters import Controls
from .components.events import Event
from .world import Difference, World
from .world._players import Input, Move, Players, distinct, find_player, find_players, play
from .world._snapshots import differences
from .world._world import internals, world_of
from .world.saving import files
from .world.saving.classes import ClassRegistry
from .world.saving.content import Content, encode
from .world.saving.files import content_of, refusing, state_from
from .world.saving.migrations.digest_text import Fields
from .world.saving.migrations.recordings import OldDigests, migrated_recording, old_rules
from .world.saving.migrations.saves import as_first_written

VERSION = 3
FIRST_STRIDE, MOST_KEYFRAMES = 30, 6  # the stride doubles as they fill up
MOST_ENTITIES = 20_000  # a larger world keeps no keyframes, which could fill the file


class Step(NamedTuple):
    """One tick that was run. A game that restores a checkpoint runs some ticks more than once."""

    tick: int  # the world's, afterward
    digest: str | None  # None if the tick raised
    players: tuple[int, ...]
    move: Move


class Recording:
    """A world's present state, then its players' controls and a short digest for each tick.

    It steps `world` through `controls`. `player` is by default the first entity with `Controls` and no
    `Walk`. To record several, list them in `players`; each item of `controls` is then a list with one
    `Controls` for each. A player that the game replaces with a new entity is followed.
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
        if player is not None and players is not None:
            raise TypeError("give player or players, not both")
        entities = find_players(world, players) if player is None else (find_player(world, player),)
        start = content_of(internals(world).history.state_to_keep("save"))
        self._begin(entities, files.VERSION, start, "recording")
        self.level = None if level is None else Path(level).absolute()
        self.options = _storable(options or {})
        self._seen: object = _stamp(world)
        for one in controls:
            self.record(world, one)

    def _begin(self, players: tuple[int, ...], version: int, start: Content, source: str) -> None:
        """Be a recording of no ticks, from the content of a save."""
        self.players, self.player = players, players[0]
        self.differences: list[Difference] = []
        self._start_version, self._start, self._source = version, start, source
        self._steps: list[Step] = []
        self._keyframes, self._old = Keyframes([]), OldDigests(0, {}, True)
        self._fields: Fields = {}  # that digests have seen of each class: one that it gains must not count
        self._noted = 0  # how many schemas that is of
        self._classes: list[type] = []
        self._steered: Players | None = None
        self._differs = False  # in the replay under way
        self._seen = None  # the world that was stepped last, as `_stamp` gives it
        self._done = 0  # the steps that it has behind it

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
        return [step.move[index].controls() for step in self._steps]

    def record(self, world: World, controls: Controls | Sequence[Controls] | None = None) -> list[Event]:
        """Run and keep one tick, by default with the controls that the players hold.

        If the world was restored since the last call, the ticks that this undid are forgotten.
        """
        self.cut(world)
        steered = self._players_in(world)
        players = steered.follow(world)
        if controls is None:
            controls = [
                world.get(one, Controls) if world.has(one, Controls) else Controls() for one in players
            ]
        given = controls if isinstance(controls, Sequence) else [controls]
        if len(given) != len(players):
            raise ValueError(
                f"give a list of one Controls for each of the players {self.players}, got {controls!r}"
            )
        move, self._seen = tuple(map(Input.of, given)), None
        digest = None  # a tick that raises is kept too, so that a replay meets the same crash
        try:
            [events] = play(world, steered, [move])
            state = internals(world).history.state()
            digest = _short_digest(world, state)
        finally:
            self._steps.append(Step(world.tick, digest, players, move))
        self._note_fields(world)
        self._keyframes.add(len(self), state)
        self._done, self._seen = len(self), _stamp(world)
        return events

    def cut(self, world: World) -> None:
        """Forget the ticks that come after the world's state."""
        if self._seen != _stamp(world) or self._done < len(self):
            done, self._noted = self._find(world, len(self)), 0
            del self._steps[done:]
            self._keyframes.cut(done)
            self._old.ticks = min(self._old.ticks, done)

    def build(self, *, components: Iterable[type] = ()) -> World:
        """Return a new world in the starting state. `components` lists your own classes in it."""
        self._classes = list(components)
        freezer = Freezer()
        registry = ClassRegistry(self._classes)
        with refusing(self._source):
            state = state_from(self._start, self._start_version, registry, freezer)
        return world_of(World, state, freezer, self._source)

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
        pairs = list(enumerate(pairwise(before)))
        content = {
            "level": None if self.level is None else _relative(self.level, _folder_of(path)),
            "options": self.options,
            "players": self.players,
            "start": [self._start_version, self._start],
            "ticks": [[step.digest, *map(_stored_input, step.move)] for step in self._steps],
            "jumps": [[at, step.tick] for at, (last, step) in pairs if step.tick != last.tick + 1],
            "handovers": [[at, step.players] for at, (last, step) in pairs if step.players != last.players],
            "fields": self._fields,
            "keyframes": self._keyframes.stored(self._start),
            "old": self._old.stored(),
        }
        write_document(path, "recording", VERSION, content)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Return the recording that a file holds, or raise `SaveError`."""
        reorder = partial(as_first_written, ClassRegistry(()))
        version, content = read_document(path, "recording", VERSION, reorder)
        self = cls.__new__(cls)
        with refusing(path):
            content = content if version == VERSION else migrated_recording(content, version)
            start_version, start = content["start"]
            self._begin(_read_players(content["players"]), start_version, start, os.fspath(path))
            self._fields = {str(name): list(map(str, names)) for name, names in content["fields"].items()}
            self._keyframes, self._old = Keyframes(content["keyframes"]), OldDigests(**content["old"])
            level = content["level"]
            self.level = None if level is None else Path(os.path.normpath(_folder_of(path) / level))
            self.options = dict(content["options"])
            self._steps = list(_read_steps(content, start["tick"], self.players))
        return self

    def _players_in(self, world: World) -> Players:
        """The world may have been restored, and the recording may have been loaded, since the last tick."""
        last = self._steps[-1].players if self._steps else self.players
        steered = self._steered = self._steered or Players(world, last)
        steered.first, steered.first_new, steered.current = self.players, self._start["next_id"], last
        return steered

    def _note_fields(self, world: World) -> None:
        schemas = internals(world).history.freezer.schemas
        if self._noted != len(schemas):
            self._noted = len(schemas)
            for schema in schemas:
                name = schema.form.name
                if "." not in name or schema.form.ours:
                    self._fields[name] = sorted({*self._fields.get(name, ()), *names_of(schema)})

    def _play(self, world: World) -> tuple[list[Event], bool]:
        """Run the world's next tick as recorded. Return its events, and whether it came out the same."""
        index = self._find(world, self._done if self._seen else None)
        if index == len(self):
            raise ValueError(f"the world is at tick {world.tick}, where the recording ends")
        step, self._seen = self._steps[index], None
        with old_rules(internals(world).space) if index < self._old.ticks else nullcontext():
            [events] = play(world, Players(world, step.players), [step.move])
        self._done, self._seen = index + 1, _stamp(world)
        same = step.digest is None or self._matches(world, index, not self._differs)
        if not same and not self.differences:
            self._differs = True
            fields = self._old.seen_fields() if index < self._old.ticks else self._fields
            self.differences = self._keyframes.compare(index + 1, world, self._start, self._classes, fields)
        return events, same

    def _matches(self, world: World, index: int, search: bool = False) -> bool:
        digest, history = self._steps[index].digest, internals(world).history
        if digest is not None and index < self._old.ticks:
            return self._old.match(history, digest, search)
        state = history.state()
        if digest == _short_digest(world, state):
            return True
        gained = any(
            not set(names_of(schema)) <= set(self._fields[schema.form.name])
            for schema in history.freezer.schemas
            if schema.form.name in self._fields
        )
        return gained and digest == _short_digest(world, hide_fields(state, self._fields))

    def _find(self, world: World, most: int | None) -> int:
        """Return how many steps a world has behind it: as many as may be up to `most`, or else as few."""
        if self._seen == _stamp(world):
            return self._done
        ticks = [self._start["tick"], *(step.tick for step in self._steps[:most])]
        counts = [count for count, tick in enumerate(ticks) if tick == world.tick]
        if most is not None:
            counts.reverse()
        if not counts:
            raise ValueError(
                f"the world is at tick {world.tick}, but the recording covers {min(ticks)} to {max(ticks)}"
            )
        if len(counts) > 1:  # its digest tells which time round this is
            counts = [count for count in counts if count == 0 or self._matches(world, count - 1)] or counts
        self._done, self._seen = counts[0], _stamp(world)
        return self._done


class Keyframes:
    """The whole state after a few steps, and after the last. A digest says only that something differs."""

    def __init__(self, stored: list[Any]) -> None:
        self._by_step: dict[int, Any] = {int(step): (version, content) for step, version, content in stored}
        self._stride = FIRST_STRIDE
        self._latest: int | None = None  # kept only until there is a later one

    def add(self, step: int, state: State) -> None:
        if self._latest is not None and self._latest % self._stride:
            self._by_step.pop(self._latest, None)
        while len(self._by_step) > MOST_KEYFRAMES:
            self._stride *= 2
            self._by_step = {at: one for at, one in self._by_step.items() if at % self._stride == 0}
        if len(state.entities) <= MOST_ENTITIES:
            self._latest = step
            self._by_step[step] = state

    def cut(self, step: int) -> None:
        self._by_step = {at: one for at, one in self._by_step.items() if at <= step}

    def stored(self, start: Content) -> list[Any]:
        """Return them as saves' content. A map that is as it was at the start is left out."""
        rows = []
        for step, one in self._by_step.items():
            with suppress(TypeError):  # it may hold code
                version, content = (files.VERSION, encode(one)) if isinstance(one, State) else one
                kept = {
                    key: part for key, part in content.items() if key != "tiles" or part != start["tiles"]
                }
                rows.append([step, version, kept])
        return rows

    def compare(
        self, step: int, world: World, start: Content, classes: list[type], fields: Fields
    ) -> list[Difference]:
        """Return how a world differs from the keyframe of this step, if there is one."""
        recorded, history = self._by_step.get(step), internals(world).history
        if recorded is None:
            return []
        try:
            state = history.state()
        except TypeError:  # an old recording left out what cannot be stored
            return []
        if not isinstance(recorded, State):
            version, content = recorded
            registry = ClassRegistry([*classes, *(schema.kind for schema in history.freezer.schemas)])
            try:
                with refusing("a keyframe"):
                    recorded = state_from({"tiles": start["tiles"], **content}, version, registry, Freezer())
            except SaveError:  # it holds a class that this world never had, or the run ended in a bad value
                return []
        return differences(hide_fields(state, fields), hide_fields(recorded, fields), by_value=True)


def _short_digest(world: World, state: State) -> str:
    """A difference goes unseen for a tick once in four billion."""
    return internals(world).history.digest(state)[:VALUE_DIGITS]


def _stamp(world: World) -> object:
    """It stays the same for as long as a world is neither stepped nor restored."""
    history = internals(world).history
    return history.freezer.identity, history.restores, world.tick


def _folder_of(path: str | os.PathLike[str]) -> Path:
    return Path(path).resolve().parent


def _relative(level: Path, folder: Path) -> str:
    level = level.parent.resolve() / level.name  # a linked level finds its art from where the link is
    on_one_drive = level.anchor == folder.anchor
    return (Path(os.path.relpath(level, folder)) if on_one_drive else level).as_posix()


def _storable(options: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse now what `save` could not write later. `objects` holds functions, which are not state."""
    kept = {name: value for name, value in options.items() if name != "objects"}
    try:
        json.dumps(kept, allow_nan=False)
    except (TypeError, ValueError):
        raise TypeError(f"options must hold numbers, text, None or lists of them, got {kept!r}") from None
    return kept


def _read_players(players: Any) -> tuple[int, ...]:
    return distinct([_checks.whole("a player", one, 1) for one in players])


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
        yield Step(tick, digest, players, tuple(_read_input(*one) for one in inputs))


def _stored_input(one: Input) -> list[Any]:
    pointing = {name: value for name, value in (("aim", one.aim), ("row", one.row)) if value is not None}
    return [one.x, one.y, one.jump, *one.held, *([pointing] if pointing else [])]


def _read_input(x: float, y: float, jump: bool, *rest: Any) -> Input:
    if type(jump) is not bool:
        raise TypeError(f"a player's controls begin [x, y, jump], got {[x, y, jump]!r:.80}")
    *held, pointing = rest if rest and isinstance(rest[-1], dict) else (*rest, {})
    return Input.of(Controls(x, y, jump, held=held, **pointing))
