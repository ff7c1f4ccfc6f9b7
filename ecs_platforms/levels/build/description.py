"""A level's contents and the guesses about them, as JSON-ready data."""

from collections.abc import Sequence
from typing import Any

from .._model import CellSheet, Layout, Sheet, place_of
from .prizes import Prize
from ..roles.assignment import Roles
from ..roles.words import COIN, GOAL, PRIZES, TERRAIN

_LISTED = (*TERRAIN, *PRIZES)


def describe_contents(layout: Layout) -> dict[str, Any]:
    sheets = [sheet for sheet in layout.sheets if isinstance(sheet, CellSheet)]
    grids = {sheet.name for sheet in sheets if sheet.named_values}
    filled: dict[str, int] = {}
    for sheet in sheets:
        if not (sheet.derived and sheet.name in grids):  # an IntGrid counts its values, not its auto-tiles
            filled[sheet.name] = filled.get(sheet.name, 0) + len(sheet.cells) - sheet.cells.count(0)
    return {
        **({"level": layout.name, "levels": list(layout.levels)} if layout.levels else {}),
        "width": layout.columns,
        "height": layout.rows,
        "tile_width": layout.tile_size[0],
        "tile_height": layout.tile_size[1],
        "layers": filled,
        "objects": sum(not sheet.derived for sheet, _ in layout.things()),
    }


def describe_roles(layout: Layout, roles: Roles, prizes: Sequence[Prize]) -> dict[str, Any]:
    held: set[tuple[Sheet, str]] = {(sheet, role) for sheet, _, role in roles.things(_LISTED)}
    sheets = [sheet for sheet in layout.sheets if isinstance(sheet, CellSheet)]
    held.update((sheet, role) for sheet in sheets for role in roles.of_tiles(sheet, _LISTED).values())
    facts: dict[str, Any] = {
        role: list(dict.fromkeys(sheet.name for sheet in layout.sheets if (sheet, role) in held))
        for role in _LISTED
    }
    for grid in (sheet for sheet in sheets if sheet.named_values):
        values, found = facts.setdefault("values", {}), roles.of_tiles(grid, _LISTED)
        for key, stamp in sorted(grid.stamps.items()):
            values[f"{grid.name}/{stamp.tile.name}"] = found.get(key)
    facts["coins"] = sum(prize.role == COIN for prize in prizes)
    facts["goals"] = [
        dict(
            zip(("x", "y", "width", "height"), prize.box, strict=True),
            source=place_of(prize.sheet, prize.thing),
        )
        for prize in prizes
        if prize.role == GOAL
    ]
    return facts
