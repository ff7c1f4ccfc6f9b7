"""Painting the parts of an interface: text, panels, bars, icons and rows. Menus use them too."""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise, product
from pathlib import Path

from .._engine.drawing.art import snap
from .._engine.state.thawing import duplicate
from ..components._types import Color
from ..components.interface import ALIGNS, Bar, Choice, Icon, Panel, Text
from ..components.sprites import plain_font
from ._font import HEIGHT, render_text
from ._images import PLACEHOLDER_SIZE, Images, check_pixels, parse_color, placeholder, scaled, transparent
from ._pygame import pygame

Blit = tuple[pygame.Surface, float, float]

FAINT = 90  # the alpha of a row that is disabled, and of an icon that is empty


def measure(text: Text | str, *, folder: Path | None = None) -> tuple[int, int]:
    """Return the (width, height) of a text's lines, in world pixels. A font's path starts at `folder`."""
    plain = duplicate(text) if isinstance(text, Text) else Text(text)
    plain.__post_init__()
    plain.align = "left"
    return letters(plain, 1.0, folder, trim=True)[-1][0].size


def letters(
    text: Text, zoom: float, folder: Path | None, *, trim: bool = False, most: float = math.inf
) -> list[Blit]:
    """Return its shadow, if it has one, and then itself. No letter is more than `most` pixels high."""
    height, words = min(text.size * zoom, most), str(text.text)
    width = None if text.width is None else max(1, round(text.width * zoom))
    font = plain_font(text.font)
    layout = width, ALIGNS[text.align], None if text.finished else text.shown, trim

    def in_color(color: object, field: str) -> pygame.Surface:
        return render_text(words, height, tuple(parse_color(color, field)), font, folder, layout)

    drop = max(1, round(height / HEIGHT))
    shadow = [] if text.shadow is None else [(in_color(text.shadow, "Text.shadow"), drop, drop)]
    return [*shadow, (in_color(text.color, "Text.color"), 0, 0)]


def paint_panel(panel: Panel, width: int, height: int, zoom: float, images: Images) -> pygame.Surface:
    check_pixels(width, height)
    if panel.image is not None:
        image = images.cut(str(panel.image), panel.area)
        if image is None:
            return placeholder(max(width, 1), max(height, 1))
        corner = (
            min(image.size) // 3
            if panel.corner is None
            else min(int(panel.corner), (min(image.size) - 1) // 2)
        )
        return _nine_slice(image, corner, round(corner * zoom), width, height)
    color = parse_color(panel.color, "Panel.color")
    border = color if panel.border is None else parse_color(panel.border, "Panel.border")
    surface = pygame.Surface((width, height), 0 if color.a == border.a == 255 else pygame.SRCALPHA, 32)
    line = max(1, round(zoom))
    surface.fill(border)
    surface.fill(color, (line, line, width - 2 * line, height - 2 * line))
    return surface


def _nine_slice(image: pygame.Surface, corner: int, drawn: int, width: int, height: int) -> pygame.Surface:
    """The corners keep their shape, the edges stretch along their length, and the middle both ways."""

    def slices(side: int, length: int) -> list[tuple[tuple[int, int], tuple[int, int]]]:
        end = min(drawn, length // 2)
        cuts = pairwise((0, corner, side - corner, side)), pairwise((0, end, length - end, length))
        return [
            (source, place)
            for source, place in zip(*cuts, strict=True)
            if source[0] < source[1] and place[0] < place[1]
        ]

    surface = transparent(width, height)
    for ((u0, u1), (x0, x1)), ((v0, v1), (y0, y1)) in product(
        slices(image.width, width), slices(image.height, height)
    ):
        part = image.subsurface(u0, v0, u1 - u0, v1 - v0)
        surface.blit(pygame.transform.scale(part, (x1 - x0, y1 - y0)), (x0, y0))
    return surface


def paint_bar(bar: Bar, zoom: float) -> pygame.Surface:
    """It looks full only when it is, and empty only when it is."""
    surface = transparent(int(snap(bar.width * zoom)), int(snap(bar.height * zoom)))
    surface.fill(parse_color(bar.back, "Bar.back"))
    rim = max(1, round(zoom)) if bar.height >= 3 else 0
    room, share = surface.width - 2 * rim, bar.value / bar.most if bar.most else 0.0
    filled = room if share >= 1 else 0 if share <= 0 else max(1, min(round(room * share), room - 1))
    surface.fill(parse_color(bar.color, "Bar.color"), (rim, rim, filled, surface.height - 2 * rim))
    return surface


def paint_icons(icon: Icon, zoom: float, images: Images) -> pygame.Surface:
    def picture(area: object) -> pygame.Surface:
        image = images.cut(str(icon.image), area) or placeholder(PLACEHOLDER_SIZE, PLACEHOLDER_SIZE)
        return scaled(image, max(1, round(image.width * zoom)), max(1, round(image.height * zoom)))

    full, empty, count = picture(icon.area), picture(icon.empty or icon.area), max(0, math.ceil(icon.count))
    if icon.empty is None:
        empty.fill((255, 255, 255, FAINT), special_flags=pygame.BLEND_RGBA_MULT)
    places, gap = max(count, math.ceil(icon.most)), max(1, round(zoom))
    surface = transparent(max(0, places * (full.width + gap) - gap), full.height)
    surface.fblits(
        [(full if place < count else empty, (place * (full.width + gap), 0)) for place in range(places)]
    )
    if count > icon.count > 0:  # the last is only partly full
        kept = max(1, round(full.width * (icon.count % 1)))
        rest, left = pygame.Rect(kept, 0, full.width - kept, full.height), (count - 1) * (full.width + gap)
        surface.fill((0, 0, 0, 0), rest.move(left, 0))
        surface.blit(empty, (left + kept, 0), rest)
    return surface


class Rows:
    """A list with a mark, which scrolls to keep that in sight, and knows which row is under a point."""

    def __init__(self) -> None:
        self.first = 0
        self.boxes: dict[int, pygame.Rect] = {}  # where each row was last laid

    def at(self, x: float, y: float) -> int | None:
        return next((index for index, box in self.boxes.items() if box.collidepoint(x, y)), None)

    def lay(self, count: int, selected: int, fitting: int, box: pygame.Rect) -> None:
        """Lay as many rows as are `fitting`, downward from the first one's box."""
        fitting = max(1, min(count, fitting))
        self.first = max(min(self.first, selected, count - fitting), selected - fitting + 1)
        self.boxes = {self.first + place: box.move(0, place * box.height) for place in range(fitting)}


def row_labels(
    choice: Choice,
    labels: Sequence[tuple[int, str]],
    zoom: float,
    folder: Path | None,
    shadow: Color | None = None,
) -> list[list[Blit]]:
    """Return the letters of some rows, each in the color that its place in the list calls for."""
    disabled: Collection[int] = choice.disabled
    painted = []
    for index, label in labels:
        name = "accent" if index == choice.selected else "color"
        color = parse_color(getattr(choice, name), f"Choice.{name}")
        color.a = FAINT if index in disabled else color.a
        text = Text(label, size=choice.size, color=color, font=choice.font, shadow=shadow)
        painted.append(letters(text, zoom, folder))
    return painted
