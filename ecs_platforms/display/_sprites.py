"""Turning a sprite's look into pixels."""

import math
from functools import partial

from .._engine.drawing.art import HEADINGS, Art, Look, snap
from ..components import _checks
from ..components.items import BOX
from ._chunks import VIEWS_KEPT, LargePicture, is_large
from ._images import (
    PLACEHOLDER_SIZE,
    Cache,
    Images,
    check_pixels,
    parse_color,
    pixels_in,
    placeholder,
    scaled,
    transparent,
    turned,
)
from ._pygame import pygame

DOT_SIZE = 6.0  # of a plain shape with neither a box nor a size
ARROWHEAD = ((4.0, 0.0), (-3.0, 2.6), (-1.6, 0.0), (-3.0, -2.6))  # pointing right
ARROWHEAD_SIZE, ARROWHEAD_DETAIL = 9.0, 4  # it is painted this much larger, and shrunk to smooth its edges
MAX_COLORED = 1 << 23  # pixels of plain shapes and of tinted, flashing or faded images: 32 MB
RIM_SHADE = 0.35
SHADOW, MAX_SHADOW = (12, 14, 32, 90), 1024


class SpritePainter:
    """Paints looks for one zoom and one surface size."""

    def __init__(self, images: Images, zoom: float, size: tuple[int, int]) -> None:
        self.zoom = zoom
        self.size = size
        self._images = images
        self._plain = Cache(self._pixels_of)
        self._colored = Cache(self._pixels_of, MAX_COLORED)  # apart, or a fade would crowd out clips' frames

    def paint(self, look: Look) -> Art:
        plain = look.image is not None and look.tint is None and look.flash is None and look.opacity == 255
        return (self._plain if plain else self._colored).fetch(look.key(), lambda: self._paint(look))

    def _pixels_of(self, art: Art) -> int:
        if art.parts is not None:
            return min(int(art.width * art.height), VIEWS_KEPT * self.size[0] * self.size[1])
        return sum(
            pixels_in(one.surface) for one in [*(art.headings or [art]), art.shadow] if one is not None
        )

    def _paint(self, look: Look) -> Art:
        if not (look.opacity and look.scale_x and look.scale_y):
            art = Art(transparent(1, 1), 0, 0, 1, 1)
            art.shadow = art
            return art
        art = self._shape(look) if look.image is None else self._image(look)
        if look.shadowed:
            art.shadow = _shadow_of(art)
        return art

    def _image(self, look: Look) -> Art:
        image = self._images.cut(look.image, look.area)
        if image is not None and look.canvas is not None:
            image = _untrimmed(image, look.canvas)
        if image is not None and look.frame_size is not None:
            image = self._images.frame(look.image, image, look.frame_size, int(look.frame))
        if image is None:
            width, height = self._scaled(look, _box_or(look, PLACEHOLDER_SIZE))
            return self._anchored(look, placeholder(*self._clipped(look, width, height)), width, height)
        width, height = self._scaled(look, image.size)
        if is_large(width, height) and not look.angle and look.shape is None:
            return self._large(look, image, width, height)
        image = _colored(pygame.transform.flip(image, look.flip_x, look.flip_y), look)
        return self._anchored(look, scaled(image, width, height), width, height)

    def _large(self, look: Look, image: pygame.Surface, width: int, height: int) -> Art:
        if look.flip_x or look.flip_y:
            source = look.image, look.area, look.canvas, look.frame_size, look.frame
            flips = look.flip_x, look.flip_y
            flip = partial(pygame.transform.flip, image, *flips)
            image = self._images.unscaled.fetch((source, flips), flip)
        picture = LargePicture(image, width, height, partial(_colored, look=look))
        art, size = self._anchored(look, transparent(1, 1), width, height), self.size
        art.show_in_parts(lambda x, y: picture.seen_from(-int(x), -int(y), *size))
        return art

    def _shape(self, look: Look) -> Art:
        color = _plain_color(look)
        if look.flying and not look.width and look.size is None:
            return self._arrowhead(look, color)
        width, height = self._scaled(look, _box_or(look, DOT_SIZE))
        if look.shape is not None:
            return self._item(look, color, width, height)
        if not look.width and look.size is None:
            surface = transparent(width, height)
            pygame.draw.ellipse(surface, color, surface.get_rect())
        else:
            flags = pygame.SRCALPHA if color.a < 255 or look.angle else 0  # an opaque surface blits faster
            size = self._clipped(look, width, height)
            check_pixels(*size)
            surface = pygame.Surface(size, flags, 32)
            surface.fill(color)
        return self._anchored(look, surface, width, height)

    def _item(self, look: Look, color: pygame.Color, width: int, height: int) -> Art:
        """An item's outline, with a darker rim that sets it off from its neighbors in a pile."""
        rim = color.lerp((0, 0, 0, color.a), RIM_SHADE)
        line = max(1, round(self.zoom / 2))
        if look.shape == "circle":
            side = min(width, height)
            surface, middle = transparent(side, side), pygame.Vector2(side / 2)
            pygame.draw.ellipse(surface, color, surface.get_rect())
            pygame.draw.ellipse(surface, rim, surface.get_rect(), line)
            spoke = pygame.Vector2(side / 2 - 1, 0).rotate(look.angle)  # shows it rolling
            pygame.draw.line(surface, rim, middle, middle + spoke, line)
        else:
            corners = [
                pygame.Vector2((x - 0.5) * (width - 1), (y - 0.5) * (height - 1)).rotate(look.angle)
                for x, y in (BOX if look.shape == "box" else look.shape)
            ]
            middle = pygame.Vector2([max(abs(corner[axis]) for corner in corners) for axis in (0, 1)])
            surface = transparent(round(2 * middle.x) + 1, round(2 * middle.y) + 1)
            points = [round(corner + middle) for corner in corners]
            pygame.draw.polygon(surface, color, points)
            pygame.draw.polygon(surface, rim, points, line)
        return self._centered(look, surface)

    def _centered(self, look: Look, surface: pygame.Surface) -> Art:
        box_width, box_height = self._zoomed((look.width, look.height)) if look.width else (0, 0)
        left = (box_width - surface.width) // 2 + snap(look.offset[0] * look.scale_x * self.zoom)
        top = (box_height - surface.height) // 2 + snap(look.offset[1] * look.scale_y * self.zoom)
        return Art(surface, left, top, surface.width, surface.height)

    def _arrowhead(self, look: Look, color: pygame.Color) -> Art:
        side, _ = self._scaled(look, (ARROWHEAD_SIZE, ARROWHEAD_SIZE))
        large = transparent(side * ARROWHEAD_DETAIL, side * ARROWHEAD_DETAIL)
        corners = [pygame.Vector2(corner) * large.width / ARROWHEAD_SIZE for corner in ARROWHEAD]
        headings, middle = [], large.get_rect().center
        for heading in range(int(HEADINGS)):
            large.fill((color.r, color.g, color.b, 0))  # or the edges would fade to black
            angle = 360 * heading / int(HEADINGS)
            pygame.draw.polygon(large, color, [corner.rotate(angle) + middle for corner in corners])
            small = pygame.transform.smoothscale(large, (side, side))
            headings.append(self._anchored(look, small, side, side))
        headings[0].headings = headings
        return headings[0]

    def _anchored(self, look: Look, surface: pygame.Surface, width: int, height: int) -> Art:
        if look.shape is not None or (look.centered and (look.image is not None or look.size is not None)):
            clear = transparent(*surface.size)  # or an opaque image's corners would be filled in
            clear.blit(surface, (0, 0))
            return self._centered(look, turned(clear, look.angle))
        left, top = -(width // 2), -(height // 2)
        box_width = box_height = 0
        if look.width:
            box_width, box_height = self._zoomed((look.width, look.height))
            left, top = (box_width - width) // 2, box_height - height
        if look.angle:
            surface = turned(surface, look.angle)
            left, top = left + (width - surface.width) // 2, top + (height - surface.height) // 2
            width, height = surface.size
        left += snap(look.offset[0] * look.scale_x * self.zoom)
        top += snap(look.offset[1] * look.scale_y * self.zoom)
        if look.mirrored and look.offset[0]:
            left = box_width - left - width
        if look.upside_down:
            top = box_height - top - height
        return Art(surface, left, top, width, height)

    def _scaled(self, look: Look, natural: tuple[float, float]) -> tuple[int, int]:
        width, height = look.size or natural
        return self._zoomed((width * look.scale_x, height * look.scale_y))

    def _zoomed(self, size: tuple[float, float]) -> tuple[int, int]:
        width, height = (_checks.coordinate("Sprite.size", side) * self.zoom for side in size)
        return max(1, snap(width)), max(1, snap(height))

    def _clipped(self, look: Look, width: int, height: int) -> tuple[int, int]:
        """A plain shape needs no more pixels than the view has: see `Art.slack_x`."""
        if look.angle:
            return width, height
        return min(width, self.size[0]), min(height, self.size[1])


def _untrimmed(part: pygame.Surface, canvas: tuple[int, int, int, int]) -> pygame.Surface:
    whole = transparent(*canvas[2:])
    whole.blit(part, canvas[:2])
    return whole


def _colored(image: pygame.Surface, look: Look) -> pygame.Surface:
    """Paint tint, flash and alpha into an image, so that they cost a frame nothing."""
    if look.tint is not None:
        image.fill(parse_color(look.tint, "Sprite.tint"), special_flags=pygame.BLEND_RGBA_MULT)
    if look.flash is not None:
        red, green, blue, strength = parse_color(look.flash, "a flash's color")
        image.fill((255 - strength,) * 3, special_flags=pygame.BLEND_RGB_MULT)
        added = [round(channel * strength / 255) for channel in (red, green, blue)]
        image.fill(added, special_flags=pygame.BLEND_RGB_ADD)
    if look.opacity < 255:
        image.fill((255, 255, 255, look.opacity), special_flags=pygame.BLEND_RGBA_MULT)
    return image


def _plain_color(look: Look) -> pygame.Color:
    dot = transparent(1, 1)
    dot.fill(parse_color(look.color, "Sprite.color"))
    return _colored(dot, look).get_at((0, 0))


def _shadow_of(art: Art) -> Art:
    """An oval at the picture's foot, which shows what ground it stands on."""
    width = min(round(art.width * 1.2), MAX_SHADOW)
    height = max(2, width // 3)
    surface = transparent(width, height)
    pygame.draw.ellipse(surface, SHADOW, surface.get_rect())
    left, top = int(art.left + (art.width - width) // 2), int(art.top + art.height) - height // 2
    return Art(surface, left, top, width, height)


def _box_or(look: Look, side: float) -> tuple[float, float]:
    return (look.width, look.height) if look.width else (side, side)


def depth_over_sprites(field: str, z: float) -> float:
    """Return the depth at which text or particles lie over the sprites of the same z."""
    return math.nextafter(_checks.finite(field, z), math.inf)
