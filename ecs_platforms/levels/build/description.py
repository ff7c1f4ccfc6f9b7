"""A level's contents and the guesses about them, as JSON-ready data."""

from collections.abc import Sequence
from typing import Any

from .._model import CellLayer, Layer, Layout, place_of
from ..roles.assignment import Roles
from ..roles.words import COIN, GOAL, PRIZES, TERRAIN
from .prizes import Prize

_LISTED = (*TERRAIN, *PRIZES)


def describe_contents(layout: Layout) -> dict[str, Any]:
    layers = [layer for layer in layout.layers if isinstance(layer, CellLayer)]
    grids = {layer.name for layer in layers if layer.named_values}
    filled: dict[str, int] = {}
    for layer in layers:
        if not (layer.derived and layer.name in grids):  # an IntGrid counts its values, not its auto-tiles
            filled[layer.name] = filled.get(layer.name, 0) + len(layer.cells) - layer.cells.count(0)
    return {
        **({"level": layout.name, "levels": list(layout.levels)} if layout.levels else {}),
        "width": layout.columns,
        "height": layout.rows,
        "tile_width": layout.tile_size[0],
        "tile_height": layout.tile_size[1],
        "layers": filled,
        "objects": sum(not layer.derived for layer, _ in layout.objects()),
    }


def describe_roles(layout: Layout, roles: Roles, prizes: Sequence[Prize]) -> dict[str, Any]:
    held: set[tuple[Layer, str]] = {(layer, role) for layer, _, role in roles.objects(_LISTED)}
    layers = [layer for layer in layout.layers if isinstance(layer, CellLayer)]
    held.update((layer, role) for layer in layers for role in roles.of_tiles(layer, _LISTED).values())
    facts: dict[str, Any] = {
        role: list(dict.fromkeys(layer.name for layer in layout.layers if (layer, role) in held))
        for role in _LISTED
    }
    for grid in (layer for layer in layers if layer.named_values):
        values, found = facts.setdefault("values", {}), roles.of_tiles(grid, _LISTED)
        for key, placed_tile in sorted(grid.placed_tiles.items()):
            values[f"{grid.name}/{placed_tile.tile.name}"] = found.get(key)
    facts["coins"] = sum(prize.role == COIN for prize in prizes)
    facts["goals"] = [
        dict(
            zip(("x", "y", "width", "height"), prize.box, strict=True),
            source=place_of(prize.layer, prize.obj),
        )
        for prize in prizes
        if prize.role == GOAL
    ]
    return facts
