"""Moving the player's components from one world to another."""

from ..components.animations import Animation
from ..components.bodies import Mount
from ..components.motion import Position
from ..components.sprites import Sprite
from ..world import World
from ..world._world import internals
from ._model import Point


def carry(source: World, entity: int, target: World, as_entity: int, corner: Point) -> None:
    """The components stay the same objects, and take the id that the target keeps for them."""
    if source is target:
        source.teleport(entity, *corner)
        return
    parts = dict(internals(source).entities.components(entity))
    was = internals(source).space.box_of(entity)
    remainder = (
        (was.remainder_x, was.remainder_y) if was else (0.0, 0.0)
    )  # of a pixel, which it has yet to move
    source.despawn(entity)
    target.despawn(as_entity)
    parts[Position].x, parts[Position].y = corner
    if Mount in parts:
        parts[Mount].parent = None
    if Animation in parts:  # these two go by a world's own clock
        parts[Animation].restart()
    if Sprite in parts:
        parts[Sprite]._flash = ()
    inside = internals(target)
    inside.entities.sync()
    inside.simulation.admit(as_entity, parts)
    inside.entities.install(as_entity, parts)
    inside.context.sort()
    if box := inside.space.box_of(as_entity):
        box.remainder_x, box.remainder_y = remainder
