"""The renderer's per-sprite loops: remembering places, ordering, culling and listing blits."""

import math
from collections.abc import Callable
from typing import Any, Final, final

from mypy_extensions import i64

from ..components import _checks
from ..components.appearance import (
    Animation,
    Sprite,
    Text,
    plain_area,
    plain_color,
    plain_frame_size,
    plain_offset,
    plain_path,
    plain_size,
)
from ..components.character import Character
from ..components.motion import AABB, Position
from .animating import Playback
from .box import Box
from .roster import Record, Roster, Watcher
from .space import Space

MAX_LOOKS: Final = 4096  # a color fade makes a new look on every frame
UNREAD: Final = object()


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
class Art:
    """A surface ready to blit, and the screen pixels that it covers, from its entity's position."""

    def __init__(self, surface: Any, left: i64, top: i64, width: i64, height: i64) -> None:
        self.surface = surface
        self.left = left
        self.top = top
        self.width = width
        self.height = height
        # A plain shape larger than the view has a smaller surface, which slides this far to cover it.
        self.slack_x: i64 = width - i64(surface.get_width())
        self.slack_y: i64 = height - i64(surface.get_height())


@final
class Look:
    """All that decides a sprite's pixels, shared by the sprites that agree on it."""

    def __init__(
        self, sprite: Sprite, width: float, height: float, frame_size: Any, frame: i64, mirrored: bool
    ) -> None:
        self.image: Any = plain_path(sprite.image)
        self.area: Any = plain_area(sprite.area)
        self.size: Any = plain_size(sprite.size)
        self.flip_x = bool(sprite.flip_x) != mirrored
        self.flip_y = bool(sprite.flip_y)
        self.color: Any = plain_color(sprite.color)
        # Whole degrees, so that a spinning sprite comes back to looks that are painted already.
        self.angle = round(_checks.finite("Sprite.angle", sprite.angle)) % 360
        self.offset: Any = plain_offset(sprite.offset)
        self.frame_size: Any = None if frame_size is None else plain_frame_size(frame_size)
        self.frame = frame
        self.mirrored = mirrored
        self.width = width  # of the box; 0 without one
        self.height = height
        self.key: object = (
            self.image,
            self.area,
            self.size,
            self.flip_x,
            self.flip_y,
            self.color,
            self.angle,
            self.offset,
            self.frame_size,
            frame,
            mirrored,
            width,
            height,
        )
        self.art: Art | None = None
        self.painter: object = None  # who made `art`


@final
class Figure(Record):
    """An entity with a position, and where it was a tick ago."""

    def __init__(self, entity: i64, position: Position, sprite: Sprite) -> None:
        self.entity = entity
        self.position = position
        self.sprite = sprite
        self.size: AABB | None = None
        self.box: Box | None = None
        self.playback: Playback | None = None
        self.last_x = position.x
        self.last_y = position.y
        self.jumped = True  # there is no earlier place to come from
        self.x = position.x  # where `locate` put it
        self.y = position.y
        self.listed = False
        self.z = 0.0
        # The values that `look` was made from. Comparing identities is all that a frame can afford.
        self.look: Look | None = None
        self.read_image: object = UNREAD
        self.read_area: object = UNREAD
        self.read_size: object = UNREAD
        self.read_flip_x: object = UNREAD
        self.read_flip_y: object = UNREAD
        self.read_color: object = UNREAD
        self.read_offset: object = UNREAD
        self.read_frame_size: object = UNREAD
        self.read_angle = 0.0

    def locate(self, alpha: float) -> None:
        """Set `x` and `y` to the place at fraction `alpha` of the latest tick."""
        x, y = self.position.x, self.position.y
        box = self.box
        written = box is not None and (x != float(box.x) or y != float(box.y))  # since the tick
        if self.jumped or written:
            self.x, self.y = x, y
        else:
            self.x = x - (x - self.last_x) * (1.0 - alpha)
            self.y = y - (y - self.last_y) * (1.0 - alpha)


@final
class Figures(Watcher):
    """One world's figures. It holds no state of the simulation, and all its renderers share it."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.roster: Roster[Figure] = Roster()
        self.sprites: list[Figure] = []  # by z, then id
        self.texts: dict[int, tuple[Figure, Text]] = {}
        self.looks: dict[object, Look] = {}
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
        figure.size = components.get(AABB)
        figure.box = self.space.box_of(entity)
        figure.sprite = components.get(Sprite, self.no_sprite)
        self._bind_animation(figure, components)
        if Text in components:
            self.texts[entity] = (figure, components[Text])
        else:
            self.texts.pop(entity, None)
        if Sprite not in components:
            self._unlist(figure)
        elif not figure.listed:
            figure.listed = True
            figure.z = 0.0 if math.isnan(figure.sprite.z) else figure.sprite.z  # `blits` reports it
            self.sprites.insert(int(self._place(figure)), figure)

    def unbind(self, entity: int) -> None:
        figure = self.roster.get(entity)
        if figure is not None:
            self._unlist(figure)
            self.roster.drop(entity)
            self.texts.pop(entity, None)

    def before_tick(self) -> None:
        for figure in self.roster.items:
            box = figure.box
            # A platform whose position was written has yet to go there, together with its riders.
            figure.last_x = figure.position.x if box is None else float(box.x)
            figure.last_y = figure.position.y if box is None else float(box.y)
            figure.jumped = False
            if figure.playback is not None:
                figure.playback.follow(self.space.now - 1)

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
            reach = (
                float(len(str(text.text))) * (text.size * view.zoom + 8.0) * 2.0
            )  # more than any letters take
            if -reach < x < float(view.width) and -reach < y < float(view.height):
                found.append((figure, text))
        return sorted(found, key=_text_order)

    def blits(
        self, view: View, alpha: float, depths: list[float], painter: object, paint: Callable[[Look], Art]
    ) -> list[list[Any]]:
        """Return the visible sprites' blits: a list for those behind each of `depths`, and one for the rest.

        `depths` ascend. What `paint` returns is kept for as long as `painter` is the same object.
        """
        self._sort()
        band: list[Any] = []
        bands = [band]
        limit = depths[0] if depths else math.inf
        for figure in self.sprites:
            while figure.z >= limit and len(bands) <= len(depths):
                limit = depths[len(bands)] if len(bands) < len(depths) else math.inf
                band = []
                bands.append(band)
            sprite = figure.sprite
            if sprite.visible is not True and not sprite.visible:
                continue
            look = self._look_of(figure)
            art = look.art
            if art is None or look.painter is not painter:
                art = paint(look)
                look.art = art
                look.painter = painter
            figure.locate(alpha)
            if not abs(figure.x) + abs(figure.y) <= 2.0 * _checks.LIMIT:
                continue  # NaN too
            left, top = view.left, view.top
            if sprite.parallax != 1.0:
                share = _checks.coordinate("Sprite.parallax", sprite.parallax)
                left, top = snap(float(left) * share), snap(float(top) * share)
            x = snap(figure.x * view.zoom) + art.left - left
            y = snap(figure.y * view.zoom) + art.top - top
            if -art.width < x < view.width and -art.height < y < view.height:
                if x < 0:
                    x = min(x + art.slack_x, i64(0))
                if y < 0:
                    y = min(y + art.slack_y, i64(0))
                band.append((art.surface, (x, y)))
        while len(bands) <= len(depths):
            bands.append([])
        return bands

    def _bind_animation(self, figure: Figure, components: dict[type, Any]) -> None:
        animation: Animation | None = components.get(Animation)
        if animation is None:
            figure.playback = None
        elif figure.playback is not None and figure.playback.animation is animation:
            figure.playback.character = components.get(Character)
        else:
            # What was there before the first frame is taken to have played from the start.
            start = self.space.now - 1 if self in self.space.watchers else i64(0)
            figure.playback = Playback(animation, components.get(Character), start)

    def _look_of(self, figure: Figure) -> Look:
        sprite, size, look = figure.sprite, figure.size, figure.look
        width = 0.0 if size is None else size.width
        height = 0.0 if size is None else size.height
        playback = figure.playback
        frame: i64 = 0
        mirrored = False
        frame_size: Any = None
        if playback is not None:
            frame = playback.frame(self.space.now - 1, self.space.tick_rate)
            mirrored = playback.mirrored()
            frame_size = playback.animation.frame_size
        if (
            look is not None
            and sprite.image is figure.read_image
            and sprite.area is figure.read_area
            and sprite.size is figure.read_size
            and sprite.flip_x is figure.read_flip_x
            and sprite.flip_y is figure.read_flip_y
            and sprite.color is figure.read_color
            and sprite.offset is figure.read_offset
            and sprite.angle == figure.read_angle
            and frame_size is figure.read_frame_size
            and frame == look.frame
            and mirrored == look.mirrored
            and width == look.width
            and height == look.height
        ):
            return look
        try:
            if size is not None:
                _checks.whole("AABB.width", width, 1)
                _checks.whole("AABB.height", height, 1)
            look = Look(sprite, width, height, frame_size, frame, mirrored)
        except ValueError as error:
            raise ValueError(f"entity {figure.entity}: {error}") from None
        except TypeError as error:
            raise TypeError(f"entity {figure.entity}: {error}") from None
        if len(self.looks) >= MAX_LOOKS:
            self.looks.clear()
        look = self.looks.setdefault(look.key, look)
        figure.look = look
        figure.read_image = sprite.image
        figure.read_area = _if_immutable(sprite.area)
        figure.read_size = _if_immutable(sprite.size)
        figure.read_flip_x = sprite.flip_x
        figure.read_flip_y = sprite.flip_y
        figure.read_color = _if_immutable(sprite.color)
        figure.read_offset = _if_immutable(sprite.offset)
        figure.read_frame_size = _if_immutable(frame_size)
        figure.read_angle = sprite.angle
        return look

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
            self.sprites.pop(int(self._place(figure)))

    def _place(self, figure: Figure) -> i64:
        low: i64 = 0
        high: i64 = len(self.sprites)
        while low < high:
            middle = (low + high) >> 1
            other = self.sprites[middle]
            if other.z < figure.z or (other.z == figure.z and other.entity < figure.entity):
                low = middle + 1
            else:
                high = middle
        return low


def snap(value: float) -> i64:
    """Round halves up on both sides of zero, so that scrolling changes no distance."""
    shifted = value + 0.5
    result = i64(shifted)
    return result - 1 if float(result) > shifted else result


def _depth(figure: Figure) -> tuple[float, int]:
    return figure.z, int(figure.entity)


def _text_order(pair: tuple[Figure, Text]) -> int:
    return int(pair[0].entity)


def _if_immutable(value: object) -> object:
    """A list, a `Rect` or a `Color` may be edited in place, so it is read anew on every frame."""
    return value if value is None or isinstance(value, (str, tuple)) else UNREAD
