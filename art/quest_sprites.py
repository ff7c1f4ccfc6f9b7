"""The sprites and backdrops that only Three Lights uses."""

import math
from random import Random

from backdrops import HEIGHT, WIDTH
from paint import CREAM, GOLD, GRASS, INK, RED, SEA, STONE, WOOD, boxes, canvas, from_text, outlined
from pygame import Color, PixelArray, Surface, draw
from sprites import hero

NIGHT = "#0d0c2b"
BLUE = ("#27408f", "#3f7fe0", "#7fc4ff")
VIOLET = ("#5a2f8f", "#9a5fd0", "#d0a0f0")
LIME = (GRASS[1], "#7fd858", "#d8f890")


def friend() -> list[Surface]:
    frames = hero()
    for frame in frames:
        with PixelArray(frame) as pixels:
            for old, new in zip(RED, BLUE, strict=True):
                pixels.replace(Color(old), Color(new))
    return frames


def blob(size: tuple[int, int], width: int, height: int, ramp: tuple[str, ...]) -> Surface:
    frame = canvas(*size)
    left, top, eye = (size[0] - width) // 2, size[1] - height - 1, max(1, width // 12)
    corners = {"border_radius": 2, "border_top_left_radius": height, "border_top_right_radius": height}
    draw.rect(frame, ramp[0], (left, top, width, height), **corners)
    draw.rect(frame, ramp[1], (left + eye, top, width - eye, height - 2 * eye), **corners)
    boxes(frame, ramp[2], (left + width // 4, top + 2 * eye, 2 * eye, eye))
    for x in (left + width // 2 - eye, left + width // 2 + 2 * eye):
        boxes(frame, CREAM, (x, top + height // 3, 2 * eye, 3 * eye))
        boxes(frame, INK, (x + eye, top + height // 3 + eye, eye, 2 * eye))
    return frame


def king(squash: int) -> Surface:
    frame = blob((40, 36), 32 + 2 * squash, 24 - squash, VIOLET)
    crown = "y...yy...y yy.yyyy.yy yyyyyyyyyy yryyrryyry oooooooooo"
    frame.blit(from_text(crown, {"y": GOLD[2], "o": GOLD[1], "r": RED[1]}), (15, 7 + squash))
    return outlined(frame)


def creature(text: str, colors: dict[str, str], top: int) -> Surface:
    frame = canvas(16, 16)
    frame.blit(from_text(text, {"k": INK, "w": CREAM, **colors}), (1, top))
    return outlined(frame)


def hedgehog(step: int) -> Surface:
    back = """..w..w..w..... ..s..s..s..... w.ss.ss.ss.... .ssdssdssd.... wsdssdssdff... .ssdssdsffkf..
              wdssdssdffffr. .dddddddffff.."""
    feet = ("..ff....ff....", "...ff..ff.....")[step % 2]
    return creature(f"{back} {feet}", {"s": STONE[4], "d": STONE[2], "f": WOOD[3], "r": RED[1]}, 6)


def bat(flap: int) -> Surface:
    left_half = (
        "v...... vv..b.. vvv.bbb .vvvbwb ..vvbrb ....bbb .....w.",
        "....... ....b.. ....bbb vvvvbwb vvvvbrb v.v.bbb .....w.",
        "....... ....b.. ....bbb ...vbwb .vvvbrb vvv.bbb vv...w.",
    )[flap]
    rows = " ".join(row + row[::-1] for row in left_half.split())
    return creature(rows, {"v": VIOLET[1], "b": VIOLET[2], "r": RED[1]}, 7 - flap)


def fish(step: int) -> Surface:
    tail = ("r.", "rr", "rr", "rr", "r.") if step % 2 else ("..", "rr", ".r", "rr", "..")
    body = (".oooooooo...", "oooooooowko.", "ooorrooooooo", "oooorooowkwk", ".yyyyyyyyyy.")
    rows = " ".join(one + other for one, other in zip(tail, body, strict=True))
    return creature(
        f"....w.w.w..... ....rrrrrr.... {rows} .....rr.......", {"o": GOLD[1], "y": GOLD[2], "r": RED[1]}, 6
    )


def heart(dark: str, middle: str, light: str) -> Surface:
    shape = ".mm...mm. mllm.mmmm mlmmmmmmm mmmmmmmmd .mmmmmmd. ..mmmmd.. ...mmd... ....d...."
    frame = canvas(12, 12)
    frame.blit(from_text(shape, {"d": dark, "m": middle, "l": light}), (1, 2))
    return outlined(frame)


def spring(top: int) -> Surface:
    frame = canvas(16, 16)
    for turn, y in enumerate(range(top + 3, 14)):
        boxes(frame, STONE[4 - turn % 2 * 2], (4 + turn % 2, y, 7, 1))
    boxes(frame, RED[1], (1, top, 14, 3))
    boxes(frame, RED[2], (2, top, 12, 1))
    boxes(frame, GOLD[1], (2, 14, 12, 2))
    return outlined(frame)


def slash(age: int) -> Surface:
    """A blade that sweeps down, and the crescent that it leaves."""
    frame, turn = canvas(24, 20), (-0.9, -0.1, 0.45, 0.55)[age]
    if age:
        draw.ellipse(frame, (CREAM, GOLD[2], GOLD[1])[age - 1], (-12, 0, 36, 20))
        draw.ellipse(frame, (0, 0, 0, 0), (-17 + age, -1, 35 + age // 2, 22))
    blade = canvas(24, 20)
    for color, start, end in (("#e8f4ff", 5, 15), (GOLD[1], 2, 4)):
        ends = [(1 + far * math.cos(turn), 11 + far * math.sin(turn)) for far in (start, end)]
        draw.line(blade, color, *ends, 2)
    frame.blit(outlined(blade))
    return frame


def surf(step: int) -> Surface:
    frame = canvas(16, 4)
    for x in range(16):
        top = round(1 + math.sin((x / 16 + step / 4) * math.tau))
        boxes(frame, "#6fb7e0", (x, top, 1, 3 - top))
        boxes(frame, SEA[3], (x, top, 1, 1))
    return frame


def crystal(dark: str, middle: str, light: str) -> Surface:
    frame = canvas(40, 32)
    for radius, alpha in ((19, 18), (13, 36)):
        draw.circle(frame, (*Color(light)[:3], alpha), (20, 24), radius)
    for x, height, lean in ((14, 10, -3), (26, 12, 3), (20, 19, 0)):
        tip, shoulder = (x + lean, 32 - height), 36 - height
        draw.polygon(frame, dark, [(x - 3, 32), (x - 3 + lean, shoulder), tip, (x, 32)])
        draw.polygon(frame, middle, [(x + 3, 32), (x + 3 + lean, shoulder), tip, (x, 32)])
        draw.line(frame, light, tip, (x, 30))
    return frame


def quest_sprites() -> dict[str, list[Surface]]:
    return {
        "friend": friend(),
        "slime": [outlined(blob((16, 16), 12 + wide, 10 - wide // 2, LIME)) for wide in (0, 2, 2, 0)],
        "king": [king(squash) for squash in (0, 1, 2, 1)],
        "hedgehog": [hedgehog(step) for step in range(4)],
        "bat": [bat(flap) for flap in (0, 1, 2, 1)],
        "fish": [fish(step) for step in (0, 0, 1, 1)],
        "heart": [heart(RED[1], RED[2], CREAM), heart(RED[2], "#ffa090", CREAM), heart(*STONE[:3])],
        "spring": [spring(top) for top in (8, 1, 5)],
        "slash": [slash(age) for age in range(4)],
        "surf": [surf(step) for step in range(4)],
        "crystal": [crystal("#1f8f9f", "#4fd8d0", "#d0fff0"), crystal(*VIOLET)],
    }


def gradient(top: str, bottom: str) -> Surface:
    picture = canvas(WIDTH, HEIGHT)
    for band in range(HEIGHT // 8):
        picture.fill(Color(top).lerp(bottom, min(band / 26, 1)), (0, band * 8, WIDTH, 8))
    return picture


def night() -> Surface:
    picture, random = gradient(NIGHT, "#3b4a94"), Random(2)
    for _ in range(220):
        picture.set_at((random.randrange(WIDTH), random.randrange(190)), random.choice((CREAM, "#7f8fd0")))
    for radius, alpha in ((44, 14), (32, 28), (21, 255)):
        draw.circle(disc := canvas(WIDTH, HEIGHT), (226, 236, 255, alpha), (330, 92), radius)
        picture.blit(disc)
    for x, y, radius in ((323, 86, 5), (337, 99, 4), (336, 83, 2)):
        draw.circle(picture, "#bfcbee", (x, y), radius)
    return picture


def dripstones(color: str, reach: int, seed: int) -> Surface:
    picture, random = canvas(WIDTH, HEIGHT), Random(seed)
    for edge, way in ((0, 1), (HEIGHT, -1)):
        for x in range(0, WIDTH, 20):
            length, half = random.randint(reach // 2, reach), random.randint(16, 30)
            for left in (x - WIDTH, x, x + WIDTH):
                outline = ((-2 * half, 0), (-half / 3, 0.6), (0, 1), (half / 3, 0.65), (2 * half, 0))
                draw.polygon(picture, color, [(left + dx, edge + way * length * dy) for dx, dy in outline])
    return picture


def quest_backdrops() -> dict[str, Surface]:
    return {
        "night": night(),
        "cavern": gradient("#101c38", "#26707f"),
        "columns": dripstones("#1b4560", 170, 1),
        "dripstones": dripstones("#142c48", 130, 2),
    }
