"""A loaded level, and the worlds built from it."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..components import _checks
from ..components.scenery import Scenery
from ..components.tilemap import TileMap
from ..world import World
from ._files import locate, parse_json, read_bytes, use
from ._geometry import Box, Outline, Point, corners
from ._model import Atlas, Layout, Room, plain
from ._report import describe_contents, describe_roles, find_warnings
from ._values import Record, within
from .assembly import cells
from .assembly.art import scenery_of, set_depths
from .assembly.cells import LevelCell
from .assembly.entities import PlayerSetup, find_pickups, find_platforms
from .assembly.materials import WATER, Materials, find_materials
from .assembly.objects import CustomObjects, Maker
from .assembly.placement import Place, placement_on
from .assembly.terrain import build_terrain
from .ldtk.projects import LdtkProject
from .roles.options import AN_OPTION, SETTINGS_FILE, Options, read_settings
from .roles.shapes import assign_roles
from .roles.words import GOAL, MOVING, SPAWN
from .tiled.maps import LoneMap, TiledWorld
from .tiled.records import parse_record

_GRAVITY = 900.0  # px/s² where tiles are 16 px tall

LayerNames = str | Sequence[str] | None


def load_level(
    path: str | os.PathLike[str],
    *,
    level: str | int | None = None,
    solid: LayerNames = None,
    one_way: LayerNames = None,
    ladder: LayerNames = None,
    hazard: LayerNames = None,
    coin: LayerNames = None,
    goal: LayerNames = None,
    moving_platform: LayerNames = None,
    decoration: LayerNames = None,
    spawn: str | Sequence[float] | None = None,
    player_scale: float | None = None,
    objects: Mapping[str, Maker] | None = None,
    materials: bool | None = None,
    top_down: bool | None = None,
) -> "Level":
    """Read a Tiled map, or the `level` of an LDtk project or a Tiled world, or raise `LevelError`.

    `solid` to `moving_platform` name the layers, objects, IntGrid values or tile ids that have that role,
    in place of the guess or, with a + before the name, as well. `decoration` names what has no role.
    `spawn` is the (x, y) of the player's feet, or an object's name. `player_scale` multiplies the player's
    size and speeds. `objects` maps an object's class or name to a dataclass, which is filled from its
    properties, or to a `function(world, obj)`, which each build calls with a `LevelObject`. With `materials`,
    what is named as water, ice, mud or a spring acts as one. A `top_down` level is seen from above.
    """
    given: dict[str, Any] = {"solid": solid, "one_way": one_way, "ladder": ladder, "hazard": hazard}
    given |= {"coin": coin, "goal": goal, "moving_platform": moving_platform, "decoration": decoration}
    given |= {"spawn": spawn, "player_scale": player_scale, "objects": objects, "materials": materials}
    given["top_down"] = top_down
    with within(os.fspath(path)):
        file = LevelFile(Path(path))
        loaded = Level(file.path, *file.read(file.atlas.choose(level), given, shared=False))
    for key in sorted(loaded._custom.unmatched):
        warnings.warn(f"{os.fspath(path)}: {loaded._custom.warning(key)}", stacklevel=2)
    return loaded


class LevelFile:
    """A file of any kind that has been parsed, with the settings that are kept beside it."""

    # The LDtk project that was read last, so that loading its levels one by one parses it once.
    _latest: tuple[bytes, Record] | None = None

    def __init__(self, path: Path) -> None:
        self.path = self._main = path
        self.atlas: Atlas
        if path.suffix.lower() == ".world":
            self.atlas = TiledWorld(path)
        elif path.suffix.lower() == ".ldtkl":
            self._main, level = _project_of(path), str(parse_json(read_bytes(path))["iid"])
            self.atlas = LdtkProject(self._parse(self._main), self._main.parent, level)
        else:
            record = self._parse(path)
            is_ldtk = "defs" in record or path.suffix.lower() == ".ldtk"
            self.atlas = LdtkProject(record, path.parent) if is_ldtk else LoneMap(path, record)
        self._settings = read_settings(self._main.parent)

    def read(self, room: Room, given: Mapping[str, Any], shared: bool) -> tuple[Layout, Options]:
        """With `shared`, the options are for all rooms, and may name what this one lacks."""
        layout, options = self.atlas.read(room), Options()
        tables = "", self._main.stem, self._main.name, room.name.rpartition(".")[0], room.name
        for name in dict.fromkeys(map(plain, tables)):
            options.add(self._settings.get(name, {}), SETTINGS_FILE, shared=True)
        options.add(given, AN_OPTION, shared)
        return layout, options

    @classmethod
    def _parse(cls, path: Path) -> Record:
        data, latest = read_bytes(path), cls._latest
        if latest and latest[0] == data:  # a file's times are too coarse to go by
            return latest[1]
        record = parse_json(data) if path.suffix.lower() == ".ldtk" else parse_record(data)
        if "defs" in record:
            cls._latest = data, record
        return record


def _project_of(level: Path) -> Path:
    """LDtk's separate level files lie in a folder that is named after their project."""
    folder = level.absolute().parent
    for suffix in (".ldtk", ".json"):
        if (file := use(locate(folder.parent, folder.name + suffix))).is_file():
            return file
    raise ValueError(f"a level file needs its project, {folder.name}.ldtk, beside its folder")


class Level:
    """A level that has been read and understood. `load_level` makes one."""

    def __init__(self, path: Path, layout: Layout, options: Options) -> None:
        self.path, self._layout, self._top_down = path, layout, options.top_down
        self._custom = CustomObjects(layout, options.objects)
        self._roles = roles = assign_roles(layout, options, self._custom.makers)
        self._player = PlayerSetup(roles, options)
        self._materials = find_materials(roles, self._player.scale) if options.materials else Materials()
        set_depths(roles)
        self._pickups = find_pickups(roles)
        self._platforms = find_platforms(roles, self._materials.objects)
        self._terrain = build_terrain(roles, self._materials)
        self._start: tuple[Place, str] | None = None

    def __repr__(self) -> str:
        return f"<Level {os.fspath(self.path)!r}>"

    @property
    def goal(self) -> tuple[int, int, int, int] | None:
        """The (x, y, width, height) of the first goal, if there is one. `describe` lists them all."""
        return next((pickup.box for pickup in self._pickups if pickup.role == GOAL), None)

    @property
    def name(self) -> str:
        """Its name in its project or world, as `load_level(level=...)` takes it; or else its file's."""
        return self._layout.name if self._layout.levels else self.path.name

    @property
    def neighbors(self) -> list[str]:
        """The names of the levels that share an edge with this one."""
        return list(self._layout.neighbors)

    def cells(self, name: str) -> list[tuple[int, int]]:
        """Return each (column, row) of a layer, an IntGrid value or a tile class, in row order."""
        with within(self.path):
            return cells.find_cells(self._layout, str(name))

    def cell(self, column: int, row: int, *, layer: str | None = None) -> LevelCell:
        """Return what the editor put in a cell, in one layer or in all of them together."""
        column, row = _checks.cell("cell", (column, row))
        with within(self.path):
            return cells.read_cell(self._layout, column, row, layer)

    def set_picture(
        self,
        world: World,
        cell: Sequence[int],
        tile: str | int | LevelCell | None,
        *,
        layer: str | None = None,
    ) -> None:
        """Show another tile in a cell of one of this level's worlds, or with None nothing. This is state.

        `tile` is a class, an id or a `LevelCell`. The layer is by default the top one with a picture there.
        """
        column, row = _checks.cell("cell", cell)
        with within(self.path):
            cells.set_picture(self._layout, world, (column, row), tile, layer)

    def reset_picture(self, world: World, cell: Sequence[int], *, layer: str | None = None) -> None:
        """Undo `set_picture` for a cell, in one layer or in all."""
        column, row = _checks.cell("cell", cell)
        with within(self.path):
            cells.reset_picture(self._layout, world, (column, row), layer)

    def build(self, seed: int = 0) -> World:
        """Return a new world. Its player is the only entity with a `Character`."""
        return self._build(seed)[0]

    def describe(self) -> dict[str, Any]:
        """Return the level's size, its contents and each guess about their roles, as JSON-ready data."""
        (x, y), source = self._find_start()
        roles = describe_roles(self._roles, self._pickups) | {
            "player_scale": self._player.scale,
            "moving_platforms": [platform.obj.path for platform in self._platforms],
            "spawn": {"x": x, "y": y, "source": source},
            "warnings": self._warnings(),
        }
        return describe_contents(self._layout) | {"roles": roles}

    @property
    def _has_own_objects(self) -> bool:
        """Whether `objects` has given the game's code a part in each build."""
        return bool(self._custom.makers)

    def _warnings(self) -> list[str]:
        placement = placement_on(self._terrain.tile_map(), self._player.size, self._top_down)
        return find_warnings(self._roles, placement, self._find_start(placement.tiles)[0], bool(self.goal))

    def _marks(self) -> list[tuple[str, Outline]]:
        """Return the role and the outline of all that is not in the tile map."""
        boxes: list[tuple[str, Box]] = [(pickup.role, pickup.box) for pickup in self._pickups]
        boxes += [(MOVING, platform.box) for platform in self._platforms]
        boxes += [(WATER, box) for box, _ in self._materials.pools]
        boxes.append((SPAWN, (*self._find_start()[0], *self._player.size)))
        unused = [("no role", obj.outline) for group in self._roles.unassigned().values() for obj in group]
        return unused + [(role, corners(box)) for role, box in boxes]

    def _build(self, seed: int, start: Place | None = None) -> tuple[World, dict[int, str]]:
        """Also return the role of each coin's and goal's entity. The player comes after the platforms."""
        with within(self.path):
            tiles = self._terrain.tile_map()
            gravity = _GRAVITY * tiles.tile_height * self._player.scale / 16
            world = World(tiles, gravity=gravity, seed=seed, top_down=self._top_down)
            world.scenery = replace(self._scenery, _layers=list(self._scenery._layers))
            for platform in self._platforms:
                world.spawn(*platform.components())
            world.spawn(*self._player.components(*start or self._find_start(tiles)[0]))
            pickups = {world.spawn(*one.components()): one.role for one in self._pickups}
            for zone in self._materials.zones():
                world.spawn(*zone)
        self._custom.build(world)  # outside `within`, as the game's own errors are not the file's
        return world, pickups

    @cached_property
    def _scenery(self) -> Scenery:
        entities = [self._roles.marker, *self._custom.makers, *(platform.obj for platform in self._platforms)]
        pickups = [pickup.obj or (pickup.layer, pickup.key) for pickup in self._pickups]
        return scenery_of(self._roles, [*entities, *pickups], self._materials.objects)

    def _start_feet(self) -> Point:
        (x, y), (width, height) = self._find_start()[0], self._player.size
        return x + width / 2, y + height

    def _find_start(self, tiles: TileMap | None = None) -> tuple[Place, str]:
        """It needs the tiles, so it waits for its first use."""
        if self._start is None:
            self._start = self._player.find_start(self._terrain.tile_map() if tiles is None else tiles)
        return self._start
