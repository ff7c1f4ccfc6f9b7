"""The renderer's per-sprite loops: remembering places, ordering, culling and listing blits."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any, Final, final

from mypy_extensions import i64

from ..components import _checks
from ..components.appearance import Animation, Sprite, Text
from ..components.character import Character
from ..components.flocks import Boid
from ..components.motion import AABB, Position, Velocity
from ..components.rigid import Rigid
from ..components.walking import Elevation
from .animating import Playback
from .figures import Art, Figure, Look
from .numbers import floored
from .roster import Roster, Watcher
from .space import Space

PREFETCH: Final[i64] = 64


@final
class View:
    """What a surface shows. World point (x, y) is at pixel (x * zoom - left, y * zoom - top)."""

    def __init__(self, left: i64, top: i64, width: i64, height: i64, zoom: float) -> None:
        self.left = left
        self.top = top
        self.width = width
        self.height = height
        self.zoom = zoom

    def to_screen(self, x: float, y: float) -> tuple[int, int]:
        return int(snap(x * self.zoom) - self.left), int(snap(y * self.zoom) - self.top)


@final
class Figures(Watcher):
    """One world's figures. It holds no state of the simulation, and all its renderers share it."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.roster: Roster[Figure] = Roster()
        self.sprites: Final[list[Figure]] = []  # by z, then id
        self.texts: dict[int, tuple[Figure, Text]] = {}
        self._prefetched = 0.0
        self.painter: object = None
        self.painters: i64 = 0  # how often it has changed
        self.no_sprite = Sprite()

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Position not in components:
            self.unbind(entity)
            return
        position: Position = components[Position]
        figure = self.roster.get(entity)
        if figure is None:
            figure = Figure(entity, position, self.no_sprite)
            self.roster.put(figure)
        elif figure.position is not position:
            figure.position = position
            figure.jumped = True
        size: AABB | None = components.get(AABB)
        if size is not figure.size:
            figure.size = size
            figure.art = None
        figure.box = self.space.box_of(entity)
        figure.sprite = components.get(Sprite, self.no_sprite)
        self._bind_animation(figure, components)
        elevation: Elevation | None = components.get(Elevation)
        if elevation is not figure.elevation:
            figure.elevation = elevation
            figure.last_height = 0.0 if elevation is None else elevation.height
            figure.art = None
        flight: Velocity | None = components.get(Velocity) if Boid in components else None
        if flight is not figure.flight:
            figure.flight = flight
            figure.art = None
        rigid: Rigid | None = components.get(Rigid)
        if rigid is not figure.rigid:
            figure.rigid = rigid
            figure.art = None
        if Text in components:
            self.texts[entity] = (figure, components[Text])
        else:
            self.texts.pop(entity, None)
        if Sprite not in components:
            self._unlist(figure)
        elif not figure.listed:
            figure.listed = True
            figure.z = 0.0 if math.isnan(figure.sprite.z) else figure.sprite.z  # `blits` reports it
            self.sprites.insert(self._place(figure), figure)

    def unbind(self, entity: int) -> None:
        figure = self.roster.get(entity)
        if figure is not None:
            self._unlist(figure)
            self.roster.drop(entity)
            self.texts.pop(entity, None)

    def before_tick(self) -> None:
        for figure in self.roster.items:
            # A platform whose position was written has yet to go there, together with its riders.
            figure.last_x = figure.position.x if figure.box is None else figure.box.shown_x
            figure.last_y = figure.position.y if figure.box is None else figure.box.shown_y
            if figure.elevation is not None:
                figure.last_height = figure.elevation.height
            figure.jumped = False
            if figure.playback is not None:
                figure.playback.follow(self.space.now - 1)

    def restored(self) -> None:
        for figure in self.roster.items:
            figure.jumped = True

    def teleported(self, entity: int) -> None:
        figure = self.roster.get(entity)
        if figure is not None:
            figure.jumped = True

    def boxes_in(self, view: View, alpha: float) -> list[Figure]:
        """Return the located figures whose box is in view."""
        found: list[Figure] = []
        for figure in self.roster.items:
            size = figure.size
            if size is not None:
                figure.locate(alpha)
                x = figure.x * view.zoom - float(view.left)
                y = figure.y * view.zoom - float(view.top)
                across = -size.width * view.zoom < x < float(view.width)
                if across and -size.height * view.zoom < y < float(view.height):
                    found.append(figure)
        return found

    def texts_in(self, view: View, alpha: float) -> list[tuple[Figure, Text]]:
        """Return the located texts that may be in view, in id order."""
        found: list[tuple[Figure, Text]] = []
        for figure, text in self.texts.values():
            figure.locate(alpha)
            x = figure.x * view.zoom - (0.0 if text.on_screen else float(view.left))
            y = figure.y * view.zoom - (0.0 if text.on_screen else float(view.top))
            # More than any letters take.
            reach = float(len(str(text.text))) * (text.size * view.zoom + 8.0) * 2.0
            if -reach < x < float(view.width) and -reach < y < float(view.height):
                found.append((figure, text))
        return sorted(found, key=_text_order)

    def blits(
        self, view: View, alpha: float, depths: list[float], painter: object, paint: Callable[[Look], Art]
    ) -> list[Iterator[Any]]:
        """Return the visible sprites' blits: those behind each of `depths`, and then the rest.

        `depths` ascend. What `paint` returns is kept for as long as `painter` is the same object.
        """
        if painter is not self.painter:
            self.painter = painter
            self.painters += 1
        zoom, width, height = view.zoom, float(view.width), float(view.height)
        view_left, view_top = float(view.left), float(view.top)
        band: list[Figure] = []
        bands = [band]
        limit = depths[0] if depths else math.inf
        index: i64 = 0
        for figure in self.sprites:
            if index & (PREFETCH - 1) == 0:
                self._prefetch(index)
            index += 1
            if figure.sprite.z != figure.z:
                self._sort()
                return self.blits(view, alpha, depths, painter, paint)
            while figure.z >= limit and len(bands) <= len(depths):
                limit = depths[len(bands)] if len(bands) < len(depths) else math.inf
                band = []
                bands.append(band)
            art = figure.art
            if art is None or figure.painter != self.painters or not figure.same_outline():
                if not figure.sprite.visible:
                    continue
                art = self._repaint(figure, paint)
            figure.locate(alpha)
            left, top, share = view_left, view_top, figure.sprite.parallax
            if share != 1.0:
                left, top = _snapped(left * share), _snapped(top * share)
            x, y = _snapped(figure.x * zoom) + art.left - left, _snapped(figure.y * zoom) + art.top - top
            if -art.width < x < width and -art.height < y < height and figure.sprite.visible:  # never NaN
                if not figure.same_face(self.space):
                    self._repaint(figure, paint)
                figure.screen_x, figure.screen_y = x, y
                band.append(figure)
        while len(bands) <= len(depths):
            bands.append([])
        return [_one_by_one(band) for band in bands]

    def _prefetch(self, start: i64) -> None:
        """Pull the next sprites into the processor's cache, as `Space.prefetch` does bodies."""
        total = 0.0
        for index in range(start, min(start + PREFETCH, i64(len(self.sprites)))):
            figure = self.sprites[index]
            total += figure.position.x + figure.sprite.parallax + figure.sprite.z + figure.read_height
            if figure.size is not None:
                total += figure.size.width + figure.z
        self._prefetched = total  # kept, or the compiler would drop the loop

    def _bind_animation(self, figure: Figure, components: dict[type, Any]) -> None:
        animation: Animation | None = components.get(Animation)
        if animation is None:
            if figure.playback is not None:
                figure.playback = None
                figure.art = None
        elif figure.playback is not None and figure.playback.animation is animation:
            figure.playback.character = components.get(Character)
        else:
            # What was there before the first frame is taken to have played from the start.
            start = self.space.now - 1 if self in self.space.watchers else i64(0)
            figure.playback = Playback(animation, components.get(Character), start)
            figure.art = None

    def _repaint(self, figure: Figure, paint: Callable[[Look], Art]) -> Art:
        try:
            art = paint(figure.read_look(self.space))
        except ValueError as error:
            raise ValueError(f"entity {figure.entity}: {error}") from None
        except TypeError as error:
            raise TypeError(f"entity {figure.entity}: {error}") from None
        figure.art = art
        figure.painter = self.painters
        return art

    def _sort(self) -> None:
        changed = False
        try:
            for figure in self.sprites:
                if figure.sprite.z != figure.z:
                    figure.z = _checks.finite(f"entity {figure.entity}: Sprite.z", figure.sprite.z)
                    changed = True
        finally:  # `_place` relies on the order, even after a bad value
            if changed:
                self.sprites.sort(key=_depth)

    def _unlist(self, figure: Figure) -> None:
        if figure.listed:
            figure.listed = False
            self.sprites.pop(self._place(figure))

    def _place(self, figure: Figure) -> int:
        return bisect_left(self.sprites, _depth(figure), key=_depth)


def snap(value: float) -> i64:
    """Round halves up on both sides of zero, so that scrolling changes no distance."""
    return i64(_snapped(value))


def _snapped(value: float) -> float:
    return floored(float(value) + 0.5)  # interpreted, it may be one of NumPy's narrower floats


def _one_by_one(band: list[Figure]) -> Iterator[Any]:
    """Yield the figures' blits, each of which holds only until the next."""
    for figure in band:
        if figure.elevation is not None:
            yield figure.shadow_blit()
        yield figure.blit()


def _depth(figure: Figure) -> tuple[float, int]:
    return figure.z, int(figure.entity)


def _text_order(pair: tuple[Figure, Text]) -> int:
    return int(pair[0].entity)
