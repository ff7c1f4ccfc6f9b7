"""Moving the player, and all that is attached to it, from one world to another."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from ..components.animations import Animation
from ..components.attachments import Attach
from ..components.bodies import Mount
from ..components.controls import Controls
from ..components.flocks import Boid
from ..components.motion import Position
from ..components.sensors import Sensor
from ..components.sprites import Sprite
from ..components.walking import Walk
from ..world import World
from ..world._world import internals
from ._model import Point

Parts = dict[type, Any]


class Carriage:
    """The components stay the same objects. The player takes the id that the target keeps for it.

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
        self._writes = [
            write
            for parts in self._family.values()
            for write in _refitted(parts, self._ids, corner[0] - place.x, corner[1] - place.y)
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
        inside.context.ids.coming = self._next_id
        for old, parts in self._family.items():
            inside.simulation.admit(ids[old], parts)
            inside.entities.install(ids[old], parts)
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


def _refitted(parts: Parts, ids: dict[int, int], right: float, down: float) -> list[Callable[[], None]]:
    """Return the writes that give a traveler its new place and ids, and forget all who stay behind."""
    place = parts[Position]
    values: list[tuple[type, str, Any]] = [(Position, "x", place.x + right), (Position, "y", place.y + down)]
    values += [(Mount, "parent", None), (Sprite, "_flash", ())]
    if Attach in parts:
        values.append((Attach, "parent", ids[parts[Attach].parent]))
    if Sensor in parts:
        values.append(
            (Sensor, "inside", tuple(sorted(ids[one] for one in parts[Sensor].inside if one in ids)))
        )
    if parts.pop(Walk, None) is not None:  # to an entity or a cell of the other room
        values += [(Controls, "x", 0.0), (Controls, "y", 0.0), (Controls, "jump", False)]
    parts.pop(Boid, None)
    writes = [partial(setattr, parts[kind], name, value) for kind, name, value in values if kind in parts]
    # A clip, like a flash, goes by a world's own clock.
    return [*writes, *([parts[Animation].restart] if Animation in parts else [])]
