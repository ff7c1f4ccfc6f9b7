"""Ground whose shape is not the one that it was drawn with."""

from .._geometry import area, bounds, encloses
from .._model import CellLayer, Outline
from .assignment import Roles
from .cover import sample, some_cells
from .verdicts import UNKNOWN, Verdict, Weight
from .weighing import start_point
from .words import SOLID, title

_MOST_WEIGHED = 64  # polygons, or values
_SLOPE = Verdict(SOLID, "it is named as a slope, and leans on other ground")


def find_fences(roles: Roles) -> None:
    """A polygon that fills most of the level, with the start or other ground inside, is only its border."""
    layout, solids = roles.layout, [obj for _, obj, _ in roles.objects((SOLID,))]
    whole = layout.columns * layout.rows * layout.tile_size[0] * layout.tile_size[1]
    large = [obj for obj in solids if obj.form == "polygon" and area(obj.outline) > whole / 2]
    start = start_point(roles)
    for fence in large[:_MOST_WEIGHED]:
        boxes = [bounds(obj.outline) for obj in sample(solids, 12) if obj is not fence]
        points = [start] if start else [(x + width / 2, y + height / 2) for x, y, width, height in boxes]
        if points and all(encloses(fence.outline, point) for point in points):
            roles.hollow.add(fence)


def find_slopes(roles: Roles) -> None:
    """An IntGrid value has no shape, and authors disagree on what a "left" slope is. Its place tells."""
    for layer in [one for one in roles.cell_layers() if one.named_values and not roles.is_art(one)]:
        verdicts = roles.tiles(layer)
        named = [key for key, one in layer.placed_tiles.items() if title(one.tile) & {"slope", "ramp"}]
        ground = roles.of_tiles(layer, (SOLID,)).keys() - named
        for key in named[:_MOST_WEIGHED]:
            is_guess = verdicts[key].role == SOLID and verdicts[key].weight < Weight.MARK
            if (is_guess or verdicts[key] == UNKNOWN) and (triangle := _leaning(layer, key, ground)):
                verdicts[key] = _SLOPE
                roles.slopes[layer.placed_tiles[key].tile] = triangle


def _leaning(layer: CellLayer, key: int, ground: set[int]) -> Outline:
    """Return the half of a cell that lies toward the ground."""
    cells = some_cells(layer, {key})

    def beside(right: int, down: int) -> int:
        return sum(layer.key_at(column + right, row + down) in ground for column, row in cells)

    if beside(1, 0) == beside(-1, 0):
        return ()
    x, y = float(beside(1, 0) > beside(-1, 0)), float(beside(0, 1) >= beside(0, -1))
    return (x, y), (1 - x, y), (x, 1 - y)
