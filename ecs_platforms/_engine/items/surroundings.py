"""What zones do to items, and seen from above, rafts and belts."""

from typing import Final, final

from mypy_extensions import i64

from ...components import _checks
from ..collision.box import Box, overlaps
from ..collision.space import Space
from ..collision.spatial_hash import pixel
from ..platforms.carrying import exact_place
from ..zones.forces import Region
from .links import PymunkLink

DAMPING: Final = 0.06  # s beyond the tick for which an item's depth is judged, which stills its bobbing
SAMPLES: Final[i64] = 8

Starts = dict[int, tuple[float, float]]


@final
class Influence:
    """What acts on one item in one tick, beyond the world's gravity."""

    def __init__(self, item: PymunkLink) -> None:
        self.item: Final = item
        self.push_x = 0.0  # px/s²
        self.push_y = 0.0
        self.drag = 0.0
        self.carry_x = 0.0  # px
        self.carry_y = 0.0


def influence_on(space: Space, item: PymunkLink, regions: list[Region], starts: Starts) -> Influence | None:
    x, y = item.position.x + item.size.width / 2.0, item.position.y + item.size.height / 2.0
    found: Influence | None = None
    scale = 1.0
    for region in regions:
        share = region.share_of(x, y) if space.top_down else _immersed(item, region, x, space.tick_rate)
        if (
            share > 0.0
            and region.entity != item.entity
            and _checks.bits("layer", item.rigid.layer) & region.mask
        ):
            found, zone = found or Influence(item), region.zone
            found.push_x += zone.push_x * share
            found.push_y += zone.push_y * share
            found.drag += zone.drag * share
            # Zones that lie over each other multiply, and those that share an item between them add up.
            scale = scale * zone.gravity_scale if share == 1.0 else scale + (zone.gravity_scale - 1.0) * share
    if found is not None:
        found.push_y += (scale - 1.0) * space.gravity
    if space.top_down:
        across, down = _carry(space, item, pixel(x), pixel(y), starts)
        if across != 0.0 or down != 0.0:
            found = found or Influence(item)
            found.carry_x, found.carry_y = across, down
    return found


def _immersed(item: PymunkLink, region: Region, x: float, tick_rate: float) -> float:
    """Return the share of an item's height that is in a zone, over the way that it is about to go."""
    height, top, bottom = item.size.height, region.position.y, region.position.y + region.size.height
    y, way = item.position.y, item.velocity.y * (1.0 / tick_rate + DAMPING)
    if not (
        0.0 <= x - region.position.x < region.size.width and top - height - abs(way) < y < bottom + abs(way)
    ):
        return 0.0
    total = 0.0
    for sample in range(SAMPLES):
        at = y + way * (float(sample) + 0.5) / float(SAMPLES)
        total += max(1.0 - (max(top - at, 0.0) + max(at + height - bottom, 0.0)) / height, 0.0)
    return total / float(SAMPLES)


def _carry(space: Space, item: PymunkLink, x: i64, y: i64, starts: Starts) -> tuple[float, float]:
    """Return how far the raft or else the belt under a point moves it in this tick."""
    raft: Box | None = None
    for box in space.broad.boxes_in(x, y, x + 1, y + 1) if len(space.platforms.items) > 0 else NO_BOXES:
        under = box.one_way and box.mask & 1 != 0 and overlaps(box, x, y, x + 1, y + 1)
        if under and box.kin != item.entity and (raft is None or box.entity < raft.entity):
            raft = box
    rate, grid = space.tick_rate, space.grid
    if raft is not None:
        to_x, to_y = exact_place(raft)
        from_x, from_y = starts.get(int(raft.entity), (to_x, to_y))
        return to_x - from_x + raft.belt / rate, to_y - from_y + raft.belt_y / rate
    index = grid.index_of(x // grid.tile_width, y // grid.tile_height) if grid.has_conveyors else i64(-1)
    return (
        (0.0, 0.0) if index < 0 else (grid.cells[index].conveyor / rate, grid.cells[index].conveyor_y / rate)
    )


NO_BOXES: Final[list[Box]] = []  # never written
