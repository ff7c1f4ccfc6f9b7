"""The companion demo's scenery: Lamplighter's pictures, laid over a map of text."""

from ecs_platforms.components.scenery import Decal, DecalLayer, Layer, Picture, TileLayer

BACKDROPS = ("sky", "clouds", "peaks", "ridge", "forest")
PLANTS = [  # the image, its area, and its top-left
    ("tree.png", (0, 0, 64, 80), 0, 32),
    ("tree.png", (64, 0, 64, 80), 572, 16),
    ("bush.png", (0, 0, 36, 18), 270, 94),
    ("bush.png", (36, 0, 36, 18), 286, 238),
    ("bush.png", (0, 0, 36, 18), 0, 286),
    ("bush.png", (36, 0, 36, 18), 484, 286),
]
# Places in tiles.png, which is eight tiles wide.
EARTH, STONE, PLANK, LADDER, WAVE, WATER, GRASS = 0, 8, 36, 38, 40, 42, 48


def layers(rows: list[str]) -> list[Layer]:
    decals = [Decal(Picture(f"{name}.png", None, (640, 320)), 0, 16) for name in BACKDROPS]
    decals.insert(0, Decal(Picture("sky.png", (0, 0, 640, 16), (640, 16)), 0, 0))
    decals += [Decal(Picture(path, area, area[2:]), x, y) for path, area, x, y in PLANTS]
    cells = [_tile(rows, column, row) + 1 for row in range(len(rows)) for column in range(len(rows[0]))]
    pictures = {
        index + 1: Picture("tiles.png", (16 * (index % 8), 16 * (index // 8), 16, 16), (16, 16))
        for index in range(52)
    }
    ground = TileLayer(
        name="Ground",
        z=-1,
        columns=len(rows[0]),
        rows=len(rows),
        origin=(0, 0),
        tile_size=(16, 16),
        cells=cells,
        pictures=pictures,
    )
    return [DecalLayer(name="Backdrop", z=-2, decals=decals), ground]


def _tile(rows: list[str], column: int, row: int) -> int:
    """Return a cell's place in the sheet, or -1."""

    def at(across: int, down: int) -> str:
        line = rows[max(0, min(row + down, len(rows) - 1))]
        return line[max(0, min(column + across, len(line) - 1))]

    mark = at(0, 0)
    if mark in "G#":
        open_sides = (at(0, -1) != mark) + 2 * (at(-1, 0) != mark) + 4 * (at(1, 0) != mark)
        return (EARTH if mark == "G" else STONE) + open_sides
    if mark == "~":
        return WAVE if at(0, -1) != mark else WAVE + 1 if at(0, -2) != mark else WATER
    if mark == "." and at(0, 1) == "G":
        return GRASS + column % 4
    return {"-": PLANK, "H": LADDER}.get(mark, -1)
