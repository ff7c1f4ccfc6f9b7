"""The game's level."""

from random import Random

from tiled import Cells, Map, with_edges

COLUMNS, ROWS = 100, 20
PARALLAX = {"sky": 0.0, "clouds": 0.08, "peaks": 0.15, "ridge": 0.3, "forest": 0.5}
COINS = [
    *[(6.5, 15), (8.3, 13.5), (11, 10), (12, 10), (13, 10), (18, 12.5), (19, 11.8), (20, 12.5)],
    *[(27, 15), (28.5, 15), (30, 15), (42.7, 12), (52.5, 11), (53.5, 11), (59, 11)],
    *[(51, 5), (53, 5), (55, 5), (71, 8.2), (76, 8.2), (78, 9), (83, 7), (84.5, 7), (86, 7)],
]


def block(name: str, left: int, right: int, top: int, bottom: int = ROWS) -> Cells:
    return {(column, row): name for column in range(left, right) for row in range(top, bottom)}


def terrain() -> Cells:
    cells: Cells = {}
    for left, right, top in ((0, 1, 11), (1, 24, 16), (9, 15, 15), (10, 14, 14), (33, 44, 16), (81, 96, 8)):
        cells |= block("earth", left, right, top)
    cells |= {(8, 15): "rise", (9, 14): "rise", (14, 14): "fall", (15, 15): "fall"}
    cells |= block("stone", 44, 70, 12) | block("stone", 49, 61, 6, 8) | block("stone", 64, 67, 1, 9)
    return with_edges(cells, ROWS) | block("plank", 11, 14, 11, 12) | block("plank", 72, 75, 12, 13)


def background() -> Cells:
    cells = block("wall", 49, 61, 8, 12) | block("wall", 64, 67, 9, 12) | block("fence", 1, 4, 15, 16)
    cells |= {(column, 9): "window" for column in (53, 58)} | block("fence", 92, 96, 7, 8)
    cells |= block("merlon", 49, 56, 5, 6) | block("merlon", 64, 67, 0, 1)
    for column, top, bottom in ((11, 11, 14), (13, 11, 14), (72, 12, 15), (74, 12, 15)):
        cells |= block("post", column, column + 1, top, bottom)
    return cells


def details(ground: Cells) -> Cells:
    random = Random(2)
    lawns = [cell for cell, name in ground.items() if name in ("earth1", "earth3", "earth5")]
    cells = {
        (column, row - 1): f"tuft{random.randrange(4)}" for column, row in lawns if random.random() < 0.7
    }
    cells |= dict.fromkeys(
        [(45, 13), (49, 8), (52, 7), (57, 13), (60, 8), (64, 2), (66, 5), (68, 13)], "vine"
    )
    return cells | {(65, 3): "window"} | block("spikes", 18, 21, 15, 16) | block("ladder", 61, 62, 6, 12)


def sea() -> Cells:
    cells: Cells = {}
    for left, right, top in ((24, 33, 17), (70, 81, 14), (96, COLUMNS, 14)):
        for depth, name in enumerate(("waves", "water", "deep")):
            cells |= block(name, left, right, top + depth)
    return cells


def write_map() -> None:
    level, ground = Map(COLUMNS, ROWS), terrain()
    for name, factor in PARALLAX.items():
        level.backdrop(name, parallaxx=factor, parallaxy=0.5 + factor / 2, repeatx=1)
    level.layer("objectgroup", "Trees")
    for index, (column, row) in enumerate(((2.5, 16), (22, 16), (37, 16), (41.5, 16), (83.5, 8), (94, 8))):
        level.put("tree", column, row, index % 2)
    for index, (column, row) in enumerate(((6.5, 16), (12.5, 14), (17, 16), (39.5, 16), (86, 8))):
        level.put("bush", column, row, index % 2)
    level.tiles("Background", background())
    level.layer("objectgroup", "Machines")
    level.put("lift", 25.5, 16.5, route=level.route(25.5, 16.25, 6, 0), speed=64)
    level.put("lift", 78.5, 13, route=level.route(78.5, 12.75, 0, -4.5), speed=56)
    for column, delay in ((51, 0.7), (56, 0.9)):
        level.put("crusher", column, 9.5, route=level.route(column, 8.5, 0, 2.5), delay=delay)
    door = level.put("door", 65.5, 12, route=level.route(65.5, 10.5, 0, -2.75))
    level.put("switch", 57.5, 6, door=door)
    for column, row in ((34.5, 16), (46.5, 12), (68.5, 12)):
        level.put("lantern", column, row)
    level.put("lighthouse", 89.5, 8)
    level.tiles("Terrain", ground)
    level.tiles("Details", details(ground))
    level.layer("objectgroup", "Things")
    for column, row in COINS:
        level.put("coin", column + 0.5, row + 0.5)
    for column, row in ((39.5, 16), (63, 12), (63, 11)):
        level.put("crate", column, row)
    level.put("hero", 4.5, 16)
    level.tiles("Foreground", sea())
    level.write("game.tmx")
