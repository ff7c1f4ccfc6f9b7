"""What happens at a room's edge: the player meets the walls and floors beyond it, or goes through."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from .._engine.collision.terrain import has_ladder, solid_parts
from .._engine.state.thawing import duplicate
from ..components._shapes import Part
from ..components.actions import Action, Script, actions_of_run, rewritten
from ..components.animations import Animation
from ..components.bodies import Body, Contacts, FloorBelow, Kinematic, Mount, Sensor
from ..components.characters import Character, Controls
from ..components.events import Event
from ..components.flocks import Boid
from ..components.interface import Choice
from ..components.motion import AABB, Attach, Position, Velocity
from ..components.sprites import Sprite
from ..components.tilemap import TileMap
from ..components.walking import Walk
from ..world import World
from ..world._world import internals
from ._geometry import Point, Size
from ._model import Room
from .assembly.placement import Placement, placement_on

Arrival = tuple[Room, Point]  # and the player's top-left there
Parts = dict[type, Any]

_NOBODY = 2**30 - 1  # an id that no game reaches
_MOST_STEPS = 256  # px by which a player is moved back out of a wall
_SURFACE = "one_way", "conveyor", "bounce", "friction", "spring"  # fields of `Kinematic`


class _Ledge(NamedTuple):
    """A floor of the room below, or a ceiling of the room above."""

    top: int
    bottom: int
    surface: tuple[Any, ...]
    left: int
    right: int


class Border:
    """One room's edges. A world knows only its own tiles, so those beyond are looked up here."""

    def __init__(self, room: Room, near: Sequence[Room], tiles_of: Callable[[Room], TileMap]) -> None:
        self._room, self._tiles_of = room, tiles_of
        # What to add to a point of this room, to have it in another's pixels.
        self._shifts = {other: (room.x - other.x, room.y - other.y) for other in near}
        self._stacked = [o for o in near if room.y in (o.y - room.height, o.y + o.height) and room.adjoins(o)]
        self._ledges: list[_Ledge] = []
        self._ledge_rooms: list[Room] = []  # whose tiles those were found in
        self._seen: object = None  # all that they depend on

    def arrival(self, world: World, player: int, before: Point) -> Arrival | None:
        """Return where the player has got to in the latest tick, if that is another room."""
        if not self._shifts:
            return None
        place, box = world.get(player, Position), world.get(player, AABB)
        velocity = world.get(player, Velocity) if world.has(player, Velocity) else Velocity(0, 0)
        width, height = self._room.width, self._room.height
        size, down = (int(box.width), int(box.height)), _down(world, player)
        fall = 0.0 if world.top_down else max(velocity.y * down, 0) / world.tick_rate
        room_below = height - place.y - size[1] if down > 0 else place.y  # from its feet to the edge
        if 0 <= place.x <= width - size[0] and 2 * fall <= room_below <= height - size[1]:
            return None
        if landing := self._meet_walls(world, player, size, before, velocity):
            return landing
        x, y = place.x + size[0] / 2, place.y + size[1] / 2
        own = placement_on(world.tiles, size, world.top_down)
        if room_below + size[1] <= 1.5 * fall + 1 and not (
            own.has_floor_under(round(place.x), round(place.y), down)
            or _lands_on_ledge(world, player, down * (2 * fall + size[1]))
        ):
            y = max(y, height) if down > 0 else min(y, -1)  # by the next tick it would have left the map
        leaves = (x < 0 and velocity.x <= 0) or (x >= width and velocity.x >= 0)
        if not (leaves or (y < 0 and velocity.y <= 0) or (y >= height and velocity.y >= 0)):
            return None
        for other, (u, v) in self._shifts.items():
            if 0 <= x + u < other.width and 0 <= y + v < other.height:
                above = y < 0 if down > 0 else y >= height
                held = not world.top_down and self._is_held_here(world, player, size, other, above)
                return None if held else (other, (place.x + u, place.y + v))
        return None

    def _is_held_here(self, world: World, player: int, size: Size, other: Room, above: bool) -> bool:
        """Whether the player stands or climbs on something that another room does not have."""
        place, (u, v), beyond = world.get(player, Position), self._shifts[other], self._tiles_of(other)
        x, y, down = round(place.x) + u, round(place.y) + v, _down(world, player)
        if above and world.has(player, Character) and world.get(player, Character).state == "climb":
            return not has_ladder(beyond._grid, x + size[0] // 2, y, y + size[1])
        if above or not world.has(player, Contacts):
            return False  # the room above has this one's floors too
        touch = world.get(player, Contacts)
        stands = touch.bottom_tile if down > 0 else touch.top_tile
        return stands and not Placement(beyond, size).hits(x, y + down, "solid", "one_way")

    def _meet_walls(
        self, world: World, player: int, size: Size, before: Point, velocity: Velocity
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
            floor = blocker if (y > old_y) == (_down(world, player) > 0) and not world.top_down else None
            y, velocity.y = y + (1 if y < old_y else -1), 0.0
        if floor is not None:
            u, v = self._shifts[floor]
            return floor, (x + u, y + v)
        world.teleport(player, x, y)
        return None

    def _blocker(self, x: int, y: int, size: Size) -> Room | None:
        for other, (u, v) in self._shifts.items():
            reaches = -size[0] < x + u < other.width and -size[1] < y + v < other.height
            is_beside = reaches and not self._room.overlaps(other)
            if is_beside and Placement(self._tiles_of(other), size).hits(x + u, y + v, "solid"):
                return other
        return None

    def lay_ledges(self, world: World, player: int) -> None:
        """Give a world platforms for the floors beyond its edge that hold the player's center within it."""
        if not self._stacked or world.top_down or not world.has(player, AABB):
            return
        reach, ceilings = (int(world.get(player, AABB).height) + 1) // 2, _down(world, player) < 0
        if self._seen != (reach, ceilings, self._versions(world)):
            self._ledges = _joined(sorted(self._find_ledges(world.tiles, reach, ceilings)))
            self._seen = reach, ceilings, self._versions(world)
        laid = {}
        for entity, (_, at, box, kinematic) in world.query(FloorBelow, Position, AABB, Kinematic):
            surface = tuple(getattr(kinematic, name) for name in _SURFACE)
            top, bottom = int(at.y), int(at.y + box.height)
            laid[_Ledge(top, bottom, surface, int(at.x), int(at.x + box.width))] = entity
        for ledge in self._ledges:
            if laid.pop(ledge, None) is None:
                size = AABB(ledge.right - ledge.left, ledge.bottom - ledge.top)
                kinematic = Kinematic(**dict(zip(_SURFACE, ledge.surface, strict=True)))
                world.spawn(Position(ledge.left, ledge.top), size, kinematic, FloorBelow())
        for entity in laid.values():
            world.despawn(entity)

    def _versions(self, world: World) -> object:
        maps = [world.tiles, *map(self._tiles_of, self._ledge_rooms)]
        return [(tiles._grid, tiles._grid.version) for tiles in maps]

    def _find_ledges(self, own: TileMap, reach: int, ceilings: bool) -> Iterator[_Ledge]:
        def is_open(left: int, right: int, rim: int) -> bool:
            left, right = max(left, own.bounds[0]), min(right, own.bounds[0] + own.bounds[2])
            parts = solid_parts(own._grid, left, rim, right, rim + 1)
            return sum(min(part.right, right) - max(part.left, left) for part in parts) < right - left

        self._ledge_rooms = []
        for room in self._stacked:
            x, y = room.x - self._room.x, room.y - self._room.y
            rim = self._room.height - 1 if y > 0 else 0  # this room's last row of pixels on that side
            if (y < 0 and not ceilings) or not is_open(x, x + room.width, rim):
                continue  # so that room need not even be read
            self._ledge_rooms.append(room)
            first = 0 if y > 0 else -y - reach
            for ledge, ladder in _ledges_in(self._tiles_of(room), first, first + reach):
                left, right = ledge.left + x, ledge.right + x
                goes_on = ladder and has_ladder(own._grid, (left + right) // 2, rim, rim + 1)
                if is_open(left, right, rim) and not goes_on:
                    yield _Ledge(ledge.top + y, ledge.bottom + y, ledge.surface, left, right)


def _down(world: World, player: int) -> int:
    """Return the way that the player falls."""
    return -1 if not world.top_down and world.has(player, Body) and world.get(player, Body).upside_down else 1


def _lands_on_ledge(world: World, player: int, dy: float) -> bool:
    hit = world.sweep(player, 0, dy)
    return hit is not None and hit.entity is not None and world.has(hit.entity, FloorBelow)


def _ledges_in(tiles: TileMap, top: int, bottom: int) -> Iterator[tuple[_Ledge, bool]]:
    """Yield the parts of a map that reach into a band of pixel rows, and whether each is a ladder."""
    grid, width, height = tiles._grid, tiles.tile_width, tiles.tile_height
    first = grid.columns * max(top // height - tiles.origin[1], 0)
    last = grid.columns * (-(-bottom // height) - tiles.origin[1])
    for index, shape in enumerate(grid.cells[first:last], first):
        column, row = grid.cell_of(index)
        x, y, material = column * width, row * height, shape.material
        rungs = [Part(0, 0, width, height)] if shape.ladder and not (shape.one_way or shape.solid) else []
        for one_way, parts in (False, shape.solid), (True, shape.one_way), (True, rungs):
            surface = one_way, shape.conveyor, material.bounce, material.friction, material.spring
            for part in parts:
                if top < y + part.bottom and y + part.top < bottom:
                    ledge = _Ledge(y + part.top, y + part.bottom, surface, x + part.left, x + part.right)
                    yield ledge, parts is rungs


def _joined(ledges: list[_Ledge]) -> list[_Ledge]:
    joined: list[_Ledge] = []
    for ledge in ledges:
        if joined and joined[-1][:3] == ledge[:3] and joined[-1].right == ledge.left:
            joined[-1] = joined[-1]._replace(right=ledge.right)
        else:
            joined.append(ledge)
    return joined


class Transfer:
    """Moves the player, and all that is attached to it, from one world to another.

    The components stay the same objects. The player takes the id that the target keeps for it.
    All is worked out beforehand, so a `run` that was cut short can be done again.
    """

    def __init__(self, source: World, entity: int, target: World, as_entity: int, corner: Point) -> None:
        self._source, self._entity, self._target, self._corner = source, entity, target, corner
        place, was = source.get(entity, Position), internals(source).space.box_of(entity)
        self._remainder = (was.remainder_x, was.remainder_y) if was else (0.0, 0.0)  # of a pixel
        self._family = _family_of(source, entity)
        self._replaced = list(_family_of(target, as_entity))  # a new world has a player of its own
        first = internals(target).context.ids.coming
        self._next_id = first + len(self._family) - 1
        self._ids = dict(zip(self._family, [as_entity, *range(first, self._next_id)], strict=True))
        self._family[entity].pop(Attach, None)  # what it hung from stays behind
        later = internals(target).space.clock() - internals(source).space.clock()
        scripts = [parts[Script] for parts in self._family.values() if Script in parts]
        verbs = {one.verb for script in scripts for run in script._runs for one in actions_of_run(run)}
        self._takes_pause = source.paused and "unpause" in verbs  # as it takes what will end that
        self._writes = [
            write
            for parts in self._family.values()
            for write in _refitted(parts, self._ids, corner[0] - place.x, corner[1] - place.y, later)
        ]

    def run(self) -> None:
        source, inside, ids = self._source, internals(self._target), self._ids
        if source is self._target:
            source.teleport(self._entity, *self._corner)
            return
        for old in reversed(self._family):
            source.despawn(old)
        for other in reversed([*self._replaced, *ids.values()]):
            self._target.despawn(other)
        for write in self._writes:
            write()
        if self._takes_pause:
            source.paused, self._target.paused = False, True
        inside.context.ids.coming = self._next_id
        for old, parts in self._family.items():
            # These two would be made to start afresh.
            inside.simulation.admit(
                ids[old], {kind: parts[kind] for kind in parts if kind not in (Script, Attach)}
            )
            inside.entities.install(ids[old], dict(parts))
        inside.context.sort()
        if box := inside.space.box_of(ids[self._entity]):
            box.remainder_x, box.remainder_y = self._remainder


def _family_of(world: World, root: int) -> dict[int, Parts]:
    """Return the components of an entity and of its attachments, parents first."""
    children = defaultdict(list)
    for child, (attach,) in world.query(Attach):
        children[attach.parent].append(child)
    members = [root] if world.exists(root) else []
    for member in members:  # grows as it goes
        members += children.pop(member, ())
    return {member: dict(internals(world).entities.components(member)) for member in members}


def _renumbered(ids: dict[int, int], action: Action) -> Action:
    def renamed(thing: Any) -> Any:
        fields = {Attach: "parent", Choice: "player"}
        name = "entity" if isinstance(thing, Event) else fields.get(type(thing))
        if name is None or not getattr(thing, name):
            return thing
        twin = duplicate(thing)
        setattr(twin, name, ids.get(getattr(thing, name), _NOBODY))
        return twin

    entity = action.entity and ids.get(action.entity, _NOBODY)
    return replace(action, entity=entity, values=tuple(map(renamed, action.values)))


def _refitted(
    parts: Parts, ids: dict[int, int], right: float, down: float, later: int
) -> list[Callable[[], None]]:
    """Return the writes that give a traveler its new place and ids, and forget all who stay behind."""
    place = parts[Position]
    values: list[tuple[type, str, Any]] = [(Position, "x", place.x + right), (Position, "y", place.y + down)]
    values += [(Mount, "parent", None), (Sprite, "_flash", ())]
    if Attach in parts:
        values.append((Attach, "parent", ids[parts[Attach].parent]))
    if Sensor in parts:
        inside = sorted(ids[one] for one in parts[Sensor].inside if one in ids)
        values.append((Sensor, "inside", tuple(inside)))
    if parts.pop(Walk, None) is not None:  # to an entity or a cell of the other room
        values += [(Controls, "x", 0.0), (Controls, "y", 0.0), (Controls, "jump", False)]
    parts.pop(Boid, None)
    if Script in parts:  # its chains go on by the other room's clock, and to them, who stays behind has gone
        runs = [rewritten(run, partial(_renumbered, ids)) for run in parts[Script]._runs]
        values.append(
            (Script, "_runs", tuple((None if due is None else due + later, *rest) for due, *rest in runs))
        )
    if Choice in parts:
        values.append((Choice, "player", ids.get(parts[Choice].player)))
    writes = [partial(setattr, parts[kind], name, value) for kind, name, value in values if kind in parts]
    # A clip, like a flash, goes by a world's own clock.
    return [*writes, *([parts[Animation].restart] if Animation in parts else [])]
