"""The sprites that a frame must look at: those near the view, and those that move.

All others are put away in a spatial hash, until the view comes near them or they are written.
"""

import math
from bisect import bisect_left
from typing import Final, cast, final

from mypy_extensions import i64

from ...components import _checks
from ..collision.box import FAR
from ..collision.spatial_hash import Proxy, SpatialHash, pixel
from ..core.checks import named
from ..core.roster import Record, Watchlist
from .art import Art
from .drawables import Drawable, Lists
from .view import View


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
