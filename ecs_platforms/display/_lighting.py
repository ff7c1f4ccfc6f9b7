"""A tint over the whole view, with round lights in it."""

from collections.abc import Callable
from functools import partial

from .._engine.drawing.art import View, snap
from .._engine.drawing.listing import Drawables
from ..components import _checks
from ..components.sprites import Light, Tint, plain_color
from ..world import World
from ._chunks import LargePicture, is_large
from ._images import Cache, parse_color, pixels_in, transparent
from ._pygame import pygame
from ._sprites import MAX_COLORED, depth_over_sprites

RINGS = 64  # of one brightness each, in a glow


class Lighting:
    def __init__(self) -> None:
        self._shade = pygame.Surface((0, 0))
        self._glows = Cache(pixels_in, MAX_COLORED)

    def layers(
        self, world: World, drawables: Drawables, alpha: float
    ) -> list[tuple[float, Callable[[pygame.Surface, View], None]]]:
        """Return the depth of each tint, and what draws it."""
        return [
            (depth_over_sprites("Tint.z", tint.z), partial(self._draw, world, drawables, alpha, entity, tint))
            for entity, (tint,) in world.query(Tint)
            if not tint.strength <= 0.0
        ]

    def _draw(
        self,
        world: World,
        drawables: Drawables,
        alpha: float,
        entity: int,
        tint: Tint,
        surface: pygame.Surface,
        view: View,
    ) -> None:
        if self._shade.size != surface.size:
            self._shade = pygame.Surface(surface.size, 0, 32)
        strength = min(_checks.finite(f"entity {entity}: Tint.strength", tint.strength), 1.0)
        self._shade.fill(_color(entity, "Tint", tint.color))
        for lamp, (light,) in world.query(Light) if tint.lights else ():
            if (drawable := drawables.roster.get(lamp)) is not None:
                drawables.locate(drawable, alpha, view.zoom)
                width, height = (drawable.size.width, drawable.size.height) if drawable.size else (0.0, 0.0)
                self._shine(
                    lamp, light, *view.to_screen(drawable.x + width / 2, drawable.y + height / 2), view.zoom
                )
        if (share := round(255 * strength)) < 255:  # after the lights, so that they keep their soft edges
            self._shade.fill((share,) * 3, special_flags=pygame.BLEND_RGB_MULT)
            self._shade.fill((255 - share,) * 3, special_flags=pygame.BLEND_RGB_ADD)
        surface.blit(self._shade, special_flags=pygame.BLEND_RGB_MULT)

    def _shine(self, entity: int, light: Light, x: int, y: int, zoom: float) -> None:
        radius = int(snap(_checks.coordinate(f"entity {entity}: Light.radius", light.radius) * zoom))
        width, height = self._shade.size
        if radius <= 0 or not (-radius < x < width + radius and -radius < y < height + radius):
            return
        color, side = tuple(_color(entity, "Light", light.color)), 2 * radius
        painted = RINGS if is_large(side, side) else radius
        glow = self._glows.fetch((color, painted), partial(_glow, color, painted))
        blits = [(glow, (x - radius, y - radius))]
        if painted != radius:
            blits = LargePicture(glow, side, side, lambda part: part).seen_from(
                radius - x, radius - y, width, height
            )
        self._shade.fblits(blits, pygame.BLEND_RGB_ADD)


def _color(entity: int, kind: str, color: object) -> pygame.Color:
    field = f"entity {entity}: {kind}.color"
    return parse_color(plain_color(color, field), field)


def _glow(color: tuple[int, ...], radius: int) -> pygame.Surface:
    """It is whole over the inner third, and fades smoothly from there."""
    glow, black = transparent(2 * radius, 2 * radius), pygame.Color("black")
    glow.fill(black)
    for ring in range(RINGS):
        rise = min(1.5 * ring / RINGS, 1.0)
        shade = black.lerp(color[:3], rise * rise * (3 - 2 * rise) * color[3] / 255)
        pygame.draw.circle(glow, shade, glow.get_rect().center, radius * (RINGS - ring) / RINGS)
    return glow
