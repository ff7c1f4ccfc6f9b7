"""A loaded level, and the worlds built from it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..components.scenery import Scenery
from ..components.tilemap import TileMap
from ..world import World
from ._art import art_layers, depths
from ._errors import within
from ._geometry import bounds
from ._model import CellSheet, Layout, Sheet, Thing, ThingSheet
from ._objects import Hook, Hooks
from ._platforms import Platform, read_platform
from ._player import leftmost_ground, player_components, player_size, start_at
from ._roles import HAZARD, LADDER, MOVING, ONE_WAY, SOLID, TERRAIN, Roles
from ._terrain import build_terrain
from ._tiled import read_tiled
from ._values import number

LayerNames = str | Sequence[str] | None


def load_level(
    path: str | os.PathLike[str],
    *,
    solid: LayerNames = None,
    one_way: LayerNames = None,
    ladder: LayerNames = None,
    hazard: LayerNames = None,
    spawn: Sequence[float] | None = None,
    objects: Mapping[str, Hook] | None = None,
) -> "Level":
    """Read a Tiled map, or raise `LevelError`.

    `solid`, `one_way`, `ladder` and `hazard` name the layers that have that role, in place of the
    guess. `spawn` is the (x, y) of the player's feet. `objects` maps an object's class or name to
    a `function(world, obj)`, which each build calls with a `LevelObject` to make what it stands for.
    """
    given = {SOLID: solid, ONE_WAY: one_way, LADDER: ladder, HAZARD: hazard}
    chosen = {
        role: [names] if isinstance(names, str) else names
        for role, names in given.items()
        if names is not None
    }
    with within(os.fspath(path)):
        layout = read_tiled(Path(path))
        hooks = Hooks(layout, {} if objects is None else objects)
        return Level(Path(path), layout, Roles(layout, chosen, hooks.claimed), spawn, hooks)


class Level:
    """A level that has been read and understood. `load_level` makes one."""

    def __init__(
        self, path: Path, layout: Layout, roles: Roles, spawn: Sequence[float] | None, hooks: Hooks
    ) -> None:
        self.path = path
        self._hooks = hooks
        self._folder = path.absolute().parent
        self._layout, self._roles = layout, roles
        self._terrain = build_terrain(layout, roles)
        self._platforms = self._read_platforms()
        self._marker = roles.spawn()
        self._start, self._start_source = self._find_start(self._terrain.tile_map(), spawn)

    def __repr__(self) -> str:
        return f"<Level {os.fspath(self.path)!r}>"

    def build(self, seed: int = 0) -> World:
        """Return a new world. Its player is the only entity with a `Character`."""
        with within(self.path):
            tiles = self._terrain.tile_map()
            world = World(tiles, gravity=900.0 * tiles.tile_height / 16, seed=seed)
            z = depths(self._layout, self._roles)
            entities = {platform.thing for _, platform in self._platforms} | self._hooks.claimed.keys()
            entities.update(self._marker[1:] if self._marker else ())
            world.scenery = Scenery(
                self._folder, self._layout.background, art_layers(self._layout, z, entities)
            )
            for sheet, platform in self._platforms:
                world.spawn(*platform.components(z[sheet]))
            world.spawn(*player_components(tiles, *self._start))
        self._hooks.call(world, z)  # outside `within`, as the game's own errors are not the file's
        return world

    def describe(self) -> dict[str, Any]:
        """Return the level's size, its contents and each guess about their roles, as JSON-ready data."""
        layout = self._layout
        layers: dict[str, int] = {}
        for sheet in layout.sheets:
            if isinstance(sheet, CellSheet):
                layers[sheet.name] = layers.get(sheet.name, 0) + len(sheet.cells) - sheet.cells.count(0)
        roles: dict[str, object] = {
            role: [sheet.name for sheet in layout.sheets if role in self._roles_in(sheet)] for role in TERRAIN
        }
        roles["moving_platforms"] = [_label(sheet, platform.thing) for sheet, platform in self._platforms]
        roles["spawn"] = {"x": self._start[0], "y": self._start[1], "source": self._start_source}
        return {
            "width": layout.columns,
            "height": layout.rows,
            "tile_width": layout.tile_size[0],
            "tile_height": layout.tile_size[1],
            "layers": layers,
            "objects": sum(len(sheet.things) for sheet in layout.sheets if isinstance(sheet, ThingSheet)),
            "roles": roles,
        }

    def _roles_in(self, sheet: Sheet) -> set[str | None]:
        if isinstance(sheet, ThingSheet):
            return {self._roles.of_thing(sheet, thing) for thing in sheet.things}
        return set(self._roles.of_tiles(sheet).values()) if isinstance(sheet, CellSheet) else set()

    def _read_platforms(self) -> list[tuple[Sheet, Platform]]:
        platforms: list[tuple[Sheet, Platform]] = []
        for sheet in self._layout.sheets:
            if isinstance(sheet, ThingSheet):
                for thing in sheet.things:
                    if self._roles.of_thing(sheet, thing) == MOVING and thing.form != "point":
                        with within(f"layer {sheet.name!r}: object {thing.id}"):
                            platforms.append((sheet, read_platform(self._layout, sheet, thing)))
        return platforms

    def _find_start(self, tiles: TileMap, spawn: Sequence[float] | None) -> tuple[tuple[int, int], str]:
        if spawn is not None:
            if isinstance(spawn, str) or len(spawn) != 2:
                raise ValueError(f"spawn must be (x, y), got {spawn!r}")
            return start_at(tiles, (number("spawn", spawn[0]), number("spawn", spawn[1]))), "given"
        if self._marker:
            x, y, width, height = bounds(self._marker[1].outline)
            return start_at(tiles, (x + width / 2, y + height)), _label(*self._marker)
        if ground := leftmost_ground(tiles):
            return ground, "leftmost ground"
        return (tiles.bounds[0] + player_size(tiles)[0], tiles.bounds[1]), "no ground"


def _label(sheet: Sheet, thing: Thing) -> str:
    return f"{sheet.name}/{thing.name or thing.kind or thing.id}"
