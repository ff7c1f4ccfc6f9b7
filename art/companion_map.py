"""The companion demo's scenery, laid over its map of text."""

from tiled import Cells, Map, with_edges

from ecs_platforms.demos.companion import LEVEL

BACKDROPS = ("sky", "clouds", "peaks", "ridge", "forest")
TREES = ((2, 7), (37.75, 6))
BUSHES = ((18, 7), (19, 16), (1.125, 19), (31.375, 19))


def marked(rows: list[str], names: dict[str, str]) -> Cells:
    return {(x, y): names[mark] for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in names}


def write_map() -> None:
    rows = LEVEL.split()
    level = Map(len(rows[0]), len(rows))
    for name in BACKDROPS:
        level.backdrop(name, offsety=16)
    level.layer("objectgroup", "Trees")
    for name, places in (("tree", TREES), ("bush", BUSHES)):
        for index, (column, row) in enumerate(places):
            level.put(name, column, row, index % 2)
    ground = marked(rows, {"G": "earth", "#": "stone"})
    level.tiles("Terrain", with_edges(ground, len(rows)) | marked(rows, {"-": "plank", "H": "ladder"}))
    lawns = [(x, y) for (x, y), name in ground.items() if name == "earth" and rows[y - 1][x] == "."]
    level.tiles("Details", {(x, y - 1): f"tuft{x % 4}" for x, y in lawns})
    sea = marked(rows, {"~": "water"})
    surface = min(y for _, y in sea)
    level.tiles("Sea", {(x, y): ("waves", "water", "deep")[y - surface] for x, y in sea})
    level.write("companion.tmx")
