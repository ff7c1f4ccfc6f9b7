"""A loaded level, and the worlds built from it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..components.scenery import Layer, Scenery
from ..components.tilemap import TileMap
from ..world import World
from ._art import art_layers, depths
from ._errors import within
from ._geometry import bounds
from ._ldtk import is_ldtk, read_ldtk
from ._model import CellSheet, Layout, Point, Sheet, Thing, ThingSheet
from ._objects import Hook, Hooks
from ._platforms import Platform, read_platform
from ._player import guess_scale, leftmost_ground, player_components, player_size, start_at
from ._prizes import find_prizes
from ._roles import Roles
from ._terrain import build_terrain
from ._tiled import read_tiled
from ._values import number
from ._words import COIN, GOAL, HAZARD, LADDER, MOVING, ONE_WAY, PRIZES, SOLID, SPAWN, TERRAIN, settings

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
    spawn: str | Sequence[float] | None = None,
    player_scale: float | None = None,
    objects: Mapping[str, Hook] | None = None,
) -> "Level":
    """Read a Tiled map or the `level` of an LDtk project, or raise `LevelError`.

    `solid` to `moving_platform` name the layers, objects or IntGrid values that have that role, in
    place of the guess. `spawn` is the (x, y) of the player's feet, or an object's name.
    `player_scale` multiplies the player's size and speeds.
    `objects` maps an object's class or name to
    a `function(world, obj)`, which each build calls with a `LevelObject` to make what it stands for.
    """
    given = {SOLID: solid, ONE_WAY: one_way, LADDER: ladder, HAZARD: hazard, COIN: coin, GOAL: goal}
    given |= {MOVING: moving_platform, SPAWN: spawn if isinstance(spawn, str) else None}
    chosen = {
        role: [names] if isinstance(names, str) else names
        for role, names in given.items()
        if names is not None
    }
    with within(os.fspath(path)):
        file = Path(path)
        if is_ldtk(file):
            layout = read_ldtk(file, level)
        elif level is not None:
            raise ValueError(f"level={level!r} chooses from an LDtk project, but a Tiled map is one level")
        else:
            layout = read_tiled(file)
        hooks = Hooks(layout, {} if objects is None else objects)
        roles = Roles(layout, chosen, hooks.claimed)
        return Level(file, layout, roles, None if isinstance(spawn, str) else spawn, hooks, player_scale)


class Level:
    """A level that has been read and understood. `load_level` makes one."""

    def __init__(
        self,
        path: Path,
        layout: Layout,
        roles: Roles,
        spawn: Sequence[float] | None,
        hooks: Hooks,
        scale: float | None,
    ) -> None:
        self.path = path
        self._hooks = hooks
        self._folder = path.absolute().parent
        if path.suffix.lower() == ".ldtkl":  # its images are found from its project
            self._folder = self._folder.parent
        self._layout, self._roles = layout, roles
        self._terrain = build_terrain(layout, roles)
        self._platforms = self._read_platforms()
        self._prizes = find_prizes(layout, roles)
        self._marker = roles.spawn()
        self._scale = self._find_scale(scale)
        self._feet = None if spawn is None else _feet(spawn)
        self._start: tuple[tuple[int, int], str] | None = None

    def __repr__(self) -> str:
        return f"<Level {os.fspath(self.path)!r}>"

    @property
    def goal(self) -> tuple[int, int, int, int] | None:
        """The (x, y, width, height) of the first goal, if there is one. `describe` lists them all."""
        return next((prize.box for prize in self._prizes if prize.role == GOAL), None)

    def build(self, seed: int = 0) -> World:
        """Return a new world. Its player is the only entity with a `Character`."""
        return self._build(seed)[0]

    def _build(self, seed: int) -> tuple[World, dict[int, str]]:
        """Also return the role of each coin's and goal's entity."""
        with within(self.path):
            tiles = self._terrain.tile_map()
            world = World(tiles, gravity=900.0 * tiles.tile_height * self._scale / 16, seed=seed)
            z = depths(self._layout, self._roles)
            world.scenery = Scenery(self._folder, self._layout.background, self._art(z))
            for sheet, platform in self._platforms:
                world.spawn(*platform.components(z[sheet]))
            world.spawn(*player_components(tiles, self._scale, *self._find_start(tiles)[0]))
            prizes = {world.spawn(*one.components(z[one.sheet])): one.role for one in self._prizes}
        self._hooks.call(world, z)  # outside `within`, as the game's own errors are not the file's
        return world, prizes

    def _art(self, z: Mapping[Sheet, float]) -> list[Layer]:
        """Return the pictures of all that does not become an entity, each layer on its own grid."""
        entities = {platform.thing for _, platform in self._platforms} | self._hooks.claimed.keys()
        entities.update(prize.thing for prize in self._prizes if prize.thing)
        entities.update(self._marker[1:] if self._marker else ())
        layers = []
        for sheet in self._layout.sheets:
            shown, size = sheet, self._layout.tile_size
            if isinstance(sheet, CellSheet):
                roles, size = self._roles.of_tiles(sheet), sheet.cell_size or size
                if taken := {key for key, role in roles.items() if role in PRIZES}:
                    stamps = {key: stamp for key, stamp in sheet.stamps.items() if key not in taken}
                    shown = replace(
                        sheet, stamps=stamps, cells=[0 if key in taken else key for key in sheet.cells]
                    )
            layers += art_layers(
                replace(self._layout, sheets=[shown], tile_size=size), {shown: z[sheet]}, entities
            )
        return layers

    def describe(self) -> dict[str, Any]:
        """Return the level's size, its contents and each guess about their roles, as JSON-ready data."""
        layout = self._layout
        layers: dict[str, int] = {}
        grids = {sheet.name for sheet in layout.sheets if isinstance(sheet, CellSheet) and sheet.named_values}
        for sheet in layout.sheets:
            if isinstance(sheet, CellSheet) and not (sheet.derived and sheet.name in grids):
                layers[sheet.name] = layers.get(sheet.name, 0) + len(sheet.cells) - sheet.cells.count(0)
        found = [pair for sheet in layout.sheets for pair in self._roles_in(sheet)]
        roles: dict[str, object] = {
            role: list(dict.fromkeys(name for name, own in found if own == role))
            for role in (*TERRAIN, *PRIZES)
        }
        if grids:
            roles["values"] = {
                f"{sheet.name}/{stamp.tile.name}": self._roles.of_tiles(sheet).get(key)
                for sheet in layout.sheets
                if isinstance(sheet, CellSheet) and sheet.named_values
                for key, stamp in sorted(sheet.stamps.items())
            }
        roles["coins"] = sum(prize.role == COIN for prize in self._prizes)
        roles["goals"] = [
            {
                **dict(zip(("x", "y", "width", "height"), prize.box, strict=True)),
                "source": _label(prize.sheet, prize.thing) if prize.thing else prize.sheet.name,
            }
            for prize in self._prizes
            if prize.role == GOAL
        ]
        roles["player_scale"] = self._scale
        roles["moving_platforms"] = [_label(sheet, platform.thing) for sheet, platform in self._platforms]
        (x, y), source = self._find_start()
        roles["spawn"] = {"x": x, "y": y, "source": source}
        return {
            **({"level": layout.name, "levels": list(layout.levels)} if layout.levels else {}),
            "width": layout.columns,
            "height": layout.rows,
            "tile_width": layout.tile_size[0],
            "tile_height": layout.tile_size[1],
            "layers": layers,
            "objects": sum(
                len(sheet.things)
                for sheet in layout.sheets
                if isinstance(sheet, ThingSheet) and not sheet.derived
            ),
            "roles": roles,
        }

    def _roles_in(self, sheet: Sheet) -> set[tuple[str, str | None]]:
        if isinstance(sheet, ThingSheet):
            return {(sheet.name, self._roles.of_thing(sheet, thing)) for thing in sheet.things}
        roles = self._roles.of_tiles(sheet) if isinstance(sheet, CellSheet) else {}
        return {(sheet.name, role) for role in roles.values()}

    def _find_scale(self, given: object) -> float:
        marker = self._marker[1] if self._marker else None
        if given is None:
            stated = settings(marker, self._layout) if marker else settings(self._layout)
            given = stated.get("playerscale", guess_scale(marker, self._layout.tile_size[1]))
        scale = number("player_scale", given)
        if not 1 / 16 <= scale <= 16:
            raise ValueError(f"player_scale must be from 1/16 to 16, got {given!r}")
        return scale

    def _read_platforms(self) -> list[tuple[Sheet, Platform]]:
        platforms: list[tuple[Sheet, Platform]] = []
        for sheet in self._layout.sheets:
            if isinstance(sheet, ThingSheet):
                for thing in sheet.things:
                    if self._roles.of_thing(sheet, thing) == MOVING and thing.form != "point":
                        with within(f"layer {sheet.name!r}: object {thing.id}"):
                            platforms.append((sheet, read_platform(self._layout, sheet, thing)))
        return platforms

    def _find_start(self, tiles: TileMap | None = None) -> tuple[tuple[int, int], str]:
        """Return the player's top-left and its source. It needs the tiles, so it waits for its first use."""
        if self._start is None:
            self._start = self._search_start(self._terrain.tile_map() if tiles is None else tiles)
        return self._start

    def _search_start(self, tiles: TileMap) -> tuple[tuple[int, int], str]:
        size = player_size(tiles, self._scale)
        if self._feet:
            return start_at(tiles, size, self._feet), "given"
        if self._marker:
            x, y, width, height = bounds(self._marker[1].outline)
            return start_at(tiles, size, (x + width / 2, y + height)), _label(*self._marker)
        if painted := self._roles.spawn_cell():
            sheet, column, row = painted
            width, height = sheet.cell_size or self._layout.tile_size
            feet = sheet.offset[0] + (column + 0.5) * width, sheet.offset[1] + (row + 1) * height
            return start_at(tiles, size, feet), sheet.name
        if ground := leftmost_ground(tiles, size):
            return ground, "leftmost ground"
        return (tiles.bounds[0] + size[0], tiles.bounds[1]), "no ground"


def _feet(spawn: Sequence[float]) -> Point:
    if len(spawn) != 2:
        raise ValueError(f"spawn must be (x, y), got {spawn!r}")
    return number("spawn", spawn[0]), number("spawn", spawn[1])


def _label(sheet: Sheet, thing: Thing) -> str:
    return f"{sheet.name}/{thing.name or thing.kind or thing.id}"
