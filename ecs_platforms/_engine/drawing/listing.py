"""The renderer's per-sprite loops: remembering places, culling, ordering and listing what to blit."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any, Final, cast, final

from mypy_extensions import i64

from ...components import _checks
from ...components.bodies import Body, Kinematic
from ...components.flocks import Boid
from ...components.items import Rigid
from ...components.motion import AABB, Attach, Position, Velocity
from ...components.sprites import Sprite, Text
from ...components.walking import Elevation
from ..collision.box import FAR
from ..collision.space import Space
from ..collision.spatial_hash import Proxy, SpatialHash, pixel
from ..core.checks import named
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Stage, require
from .art import Art, DrawList, Look, View, snapped
from .drawables import Drawable, Lists
from .playback import Animating

# The sprites that a frame must look at: those near the view, and those that move. All others are put away in
# a spatial hash, until the view comes near them or they are written.


@final
class Shortlist(Lists):
    def __init__(self) -> None:
        self.sprites: list[Drawable] = []  # by z, then id
        self.moving: Final[Watchlist[Drawable]] = Watchlist()  # whose last place each tick must note
        self._away: Final = SpatialHash()
        self._region: Final = Proxy(Record(0))  # around the view: nothing in it is put away

    def recall(self, drawable: Drawable) -> None:
        self.moving.wake(drawable)
        if drawable.has_sprite and not drawable.listed:
            self._enlist(drawable)
            self.sprites.insert(self._place(drawable), drawable)

    def remove(self, drawable: Drawable) -> None:
        drawable.proxy.leave()
        if drawable.listed:
            drawable.listed = False
            self.sprites.pop(self._place(drawable))

    def recall_all(self) -> None:
        self._recall_within(-FAR * 8, -FAR * 8, FAR * 8, FAR * 8)
        self._region.right = self._region.left

    def look_at(self, view: View) -> None:
        left, top = pixel(float(view.left) / view.zoom) - 1, pixel(float(view.top) / view.zoom) - 1
        width, height = pixel(float(view.width) / view.zoom) + 3, pixel(float(view.height) / view.zoom) + 3
        region = self._region
        if not region.encloses(left, top, left + width, top + height):
            region.left, region.right = left - (width >> 2) - 1, left + width + (width >> 2) + 1
            region.top, region.bottom = top - (height >> 2) - 1, top + height + (height >> 2) + 1
            self._recall_within(region.left, region.top, region.right, region.bottom)

    def is_near(self, drawable: Drawable, art: Art, zoom: float) -> bool:
        left, top, right, bottom = _bounds(drawable, art, zoom)
        return self._region.meets(left, top, right, bottom)

    def put_away(self, idle: list[Drawable], zoom: float) -> None:
        if len(idle) == 0:
            return
        for drawable in idle:
            drawable.listed = False
            art = drawable.art
            if art is not None and drawable.sprite.visible:
                left, top, right, bottom = _bounds(drawable, art, zoom)
                self._away.put(drawable.proxy, left, top, right, bottom)
        self.sprites = [drawable for drawable in self.sprites if drawable.listed]

    def sort(self) -> None:
        try:
            for drawable in self.sprites:
                if drawable.sprite.z != drawable.z:
                    drawable.z = _checks.finite(named(drawable.entity, "Sprite.z"), drawable.sprite.z)
        finally:  # `_place` relies on the order, even after a bad value
            self.sprites.sort(key=_depth)

    def _recall_within(self, left: i64, top: i64, right: i64, bottom: i64) -> None:
        found: list[Proxy] = []
        self._away.collect(left, top, right, bottom, found)
        for proxy in found:
            drawable = cast(Drawable, proxy.owner)
            self._enlist(drawable)
            self.sprites.append(drawable)
        if len(found) > 0:
            self.sprites.sort(key=_depth)

    def _enlist(self, drawable: Drawable) -> None:
        drawable.proxy.leave()
        drawable.listed = True
        drawable.z = 0.0 if math.isnan(drawable.sprite.z) else drawable.sprite.z  # the next frame reports it

    def _place(self, drawable: Drawable) -> int:
        return bisect_left(self.sprites, _depth(drawable), key=_depth)


def _bounds(drawable: Drawable, art: Art, zoom: float) -> tuple[i64, i64, i64, i64]:
    """Return the world pixels that a sprite may cover, however it is rounded."""
    x, y = drawable.position.x + (art.left - 1.0) / zoom, drawable.position.y + (art.top - 1.0) / zoom
    slack = drawable.slack
    return (
        pixel(x - slack) - 1,
        pixel(y - slack) - 1,
        pixel(x + slack + (art.width + 2.0) / zoom) + 1,
        pixel(y + slack + (art.height + 2.0) / zoom) + 1,
    )


def _depth(drawable: Drawable) -> tuple[float, int]:
    return drawable.z, int(drawable.entity)


UNSORTED: Final = -1e300  # the foot of a sprite that is not sorted by y
TALLEST: Final = 64  # riders and attachments, one on another, that are rounded as one


@final
class Drawables(Stage):
    """One world's drawables. It holds no state of the simulation, and all its renderers share it."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.roster: Roster[Drawable] = Roster()
        self.shortlist: Final = Shortlist()
        self.draw_list: Final = DrawList()
        self.texts: dict[int, tuple[Drawable, Text]] = {}
        self.painter: object = None
        self.painters: i64 = 0  # how often it has changed
        self.no_sprite = Sprite()
        self.animating: Final[Animating] = space.part(Animating)

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Position not in components:
            self._drop(entity)
            return
        position: Position = components[Position]
        drawable = self.roster.get(entity)
        if drawable is None:
            drawable = Drawable(entity, position, self.no_sprite, self.shortlist)
            self.roster.put(drawable)
        elif drawable.position is not position:
            drawable.position = position
            drawable.jumped = True
        size: AABB | None = components.get(AABB)
        if size is not drawable.size:
            drawable.size = size
            drawable.art = None
        drawable.box = self.space.box_of(entity)
        drawable.body = None if self.space.top_down else components.get(Body)
        drawable.attach = components.get(Attach)
        drawable.kinematic = components.get(Kinematic)
        drawable.sprite = components.get(Sprite, self.no_sprite)
        playback = self.animating.playbacks.get(entity)
        if playback is not drawable.playback:
            drawable.playback = playback
            drawable.art = None
        elevation: Elevation | None = components.get(Elevation)
        if elevation is not drawable.elevation:
            drawable.elevation = elevation
            drawable.last_height = 0.0 if elevation is None else elevation.height
            drawable.art = None
        flight: Velocity | None = components.get(Velocity) if Boid in components else None
        if flight is not drawable.flight:
            drawable.flight = flight
            drawable.art = None
        rigid: Rigid | None = components.get(Rigid)
        if rigid is not drawable.rigid:
            drawable.rigid = rigid
            drawable.art = None
        if Text in components:
            self.texts[entity] = (drawable, components[Text])
        else:
            self.texts.pop(entity, None)
        has_files = playback is not None and playback.animation.frame_size is None
        drawable.has_sprite = Sprite in components or has_files
        drawable.settled = False
        if not drawable.has_sprite:
            self.shortlist.remove(drawable)
        drawable.entry = self.space.changes.subscribe(entity, drawable)

    def _drop(self, entity: int) -> None:
        drawable = self.roster.drop(entity)
        if drawable is not None:
            self.shortlist.remove(drawable)
            self.shortlist.moving.drop(drawable)
            self.texts.pop(entity, None)
            drawable.carrier = None

    def before_tick(self) -> None:
        moving, stopped = self.shortlist.moving.ordered(), False
        for drawable in moving:
            # A platform whose position was written has yet to go there, together with its riders.
            drawable.last_x = drawable.position.x if drawable.box is None else drawable.box.synced_x
            drawable.last_y = drawable.position.y if drawable.box is None else drawable.box.synced_y
            drawable.had_fraction = drawable.box is not None and drawable.box.has_fraction()
            if drawable.elevation is not None:
                drawable.last_height = drawable.elevation.height
            drawable.jumped = False
            drawable.restless = drawable.is_restless()
            if not drawable.restless:
                drawable.awake, stopped = False, True
        if stopped:
            self.shortlist.moving.keep([drawable for drawable in moving if drawable.awake])

    def restored(self) -> None:
        for drawable in self.shortlist.moving.ordered():
            drawable.jumped = True

    def teleported(self, entity: int) -> None:
        drawable = self.roster.get(entity)
        if drawable is not None:
            drawable.jumped = True
            drawable.notice()

    def validate(self) -> None:
        for drawable in self.roster.items:
            require(
                drawable.awake or not drawable.has_moved(), drawable.entity, "its sprite moved in its sleep"
            )
            if drawable.settled:
                same = drawable.same_outline() and drawable.same_face(self.space)
                require(same, drawable.entity, "its sprite changed without notice")
            if drawable.has_sprite and not drawable.listed and drawable.sprite.visible:
                filed = drawable.proxy.home is not None and drawable.same_outline()
                require(filed, drawable.entity, "its sprite changed while it was put away")

    def locate(self, drawable: Drawable, alpha: float, zoom: float) -> None:
        """Set a drawable's `x` and `y` to where a frame shows it."""
        drawable.locate(alpha)
        if drawable.attach is not None and drawable.box is None and not drawable.jumped:
            root = self._base_of(drawable, False)
            if root.box is not None and (root.had_fraction or root.box.has_fraction()):  # which is not drawn
                root.locate(alpha)
                drawable.x = drawable.position.x + root.x - root.position.x
                drawable.y += (
                    drawable.position.y - drawable.ground_y(alpha) + root.ground_y(alpha) - root.position.y
                )
        if drawable.attach is not None or (drawable.box is not None and drawable.box.parent is not None):
            base = self._base_of(drawable, True)
            if base is not drawable:
                drawable.ride(base, alpha, zoom)

    def _base_of(self, drawable: Drawable, riding: bool) -> Drawable:
        """Return the end of its chain of attachments and, with `riding`, of what they ride."""
        for _ in range(TALLEST):
            parent: i64 = 0
            if drawable.attach is not None:
                given = drawable.attach.parent  # the next tick reports a bad one
                parent = int(given) if hasattr(given, "__index__") and 0 < given < _checks.SMALL else 0
            elif riding and drawable.box is not None and drawable.box.parent is not None:
                parent = drawable.box.parent.entity
            known = drawable.carrier
            if known is None or known.gone or known.entity != parent:
                known = drawable.carrier = None if parent == 0 else self.roster.get(int(parent))
            if known is None:
                break
            drawable = known
        return drawable

    def _foot(self, drawable: Drawable, art: Art, alpha: float, zoom: float) -> float:
        """Return the y of the ground that it stands on: its box's bottom, or else its picture's."""
        if drawable.attach is not None:  # a hat stands where its wearer does
            drawable = self._base_of(drawable, False)
            self.locate(drawable, alpha, zoom)
            if drawable.size is None and drawable.art is None:
                return drawable.ground_y(alpha)
            art = drawable.art or art
        below = (art.top + art.height) / zoom if drawable.size is None else drawable.size.height
        return drawable.ground_y(alpha) + below

    def boxes_in(self, view: View, alpha: float) -> list[Drawable]:
        """Return the located drawables whose box is in view."""
        found: list[Drawable] = []
        for drawable in self.roster.items:
            size = drawable.size
            if size is not None:
                self.locate(drawable, alpha, view.zoom)
                x = drawable.x * view.zoom - float(view.left)
                y = drawable.y * view.zoom - float(view.top)
                across = -size.width * view.zoom < x < float(view.width)
                if across and -size.height * view.zoom < y < float(view.height):
                    found.append(drawable)
        return found

    def texts_in(self, view: View, alpha: float) -> list[tuple[Drawable, Text]]:
        """Return the located texts that may be in view, in id order."""
        found: list[tuple[Drawable, Text]] = []
        for drawable, text in self.texts.values():
            self.locate(drawable, alpha, view.zoom)
            x = drawable.x * view.zoom - (0.0 if text.on_screen else float(view.left))
            y = drawable.y * view.zoom - (0.0 if text.on_screen else float(view.top))
            # More than any letters take.
            reach = float(len(str(text.text))) * (text.size * view.zoom + 8.0) * 2.0
            if -reach < x < float(view.width) and -reach < y < float(view.height):
                found.append((drawable, text))
        return sorted(found, key=_text_order)

    def blits(
        self, view: View, alpha: float, depths: list[float], painter: object, paint: Callable[[Look], Art]
    ) -> list[Iterator[Any]]:
        """Return the visible sprites' blits: those behind each of `depths`, and then the rest.

        `depths` ascend. What `paint` returns is kept for as long as `painter` is the same object.
        """
        shortlist = self.shortlist
        self.space.changes.deliver()
        if painter is not self.painter:
            self.painter = painter
            self.painters += 1
            shortlist.recall_all()
            for drawable in self.roster.items:
                drawable.settled = False
        shortlist.look_at(view)
        idle: list[Drawable] = []
        by_foot = False
        zoom, width, height = view.zoom, float(view.width), float(view.height)
        view_left, view_top = float(view.left), float(view.top)
        draw_list = self.draw_list
        draw_list.count = 0
        for drawable in shortlist.sprites:
            settled = drawable.settled
            if not settled and drawable.sprite.z != drawable.z:
                shortlist.sort()
                return self.blits(view, alpha, depths, painter, paint)
            art = drawable.art if settled else self._outlined(drawable, paint)
            if art is None:
                idle.append(drawable)
                continue
            self.locate(drawable, alpha, zoom)
            left, top = view_left, view_top
            if drawable.parallax != 1.0:
                left, top = snapped(left * drawable.parallax), snapped(top * drawable.parallax)
            x, y = snapped(drawable.x * zoom) - left, snapped(drawable.y * zoom) - top
            slack = drawable.slack * zoom
            across = -art.width - slack < x + art.left < width + slack  # never NaN
            if across and -art.height - slack < y + art.top < height + slack:
                if not settled:
                    if not drawable.sprite.visible:
                        continue
                    art = self._faced(drawable, art, paint)
                foot = UNSORTED
                if drawable.y_sorted:
                    foot, by_foot = self._foot(drawable, art, alpha, zoom), True
                if drawable.elevation is not None and art.shadow is not None:
                    draw_list.add(art.shadow, x, y, drawable.z, foot)
                if drawable.flight is not None:
                    art = art.along(drawable.flight)
                draw_list.add(art, x, y, drawable.z, foot)
            elif not drawable.restless and drawable.is_still() and not shortlist.is_near(drawable, art, zoom):
                idle.append(drawable)
            elif not settled and drawable.gives_notice() and drawable.same_face(self.space):
                self._faced(drawable, art, paint)  # which settles it, and paints nothing
        shortlist.put_away(idle, zoom)
        return draw_list.bands(depths, by_foot)

    def _outlined(self, drawable: Drawable, paint: Callable[[Look], Art]) -> Art | None:
        """Return art that covers the right pixels, or None for a hidden sprite that would need new art."""
        drawable.parallax = drawable.sprite.parallax
        if drawable.art is not None and drawable.painter == self.painters and drawable.same_outline():
            return drawable.art
        return self._repaint(drawable, paint) if drawable.sprite.visible else None

    def _faced(self, drawable: Drawable, art: Art, paint: Callable[[Look], Art]) -> Art:
        """Return art that is right in all else too."""
        if not drawable.same_face(self.space):
            art = self._repaint(drawable, paint)
        elif drawable.gives_notice() and drawable.same_outline():
            drawable.settled = bool(drawable.sprite.visible)
        y_sort = drawable.sprite.y_sort
        if y_sort is None:  # a platform that others pass over is part of the floor
            y_sort = self.space.top_down and not (
                drawable.kinematic is not None and drawable.kinematic.one_way
            )
        drawable.y_sorted = bool(y_sort)
        return art

    def _repaint(self, drawable: Drawable, paint: Callable[[Look], Art]) -> Art:
        try:
            art = paint(drawable.read_look(self.space))
        except ValueError as error:
            raise ValueError(f"entity {drawable.entity}: {error}") from None
        except TypeError as error:
            raise TypeError(f"entity {drawable.entity}: {error}") from None
        drawable.art, drawable.settled = art, False
        drawable.painter = self.painters
        return art


def _text_order(pair: tuple[Drawable, Text]) -> int:
    return int(pair[0].entity)
