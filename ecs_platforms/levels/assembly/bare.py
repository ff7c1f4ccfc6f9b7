"""The terrain that a player must see, but that has no art: it is drawn as plain shapes."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import product

from .._geometry import bounds
from .._model import Box, Layout, MapObject
from ..roles.assignment import Roles
from ..roles.cover import art_cover, center, sample, share
from ..roles.verdicts import Weight
from ..roles.words import HAZARD, LADDER, ONE_WAY, SOLID, TERRAIN, called

Cell = tuple[int, int]


def find_bare(roles: Roles, surfaces: Container[MapObject]) -> dict[Cell, frozenset[str]]:
    """Return the roles to draw in each cell. An unseen wall that was named as one is meant to be unseen."""
    layout = roles.layout
    objects = [
        one for one in roles.objects(TERRAIN) if not (one[1].placed_tile and one[1].placed_tile.tile.image)
    ]
    hidden = [
        (layer, keys)
        for layer in roles.cell_layers()
        if (not layer.visible or layer.named_values) and (keys := roles.of_tiles(layer, (HAZARD,)))
    ]
    if not (objects or hidden):
        return {}
    art, bare = art_cover(layout), defaultdict(set)
    floors = [bounds(obj.outline) for _, obj, role in objects if role in (SOLID, ONE_WAY)]
    has_images = any(
        getattr(layer, "image", None) or (layer.derived and hasattr(layer, "objects"))
        for layer in layout.layers
    )
    has_tiles = any(roles.of_tiles(layer, (SOLID,)) for layer in roles.cell_layers())
    is_sketch = not (has_images or has_tiles) and not share(art.covers(box, 0.1) for box in sample(floors))
    for _, obj, role in objects:
        wanted = (
            role in (HAZARD, LADDER)
            or is_sketch
            or (called(obj) and roles.of_object[obj].weight == Weight.SHAPE)
            or (obj in surfaces)
        )
        if wanted and not art.covers(box := bounds(obj.outline), 0.5):
            for cell in _cells(layout, box):
                bare[cell].add(role)
    for layer, keys in hidden:
        for column, row, _ in layer.places(keys):
            if (point := center(layout, layer, column, row)) not in art:
                bare[int(point[0] // layout.tile_size[0]), int(point[1] // layout.tile_size[1])].add(HAZARD)
    return {cell: frozenset(kinds) for cell, kinds in bare.items()}


def _cells(layout: Layout, box: Box) -> Iterator[Cell]:
    """What lies outside the level, such as a plane that kills what falls, is not drawn."""
    spans = []
    for start, length, side, count in zip(
        box[:2], box[2:], layout.tile_size, (layout.columns, layout.rows), strict=True
    ):
        first = math.floor(start / side)
        end = max(math.ceil((start + length) / side), first + 1)
        spans.append(
            range(max(first, 0), min(end, count)) if layout.bounded else range(first, min(end, first + 256))
        )
    return product(spans[0], spans[1])
