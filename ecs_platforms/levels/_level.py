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
from ._errors import within
from ._geometry import corners
from ._model import Box, CellLayer, Layout, Outline, place_of
from ._opening import Source
from ._options import Options
from .assembly import cells
from .assembly.art import art_layers, blank_layers, depths
from .assembly.bare import find_bare
from .assembly.cells import LevelCell
from .assembly.description import describe_contents, describe_roles
from .assembly.doubts import find_doubts
from .assembly.footing import Footing
from .assembly.materials import Materials, find_materials
from .assembly.objects import Hooks, Maker
from .assembly.platforms import find_platforms
from .assembly.player import Player
from .assembly.prizes import find_prizes
from .assembly.terrain import build_terrain
from .roles.judging import judge
from .roles.materials import WATER
from .roles.unclaimed import unclaimed_groups
from .roles.words import GOAL, MOVING, SPAWN, TERRAIN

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
        source = Source(Path(path))
        loaded = Level(source.path, *source.read(source.atlas.choose(level), given, shared=False))
    for key in sorted(loaded._hooks.unmatched):
        warnings.warn(f"{os.fspath(path)}: {loaded._hooks.warning(key)}", stacklevel=2)
    return loaded


class Level:
    """A level that has been read and understood. `load_level` makes one."""

    def __init__(self, path: Path, layout: Layout, options: Options) -> None:
        self.path, self._layout, settings = path, layout, options.settings
        self._hooks = Hooks(layout, settings.get("objects", {}))
        self._top_down = bool(settings.get("top_down"))
        self._roles = roles = judge(layout, options.choices, self._hooks.claimed, self._top_down)
        self._player = Player(
            layout, roles, settings.get("spawn"), settings.get("player_scale"), self._top_down
        )
        self._materials = (
            find_materials(roles, self._player.scale) if settings.get("materials") else Materials()
        )
        self._prizes = find_prizes(layout, roles)
        self._platforms = find_platforms(layout, roles, self._materials.objects)
        self._terrain = build_terrain(layout, roles, self._materials)
        self._start: tuple[tuple[int, int], str] | None = None

    def __repr__(self) -> str:
        return f"<Level {os.fspath(self.path)!r}>"

    @property
    def goal(self) -> tuple[int, int, int, int] | None:
        """The (x, y, width, height) of the first goal, if there is one. `describe` lists them all."""
        return next((prize.box for prize in self._prizes if prize.role == GOAL), None)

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
        roles = describe_roles(self._layout, self._roles, self._prizes) | {
            "player_scale": self._player.scale,
            "moving_platforms": [place_of(platform.layer, platform.obj) for platform in self._platforms],
            "spawn": {"x": x, "y": y, "source": source},
            "warnings": self._doubts(),
        }
        return describe_contents(self._layout) | {"roles": roles}

    @property
    def _player_entity(self) -> int:
        """A build makes the platforms first, and then the player."""
        return len(self._platforms) + 1

    def _start_for(self, footing: Footing) -> tuple[int, int]:
        """Return the start of a player that may have changed its size."""
        (x, y), (width, height) = self._find_start()[0], self._player.footing(footing.tiles).size
        return footing.with_feet_at((x + width / 2, y + height))

    @property
    def _has_own_objects(self) -> bool:
        """Whether `objects` has given the game's code a part in each build."""
        return bool(self._hooks.claimed)

    def _doubts(self) -> list[str]:
        tiles = self._terrain.tile_map()
        start, footing = self._find_start(tiles)[0], self._player.footing(tiles)
        return find_doubts(self._roles, footing, start, self.goal is not None, bool(self._platforms))

    def _marks(self) -> list[tuple[str, Outline]]:
        """Return the role and the outline of all that is not in the tile map."""
        (x, y), size = self._find_start()[0], self._player.footing(self._terrain.tile_map()).size
        boxes: list[tuple[str, Box]] = [(prize.role, prize.box) for prize in self._prizes]
        boxes += [(MOVING, platform.box) for platform in self._platforms]
        boxes += [*((WATER, box) for box, _ in self._materials.pools), (SPAWN, (x, y, *size))]
        unused = [obj for group in unclaimed_groups(self._roles).values() for obj in group]
        return [*(("no role", obj.outline) for obj in unused), *((role, corners(box)) for role, box in boxes)]

    def _build(self, seed: int, start: tuple[int, int] | None = None) -> tuple[World, dict[int, str]]:
        """Also return the role of each coin's and goal's entity."""
        with within(self.path):
            tiles, z = self._terrain.tile_map(), depths(self._layout, self._roles)
            gravity = _GRAVITY * tiles.tile_height * self._player.scale / 16
            world = World(tiles, gravity=gravity, seed=seed, top_down=self._top_down)
            world.scenery = self._scenery()
            for platform in self._platforms:
                world.spawn(*platform.components(z[platform.layer]))
            world.spawn(*self._player.components(tiles, *start or self._find_start(tiles)[0]))
            prizes = {world.spawn(*one.components(z[one.layer])): one.role for one in self._prizes}
            for zone in self._materials.zones():
                world.spawn(*zone)
        self._hooks.call(world, z)  # outside `within`, as the game's own errors are not the file's
        return world, prizes

    def _scenery(self) -> Scenery:
        return replace(self._art, _layers=list(self._art._layers))

    @cached_property
    def _art(self) -> Scenery:
        layout, roles, z = self._layout, self._roles, depths(self._layout, self._roles)
        ground = {layer.name for layer in roles.cell_layers() if roles.of_tiles(layer, TERRAIN)}
        art = art_layers(layout, z, self._not_scenery(), {s for s in layout.layers if s.name in ground})
        return Scenery(
            layout.folder,
            layout.background,
            art,
            find_bare(roles, self._materials.objects) if art else {},
            blank_layers(layout, z),
        )

    def _not_scenery(self) -> set[object]:
        """Return the objects, and the tiles of each layer, that are not scenery."""
        hidden: set[object] = {
            self._player.marker,
            *self._hooks.claimed,
            *(platform.obj for platform in self._platforms),
            *(prize.obj or (prize.layer, prize.placed_tile) for prize in self._prizes),
        }
        for layer in self._layout.layers:
            if isinstance(layer, CellLayer) and layer.named_values:  # a value that is not terrain is a marker
                terrain = self._roles.of_tiles(layer, TERRAIN)
                hidden.update(
                    (layer, placed_tile)
                    for key, placed_tile in layer.placed_tiles.items()
                    if key not in terrain
                )
        return hidden

    def _find_start(self, tiles: TileMap | None = None) -> tuple[tuple[int, int], str]:
        """It needs the tiles, so it waits for its first use."""
        if self._start is None:
            self._start = self._player.find_start(self._terrain.tile_map() if tiles is None else tiles)
        return self._start
