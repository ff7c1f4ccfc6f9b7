"""Apart and Crushed."""

from collections.abc import Iterator, Sequence

from .._engine.box import in_line
from .._engine.numbers import nearest
from ..components.bodies import Contacts
from ..components.events import Crushed, Event
from ..world import World
from ._failure import LawBroken
from ._survey import Index, Rect, Survey, solids, survey

STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))  # by the engine's `way`


def apart(world: World) -> Iterator[LawBroken]:
    things = {entity: thing for entity, thing in survey(world).items() if world.exists(entity)}
    arriving = set()  # spawned or teleported just now: they make way for others as the next tick begins
    for box in world._space.bodies.items:
        if box.entity in things:
            thing = things[box.entity]
            thing.rect = thing.rect.moved(nearest(box.position.x) - box.x, nearest(box.position.y) - box.y)
            if box.unsettled:
                arriving.add(box.entity)
    index = Index({entity: thing.rect for entity, thing in things.items() if entity not in arriving})
    for entity, body in things.items():
        if not body.is_body or body.excused:
            continue
        if solids(world, body.rect):
            yield LawBroken("Apart", world.tick, [entity], f"the body at {body.rect[:2]} is in a solid tile")
        for other in () if entity in arriving else index.within(body.rect):
            if other != entity and things[other].blocks(body) and not things[other].excused:
                yield LawBroken("Apart", world.tick, [entity, other], f"they overlap at {body.rect[:2]}")


def crushed(world: World, before: Survey, events: Sequence[Event]) -> Iterator[LawBroken]:
    """Each crush is reported, and is a solid platform's doing. One that is missed breaks Apart."""
    space, tick = world._space, world.tick + 1
    by = {event.entity: event.by for event in events if isinstance(event, Crushed)}
    for entity, platform in by.items():
        if before[platform].is_body or before[platform].one_way:
            yield LawBroken("Crushed", tick, [entity, platform], "only a solid platform can crush")
    for box in space.bodies.items:
        if box.contacts.crushed and not before[box.entity].excused and box.entity not in by:
            yield LawBroken("Crushed", tick, [box.entity], "a crush began without a Crushed event")
    presses = [press for box in space.pressed for press in box.presses]
    stayed = all(world.get(entity, Contacts).crushed for entity in by)  # else it has respawned
    if by and stayed and len({(press.platform.entity, press.way) for press in presses}) == 1:
        platform, (dx, _) = presses[0].platform.entity, STEPS[presses[0].way]
        deep = all(in_line(press.platform, press.body, press.way) for press in presses)
        if dx and deep and _can_go_on(world, survey(world), list(by), platform, dx):
            yield LawBroken("Crushed", tick, [*by, platform], "the row had room to step up and go on")
    if len(presses) == 1 and list(by) == [presses[0].body.entity]:
        press, after = presses[0], survey(world)
        pair = [press.body.entity, press.platform.entity]
        body = after[pair[0]]
        ahead = body.rect.moved(*STEPS[press.way])
        others = [one for entity, one in after.items() if entity not in pair and one.blocks(body)]
        if press.depth() <= 0:
            yield LawBroken("Crushed", tick, pair, "an exact fit is no crush")
        elif not in_line(press.platform, press.body, press.way):
            return  # it cut through on a long diagonal, and whatever jammed the body may have moved since
        elif not solids(world, ahead) and not any(one.rect.overlaps(ahead) for one in others):
            yield LawBroken("Crushed", tick, pair, "it was crushed with room ahead of it")


def _can_go_on(world: World, things: Survey, row: list[int], platform: int, dx: int) -> bool:
    """Whether these bodies, and all that are near them, have plain room to go one pixel further."""
    index = Index({entity: thing.rect for entity, thing in things.items() if entity != platform})
    headroom = 1 + 2 * max(thing.step for thing in things.values())
    for entity in row:  # grows as it goes
        body = things[entity]
        if not body.is_body or body.stuck:
            return False
        rect = body.rect
        above = Rect(rect.left - 1, rect.top - headroom, rect.right + 1, rect.top)
        rises = range(body.step + 1 if solids(world, rect.moved(0, 1)) else 1)
        if solids(world, above) or all(solids(world, rect.moved(dx, -rise)) for rise in rises):
            return False
        row += [other for other in index.within(rect.grown(1).joined(above)) if other not in row]
    return True
