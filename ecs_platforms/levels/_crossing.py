"""What happens at a room's edge: the player goes through, or meets the wall of the room beyond."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .._engine.collision.terrain import has_ladder
from ..components.bodies import Contacts
from ..components.characters import Character
from ..components.motion import AABB, Position, Velocity
from ..components.platforms import FloorBelow
from ..components.tilemap import TileMap
from ..world import World
from ._atlas import Room
from ._floors import Floors, is_upside_down
from ._model import Point
from .assembly.floor_space import footing_of
from .assembly.footing import Footing

Arrival = tuple[Room, Point]  # and the player's top-left there

_MOST_STEPS = 256  # px by which a player is moved back out of a wall


@dataclass(slots=True)
class Border:
    """One room's edges. A world knows only its own tiles, so those beyond are looked up here."""

    room: Room
    near: Sequence[Room]
    tiles_of: Callable[[Room], TileMap]
    floors: Floors = field(init=False)

    def __post_init__(self) -> None:
        self.floors = Floors(self.room, self.near, self.tiles_of)

    def arrival(self, world: World, player: int, before: Point) -> Arrival | None:
        """Return where the player has got to in the latest tick, if that is another room."""
        place, box = world.get(player, Position), world.get(player, AABB)
        velocity = world.get(player, Velocity) if world.has(player, Velocity) else Velocity(0, 0)
        _, _, width, height = self.room.box or (0, 0, 0, 0)
        size, down = (int(box.width), int(box.height)), -1 if is_upside_down(world, player) else 1
        fall = 0.0 if world.top_down else max(velocity.y * down, 0) / world.tick_rate
        room_below = height - place.y - size[1] if down > 0 else place.y  # from its feet to the edge
        if 0 <= place.x <= width - size[0] and 2 * fall <= room_below <= height - size[1]:
            return None
        if landing := self._meet_walls(world, player, size, before, velocity):
            return landing
        x, y = place.x + size[0] / 2, place.y + size[1] / 2
        own = footing_of(world.tiles, size, world.top_down)
        if room_below + size[1] <= 1.5 * fall + 1 and not (
            own.has_floor_under(round(place.x), round(place.y), down)
            or _lands_on_stand_in(world, player, down * (2 * fall + size[1]))
        ):
            y = max(y, height) if down > 0 else min(y, -1)  # by the next tick it would have left the map
        leaves = (x < 0 and velocity.x <= 0) or (x >= width and velocity.x >= 0)
        if not (leaves or (y < 0 and velocity.y <= 0) or (y >= height and velocity.y >= 0)):
            return None
        for other in self.near:
            (u, v), (_, _, across, down) = self._shift(other), other.box or (0, 0, 0, 0)
            if 0 <= x + u < across and 0 <= y + v < down:
                above = y < 0 if down > 0 else y >= height
                held = not world.top_down and self._is_held_here(world, player, size, other, above)
                return None if held else (other, (place.x + u, place.y + v))
        return None

    def _is_held_here(
        self, world: World, player: int, size: tuple[int, int], other: Room, above: bool
    ) -> bool:
        """Whether the player stands or climbs on something that another room does not have."""
        place, (u, v), beyond = world.get(player, Position), self._shift(other), self.tiles_of(other)
        x, y = round(place.x), round(place.y)
        if above and world.has(player, Character) and world.get(player, Character).state == "climb":
            return not has_ladder(beyond._grid, x + u + size[0] // 2, y + v, y + v + size[1])
        if above or not world.has(player, Contacts):
            return False  # the room above has this one's floors too
        touch = world.get(player, Contacts)
        stands, down = (touch.top_tile, -1) if is_upside_down(world, player) else (touch.bottom_tile, 1)
        return stands and not Footing(beyond, size).hits(x + u, y + v + down, "solid", "one_way")

    def _meet_walls(
        self, world: World, player: int, size: tuple[int, int], before: Point, velocity: Velocity
    ) -> Arrival | None:
        """Stop the part of the player that is beyond the edge. To land there, it must go there."""
        place = world.get(player, Position)
        x, y, old_x, old_y = round(place.x), round(place.y), round(before[0]), round(before[1])
        if max(abs(x - old_x), abs(y - old_y)) > _MOST_STEPS or not self._blocker(x, y, size):
            return None
        if self._blocker(old_x, old_y, size):
            return None
        while self._blocker(x, old_y, size):
            x, velocity.x = x + (1 if x < old_x else -1), 0.0
        floor = None
        while blocker := self._blocker(x, y, size):
            floor = blocker if (y > old_y) != is_upside_down(world, player) and not world.top_down else None
            y, velocity.y = y + (1 if y < old_y else -1), 0.0
        if floor is not None:
            u, v = self._shift(floor)
            return floor, (x + u, y + v)
        world.teleport(player, x, y)
        return None

    def _blocker(self, x: int, y: int, size: tuple[int, int]) -> Room | None:
        for other in self.near:
            (u, v), (_, _, across, down) = self._shift(other), other.box or (0, 0, 0, 0)
            reaches = -size[0] < x + u < across and -size[1] < y + v < down
            is_beside = reaches and not self.room.overlaps(other)
            if is_beside and Footing(self.tiles_of(other), size).hits(x + u, y + v, "solid"):
                return other
        return None

    def _shift(self, other: Room) -> tuple[int, int]:
        """Return what to add to a point of this room, to have it in another's pixels."""
        assert self.room.box is not None
        assert other.box is not None
        return self.room.box[0] - other.box[0], self.room.box[1] - other.box[1]


def _lands_on_stand_in(world: World, player: int, dy: float) -> bool:
    hit = world.sweep(player, 0, dy)
    return hit is not None and hit.entity is not None and world.has(hit.entity, FloorBelow)
