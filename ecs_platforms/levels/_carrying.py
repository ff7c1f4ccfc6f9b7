"""Moving the player, and all that is attached to it, from one world to another."""

from collections import defaultdict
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


def carry(source: World, entity: int, target: World, as_entity: int, corner: Point) -> None:
    """The components stay the same objects. The player takes the id that the target keeps for it."""
    if source is target:
        source.teleport(entity, *corner)
        return
    place, was = source.get(entity, Position), internals(source).space.box_of(entity)
    right, down = corner[0] - place.x, corner[1] - place.y
    remainder = (was.remainder_x, was.remainder_y) if was else (0.0, 0.0)  # of a pixel
    family = _take_out(source, entity)
    _take_out(target, as_entity)  # a new world has a player of its own
    inside = internals(target)
    inside.entities.sync()
    ids = dict(
        zip(
            family,
            [as_entity, *range(inside.context.ids.coming, inside.context.ids.coming + len(family))],
            strict=False,
        )
    )
    inside.context.ids.coming += len(family) - 1
    family[entity].pop(Attach, None)  # what it hung from stays behind
    for old, parts in family.items():
        _refit(parts, right, down)
        _renumber(parts, ids)
        inside.simulation.admit(ids[old], parts)
        inside.entities.install(ids[old], parts)
    inside.context.sort()
    if box := inside.space.box_of(as_entity):
        box.remainder_x, box.remainder_y = remainder


def _take_out(world: World, root: int) -> dict[int, Parts]:
    """Despawn an entity and its attachments, and return their components, parents first."""
    children = defaultdict(list)
    for child, (attach,) in world.query(Attach):
        children[attach.parent].append(child)
    members = [root] if world.exists(root) else []
    for member in members:  # grows as it goes
        members += children.pop(member, ())
    family = {member: dict(internals(world).entities.components(member)) for member in members}
    for member in reversed(members):
        world.despawn(member)
    return family


def _renumber(parts: Parts, ids: dict[int, int]) -> None:
    """Give the travelers their new ids, and forget all who stay behind."""
    if Attach in parts:
        parts[Attach].parent = ids[parts[Attach].parent]
    if Mount in parts:
        parts[Mount].parent = None
    if Sensor in parts:
        parts[Sensor].inside = tuple(sorted(ids[one] for one in parts[Sensor].inside if one in ids))
    if Walk in parts:  # to an entity or a cell of the other room
        del parts[Walk]
        if Controls in parts:
            parts[Controls].x, parts[Controls].y, parts[Controls].jump = 0.0, 0.0, False
    parts.pop(Boid, None)


def _refit(parts: Parts, right: float, down: float) -> None:
    parts[Position].x += right
    parts[Position].y += down
    if Animation in parts:  # these two go by a world's own clock
        parts[Animation].restart()
    if Sprite in parts:
        parts[Sprite]._flash = ()
