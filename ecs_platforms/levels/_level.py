"""A loaded level, and the worlds built from it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..components.scenery import Scenery
from ..components.tilemap import TileMap
from ..world import World
from ._errors import within
from ._model import CellLayer, Layout, place_of
from .build.art import art_layers, depths
from .build.description import describe_contents, describe_roles
from .build.objects import Hook, Hooks
from .build.platforms import find_platforms
from .build.player import Player
from .build.prizes import find_prizes
from .build.terrain import build_terrain
from .ldtk.projects import is_ldtk, read_ldtk
from .roles.assignment import Roles
from .roles.words import COIN, GOAL, HAZARD, LADDER, MOVING, ONE_WAY, SOLID, SPAWN, TERRAIN
from .tiled.maps import read_tiled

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
    spawn: str | Sequence[float] | None = None,
    player_scale: float | None = None,
    objects: Mapping[str, Hook] | None = None,
) -> "Level":
    """Read a Tiled map or the `level` of an LDtk project, or raise `LevelError`.

    `solid` to `moving_platform` name the layers, objects or IntGrid values that have that role, in
    place of the guess. `spawn` is the (x, y) of the player's feet, or an object's name.
    `player_scale` multiplies the player's size and speeds. `objects` maps an object's class or name to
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
        player = Player(layout, roles, None if isinstance(spawn, str) else spawn, player_scale)
        return Level(file, layout, roles, player, hooks)


class Level:
    """A level that has been read and understood. `load_level` makes one."""

    def __init__(self, path: Path, layout: Layout, roles: Roles, player: Player, hooks: Hooks) -> None:
        self.path = path
        self._folder = path.absolute().parent
        if path.suffix.lower() == ".ldtkl":  # its images are found from its project
            self._folder = self._folder.parent
        self._layout, self._roles, self._player, self._hooks = layout, roles, player, hooks
        self._prizes = find_prizes(layout, roles)
        self._platforms = find_platforms(layout, roles)
        self._terrain = build_terrain(layout, roles)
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

    def describe(self) -> dict[str, Any]:
        """Return the level's size, its contents and each guess about their roles, as JSON-ready data."""
        (x, y), source = self._find_start()
        roles = describe_roles(self._layout, self._roles, self._prizes) | {
            "player_scale": self._player.scale,
            "moving_platforms": [place_of(platform.layer, platform.obj) for platform in self._platforms],
            "spawn": {"x": x, "y": y, "source": source},
        }
        return describe_contents(self._layout) | {"roles": roles}

    def _build(self, seed: int) -> tuple[World, dict[int, str]]:
        """Also return the role of each coin's and goal's entity."""
        with within(self.path):
            tiles, z = self._terrain.tile_map(), depths(self._layout, self._roles)
            world = World(tiles, gravity=_GRAVITY * tiles.tile_height * self._player.scale / 16, seed=seed)
            art = art_layers(self._layout, z, self._not_scenery())
            world.scenery = Scenery(self._folder, self._layout.background, art)
            for platform in self._platforms:
                world.spawn(*platform.components(z[platform.layer]))
            world.spawn(*self._player.components(tiles, *self._find_start(tiles)[0]))
            prizes = {world.spawn(*one.components(z[one.layer])): one.role for one in self._prizes}
        self._hooks.call(world, z)  # outside `within`, as the game's own errors are not the file's
        return world, prizes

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
