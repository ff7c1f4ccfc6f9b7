"""The sky and the distant land. Each picture joins up with itself from side to side."""

import math
from random import Random

from paint import CREAM, boxes, canvas
from pygame import Color, Surface, draw

WIDTH, HEIGHT = 640, 320
SKY = ("#2a2259", "#4d3277", "#8a4585", "#cf6283", "#f8957a", "#ffcb8a")


def sky() -> Surface:
    picture, random = canvas(WIDTH, HEIGHT), Random(1)
    for band in range(HEIGHT // 8):
        index, share = divmod(min(band / 5, len(SKY) - 1.001), 1)
        color = Color(SKY[int(index)]).lerp(SKY[int(index) + 1], share)
        picture.fill(color, (0, band * 8, WIDTH, 8))
        for x in range(band % 2, WIDTH, 2):
            picture.set_at((x, band * 8 - 2), color)
    for _ in range(90):
        picture.set_at((random.randrange(WIDTH), random.randrange(100)), random.choice((CREAM, "#a98bc4")))
    for radius, alpha in ((52, 22), (38, 44), (26, 255)):
        draw.circle(disc := canvas(WIDTH, HEIGHT), (255, 240, 196, alpha), (300, 152), radius)
        picture.blit(disc)
    return picture


def clouds() -> Surface:
    picture, random = canvas(WIDTH, HEIGHT), Random(4)
    for x, y, length in ((20, 112, 90), (170, 76, 70), (290, 128, 110), (430, 92, 80), (540, 140, 70)):
        cloud = canvas(length + 24, 24)
        for color, rise in (("#ffb79a", 0), ("#c96a92" if y < 100 else "#ec8a90", 2)):
            random.seed(x)
            for along in range(10, length + 14, 7):
                radius = 3 + math.sin(along / (length + 24) * math.pi) * random.uniform(3, 11)
                draw.circle(cloud, color, (along, 23 - rise), radius)
        boxes(cloud, "#ffb79a", (2, 22, length + 20, 2))
        picture.blit(cloud, (x, y - 24))
    return picture


def ridge(base: int, swing: int, color: str, rim: str, seed: int, pines: int = 0) -> Surface:
    picture, random = canvas(WIDTH, HEIGHT), Random(seed)
    waves = [(count, random.uniform(0, math.tau)) for count in (2, 3, 7, 13)]

    def top(x: int) -> int:
        # Arcsines make straight slopes and sharp peaks, which suit bare rock.
        shape = (lambda value: value) if pines else math.asin
        return round(
            base + swing * sum(shape(math.sin(x * n * math.tau / WIDTH + at)) / n for n, at in waves)
        )

    for x in range(WIDTH):
        boxes(picture, color, (x, top(x), 1, HEIGHT))
        boxes(picture, rim, (x, top(x), 1, 1 + max(0, top(x + 3) - top(x - 3))))
    for x in random.sample(range(WIDTH), pines):
        tall = random.randint(base // 18, base // 8)
        for y in range(tall):
            half = y // 4 + y % 4 // 2
            for left in (x - WIDTH, x, x + WIDTH):
                boxes(picture, color, (left - half, top(x) - tall + y + 4, 2 * half + 1, 1))
    return picture


def all_backdrops() -> dict[str, Surface]:
    return {
        "sky": sky(),
        "clouds": clouds(),
        "peaks": ridge(186, 34, "#b4638c", "#e58a8c", 3),
        "ridge": ridge(216, 22, "#7c4a80", "#7c4a80", 8, pines=70),
        "forest": ridge(250, 16, "#4d3669", "#4d3669", 5, pines=90),
    }
