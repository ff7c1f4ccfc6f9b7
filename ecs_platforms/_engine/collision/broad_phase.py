"""The broad phase: which boxes are near each other.

Each box has fat bounds, a little larger than itself, and a list of the boxes whose fat bounds overlap its
own. A move inside them reads only that list. A move beyond them fits new ones, and finds the new
neighbors in a spatial hash. There is one hash for each layer and mask, so that boxes that cannot collide
never see each other.
"""

from typing import Final, cast, final

from mypy_extensions import i64

from ..core.roster import insert, remove
from .box import Box, swept
from .spatial_hash import Proxy, SpatialHash

MARGIN: Final = 12  # px; more means fewer refits but longer lists
MAX_FILTERS: Final = 64  # further pairs of layer and mask share one hash, which meets all


@final
class Filter:
    """The boxes of one layer and mask."""

    def __init__(self, layer: i64, mask: i64) -> None:
        self.layer = layer
        self.mask = mask
        self.boxes: Final = SpatialHash()
        self.partners: Final[list[SpatialHash]] = []  # of the filters that this one collides with


@final
class BroadPhase:
    def __init__(self) -> None:
        self._filters: Final[list[Filter]] = []
        self._found: Final[list[Proxy]] = []
        self._search: i64 = 0

    def classify(self, box: Box) -> None:
        """File a box by its present layer and mask. Until the first time, it is near nothing."""
        boxes = self._filter_for(box.layer, box.mask).boxes
        if box.proxy.home is not boxes:
            self.discard(box)
            self._refit(box, boxes, box.x, box.y, box.x + box.width, box.y + box.height)

    def cover(self, box: Box, left: i64, top: i64, right: i64, bottom: i64) -> None:
        """Make `box.near` hold everything that overlaps or touches a rectangle that is close to the box."""
        if not box.proxy.encloses(left, top, right, bottom):
            left, top = min(left, box.x), min(top, box.y)
            right, bottom = max(right, box.x + box.width), max(bottom, box.y + box.height)
            self._refit(box, box.proxy.home, left, top, right, bottom)

    def cover_move(self, box: Box, dx: i64, dy: i64) -> tuple[i64, i64, i64, i64]:
        """Return the rectangle that a move sweeps, and make `box.near` hold everything in it."""
        left, top, right, bottom = swept(box, dx, dy)
        self.cover(box, left, top, right, bottom)
        return left, top, right, bottom

    def tighten(self, box: Box) -> None:
        """Shrink fat bounds that a long move stretched."""
        proxy = box.proxy
        if proxy.right - proxy.left - box.width + proxy.bottom - proxy.top - box.height > 12 * MARGIN:
            self.fit(box)

    def fit(self, box: Box) -> None:
        self._refit(box, box.proxy.home, box.x, box.y, box.x + box.width, box.y + box.height)

    def discard(self, box: Box) -> None:
        for other in box.near:
            other.mark_stale()
            remove(other.near, box)
        box.near.clear()
        box.proxy.leave()

    def bodies_in(self, left: i64, top: i64, right: i64, bottom: i64) -> list[Box]:
        return [box for box in self.boxes_in(left, top, right, bottom) if box.is_body]

    def boxes_in(self, left: i64, top: i64, right: i64, bottom: i64) -> list[Box]:
        """Return the boxes of any layer whose fat bounds overlap a rectangle, in no particular order."""
        found: list[Proxy] = []
        for one in self._filters:
            one.boxes.collect(left, top, right, bottom, found)
        return [cast(Box, proxy.owner) for proxy in found]

    def _filter_for(self, layer: i64, mask: i64) -> Filter:
        for known in self._filters:
            if known.layer == layer and known.mask == mask:
                return known
        if len(self._filters) >= MAX_FILTERS and layer & mask != -1:
            return self._filter_for(-1, -1)
        new = Filter(layer, mask)
        self._filters.append(new)
        for known in self._filters:
            if known.layer & mask != 0 and layer & known.mask != 0:
                known.partners.append(new.boxes)
                if known is not new:
                    new.partners.append(known.boxes)
        return new

    def _refit(
        self, box: Box, home: SpatialHash | None, left: i64, top: i64, right: i64, bottom: i64
    ) -> None:
        if home is not None:
            home.put(box.proxy, left - MARGIN, top - MARGIN, right + MARGIN, bottom + MARGIN)
            self._find_neighbors(box, home)

    def _find_neighbors(self, box: Box, home: SpatialHash) -> None:
        proxy, near, found = box.proxy, box.near, self._found
        left, top, right, bottom = proxy.left, proxy.top, proxy.right, proxy.bottom
        self._search -= 1
        proxy.seen = self._search
        index: i64 = len(near)
        while index > 0:
            index -= 1
            other = near[index]
            other.proxy.seen = self._search
            if not other.proxy.meets(left, top, right, bottom):
                del near[index]
                remove(other.near, box)
        for one in self._filters:
            if one.boxes is home:
                for boxes in one.partners:
                    boxes.collect_unseen(left, top, right, bottom, self._search, found)
                break
        if len(found) > 0:
            for met in found:
                other = cast(Box, met.owner)
                insert(near, other)
                insert(other.near, box)
            found.clear()
