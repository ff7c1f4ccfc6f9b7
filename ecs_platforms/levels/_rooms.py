"""A whole world of rooms: one `World` for each, and a player that goes from one to the next."""

import hashlib
import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from operator import index
from pathlib import Path
from typing import Any, NamedTuple

from .._documents import read_document, write_document
from .._engine.state.freezing import Freezer
from .._engine.state.world_state import refuse_views
from ..components import _checks
from ..components.bodies import Respawn
from ..components.events import Event
from ..components.motion import AABB, Position
from ..components.tilemap import TileMap
from ..world import World
from ..world._history import RestoreGroup
from ..world._snapshots import Snapshot, snapshot_of, state_of
from ..world._world import internals
from ..world.saving.classes import ClassMismatch, ClassRegistry
from ..world.saving.content import common_keys
from ..world.saving.files import VERSION, content_of, refusing, state_from, without_collecting
from ._crossing import Border, Transfer
from ._geometry import Point, middle
from ._level import Level, LevelFile, load_level
from ._model import Room
from ._values import LevelError, within
from .assembly.placement import Placement, placement_on
from .roles.options import AN_OPTION, as_flag

_FORMAT, _VERSION = "save of rooms", 2
_SEED_STEP = 1_000_003  # between rooms, so that each has its own random numbers


@dataclass(slots=True)
class _Visit:
    world: World
    player: int  # its id here, which waits for it while it is away
    pickups: dict[int, str]  # the role of each coin's and goal's entity


class _Move(NamedTuple):
    """What is left of a step once the world's tick is over: taking the player to another room, if it left."""

    before: Point  # where the player was
    room: str | None = None  # that a door leads to
    corner: Point | None = None


@dataclass(frozen=True, slots=True, eq=False)
class RoomsSnapshot:
    """The state of all the rooms that have been entered, in memory."""

    name: str
    _rooms: Mapping[str, tuple[int, Snapshot]] = field(repr=False)
    _seed: int = field(repr=False)  # for the rooms that have not been built yet
    _move: _Move | None = field(repr=False)  # if a handler took it


class Rooms:
    """The levels of an LDtk project or a Tiled world, played as one. Only the player's room runs.

    It starts in `level`. `setup(world, level)` is called for each room's world as it is built, to add
    systems and handlers, and `on_enter(rooms)` each time that the player has come from another room.
    The other options are those of `load_level`, and hold for every room.
    """

    _alone = False  # whether the player keeps to the first room

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        level: str | int | None = None,
        seed: int = 0,
        setup: Callable[[World, Level], object] | None = None,
        on_enter: Callable[["Rooms"], object] | None = None,
        **options: Any,
    ) -> None:
        if unknown := options.keys() - inspect.signature(load_level).parameters.keys():
            raise TypeError(f"Rooms() got an unexpected keyword argument {min(unknown)!r}")
        for name, function in (("setup", setup), ("on_enter", on_enter)):
            if function is not None and not callable(function):
                raise TypeError(f"{name} must be callable, got {function!r}")
        if not hasattr(seed, "__index__"):
            raise TypeError(f"seed must be a whole number, got {seed!r}")
        self._setup, self._on_enter, self._options = setup, on_enter, options
        self._start_is_given = level is not None or options.get("spawn") is not None
        self._levels: dict[Room, Level] = {}
        self._unvisited_tiles: dict[Room, TileMap] = {}
        self._borders: dict[Room, Border] = {}
        self._stepping = False
        self._move: _Move | None = None
        with within(os.fspath(path)):
            self._file = LevelFile(Path(path))
            self._atlas = self._file.atlas
            if not self._alone:
                self._atlas.check_limits()
            self._room = self._atlas.choose(level)
        # What is kept is the seed of the file's first room.
        self._seed = index(seed) - _SEED_STEP * self._atlas.rooms.index(self._room)
        self._options = options | {"spawn": None, "player_scale": self._level(self._room)._player.scale}
        self._check_options()
        self._visits = {self._room: self._build(self._room)}

    def __repr__(self) -> str:
        return f"<Rooms {os.fspath(self._file.path)!r}, in {self.name!r}>"

    @property
    def name(self) -> str:
        """The name of the room that the player is in."""
        return self._room.name

    @property
    def names(self) -> list[str]:
        """The names of all the rooms."""
        return self._atlas.names()

    @property
    def level(self) -> Level:
        """The level of the room that the player is in."""
        return self._level(self._room)

    @property
    def world(self) -> World:
        """The world of the room that the player is in."""
        return self._visits[self._room].world

    @property
    def worlds(self) -> dict[str, World]:
        """The world of each room that has been entered, by its name."""
        return {room.name: visit.world for room, visit in self._visits.items()}

    @property
    def player(self) -> int:
        """The player's entity in `world`. Set it if you replace the player with another entity."""
        return self._visits[self._room].player

    @player.setter
    def player(self, entity: int) -> None:
        self.world.get(entity, AABB)
        self._visits[self._room].player = entity

    def step(self, ticks: int = 1) -> list[Event]:
        """Run `ticks` ticks of whichever room the player is in, and return their events."""
        ticks = _checks.whole("ticks (a count, not seconds)", ticks, 0)
        events = [] if self._move is None else self._run(0)  # which a handler's snapshot, or Ctrl-C, left
        for _ in range(ticks):
            self._border().lay_ledges(self.world, self.player)
            self._move = self._standing()
            events += self._run(1)
        return events

    def _standing(self) -> _Move:
        place = self.world.get(self.player, Position) if self.world.has(self.player, AABB) else Position(0, 0)
        return _Move((float(place.x), float(place.y)))

    def _run(self, ticks: int) -> list[Event]:
        world = self.world
        try:
            self._stepping = True
            events = world.step(ticks)
            if self.world is not world:  # a handler has restored a snapshot, which may have events left
                events += self.world.step(0)
        finally:
            self._stepping = False
        move, way = self._move, None  # which stays due until it is made, in case of Ctrl-C
        try:
            if move is not None and self.world.has(self.player, AABB):
                door = None if move.room is None else (self._atlas.choose(move.room), move.corner)
                way = door or self._border().arrival(self.world, self.player, move.before)
            if way is None:
                self._move = None
            else:
                self._go(*way)
        except Exception:
            self._move = None
            raise
        return events

    def enter(self, name: str | int, *, at: Sequence[float] | None = None) -> None:
        """Take the player to a room, as a door does: its feet to `at`, or else to that room's start.

        Called by a system or a handler, it takes effect as the tick ends.
        """
        if name is None:
            raise TypeError("enter() takes a room's name or its index, got None")
        with within(self._file.path):
            room = self._atlas.choose(name)
        self.world.get(self.player, AABB)  # which refuses a player that is gone
        corner = None
        if at is not None:
            left, top = self._placement(self._tiles(room), room).with_feet_at(_point("at", at))
            corner = float(left), float(top)
        if self._stepping:
            self._move = _Move((self._move or self._standing()).before, room.name, corner)
        else:
            self._move = None
            self._go(room, corner)

    # State

    def digest(self) -> str:
        """Return a hash of the state of every room, and of which the player is in."""
        rooms = sorted((room.name, one.player, one.world.digest()) for room, one in self._visits.items())
        return hashlib.sha256(ascii((self.name, rooms, self._seed, self._move)).encode()).hexdigest()

    def snapshot(self) -> RoomsSnapshot:
        """Copy the state of every room that has been entered."""
        rooms = {room.name: (one.player, one.world.snapshot()) for room, one in self._visits.items()}
        return RoomsSnapshot(self.name, rooms, self._seed, self._move)

    def restore(self, snapshot: RoomsSnapshot) -> None:
        """Go back to a snapshot. Rooms that were first entered since then will be built anew."""
        if not isinstance(snapshot, RoomsSnapshot):
            raise TypeError(f"restore() takes what Rooms.snapshot() returned, got {type(snapshot).__name__}")
        self._restore(snapshot, self._visits)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the state of every room to one file. If that fails, an older file is left whole."""
        with without_collecting():
            visits = self.snapshot()._rooms
            common = common_keys([state_of(snapshot) for _, snapshot in visits.values()])
            rooms = {
                name: {"player": player, "world": content_of(state_of(snapshot), common)}
                for name, (player, snapshot) in visits.items()
            }
        content = {"room": self.name, "rooms": rooms, "seed": self._seed, "save": VERSION, "move": self._move}
        write_document(path, _FORMAT, _VERSION, content)

    def load(self, path: str | os.PathLike[str], *, components: Iterable[type] = ()) -> None:
        """Go to the state that a file holds, in new worlds. `components` lists your own classes in it."""
        directory = ClassRegistry([*components, *self.level._custom.classes])
        _, content = read_document(path, _FORMAT, _VERSION)
        with refusing(path):
            rooms, move = {}, content.get("move") and _read_move(*content["move"])
            common: dict[int, Any] = {}
            for name, saved in content["rooms"].items():
                state = state_from(saved["world"], content["save"], directory, Freezer(), common)
                rooms[name] = _checks.whole("player", saved["player"], 1), snapshot_of(state)
            named = {*rooms, *([move.room] if move and move.room is not None else [])}
            if missing := ({content["room"]} - rooms.keys()) | (named - set(self.names)):
                lacked = f"the room {min(missing)!r:.80}, which {self._file.path} does not have"
                raise ClassMismatch(f"it holds {lacked}")
        fresh = {room: self._build(room) for room in self._atlas.rooms if room.name in rooms}
        with refusing(path):
            self._restore(RoomsSnapshot(content["room"], rooms, index(content["seed"]), move), fresh)

    def _restore(self, snapshot: RoomsSnapshot, built: Mapping[Room, _Visit]) -> None:
        internals(self.world).schedule.check_between_ticks("restore")
        with within(self._file.path):
            rooms = {name: self._atlas.choose(name) for name in snapshot._rooms}
        visits = {room: built.get(room) or self._build(room) for room in rooms.values()}
        parts = {name: internals(visits[room].world).history for name, room in rooms.items()}
        states = {name: state_of(saved) for name, (_, saved) in snapshot._rooms.items()}
        copied = [name for name in rooms if states[name].freezer is not parts[name].freezer.identity]
        for name in copied:
            refuse_views(states[name])
        worlds = [visit.world for visit in (*self._visits.values(), *visits.values())]
        group = RestoreGroup([internals(world).ownership for world in worlds], {} if copied else None)
        for name in sorted(rooms, key=copied.__contains__):  # a copy takes the objects that the others keep
            parts[name].restore(states[name], group=group)
            visits[rooms[name]].player = snapshot._rooms[name][0]
        self._visits, self._room, self._seed = visits, rooms[snapshot.name], snapshot._seed
        self._move = snapshot._move

    # Rooms

    @property
    def _pickups(self) -> dict[int, str]:
        return self._visits[self._room].pickups

    def _warnings(self) -> list[str]:
        """Return what looks wrong with the player's room."""
        found = self.level._warnings()
        is_unmarked = self.level._roles.marker is None and not self._start_is_given
        if is_unmarked and (other := self._atlas.with_start()) and other is not self._room:
            mend = as_flag("level", other.name)
            found.append(f"The player's start is in another level. To begin there, use {mend}.")
        return found

    def _level(self, room: Room) -> Level:
        if room not in self._levels:
            with within(self._file.path):
                shared = len(self._atlas.rooms) > 1 and not self._alone
                layout, options = self._file.read(room, self._options, shared)
                with within(f"level {room.name!r}") if layout.levels else nullcontext():
                    self._levels[room] = Level(self._file.path, layout, options)
        return self._levels[room]

    def _check_options(self) -> None:
        """A name may be of any room, but one that no room has is a mistake."""
        first = self.level
        keys = set(first._custom.unmatched)
        names = {name for source, name in first._roles.unmatched if source == AN_OPTION}
        for room in self._atlas.rooms:
            if keys or names:
                keys &= self._level(room)._custom.unmatched
                names &= {name for _, name in self._level(room)._roles.unmatched}
        if names:
            cause = f"no layer, object or value of any room is named {min(names)!r}"
            raise LevelError(f"{self._file.path}: {cause}")
        for key in sorted(keys):
            warnings.warn(f"{self._file.path}: {first._custom.warning(key)}", stacklevel=3)

    def _build(self, room: Room, start: Point | None = None) -> _Visit:
        level, seed = self._level(room), self._seed + _SEED_STEP * self._atlas.rooms.index(room)
        world, pickups = level._build(seed, start and (round(start[0]), round(start[1])))
        if self._setup is not None:
            self._setup(world, level)
        return _Visit(world, len(level._platforms) + 1, pickups)

    def _tiles(self, room: Room) -> TileMap:
        if room in self._visits:
            tiles: TileMap = self._visits[room].world.tiles
            return tiles
        if room not in self._unvisited_tiles:
            self._unvisited_tiles[room] = self._level(room)._terrain.tile_map()
        return self._unvisited_tiles[room]

    def _placement(self, tiles: TileMap, room: Room) -> Placement:
        """Return where the player, which may have changed its size, fits in a room."""
        box = self.world.get(self.player, AABB)
        return placement_on(tiles, (int(box.width), int(box.height)), self._level(room)._top_down)

    def _border(self) -> Border:
        if (room := self._room) not in self._borders:
            near = [] if self._alone else list(filter(room.touches, self._atlas.rooms))
            self._borders[room] = Border(room, near, self._tiles)
        return self._borders[room]

    def _go(self, room: Room, corner: Point | None) -> None:
        source, target = self._visits[self._room], self._visits.get(room) or self._build(room, corner)
        placement = self._placement(target.world.tiles, room)
        x, y = corner or placement.with_feet_at(self._level(room)._start_feet())
        transfer = Transfer(source.world, source.player, target.world, target.player, (x, y))

        def arrive() -> None:
            transfer.run()
            if target.world.has(target.player, Respawn):
                respawn = target.world.get(target.player, Respawn)
                respawn.x, respawn.y = placement.ground_near(*middle((x, y, *placement.size))) or (x, y)
            self._visits[room], self._room, self._move = target, room, None

        try:
            arrive()
        except (KeyboardInterrupt, SystemExit):  # the player may be in neither room
            for visit in source, target:
                internals(visit.world).schedule.recover()
            arrive()
            raise
        finally:
            if self._on_enter is not None and self._room is room:
                self._on_enter(self)


def _read_move(before: Any, room: str | None, corner: Any) -> _Move:
    name = "a place in move"
    return _Move(_point(name, before), room, None if corner is None else _point(name, corner))


def _point(name: str, pair: Any) -> Point:
    x, y = (_checks.coordinate(name, one) for one in _checks.pair(name, pair))
    return x, y


class OneRoom(Rooms):
    """A level played without its neighbors, which need not even be sound."""

    _alone = True
