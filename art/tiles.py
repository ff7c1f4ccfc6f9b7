"""The game's 16 px tiles, by name."""

from random import Random

from paint import CREAM, EARTH, GOLD, GRASS, INK, RED, SEA, STONE, WOOD, boxes, canvas, outlined
from pygame import Surface, draw, transform

TOP, LEFT, RIGHT, BOTTOM = 1, 2, 4, 8  # the sides that are open to the air


def soil(seed: int) -> Surface:
    tile, random = canvas(16, 16), Random(seed)
    tile.fill(EARTH[1])
    for left, top in ((0, 0), (8, 3), (2, 9), (9, 10)):
        x, y, width = left + random.randrange(3), top + random.randrange(3), random.randint(2, 5)
        if random.random() < 0.7:
            boxes(tile, EARTH[0], (x, y + 2, width, 1))
            boxes(tile, EARTH[2], (x, y, width, 2))
            boxes(tile, EARTH[3] if width == 5 else EARTH[2], (x + 1, y, width - 2, 1))
    return tile


def turf(tile: Surface, x: int, top: int) -> None:
    depth = (5, 6, 6, 5, 4, 4, 5, 7, 7, 6, 4, 4, 5, 6, 5, 4)[x]
    for color, length in ((EARTH[0], depth + 2), (GRASS[0], depth + 1), (GRASS[1], depth)):
        boxes(tile, color, (x, top, 1, length))
    boxes(tile, GRASS[2], (x, top, 1, depth - 2))
    boxes(tile, GRASS[3], (x, top, 1, 1))


def earth(sides: int) -> Surface:
    tile = soil(sides)
    for side, edge, inner, color in ((LEFT, 0, 1, EARTH[2]), (RIGHT, 15, 13, EARTH[3])):
        if sides & side:
            boxes(tile, color, (inner, 0, 2, 6), (inner + (side == RIGHT), 6, 1, 10), (inner, 10, 2, 3))
            boxes(tile, EARTH[0], (edge, 0, 1, 16))
    if sides & TOP:
        for x in range(16):
            turf(tile, x, 0)
    return tile


def slope(drop: int) -> Surface:
    """A rise to the right; with a `drop` of -16, the tile beneath it."""
    tile = soil(3)
    for x in range(16):
        top = 15 - x + drop
        tile.fill((0, 0, 0, 0), (x, 0, 1, max(top, 0)))
        turf(tile, x, top)
    return tile


def bricks(seed: int, mortar: str, faces: tuple[str, ...], light: str) -> Surface:
    tile, random = canvas(16, 16), Random(seed)
    tile.fill(mortar)
    for x, y in ((0, 0), (8, 0), (-4, 8), (4, 8), (12, 8)):
        boxes(tile, random.choice(faces) if 0 <= x <= 8 else faces[0], (x, y, 7, 7))
        boxes(tile, light, (x + 1, y, 5, 1))
    tile.set_at((random.randrange(1, 6), random.randrange(3, 6)), mortar)
    return tile


def stone(sides: int, seed: int = 0) -> Surface:
    tile = bricks(sides + seed, STONE[0], (STONE[1], STONE[1], "#504b76"), STONE[2])
    for side, area, color in ((LEFT, (0, 0, 1, 16), STONE[2]), (RIGHT, (15, 0, 1, 16), STONE[3])):
        if sides & side:
            boxes(tile, color, area)
    if sides & BOTTOM:
        boxes(tile, STONE[2], (0, 13, 16, 2))
        boxes(tile, INK, (0, 15, 16, 1))
    if sides & TOP:
        boxes(tile, STONE[3], (0, 0, 16, 4))
        boxes(tile, STONE[4], (0, 0, 16, 1))
        boxes(tile, STONE[0], (0, 4, 16, 1), (15, 1, 1, 3))
    return tile


def painted(*strokes: tuple[str, list[tuple[int, int, int, int]]]) -> Surface:
    tile = canvas(16, 16)
    for color, areas in strokes:
        boxes(tile, color, *areas)
    return tile


def spikes() -> Surface:
    tile = canvas(16, 16)
    for x in (1, 6, 11):
        draw.polygon(tile, STONE[3], [(x, 15), (x + 2, 7), (x + 3, 15)])
        draw.line(tile, CREAM, (x + 2, 7), (x + 3, 14))
        boxes(tile, RED[2], (x + 2, 7, 1, 2))
    return outlined(tile)


def waves() -> Surface:
    tile = canvas(16, 16)
    for x, top in enumerate((3, 3, 2, 2, 2, 3, 3, 4, 4, 5, 5, 5, 5, 4, 4, 3)):
        for color, start in ((SEA[3], top), (SEA[2], top + 1), (SEA[1], top + 5)):
            boxes(tile, color, (x, start, 1, 16))
    return tile


def tuft(seed: int, petals: str | None = None) -> Surface:
    tile, random = canvas(16, 16), Random(seed)
    for x in random.sample(range(1, 15), 7):
        draw.line(
            tile, random.choice(GRASS[1:3]), (x, 15), (x + random.randint(-1, 1), random.randint(11, 14))
        )
    for x, y in ((4, 8), (11, 10)) if petals else ():
        boxes(tile, GRASS[1], (x, y, 1, 8))
        boxes(tile, petals or CREAM, (x - 1, y, 3, 1), (x, y - 1, 1, 3))
        boxes(tile, GOLD[2], (x, y, 1, 1))
    return tile


def wall(window: bool = False) -> Surface:
    tile = bricks(1, "#241e3c", ("#2e284b", "#322c52"), "#363058")
    if window:
        boxes(tile, INK, (4, 3, 8, 12), (5, 2, 6, 1))
        boxes(tile, GOLD[1], (5, 4, 6, 10), (6, 3, 4, 1))
        boxes(tile, GOLD[2], (6, 6, 4, 8))
        boxes(tile, INK, (5, 8, 6, 1))
    return tile


def all_tiles() -> dict[str, Surface]:
    tiles = {f"earth{sides}": earth(sides) for sides in range(8)}
    tiles |= {f"stone{sides}": stone(sides) for sides in range(16)}
    tiles |= {f"soil{n}": soil(20 + n) for n in range(4)} | {f"brick{n}": stone(0, 20 + n) for n in range(4)}
    tiles |= {"rise": slope(0), "under rise": slope(-16)}
    tiles |= {f"{under}fall": transform.flip(tiles[f"{under}rise"], True, False) for under in ("", "under ")}
    rungs = [(2, y, 12, 2) for y in (1, 9)]
    return tiles | {
        "plank": painted(
            (WOOD[0], [(0, 0, 16, 6)]),
            (WOOD[2], [(0, 0, 15, 4)]),
            (WOOD[3], [(0, 0, 15, 1)]),
            (WOOD[1], [(2, 2, 1, 1), (12, 2, 1, 1), (5, 3, 5, 1)]),
        ),
        "post": painted((WOOD[0], [(6, 0, 4, 16)]), (WOOD[1], [(8, 0, 1, 11), (7, 12, 2, 4)])),
        "ladder": painted(
            (WOOD[0], [(1, 0, 3, 16), (12, 0, 3, 16), (2, 3, 12, 1), (2, 11, 12, 1)]),
            (WOOD[3], rungs),
            (WOOD[2], [(2, 0, 2, 16), (12, 0, 2, 16)]),
        ),
        "spikes": spikes(),
        "waves": waves(),
        "water": painted((SEA[1], [(0, 0, 16, 16)]), (SEA[0], [(0, 10, 16, 6), (2, 7, 9, 1), (8, 4, 5, 1)])),
        "deep": painted((SEA[0], [(0, 0, 16, 16)])),
        "wall": wall(),
        "window": wall(window=True),
        "merlon": painted(
            (STONE[0], [(2, 7, 12, 9)]), (STONE[1], [(3, 8, 10, 8)]), (STONE[3], [(2, 7, 12, 1)])
        ),
        "vine": painted(
            (GRASS[0], [(4, 0, 1, 14), (11, 0, 1, 8)]),
            (GRASS[1], [(2, 2, 2, 2), (5, 6, 2, 2), (2, 10, 2, 2), (12, 1, 2, 2), (9, 5, 2, 2)]),
        ),
        "fence": painted(
            (WOOD[0], [(0, 8, 16, 2), (0, 12, 16, 2), (6, 5, 4, 11)]),
            (WOOD[1], [(0, 8, 16, 1), (7, 5, 2, 11)]),
        ),
        "tuft0": tuft(0),
        "tuft1": tuft(1),
        "tuft2": tuft(2, RED[2]),
        "tuft3": tuft(3, CREAM),
    }
