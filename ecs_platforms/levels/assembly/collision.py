"""The outlines with which tiles and objects collide."""

from .._geometry import UNIT, area, bands, flipped, mapped
from .._model import MapObject, Outline, PlacedTile
from ..roles.words import SOLID, TERRAIN, marked_role

Piece = tuple[str, Outline]  # a role, and a polygon in a unit cell

_SNAP = 1 / 16  # of a tile: a corner drawn this near to an edge was meant to be on it
_LINE_THICKNESS = 1 / 4  # of a tile


def object_outlines(obj: MapObject, tile_height: int, hollow: bool = False) -> list[Outline]:
    if hollow:
        return bands(obj.outline + obj.outline[:1], tile_height * _LINE_THICKNESS)
    if obj.placed_tile:
        return [mapped(outline, obj.outline) for _, outline in tile_pieces(obj.placed_tile, SOLID)]
    if obj.form == "polyline" or not area(obj.outline):
        return bands(obj.outline, tile_height * _LINE_THICKNESS)
    return [obj.outline]


def tile_pieces(placed_tile: PlacedTile, role: str) -> list[Piece]:
    """Return a tile's collision shapes in a unit square, or else its whole box."""
    width, height = max(placed_tile.tile.size[0], 1), max(placed_tile.tile.size[1], 1)
    result: list[Piece] = []
    for shape in placed_tile.tile.shapes:
        if shape.form in ("point", "text"):
            continue
        unit = tuple((x / width, y / height) for x, y in shape.outline)
        snapped = tuple((_snap(u), _snap(v)) for u, v in unit)
        vanishes = area(snapped) < area(unit) / 2
        outline = flipped(unit if vanishes else snapped, placed_tile)
        own = marked if (marked := marked_role(shape)) and marked in TERRAIN else role
        if shape.form == "polyline" and (len(outline) < 4 or outline[0] != outline[-1]):
            line = tuple((u * width, v * height) for u, v in outline)
            for band in bands(line, height * _LINE_THICKNESS):
                result.append((own, tuple((x / width, y / height) for x, y in band)))
        else:
            result.append((own, outline))
    return result or [(role, UNIT)]


def _snap(value: float) -> float:
    return 0.0 if abs(value) <= _SNAP else 1.0 if abs(value - 1) <= _SNAP else value
