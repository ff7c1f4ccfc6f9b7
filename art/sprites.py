"""The game's sprite sheets. Each is one row of frames."""

import math
from random import Random

from paint import CREAM, GOLD, GRASS, INK, RED, STONE, WOOD, boxes, canvas, from_text, glow, outlined
from pygame import Surface, draw, transform

HERO_COLORS = {"r": RED[1], "R": RED[2], "d": RED[0], "s": "#ffd9b0", "k": INK, "y": GOLD[2], "b": WOOD[2]}
FACE = "...rRRRR.. .rrrrrRRR. drrrrrrrrR .drrssssss .drsskssks .drsskssks ..drsssss."
BLINK = FACE.replace("kssks", "sssss", 1)
BACK = "...RRRR... ..rrrRRR.. .rrrrrrRR. .drrrrrrr. .drrrrrrr. .ddrrrrrr. ..ddrrrr.."
COAT = "..yyyyyyy. ..yrrrrR.. ..drsrrrs. ..ddrrrr.."
FLYING = "yyyyyyyyy. y.drrrrRs. .sdrrrrr.. ..ddrrrr.."
FLUTTER = ".yyyyyyyy. yydrrrrR.. ..drrsrr.. ..ddrrrr.."
FALLING = "ysyyyyyyys ..drrrrR.. .ddrrrrrR. .dddrrrrr."
REACH = "s.yyyyyy.. .rrryrrr.. ..drrrrrrs ..ddrrrr.."
STAND = "...b..b... ...bb.bb.."
STRIDE, PASS, KICK = "..bb..bb.. .bb....bb.", "....bb.... ....bbb...", ".bbb..b... ......bb.."


def hero_frame(head: str, coat: str, legs: str, bob: int = 0) -> Surface:
    frame = canvas(16, 16)
    frame.blit(from_text(legs, HERO_COLORS), (3, 13 + min(bob, 0)))
    frame.blit(from_text(f"{head} {coat}", HERO_COLORS), (3, 2 + bob))
    return outlined(frame)


def hero() -> list[Surface]:
    idle = [(FACE, COAT, STAND, 0), (FACE, COAT, STAND, 1), (BLINK, COAT, STAND, 0)]
    run = [(FACE, FLYING, STRIDE, -1), (FACE, FLUTTER, KICK, 0), (FACE, FLUTTER, PASS, 0)]
    air = [(FACE, FLYING, KICK, -1), (FACE, FALLING, STRIDE, 0)]
    climb = hero_frame(BACK, REACH, "...b..bb.. ..bb......")
    return [*(hero_frame(*pose) for pose in idle + run + air), climb, transform.flip(climb, True, False)]


def coin(width: int) -> Surface:
    frame, left = canvas(12, 12), 6 - width // 2
    draw.ellipse(frame, GOLD[1], (left, 1, width, 10))
    draw.ellipse(frame, GOLD[2], (left, 1, max(width - 1, 1), 9))
    if width > 4:
        boxes(frame, GOLD[0], (6, 4, 1, 4))
        boxes(frame, CREAM, (left + 2, 3, 1, 3))
    return outlined(frame)


def spark(age: int) -> Surface:
    frame = canvas(24, 24)
    for ray in range(8):
        reach, size = (3 + 2 * age) * (1 - ray % 2 / 4), 2 if age < 3 else 1
        x, y = 11 + reach * math.cos(ray * math.pi / 4), 11 + reach * math.sin(ray * math.pi / 4)
        boxes(frame, GOLD[3 - ray % 2], (round(x), round(y), size, size))
    return frame


def lantern(light: int) -> Surface:
    frame = canvas(48, 48)
    if light:
        glow(frame, (24, 21), light)
    boxes(frame, INK, (23, 26, 3, 22), (21, 44, 7, 4), (19, 16, 11, 2), (20, 15, 9, 12), (23, 12, 3, 3))
    boxes(frame, STONE[2], (24, 28, 1, 17), (21, 15, 7, 1))
    boxes(frame, GOLD[2] if light else STONE[1], (21, 18, 7, 7))
    boxes(frame, CREAM if light else STONE[2], (23, 19 + light % 2, 3, 5 - light % 2))
    return frame


def slab(width: int, height: int, ramp: tuple[str, ...]) -> Surface:
    frame = canvas(width, height)
    frame.fill(INK)
    boxes(frame, ramp[1], (1, 1, width - 2, height - 2))
    boxes(frame, ramp[3], (1, 1, width - 2, 1), (width - 2, 1, 1, height - 3))
    boxes(frame, ramp[2], (2, 2, width - 4, height - 4))
    return frame


def crate() -> Surface:
    frame = slab(16, 16, WOOD)
    boxes(frame, WOOD[0], (3, 3, 10, 10))
    boxes(frame, WOOD[1], (4, 4, 2, 9), (7, 4, 2, 9), (10, 4, 3, 9))
    draw.line(frame, WOOD[2], (3, 12), (12, 3), 3)
    draw.line(frame, WOOD[3], (3, 11), (11, 3))
    return frame


def lift() -> Surface:
    frame = slab(48, 8, WOOD)
    boxes(frame, WOOD[1], *((x, 2, 1, 4) for x in range(12, 40, 8)))
    for x in (0, 42):
        frame.blit(slab(6, 8, GOLD), (x, 0))
    return frame


def crusher() -> Surface:
    frame = slab(32, 32, STONE[1:])
    boxes(frame, INK, (6, 11, 8, 6), (18, 11, 8, 6), (8, 20, 16, 4), (1, 26, 30, 5))
    boxes(frame, RED[2], (9, 13, 4, 3), (19, 13, 4, 3))
    draw.lines(frame, INK, False, [(5, 8), (14, 12), (17, 12), (26, 8)], 2)
    boxes(frame, CREAM, *((x, 21, 2, 2) for x in range(9, 23, 3)))
    boxes(frame, STONE[1], (3, 3, 2, 2), (27, 3, 2, 2))
    boxes(frame, GOLD[2], *((x + y, 27 + y, 3, 1) for x in range(1, 28, 6) for y in range(4)))
    return frame


def door() -> Surface:
    frame = slab(16, 48, WOOD)
    boxes(frame, WOOD[1], (5, 2, 1, 44), (10, 2, 1, 44))
    for y in (6, 36):
        frame.blit(slab(16, 6, STONE), (0, y))
    frame.blit(slab(8, 10, GOLD), (4, 20))
    boxes(frame, INK, (7, 23, 2, 4))
    return frame


def lighthouse(beam: int) -> Surface:
    frame, tower = canvas(192, 112), canvas(192, 112)
    if beam:
        for side in (-1, 1):
            for reach, alpha in ((95, 50), (70, 85), (45, 125)):
                x, spread = 96 + side * reach, reach * beam // 100
                draw.polygon(frame, (255, 230, 150, alpha), [(96, 26), (x, 26 - spread), (x, 26 + spread)])
        glow(halo := canvas(192, 112), (96, 26), 25)
        frame.blit(halo)
    for y in range(36, 112):
        half = 10 + (y - 36) // 11
        dark, middle, light = RED if (y - 36) // 15 % 2 else (STONE[3], "#e3d3d3", CREAM)
        for color, left in ((dark, -half), (middle, -half + 5), (light, half - 6)):
            boxes(tower, color, (96 + left, y, half - left, 1))
    boxes(tower, GOLD[2] if beam else STONE[1], (89, 20, 14, 13))
    boxes(tower, CREAM if beam else STONE[2], (93, 22, 6, 9))
    draw.polygon(tower, RED[1], [(85, 19), (95, 10), (96, 10), (106, 19)])
    boxes(tower, STONE[0], (82, 33, 28, 3), (82, 28, 28, 1), *((x, 28, 1, 5) for x in (82, 87, 104, 109)))
    boxes(tower, INK, (90, 95, 12, 17), (92, 93, 8, 2), (93, 54, 6, 8), (93, 70, 6, 8))
    boxes(tower, GOLD[2] if beam else WOOD[1], (91, 96, 10, 16), (94, 55, 4, 6), (94, 71, 4, 6))
    frame.blit(outlined(tower))
    return frame


def foliage(width: int, height: int, crown: int, seed: int) -> Surface:
    """A tree, or a bush if the `crown` is all of its height."""
    frame, random, middle = canvas(width, height), Random(seed), width // 2
    if crown < height:
        boxes(frame, WOOD[0], (middle - 3, crown // 2, 6, height), (middle - 5, height - 3, 10, 3))
        boxes(frame, WOOD[1], (middle + 1, crown // 2, 2, height))
    radius = width // 7
    turns = [(random.uniform(0, math.tau), math.sqrt(random.random())) for _ in range(46)]
    sunk = radius if crown == height else 0
    clumps = [
        (
            middle + far * math.cos(turn) * (middle - radius - 1),
            crown / 2 + sunk + far * math.sin(turn) * (crown / 2 - radius - 1),
        )
        for turn, far in turns
    ]
    for x, y in sorted(clumps, key=lambda clump: -clump[1]):
        lit = int(x - middle > 2 * (y - crown / 2 - sunk))
        for shade, color in enumerate(("#1b3a4b", *GRASS)[lit : lit + 3]):
            draw.circle(frame, color, (x + shade, y - shade * 1.5), radius - shade * shade * radius / 7)
    return frame


def all_sprites() -> dict[str, list[Surface]]:
    return {
        "hero": hero(),
        "coin": [coin(width) for width in (10, 8, 4, 2, 4, 8)],
        "spark": [spark(age) for age in range(5)],
        "lantern": [lantern(light) for light in (0, 19, 20)],
        "crate": [crate()],
        "lift": [lift()],
        "crusher": [crusher()],
        "door": [door()],
        "lighthouse": [lighthouse(beam) for beam in (0, 16, 19, 22)],
        "tree": [foliage(64, 80, 56, seed) for seed in (1, 5)],
        "bush": [foliage(36, 18, 18, seed) for seed in (2, 3)],
    }
