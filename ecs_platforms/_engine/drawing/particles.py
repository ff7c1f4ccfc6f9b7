"""Particles. They are no state, and no tick moves them: a frame works out each one's place from its age."""

import math
import random
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components.motion import AABB, Position
from ...components.sprites import Sprite
from ..collision.space import Space
from ..core.stage import Components, Kinds, Stage
from .art import Art, Look, View, snapped

_AGES: Final[i64] = 16  # that a fading or shrinking particle is painted at
MOST: Final = 100_000  # of one emitter in one world; the oldest make way
_SWEEP: Final = 16  # ticks between two removals of the dead


@final
class Recipe:
    """An emitter's checked settings, in pixels, seconds and degrees."""

    def __init__(self, sprites: list[Sprite]) -> None:
        self.sprites: Final = sprites
        self.slowest = self.fastest = 0.0
        self.shortest = self.longest = 0.0
        self.direction = self.spread = 0.0
        self.width = self.height = 0.0
        self.gravity = 0.0
        self.fade = self.shrink = False


@final
class Particle:
    def __init__(self, x: float, y: float, vx: float, vy: float, born: float, life: float, kind: i64) -> None:
        self.x = x
        self.y = y
        self.vx = vx
        self.vy = vy
        self.born = born  # in the world's seconds
        self.life = life
        self.kind = kind  # which of its recipe's sprites it is


@final
class Spray:
    """One emitter's particles in one world."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe: Final = recipe
        self.particles: list[Particle] = []
        self.rates: Final[dict[int, float]] = {}  # particles a second, by the entity that they stream from

    def add(self, x: float, y: float, count: int, direction: float, now: float, chance: Any) -> None:
        recipe, roll = self.recipe, chance.random
        for _ in range(count):
            angle = math.radians(direction + (roll() - 0.5) * recipe.spread)
            speed: float = recipe.slowest + roll() * (recipe.fastest - recipe.slowest)
            vx, vy = speed * math.cos(angle), speed * math.sin(angle)
            start_x, start_y = x + (roll() - 0.5) * recipe.width, y + (roll() - 0.5) * recipe.height
            life = recipe.shortest + roll() * (recipe.longest - recipe.shortest)
            kind = int(roll() * len(recipe.sprites))
            self.particles.append(Particle(start_x, start_y, vx, vy, now, life, kind))
        del self.particles[:-MOST]

    def alive(self, now: float) -> list[Particle]:
        return [particle for particle in self.particles if now - particle.born < particle.life]

    def blits(self, view: View, now: float, paint: Callable[[Look], Art]) -> Iterator[Any]:
        """Yield the blits of those in view, each of which holds only until the next."""
        arts = self._arts(paint)
        zoom, pull = view.zoom, self.recipe.gravity / 2.0
        left, top, width, height = float(view.left), float(view.top), float(view.width), float(view.height)
        for particle in self.particles:
            age = now - particle.born
            if age < 0.0:
                age = 0.0
            if age < particle.life:
                art = arts[particle.kind * _AGES + min(i64(age / particle.life * float(_AGES)), _AGES - 1)]
                x = snapped((particle.x + particle.vx * age) * zoom) + art.left - left
                y = snapped((particle.y + (particle.vy + pull * age) * age) * zoom) + art.top - top
                if -art.width < x < width and -art.height < y < height:
                    yield art.at(x, y)

    def _arts(self, paint: Callable[[Look], Art]) -> list[Art]:
        """Return each sprite's art at each age."""
        recipe = self.recipe
        arts: list[Art] = []
        for sprite in recipe.sprites:
            look = Look(sprite, 0)
            opacity, across, down = look.opacity if sprite.visible else 0, look.scale_x, look.scale_y
            for age in range(int(_AGES)):
                rest = 1.0 - age / int(_AGES)
                look.opacity = round(opacity * min(2.0 * rest, 1.0)) if recipe.fade else opacity
                if recipe.shrink:
                    look.scale_x, look.scale_y = across * rest, down * rest
                arts.append(paint(look))
        return arts


@final
class Particles(Stage):
    """All the particles of one world."""

    binds: ClassVar[Kinds] = (Position,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.sprays: dict[Recipe, Spray] = {}
        self._streams: Final[dict[int, list[Spray]]] = {}  # by entity
        self._chance: Final = random.Random(0)  # seeded, so that a picture comes out the same each time

    def now(self, alpha: float = 1.0) -> float:
        """Return the world's seconds at fraction `alpha` of the latest tick."""
        return (self.space.clock() - 2 + (1.0 if self.space.paused else alpha)) / self.space.tick_rate

    def burst(self, recipe: Recipe, x: float, y: float, count: int, direction: float) -> None:
        self._spray(recipe).add(x, y, count, direction, self.now(), self._chance)

    def stream(self, recipe: Recipe, entity: int, rate: float) -> None:
        spray = self._spray(recipe)
        if entity not in spray.rates:
            self._streams.setdefault(entity, []).append(spray)
        spray.rates[entity] = rate

    def bind(self, entity: int, components: Components) -> None:
        if entity in self._streams and Position not in components:
            for spray in self._streams.pop(entity):
                del spray.rates[entity]

    def before_tick(self) -> None:
        if len(self.sprays) == 0 or self.space.paused:
            return
        for entity, sprays in self._streams.items():
            for spray in sprays:
                self._flow(spray, entity)
        if self.space.now % _SWEEP == 0:
            for spray in self.sprays.values():
                spray.particles = spray.alive(self.now())
            self.sprays = {one.recipe: one for one in self.sprays.values() if one.particles or one.rates}

    def restored(self) -> None:
        for spray in self.sprays.values():
            spray.particles = []

    def _spray(self, recipe: Recipe) -> Spray:
        if recipe not in self.sprays:
            self.sprays[recipe] = Spray(recipe)
        return self.sprays[recipe]

    def _flow(self, spray: Spray, entity: int) -> None:
        space = self.space
        each = spray.rates[entity] / space.tick_rate
        count = min(int(each * space.now) - int(each * (space.now - 1)), MOST)
        parts = space.entities.get(entity)
        if count == 0 or parts is None or Position not in parts:
            return
        position: Position = parts[Position]
        size: AABB | None = parts.get(AABB)
        x, y = position.x, position.y
        if size is not None:
            x, y = x + size.width / 2.0, y + size.height / 2.0
        spray.add(x, y, count, spray.recipe.direction, self.now(), self._chance)
