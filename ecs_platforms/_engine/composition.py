"""Which components go together, and which come along."""

import dataclasses
from typing import Any, Final

from ..components.bodies import Body, Contacts, Kinematic, Mount, WallFollow
from ..components.character import Character, Controls
from ..components.flocks import Boid, Flock
from ..components.motion import AABB, Position, Velocity
from ..components.paths import PathFollow
from ..components.rigid import Grab, Rigid
from ..components.triggers import Sensor
from ..components.walking import Elevation, Walk
from .checking import check_position, check_size, check_velocity, make_floats
from .flocking.flocks import join
from .following import check_path
from .numbers import INTERPRETED
from .simulation import PERSONAL, TAGS, Simulation
from .walking import check_weightless

# In this order, so that what is brought along brings its own needs.
BRINGS: Final[dict[type, tuple[type, ...]]] = {
    Character: (Controls, Body),
    WallFollow: (Kinematic, Velocity),
    Body: (Velocity, Contacts, Mount),
    Kinematic: (Contacts,),
    Boid: (Velocity,),
    Rigid: (Velocity,),
}
NEEDS: Final[dict[type, tuple[type, ...]]] = {
    Body: (Position, AABB),
    Kinematic: (Position, AABB),
    Sensor: (Position, AABB),
    Walk: (Position,),
    Boid: (Position,),
    Elevation: (Position,),
    Rigid: (Position, AABB),
    Grab: (Rigid,),
}
EXCLUDES: Final[dict[type, tuple[type, ...]]] = {
    Body: (PathFollow, Kinematic),
    Walk: (PathFollow,),
    Boid: (Body, Kinematic, PathFollow, Walk),
    Rigid: (Body, Kinematic, PathFollow, Walk, Boid),
}


def complete(entity: int, components: dict[type, Any], simulation: Simulation, loading: bool = False) -> None:
    """Add to `components` what they bring along, or raise if they cannot make an entity.

    In `loading` a save, what depends on other entities and on gravity is left to the next tick.
    """
    space = simulation.space
    if PathFollow in components:
        try:
            check_path(components[PathFollow], space.tick_rate)
        except ValueError as error:
            raise ValueError(f"entity {entity}: {error}") from None
        if Position not in components:
            components[Position] = Position(0.0, 0.0)
    for kind, others in BRINGS.items():
        if kind in components:
            for other in others:
                if other not in components:
                    components[other] = other()
    for kind, others in EXCLUDES.items():
        if kind in components:
            for other in others:
                if other in components:
                    raise ValueError(
                        f"entity {entity}: {kind.__name__} cannot go together with {other.__name__}"
                    )
    for kind, others in NEEDS.items():
        if kind in components:
            for other in others:
                if other not in components:
                    raise ValueError(
                        f"entity {entity}: {kind.__name__} needs {other.__name__}, which is missing"
                    )
    for kind in PERSONAL:
        owner = simulation.owners.get(id(components[kind]), entity) if kind in components else entity
        if owner != entity and kind in TAGS:
            components[kind] = dataclasses.replace(components[kind])
        elif owner != entity:
            raise ValueError(f"entity {entity}: this {kind.__name__} is entity {owner}'s; each needs its own")
    if Boid in components and Flock not in components and not loading:
        join(entity, components[Boid], simulation.flocks.groups)
    if Walk in components and not loading:
        if space.grid.columns == 0:
            raise ValueError(f"entity {entity}: Walk needs a world with tiles")
        if Body in components and Character not in components:
            check_weightless(entity, components[Body].gravity_scale * space.gravity)
    _check_values(entity, components, space.tick_rate)


def _check_values(entity: int, components: dict[type, Any], tick_rate: float) -> None:
    if INTERPRETED:
        make_floats(entity, components)
    if Position in components:
        check_position(entity, components[Position])
    if Velocity in components:
        check_velocity(entity, components[Velocity], tick_rate)
    if AABB in components:
        check_size(entity, components[AABB])
