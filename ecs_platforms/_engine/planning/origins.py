"""The part of a world that a plan depends on, as plain data, and engines made from it."""

from typing import Any, Final

from ...components.bodies import Body, Contacts, Hazard, Kinematic, Mount, WallFollow, Zone
from ...components.characters import Character, Controls
from ...components.motion import AABB, Position, Velocity
from ...components.paths import PathFollow
from ...components.walking import Walk
from ..collision.box import APART, DOWN, Box, collide, side
from ..collision.box_states import copy_from_hidden, copy_of, write_box
from ..collision.space import Space
from ..motion.zones import Zones
from ..scripts.following import Following
from ..simulation import Simulation
from ..state.thawing import duplicate, overwrite
from ..triggers.harming import Harming

_BOX: Final[tuple[type, ...]] = (Position, AABB, Velocity, Contacts, Kinematic, Zone)
_MOVERS: Final[tuple[type, ...]] = (PathFollow, WallFollow, Walk)
_CHARACTER: Final[tuple[type, ...]] = (*_BOX, Body, Mount, Character, Controls)
_STILL_BODY: Final[tuple[type, ...]] = (Position, AABB, Body)


def capture(space: Space, walker: int) -> tuple[Any, ...]:
    """Return (entity, components, hidden state) for the character and what it must reckon with."""
    following: Following = space.part(Following)
    wanted: dict[int, tuple[type, ...]] = {walker: _CHARACTER}
    zones: Zones = space.part(Zones)
    for region in zones.regions.items:  # which are taken to stay where they are
        wanted.setdefault(int(region.entity), (Position, AABB, Zone))
    for box in space.platforms.items:
        if box.collision_group != walker:
            wanted[int(box.entity)] = _BOX + _MOVERS
    for follower in following.followers.items:  # its actions may command a platform
        wanted[int(follower.entity)] = _BOX + _MOVERS
    for box in space.bodies.items:
        parts = space.entities[int(box.entity)]
        parent = box.parent
        settled = box.velocity.x == 0.0 and box.velocity.y == 0.0
        still = settled and (parent is None or parent.is_body or parent.true_vx == parent.true_vy == 0.0)
        if _is_in_the_way(space, box, walker) if Character in parts else still:
            wanted[int(box.entity)] = _STILL_BODY
    harming: Harming = space.part(Harming)
    for hazard in harming.hazards.all.items:  # only a path is foreseen, and any other mover is left out
        parts, entity = space.entities[int(hazard.entity)], int(hazard.entity)
        if Body not in parts and (entity in wanted or not space.catalog.moves(parts)):
            wanted[entity] = (*wanted.get(entity, (Position, AABB)), Hazard)
    origin = []
    for entity in sorted(wanted):
        parts = space.entities[entity]
        found = space.box_of(entity)
        hidden = {} if found is None or Contacts not in wanted[entity] else copy_of(found).hidden()
        components = [duplicate(parts[kind]) for kind in wanted[entity] if kind in parts]
        for component in components:
            if isinstance(component, Character):
                component.locked = False  # a lock does not hold a walk
        origin.append((entity, tuple(components), tuple(hidden.items())))
    return tuple(origin)


def _is_in_the_way(space: Space, other: Box, walker: int) -> bool:
    """Whether a character has run into another. Of two that plan, one goes round, or they would collide."""
    box = space.bodies.get(walker)
    if box is None or side(box, other, 0, 0) == APART or not collide(box, other):
        return False
    if side(box, other, 0, 0) >= DOWN:
        return True  # one stands on the other
    if other.velocity.x * float(other.x - box.x) > 0.0:
        return False  # it is leaving
    return Walk not in space.entities[int(other.entity)] or other.entity < walker


def empty_engine(like: Space, gravity: float, used: Simulation | None) -> Simulation:
    """Make an engine, or empty a used one: each is thousands of objects, whose collection stalls a tick."""
    if used is None or not _suits(used, like, gravity):
        simulation = Simulation({}, like.catalog, like.grid, gravity, like.tick_rate)
        simulation.set_top_down(like.top_down)
        return simulation
    space = used.space
    for entity in sorted(space.entities, reverse=True):
        del space.entities[entity]
        used.unbind(entity)
    for part in space.stages:
        part.restored()
    used.begin_tick()  # which drains every list of work
    for part in space.stages:
        part.before_tick()
    space.now, space.events, space.spent = 1, [], []
    return used


def _suits(used: Simulation, like: Space, gravity: float) -> bool:
    space = used.space
    same_map = space.grid is like.grid and used.box_sync.grid_version == like.grid.version
    same_physics = space.gravity == gravity and space.top_down == like.top_down
    return same_map and same_physics and space.tick_rate == like.tick_rate


def populate(simulation: Simulation, origin: tuple[Any, ...], moving: bool) -> Simulation:
    """Fill an engine with the platforms and all that moves them or, if not `moving`, with everything else."""
    space = simulation.space
    kinds = (*_BOX, *_MOVERS, Hazard) if moving else _CHARACTER
    staged = []
    for entity, components, hidden in origin:
        parts = {type(part): duplicate(part) for part in components if type(part) in kinds}
        is_body = any(isinstance(part, Body) for part in components)
        if is_body and not moving and Character not in parts:  # it stays where it is, as a platform does
            body = parts.pop(Body)
            parts[Kinematic], parts[Contacts] = Kinematic(layer=body.layer, mask=body.mask), Contacts()
        if not (is_body and moving):
            space.entities[entity] = parts
            simulation.bind(entity, parts)
            staged.append((entity, components, hidden))
    for entity, components, hidden in staged:
        for part in components:  # binding has placed and started things
            if type(part) in space.entities[entity]:
                overwrite(space.entities[entity][type(part)], part)
        box = space.box_of(entity)
        if box is not None and hidden:
            write_box(box, copy_from_hidden(entity, box.is_body, dict(hidden)), space)
            if len(box.presses) > 0:
                space.pressed.append(box)
    return simulation
