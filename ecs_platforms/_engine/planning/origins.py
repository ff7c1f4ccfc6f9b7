"""The part of a world that a plan depends on, as plain data, and engines made from it."""

from typing import Any, Final

from ...components._grid import Grid
from ...components.bodies import Body, Contacts, Kinematic, Mount, WallFollow
from ...components.character import Character, Controls
from ...components.motion import AABB, Position, Velocity
from ...components.paths import PathFollow
from ...components.walking import Walk
from ..copying import duplicate, overwrite
from ..memos import Memo, write_hidden
from ..simulation import Simulation

BOX: Final[tuple[type, ...]] = (Position, AABB, Velocity, Contacts, Kinematic)
MOVERS: Final[tuple[type, ...]] = (PathFollow, WallFollow, Walk)
HERO: Final[tuple[type, ...]] = (*BOX, Body, Mount, Character, Controls)
CRATE: Final[tuple[type, ...]] = (Position, AABB, Body)


def capture(simulation: Simulation, hero: int) -> tuple[Any, ...]:
    """Return (entity, components, hidden state) for the character and what it must reckon with."""
    space = simulation.space
    wanted: dict[int, tuple[type, ...]] = {hero: HERO}
    for box in space.platforms.items:
        wanted[int(box.entity)] = BOX + MOVERS
    for follower in simulation.following.followers.items:  # its actions may command a platform
        wanted[int(follower.entity)] = BOX + MOVERS
    for box in space.bodies.items:
        parts = simulation.entities[int(box.entity)]
        parent = box.parent
        settled = box.velocity.x == 0.0 and box.velocity.y == 0.0
        if (
            settled
            and Character not in parts
            and (parent is None or parent.is_body or parent.course.true_vx == parent.course.true_vy == 0.0)
        ):
            wanted[int(box.entity)] = CRATE
    origin = []
    for entity in sorted(wanted):
        parts = simulation.entities[entity]
        found = space.box_of(entity)
        hidden = () if found is None or wanted[entity] is CRATE else tuple(Memo(found).hidden().items())
        origin.append(
            (entity, tuple([duplicate(parts[kind]) for kind in wanted[entity] if kind in parts]), hidden)
        )
    return tuple(origin)


def parts_of(components: tuple[Any, ...], kinds: tuple[type, ...]) -> dict[type, Any]:
    return {type(part): duplicate(part) for part in components if type(part) in kinds}


def stage(grid: Grid, gravity: float, tick_rate: float, origin: tuple[Any, ...], moving: bool) -> Simulation:
    """Make an engine of the platforms with all that moves them or, if not `moving`, of everything else."""
    simulation = Simulation({}, grid, gravity, tick_rate)
    kinds = BOX + MOVERS if moving else HERO
    staged = []
    for entity, components, hidden in origin:
        parts = parts_of(components, kinds)
        is_body = any(isinstance(part, Body) for part in components)
        if is_body and not moving and Character not in parts:  # it stays where it is, as a platform does
            body = parts.pop(Body)
            parts[Kinematic], parts[Contacts] = Kinematic(layer=body.layer, mask=body.mask), Contacts()
        if not (is_body and moving):
            simulation.entities[entity] = parts
            simulation.bind(entity)
            staged.append((entity, components, hidden))
    space = simulation.space
    for entity, components, hidden in staged:
        for part in components:  # binding has placed and started things
            if type(part) in simulation.entities[entity]:
                overwrite(simulation.entities[entity][type(part)], part)
        box = space.box_of(entity)
        if box is not None and hidden:
            write_hidden(box, space, dict(hidden))
            if len(box.presses) > 0:
                space.pressed.append(box)
    return simulation
