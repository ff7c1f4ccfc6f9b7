"""What a level is loaded with: the caller's options over a settings file's, and the parts that they name."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from .._files import read_bytes, use
from .._model import ImageLayer, Labeled, Layout, MapLayer, MapObject, TileKind, plain
from .._values import within
from .words import MOVING, NONE, PICKUPS, SPAWN, TERRAIN, Decision, Evidence, kind_of

SETTINGS_FILE, AN_OPTION = "ecs-platforms.toml", "an option"

_ROLES = {role: role for role in (*TERRAIN, *PICKUPS, MOVING)} | {"decoration": NONE}
_FILE_KEYS = {plain(key): key for key in (*_ROLES, "spawn", "player_scale", "materials", "top_down")}
_TILE_IDS = re.compile(r"tile:(?:(.+):)?\s*(\d{1,9})(?:\s*-\s*(\d{1,9}))?", re.IGNORECASE)
_OBJECT_ID = re.compile(r"object:\s*(\d{1,9})", re.IGNORECASE)


def as_flag(option: str, name: str) -> str:
    """Return an option as it is typed, in quotes that any shell takes."""
    is_plain = re.fullmatch(r"[\w+:/.,-]+", name)
    return f"--{option} {name}" if is_plain else '--{} "{}"'.format(option, re.sub(r'["$`\\!%]', " ", name))


class Override(NamedTuple):
    """One role's names. A name that begins with + adds to the guess, and any other replaces it."""

    role: str
    names: Sequence[str]
    source: str
    shared: bool  # whether it is for several levels, which need not each have every name


@dataclass(slots=True)
class Options:
    overrides: list[Override] = field(default_factory=list)
    spawn: Any = None  # a point, since a name is among the overrides
    player_scale: Any = None
    objects: Any = field(default_factory=dict)
    materials: bool = False
    top_down: bool = False

    def add(self, given: Mapping[str, Any], source: str, shared: bool) -> None:
        """Lay more options over these. None leaves one as it is."""
        for key, value in given.items():
            if value is None:
                continue
            if key in _ROLES:
                names = _names(key, value)
                if key != "decoration" and not (names and all(name.startswith("+") for name in names)):
                    self._drop(key)
                self.overrides.append(Override(_ROLES[key], names, source, shared))
            elif key == SPAWN:
                self._drop(SPAWN)
                self.spawn = None if isinstance(value, str) else value
                if self.spawn is None:
                    self.overrides.append(Override(SPAWN, [value], source, shared))
            elif key in ("materials", "top_down"):
                if value not in (True, False):
                    raise ValueError(f"{key} must be true or false, got {value!r:.60}")
                setattr(self, key, bool(value))
            else:
                setattr(self, key, value)

    def _drop(self, role: str) -> None:
        self.overrides = [override for override in self.overrides if override.role != role]


def _names(key: str, value: Any) -> Sequence[str]:
    names = list(value) if hasattr(value, "__iter__") and not isinstance(value, str) else [value]
    if not all(isinstance(name, str) for name in names):
        wanted = "a name or a list of names, such as 'Rock' or 'tile:7'"
        raise ValueError(f"{key} must be {wanted}, got {value!r:.60}")
    return names


def read_settings(folder: Path) -> dict[str, dict[str, Any]]:
    """Return the options in a folder's settings file, by the plain name of their table. The top has none."""
    if not use(folder / SETTINGS_FILE).exists():
        return {}
    settings: dict[str, dict[str, Any]] = {}
    with within(SETTINGS_FILE):
        tables = [("", tomllib.loads(read_bytes(folder / SETTINGS_FILE).decode("utf-8-sig")))]
        for name, table in tables:  # grows as it goes, because TOML reads [cave.tmx] as a table in a table
            tables += [(f"{name}.{key}", one) for key, one in table.items() if isinstance(one, dict)]
            with within(f"[{name[1:]}]") if name else nullcontext():
                own = {_file_key(key): one for key, one in table.items() if not isinstance(one, dict)}
                Options().add(own, SETTINGS_FILE, shared=True)  # which refuses a wrong value
            settings.setdefault(plain(name), {}).update(own)
    return settings


def _file_key(key: str) -> str:
    if plain(key) not in _FILE_KEYS:
        near = [_FILE_KEYS[one] for one in get_close_matches(plain(key), _FILE_KEYS, 1)]
        advice = f"did you mean {near[0]}?" if near else f"they are {', '.join(_FILE_KEYS.values())}"
        raise ValueError(f"{key!r} is not a choice; {advice}")
    return _FILE_KEYS[plain(key)]


@dataclass(frozen=True, slots=True)
class TileIds:
    tileset: str  # plain, or empty for any
    ids: range

    @staticmethod
    def read(text: str) -> "TileIds | None":
        """Read tile:7, tile:7-9 or tile:TILESET:7."""
        found = _TILE_IDS.fullmatch(text.strip())
        if found is None:
            return None
        return TileIds(plain(found[1] or ""), range(int(found[2]), int(found[3] or found[2]) + 1))

    def __contains__(self, tile: TileKind) -> bool:
        return tile.id is not None and tile.id in self.ids and self.tileset in ("", plain(tile.tileset))


class Matches:
    """What some overrides come to in one layout."""

    def __init__(self, layout: Layout, overrides: Sequence[Override]) -> None:
        self.replaced: set[str] = set()  # roles that are no longer guessed
        self.parts: dict[Labeled, Decision] = {}  # layers, objects, tiles and IntGrid values
        self.unmatched: list[tuple[str, str]] = []  # sources and names
        layers = [layer for layer in layout.layers if not isinstance(layer, ImageLayer)]
        literal = {layer.name for layer in layers}
        for role, names, source, shared in overrides:
            adds = [name.startswith("+") and name not in literal for name in names]
            if not (adds and all(adds)) and role != NONE:
                self.replaced.add(role)
            for name in (name[1:] if add else name for name, add in zip(names, adds, strict=True)):
                found = [] if role == SPAWN else _layers_named(layers, name)
                if parts := found or _parts_named(layout, name, tiles_too=role != SPAWN):
                    self.parts |= dict.fromkeys(parts, Decision(role, f"{source} names it", Evidence.OPTION))
                elif not shared:
                    raise _no_such(role, name, layers)
                elif plain(name) not in map(plain, layout.defined):
                    self.unmatched.append((source, name))


def _no_such(role: str, name: str, layers: Sequence[MapLayer]) -> ValueError:
    if role == SPAWN:
        return ValueError(f"spawn must be X,Y in pixels or an object's name or class, got {name!r}")
    option = "decoration" if role == NONE else role
    if TileIds.read(name) or _OBJECT_ID.fullmatch(name):
        return ValueError(f"{option}: the level does not use {name}")
    known = ", ".join(dict.fromkeys(repr(layer.name) for layer in layers))
    return ValueError(f"{option}: no layer is named {name!r}; the layers are {known}")


def _layers_named(layers: Sequence[MapLayer], name: str) -> Sequence[Labeled]:
    if TileIds.read(name) or _OBJECT_ID.fullmatch(name):
        return [layer for layer in layers if layer.name == name]
    found = [layer for layer in layers if layer.is_named(name)]
    return [layer for layer in found if not layer.derived] or found


def _parts_named(layout: Layout, name: str, tiles_too: bool) -> Sequence[Labeled]:
    objects, in_cells = layout.objects, [(s, tile) for s in layout.cell_layers for tile in s.tiles.values()]
    tiles = [obj.tile for obj in objects if obj.tile] + [tile for _, tile in in_cells if tiles_too]
    if ids := TileIds.read(name):
        return [tile for tile in tiles if tile in ids]
    if number := _OBJECT_ID.fullmatch(name):
        return [obj for obj in objects if obj.id == int(number[1])]
    if not (key := plain(name)):
        return []
    labels: list[Labeled] = [*objects, *tiles]
    return [label for label in labels if key in (plain(label.name), plain(label.kind))] or [
        *(obj for obj in objects if key in _other_names(obj)),
        *(tile for tile in tiles if key in map(plain, tile.tags)),
        *(tile for s, tile in in_cells if (own := tile.name or tile.kind) and plain(s.name + own) == key),
    ]


def _other_names(obj: MapObject) -> set[str]:
    """Return its `type` property, and the Layer/Name forms that `info` prints."""
    own = {plain(text) for label in obj.labels for text in (label.name, label.kind, kind_of(obj))} - {""}
    return own | {plain(obj.layer.name) + name for name in own or {str(obj.id)}}
