"""The tiles, the people and the things of the village demo, all seen from above."""

import random

import pygame
from paint import (
    CREAM,
    EARTH,
    GOLD,
    GRASS,
    INK,
    RED,
    SEA,
    STONE,
    WOOD,
    boxes,
    canvas,
    from_text,
    outlined,
    save,
)

MEADOW, SAND, SKIN = "#4f9e5c", "#d9b47c", "#f2b88f"

HEADS = {
    "down": "..hhhh.. .hhhhhh. hhhhhhhh hsssssSh .sessesS .ssssss.",
    "up": "..hhhh.. .hhhhhh. hhhhhhhh hhhhhhhh .hhhhhh. .shhhhs.",
    "right": "..hhhh.. .hhhhhh. hhhhhhhh hhhssss. .hhsses. ..sssss.",
}
TRUNKS = {
    "down": ".cccccc. sccbbccs sccccccs .bbbbbb.",
    "up": ".cccccc. sccccccs sccccccs .bbbbbb.",
    "right": "..cccc.. ..ccsc.. ..ccsc.. ..bbbb..",
}
LEGS = [".ff..ff. .ff..ff.", ".ff..ff. .ff.....", ".ff..ff. .ff..ff.", ".ff..ff. .....ff."]
STRIDES = ["..ffff.. ...ff...", ".ff..ff. .ff..ff.", "..ffff.. ...ff...", "..ff.ff. .ff...f."]


def person(hair, coat):
    """Four frames of walking for each of down, up and right."""
    colors = {"h": hair, "s": SKIN, "S": SKIN, "e": INK, "c": coat, "b": WOOD[0], "f": EARTH[2]}
    frames = []
    for way in HEADS:
        for step, legs in enumerate(STRIDES if way == "right" else LEGS):
            frame = canvas(16, 16)
            frame.blit(from_text(f"{HEADS[way]} {TRUNKS[way]} {legs}", colors), (4, 3 - step % 2))
            frames.append(outlined(frame))
    return frames


def ground(color, specks, seed):
    tile, chance = canvas(16, 16), random.Random(seed)
    tile.fill(color)
    for speck in specks:
        boxes(tile, speck, (chance.randrange(14), chance.randrange(15), 2, 1))
    return tile


def on_grass(paint):
    tile, thing = ground(MEADOW, [GRASS[1]] * 3, 0), canvas(16, 16)
    paint(thing)
    tile.blit(outlined(thing))
    return tile


def flowers():
    tile = ground(MEADOW, [GRASS[2]] * 3, 3)
    for color, x, y in ((CREAM, 3, 4), (RED[2], 11, 7), (GOLD[2], 6, 12)):
        boxes(tile, color, (x - 1, y, 3, 1), (x, y - 1, 1, 3))
        boxes(tile, GOLD[0], (x, y, 1, 1))
    return tile


def tree(tile):
    boxes(tile, WOOD[1], (6, 11, 4, 4))
    for color, center, radius in ((GRASS[0], (8, 7), 6), (GRASS[1], (7, 6), 5), (GRASS[2], (6, 4), 2)):
        pygame.draw.circle(tile, color, center, radius)


def fence(tile):
    boxes(tile, WOOD[1], (0, 6, 16, 2), (0, 10, 16, 2))
    boxes(tile, WOOD[2], (2, 3, 3, 11), (10, 3, 3, 11))
    boxes(tile, WOOD[3], (2, 3, 3, 1), (10, 3, 3, 1))


def grave(tile):
    boxes(tile, STONE[3], (4, 4, 8, 10), (5, 3, 6, 1))
    boxes(tile, STONE[1], (7, 5, 2, 6), (5, 7, 6, 1), (4, 13, 8, 1))


def water(seed):
    return ground(SEA[2], [SEA[3], SEA[1], SEA[3], SEA[1]], seed)


def roof():
    tile = ground(RED[1], [], 0)
    for row in range(4):
        boxes(tile, RED[0], (0, 4 * row + 3, 16, 1), *((x + 4 * (row % 2), 4 * row, 1, 3) for x in (1, 9)))
    return tile


def wall(*extras):
    tile = ground("#e8d5b0", [SAND] * 4, 5)
    boxes(tile, WOOD[0], (0, 0, 16, 2), (0, 15, 16, 1))
    for color, area in extras:
        boxes(tile, color, area)
    return tile


def tiles():
    window = (WOOD[1], (4, 4, 8, 8)), (GOLD[2], (5, 5, 6, 6)), (WOOD[1], (8, 5, 1, 6))
    door = (WOOD[0], (3, 4, 10, 12)), (WOOD[1], (4, 5, 8, 11)), (GOLD[2], (10, 10, 1, 2))
    plain = [ground(MEADOW, [GRASS[1], GRASS[2]] * 2, 1), flowers(), ground(SAND, [WOOD[2], CREAM] * 2, 2)]
    built = [roof(), wall(*window), wall(*door)]
    return [*plain, *map(on_grass, (tree, fence, grave)), *built, water(1), water(2)]


def ghost(lift):
    frame = canvas(16, 16)
    shape = "..wwww.. .wwwwww. wwwwwwww wewwweww wewwweww wwwwwwww wwwweeww wwwwwwww"
    hem = "ww.ww.ww" if lift else ".ww.ww.w"
    frame.blit(from_text(f"{shape} {hem}", {"w": SEA[3], "e": SEA[0]}), (4, 4 - lift))
    return outlined(frame)


def things():
    """A gate, brambles, a lamp, the ember in two frames, and a sword."""
    gate, brambles, lamp, sword = (canvas(16, 16) for _ in range(4))
    boxes(gate, STONE[3], (1, 5, 14, 1), (1, 11, 14, 1), *((x, 2, 2, 13) for x in (1, 5, 9, 13)))
    chance = random.Random(4)
    for color in (EARTH[2], GRASS[0], EARTH[3], GRASS[1]) * 3:
        ends = [(chance.randrange(1, 14), chance.randrange(2, 14)) for _ in range(2)]
        pygame.draw.line(brambles, color, *ends, 2)
    boxes(lamp, WOOD[0], (7, 6, 2, 9), (5, 1, 6, 1))
    boxes(lamp, GOLD[2], (5, 2, 6, 4))
    embers = [canvas(16, 16) for _ in range(2)]
    for lean, ember in enumerate(embers):
        for color, half in ((GOLD[0], 4), (GOLD[1], 3), (GOLD[3], 1)):
            pygame.draw.polygon(
                ember, color, [(7 + lean, 11 - 2 * half), (7 + half, 11), (7, 13), (7 - half, 11)]
            )
    boxes(sword, STONE[4], (5, 7, 10, 2))
    boxes(sword, GOLD[1], (4, 5, 1, 6), (1, 7, 3, 2))
    return [outlined(one) for one in (gate, brambles, lamp, *embers, sword)]


def frame():
    image = canvas(12, 12)
    for inset, color in enumerate((INK, WOOD[3], WOOD[1], EARTH[0])):
        pygame.draw.rect(
            image, color, image.get_rect().inflate(-2 * inset, -2 * inset), border_radius=3 - inset
        )
    return image


def save_all():
    save("village", tiles())
    for name, colors in {
        "girl": (WOOD[1], RED[1]),
        "elder": (CREAM, STONE[2]),
        "smith": (INK, GOLD[0]),
    }.items():
        save(name, person(*colors), 4)
    save("ghost", [ghost(0), ghost(1)])
    save("things", things())
    save("frame", [frame()])
