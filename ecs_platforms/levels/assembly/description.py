"""A level's contents and the guesses about them, as JSON-ready data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from .._model import CellLayer, Layer, Layout, ObjectLayer, place_of
from ..roles.assignment import Roles
from ..roles.verdicts import Verdict
from ..roles.words import COIN, GOAL, PRIZES, TERRAIN, called
from .prizes import Prize

_LISTED = (*TERRAIN, *PRIZES)


def describe_contents(layout: Layout) -> dict[str, Any]:
    layers = [layer for layer in layout.layers if isinstance(layer, CellLayer)]
    grids = {layer.name for layer in layers if layer.named_values}
    filled: dict[str, int] = {}
    for layer in layers:
        if not (layer.derived and layer.name in grids):  # an IntGrid counts its values, not its auto-tiles
            filled[layer.name] = filled.get(layer.name, 0) + layer.filled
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
    parts = [
        {"part": part, "count": count, "role": role, "reason": reason or "nothing says what it is for"}
        for (part, role, reason), count in _parts(roles).items()
    ]
    facts["reasons"] = [part for part in parts if part["role"]]
    facts["unused"] = [part for part in parts if not part["role"]]
    return facts


def _parts(roles: Roles) -> Counter[tuple[str, str | None, str]]:
    """Count the cells or the objects that have each name and verdict."""
    counts: Counter[tuple[str, str | None, str]] = Counter()
    grids = {layer.name for layer in roles.cell_layers() if layer.named_values}
    for layer, own in roles.of_layer.items():
        members = list(_members(roles, layer)) or [("", own._replace(role=None, reason="it is empty"), 0)]
        for name, verdict, count in members:
            if verdict.role or not (layer.derived and layer.name in grids):
                counts[f"{layer.name}/{name}" if name else layer.name, verdict.role, verdict.reason] += count
    return counts


def _members(roles: Roles, layer: Layer) -> Iterator[tuple[str, Verdict, int]]:
    if isinstance(layer, ObjectLayer):
        marker = roles.marker and roles.marker[1]
        yield from ((called(obj), roles.of_object[obj], 1) for obj in layer.objects if obj is not marker)
        if marker in layer.objects and marker:
            yield called(marker), Verdict("spawn", "it is named or marked as the player's start"), 1
    elif isinstance(layer, CellLayer):
        counts = Counter(layer.cells)
        for key, verdict in roles.tiles(layer).items():
            tile = layer.placed_tiles[key].tile
            yield tile.name or tile.kind, verdict, counts[key]
