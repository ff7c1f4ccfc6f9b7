"""Sparks, dust and smoke."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .._engine.drawing.art import View
from .._engine.drawing.particles import MOST, Particles, Recipe, Spray
from ..components import _checks
from ..components.motion import Position
from ..components.sprites import Sprite
from ..world import World
from ..world._world import internals
from ._arguments import check_world
from ._pygame import pygame
from ._sprites import SpritePainter, depth_over_sprites


class Emitter:
    """Throws out particles that look like `sprites`. They are only drawn, and are no part of a world's state.

    `speed` (px/s) and `life` (seconds) are each a number or a (least, most) range. Particles start within
    a rectangle of size `area`, and fly within a fan of `spread` degrees around `direction`, which is
    clockwise from the right. One emitter may serve any number of worlds.
    """

    def __init__(
        self,
        *sprites: Sprite,
        speed: float | Sequence[float] = (20.0, 60.0),
        life: float | Sequence[float] = (0.3, 0.6),
        direction: float = -90.0,
        spread: float = 360.0,
        area: Sequence[float] = (0.0, 0.0),
        gravity: float = 0.0,
        fade: bool = True,
        shrink: bool = False,
    ) -> None:
        for sprite in sprites:
            if not isinstance(sprite, Sprite):
                raise TypeError(f"Emitter takes Sprites, such as Sprite(color='gold'), got {sprite!r}")
        recipe = self._recipe = Recipe(list(sprites) or [Sprite(size=(2, 2))])
        recipe.slowest, recipe.fastest = _range("Emitter's speed", speed)
        recipe.shortest, recipe.longest = _range("Emitter's life", life)
        recipe.direction = _checks.coordinate("Emitter's direction", direction)
        recipe.spread = _checks.amount("Emitter's spread", spread)
        recipe.width, recipe.height = (
            _checks.amount("Emitter's area", side) for side in _checks.pair("Emitter's area", area)
        )
        recipe.gravity = _checks.coordinate("Emitter's gravity", gravity)
        recipe.fade, recipe.shrink = bool(fade), bool(shrink)

    def burst(
        self, world: World, x: float, y: float, count: int = 12, *, direction: float | None = None
    ) -> None:
        """Throw out particles from a world point, all at once."""
        count = _checks.whole("count", count, 0)
        if count > MOST:
            raise ValueError(f"count must be at most {MOST:,}, got {count:,}")
        way = self._recipe.direction if direction is None else _checks.coordinate("direction", direction)
        x, y = _checks.coordinate("x", x), _checks.coordinate("y", y)
        particles_of(world).burst(self._recipe, x, y, count, way)

    def stream(self, world: World, entity: int, rate: float = 30.0) -> None:
        """Throw out `rate` particles a second from an entity's middle, until it is gone. 0 stops them."""
        particles = particles_of(world)
        world.get(entity, Position)
        particles.stream(self._recipe, int(entity), _checks.amount("rate", rate))

    def count(self, world: World) -> int:
        """Return how many of its particles are alive in a world."""
        particles = particles_of(world)
        spray = particles.sprays.get(self._recipe)
        return 0 if spray is None else len(spray.alive(particles.now()))


def particle_layers(
    world: World, alpha: float, painter: SpritePainter
) -> list[tuple[float, Callable[[pygame.Surface, View], None]]]:
    """Return the depth of each emitter's particles, and what draws them."""
    particles = particles_of(world)

    def draw(spray: Spray, surface: pygame.Surface, view: View) -> None:
        surface.fblits(spray.blits(view, particles.now(alpha), painter.paint))

    sprays = [spray for spray in particles.sprays.values() if spray.particles]
    return [(depth_over_sprites("Sprite.z", one.recipe.sprites[0].z), partial(draw, one)) for one in sprays]


def particles_of(world: World) -> Particles:
    check_world(world)
    internals(world).entities.sync()
    particles: Particles = internals(world).space.part(Particles)
    return particles


def _range(name: str, value: Any) -> tuple[float, float]:
    least, most = _checks.pair(name, value) if hasattr(value, "__len__") else (value, value)
    least, most = _checks.amount(name, least), _checks.amount(name, most)
    if least > most:
        raise ValueError(f"{name} must be a number or (least, most), got {value!r}")
    return least, most
