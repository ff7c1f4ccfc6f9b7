"""Swept and Carried, judged from where things stood before and after one built-in system.

The two ends of a move do not show its route, so a move is judged only where one route is possible.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

from ..components.character import Character
from ..world import World
from ._failure import LawBroken
from ._survey import Index, Rect, Survey, Thing, has_floors, solids, survey

STRAY = 3  # px that a diagonal move may be off its line
LONGEST_DIAGONAL = 8192  # px; longer moves stray further


class Moves:
    def __init__(self, world: World, before: Survey, bodies_move: bool) -> None:
        self.world, self.before, self.after = world, before, survey(world)
        self.tick = world.tick + 1
        self.bodies_move = bodies_move
        ends = [(entity, thing.rect, self.after[entity].rect) for entity, thing in before.items()]
        self.reach = Index({entity: start.joined(end).grown(1) for entity, start, end in ends})
        self.of = {entity: (end[0] - start[0], end[1] - start[1]) for entity, start, end in ends}.__getitem__

    def neighbors(self, entity: int) -> list[int]:
        return [other for other in self.reach.within(self.reach.rects[entity]) if other != entity]

    def is_free(self, entity: int) -> bool:
        before, after = self.before[entity], self.after[entity]
        return not (before.excused or before.pressed or after.excused or after.pressed)


def platforms_swept(moves: Moves) -> Iterator[LawBroken]:
    for entity, body in moves.before.items():
        if body.is_body and body.parent is None and moves.of(entity) == (0, 0) and moves.is_free(entity):
            movers = [other for other in moves.neighbors(entity) if moves.of(other) != (0, 0)]
            if len(movers) == 1:
                mover = moves.before[movers[0]]
                solid = not mover.is_body and mover.blocks(body)
                if solid and _cuts(mover.rect, *moves.of(movers[0]), body.rect):
                    yield LawBroken(
                        "Swept", moves.tick, [entity, *movers], "a platform passed through a body"
                    )


def bodies_swept(moves: Moves) -> Iterator[LawBroken]:
    for entity, body in moves.before.items():
        if not (body.is_body and moves.is_free(entity)):
            continue
        (dx, dy), end = moves.of(entity), moves.after[entity]
        if (dx, dy) == (0, 0) and not (end.vx or end.vy):
            continue
        near = moves.neighbors(entity)
        if body.parent is not None and moves.before[body.parent].is_body:
            continue
        if any(moves.before[other].is_body and not _rests(moves, other) for other in near):
            continue
        area = moves.reach.rects[entity]
        obstacles: list[tuple[Rect, list[int]]] = [(rect, []) for rect in solids(moves.world, area)]
        obstacles += [(moves.before[one].rect, [one]) for one in near if moves.before[one].blocks(body)]
        as_fast = abs(dx - end.vx) <= 1 and abs(dy - end.vy) <= 1
        flew = not (body.grounded or end.grounded) and (end.vy != 0 or body.vy == 0 == dy)
        straight = (flew and as_fast) or (dx == 0 and body.vx == 0 == body.belt)
        # Level through the air until something stopped it, with nothing to stand on and step up from.
        glided = flew and dy == 0 == body.vy and all(one.top != body.rect.bottom for one, _ in obstacles)
        for rect, owner in obstacles:
            too_high = rect.top < body.rect.bottom - body.step
            if ((straight or (glided and too_high)) and _cuts(body.rect, dx, dy, rect)) or (
                dy == 0 == body.vy and _walls_off(body, dx, rect, [one for one, _ in obstacles])
            ):
                what = f"entity {owner[0]}" if owner else f"a tile at {rect[:2]}"
                detail = f"going from {body.rect[:2]} to {end.rect[:2]}, it passed through {what}"
                yield LawBroken("Swept", moves.tick, [entity, *owner], detail)
        alone = not near and not has_floors(moves.world, area) and not moves.world.has(entity, Character)
        if flew and alone and not as_fast and not body.belt and not body.parent:
            detail = f"in the open it moved {dx, dy}, though its velocity makes {end.vx, end.vy}"
            yield LawBroken("Swept", moves.tick, [entity], detail)


def carried(moves: Moves) -> Iterator[LawBroken]:
    """A stack with nothing in its way moves exactly as its base does."""
    riders: dict[int, list[int]] = defaultdict(list)
    for entity, thing in moves.before.items():
        if thing.parent is not None:
            riders[thing.parent].append(entity)
    for base in list(riders):
        thing, move = moves.before[base], moves.of(base)
        if thing.is_body != moves.bodies_move or move == (0, 0):
            continue
        if thing.parent is not None and moves.before[thing.parent].is_body:
            continue
        stack = list(riders[base])
        for rider in stack:  # grows as it goes
            stack += riders[rider]
        if moves.is_free(base) and all(_has_way(moves, rider, base, set(stack)) for rider in stack):
            for rider in stack:
                if moves.of(rider) != move:
                    detail = f"entity {base} moved {move}, but its rider moved {moves.of(rider)}"
                    yield LawBroken("Carried", moves.tick, [rider, base], detail)


def _has_way(moves: Moves, rider: int, base: int, stack: set[int]) -> bool:
    thing, move = moves.before[rider], moves.of(base)
    if thing.parent is None or moves.before[thing.parent].rect.top != thing.rect.bottom:
        return False  # it hangs from a ledge
    area = thing.rect.joined(thing.rect.moved(*move)).grown(1)
    if moves.bodies_move:
        if not _is_passive(moves, rider):
            return False
        area = area.grown(moves.before[base].step * abs(move[0]) if moves.before[base].grounded else 0)
    for other in moves.reach.within(area):
        escort = not moves.before[other].is_body and moves.of(other) == move
        if other != base and other not in stack and not escort:
            return False
    return moves.is_free(rider) and not has_floors(moves.world, area)


def _is_passive(moves: Moves, entity: int) -> bool:
    """Whether a body had no motion of its own."""
    states = (moves.before[entity], moves.after[entity])
    still = not any(one.vx or one.vy or one.belt for one in states)
    return still and not moves.world.has(entity, Character) and all(one.grounded for one in states)


def _rests(moves: Moves, entity: int) -> bool:
    return moves.of(entity) == (0, 0) and moves.is_free(entity) and _is_passive(moves, entity)


def _cuts(mover: Rect, dx: int, dy: int, still: Rect) -> bool:
    """Whether a box that goes along a line must overlap another on the way."""
    if mover.overlaps(still) or min(abs(dx), abs(dy)) > LONGEST_DIAGONAL:
        return False
    slack = STRAY if dx and dy else 0
    enter, leave = 0.0, 1.0
    for axis, move in enumerate((dx, dy)):
        low, high = still[axis] - mover[axis + 2] + slack, still[axis + 2] - mover[axis] - slack
        if low >= high or (move == 0 and not low < 0 < high):
            return False
        first, last = sorted((low / move, high / move)) if move else (-math.inf, math.inf)
        enter, leave = max(enter, first), min(leave, last)
    return enter < leave


def _walls_off(body: Thing, dx: int, wall: Rect, obstacles: list[Rect]) -> bool:
    """Whether a level floor led a walker straight to something too high to step onto, and it went on."""
    start = body.rect
    if not _cuts(start, dx, 0, wall) or wall.top >= start.bottom - body.step:
        return False
    approach = start.joined(start.moved(wall.left - start.right if dx > 0 else wall.right - start.left, 0))
    floored = approach.left
    for floor in sorted(one for one in obstacles if one.top == start.bottom):
        if floor.left <= floored:
            floored = max(floored, floor.right)
    return floored >= approach.right and not any(one.overlaps(approach) for one in obstacles)
