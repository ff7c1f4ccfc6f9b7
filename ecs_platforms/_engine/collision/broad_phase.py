"""The broad phase: which boxes are near each other.

Each box has fat bounds, a little larger than itself, and a list of the boxes whose fat bounds overlap its
own. A move inside them reads only that list. A move beyond them fits new ones, and finds the new
neighbors in a spatial hash. There is one hash for each layer and mask, so that boxes that cannot collide
never see each other.

More slack means fewer refits but longer lists, so each box has the less of it the more crowded it is.
"""

from typing import Final, cast, final

from mypy_extensions import i64, u8

from .box import Box, swept
from .spatial_hash import Proxy, SpatialHash

LEAST_SLACK: Final[i64] = 2  # px
MOST_SLACK: Final[i64] = 16
LONELY: Final[i64] = 4  # with fewer neighbors than this a box gets more slack
CROWDED: Final[i64] = 9  # and with more than this, less
LOOK_AHEAD: Final[i64] = 12  # moves like the present one that new bounds allow for
MOST_AHEAD: Final[i64] = 3  # times its slack
MAX_FILTERS: Final = 64  # further pairs of layer and mask share one hash, which meets all


@final
class Filter(SpatialHash):
    """The boxes of one layer and mask."""

    def __init__(self, layer: i64, mask: i64) -> None:
        super().__init__()
        self.layer = layer
        self.mask = mask
        self.partners: Final[list[Filter]] = []  # those that it collides with


@final
class BroadPhase:
    def __init__(self) -> None:
        self._filters: Final[list[Filter]] = []
        self._found: Final[list[Proxy]] = []

    def classify(self, box: Box) -> None:
        """File a box by its present layer and mask. Until the first time, it is near nothing."""
        boxes = self._filter_for(box.layer, box.mask)
        if box.proxy.home is not boxes:
            self.discard(box)
            box.proxy.hide()  # so that all that it meets is new to it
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
        """Shrink fat bounds that a long move stretched, or that a crowd has gathered in."""
        proxy, slack = box.proxy, i64(box.slack)
        spare = proxy.right - proxy.left - box.width + proxy.bottom - proxy.top - box.height
        if spare > 10 * MOST_SLACK or (len(box.near) > CROWDED and slack > LEAST_SLACK):
            self.fit(box)

    def fit(self, box: Box) -> None:
        self._refit(box, box.proxy.home, box.x, box.y, box.x + box.width, box.y + box.height)

    def discard(self, box: Box) -> None:
        for other in box.near:
            other.mark_stale()
            _remove_at(other.near, _place_in(other.near, box))
        box.near.clear()
        box.proxy.leave()

    def bodies_in(self, left: i64, top: i64, right: i64, bottom: i64) -> list[Box]:
        return [box for box in self.boxes_in(left, top, right, bottom) if box.is_body]

    def boxes_in(self, left: i64, top: i64, right: i64, bottom: i64) -> list[Box]:
        """Return the boxes of any layer whose fat bounds overlap a rectangle, in no particular order."""
        found: list[Proxy] = []
        self.collect(left, top, right, bottom, found)
        return [cast(Box, proxy.owner) for proxy in found]

    def collect(self, left: i64, top: i64, right: i64, bottom: i64, found: list[Proxy]) -> None:
        for boxes in self._filters:
            boxes.collect(left, top, right, bottom, found)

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
                known.partners.append(new)
                if known is not new:
                    new.partners.append(known)
        return new

    def _refit(
        self, box: Box, home: SpatialHash | None, left: i64, top: i64, right: i64, bottom: i64
    ) -> None:
        """Give a box fat bounds round a rectangle that holds it, and most room where that sticks out."""
        slack, neighbors = i64(box.slack), i64(len(box.near))
        if neighbors > CROWDED:
            slack = max(slack >> 1, LEAST_SLACK)
        elif neighbors < LONELY:
            suited = max((box.width + box.height) // 3, LEAST_SLACK)  # to its size, whatever the unit
            slack = min(slack << 1, min(suited, MOST_SLACK))
        box.slack = u8(slack)
        head = box.step if box.always_recheck else i64(0)  # the room for a step up bears on its contacts
        left -= _margin(box.x - left, slack)
        top -= _margin(box.y - top, slack) + head * i64(not box.upside_down)
        right += _margin(right - box.x - box.width, slack)
        bottom += _margin(bottom - box.y - box.height, slack) + head * i64(box.upside_down)
        if home is not None:
            self._move_bounds(box, cast(Filter, home), left, top, right, bottom)

    def _move_bounds(self, box: Box, home: Filter, left: i64, top: i64, right: i64, bottom: i64) -> None:
        proxy, near, found = box.proxy, box.near, self._found
        index: i64 = len(near)
        while index > 0:
            index -= 1
            other = near[index]
            if not other.proxy.meets(left, top, right, bottom):
                _remove_at(near, index)
                _remove_at(other.near, _place_in(other.near, box))
        for boxes in home.partners:
            boxes.collect(left, top, right, bottom, found, proxy)
        while len(found) > 0:
            other = cast(Box, found.pop().owner)
            _link(near, other)
            _link(other.near, box)
        home.put(proxy, left, top, right, bottom)


# A roster's functions serve any class of record, and would double the cost of a refit.


def _place_in(near: list[Box], box: Box) -> i64:
    low, high = i64(0), i64(len(near))
    while low < high:
        middle = (low + high) >> 1
        if near[middle].entity < box.entity:
            low = middle + 1
        else:
            high = middle
    return low


def _link(near: list[Box], box: Box) -> None:
    near.insert(int(_place_in(near, box)), box)


def _remove_at(near: list[Box], index: i64) -> None:
    if len(near) > CROWDED:
        del near[index]
    else:  # which makes no general call
        for place in range(index + 1, i64(len(near))):
            near[place - 1] = near[place]
        near.pop()


def _margin(ahead: i64, slack: i64) -> i64:
    return max(slack, min(ahead * LOOK_AHEAD, slack * MOST_AHEAD))
