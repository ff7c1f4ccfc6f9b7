"""Swept and Carried, judged from where things stood before and after one built-in system.

The two ends of a move do not show its route, so a move is judged only where one route is possible.
"""

from typing import Final, final

from mypy_extensions import i64

from ...components.characters import Character
from ..collision.box import FAR
from ..collision.space import Space
from ..core.numbers import magnitude, nearest
from .lines import STRAY, cuts
from .survey import Breach, Extent, Index, Sighting, Survey, has_floors, solids, take_survey
from .top_down import judge_from_above


@final
class Moves:
    def __init__(self, space: Space, before: Survey, bodies_move: bool) -> None:
        self.space: Final = space
        self.before: Final = before
        self.after: Final = take_survey(space)
        self.bodies_move: Final = bodies_move
        self.index: Final = Index()
        for thing in before.values():
            self.index.add(thing, self._range(thing))

    def of(self, entity: int) -> tuple[int, int]:
        start, end = self.before[entity].rect, self.after[entity].rect
        return int(end.left - start.left), int(end.top - start.top)

    def reach(self, entity: int) -> Extent:
        end = self.after[entity]
        return self.before[entity].rect.joined(end.rect).joined(end.aim or end.rect).grown(1)

    def _range(self, thing: Sighting) -> Extent:
        """One that can be shoved may have gone out and come back, with its own move as either half."""
        reach = self.reach(thing.id)
        across = magnitude(self.after[thing.id].rect.left - thing.rect.left)
        if self.bodies_move and thing.grounded and across > 2 * (thing.rect.right - thing.rect.left):
            climb = min(across * thing.step, FAR)  # it may have crossed a whole hill
            reach = Extent(reach.left, reach.top - climb, reach.right, reach.bottom + climb)
        if not (self.bodies_move and thing.pushable):
            return reach
        dx, dy = nearest(thing.vx), nearest(thing.vy)
        return reach.joined(thing.rect.moved(dx, dy)).joined(self.after[thing.id].rect.moved(-dx, -dy))

    def neighbors(self, entity: int) -> list[int]:
        return [other for other in self.index.within(self.reach(entity)) if other != entity]

    def is_free(self, entity: int) -> bool:
        before, after = self.before[entity], self.after[entity]
        return not (before.excused or before.pressed or after.excused or after.pressed)

    def is_character(self, entity: int) -> bool:
        return Character in self.space.entities[entity]


def platforms_swept(moves: Moves) -> list[Breach]:
    found = []
    for entity, body in moves.before.items():
        if body.is_body and body.parent is None and moves.of(entity) == (0, 0) and moves.is_free(entity):
            movers = [other for other in moves.neighbors(entity) if moves.of(other) != (0, 0)]
            if len(movers) == 1:
                mover, (dx, dy) = moves.before[movers[0]], moves.of(movers[0])
                straight = not mover.is_body and moves.after[mover.id].aim is None
                if straight and mover.blocks(body) and cuts(mover.rect, dx, dy, body.rect):
                    found.append(Breach("Swept", [entity, *movers], "a platform passed through a body"))
    return found


def bodies_swept(moves: Moves) -> list[Breach]:
    found: list[Breach] = []
    for entity, body in moves.before.items():
        end = moves.after[entity]
        if not (body.is_body and moves.is_free(entity)) or (
            moves.of(entity) == (0, 0) and end.vx == end.vy == 0.0
        ):
            continue
        if body.parent is not None and moves.before[body.parent].is_body:
            continue
        near = moves.neighbors(entity)
        if not any(moves.before[other].is_body and not _rests(moves, other) for other in near):
            if moves.space.top_down:
                found += judge_from_above(moves.space, body, end, [moves.before[one] for one in near])
            else:
                _judge_alone(moves, body, end, near, found)
    return found


def _judge_alone(moves: Moves, body: Sighting, end: Sighting, near: list[int], found: list[Breach]) -> None:
    """Judge a body that no other body can have got in the way of, but by standing there."""
    entity, (dx, dy), area = body.id, moves.of(body.id), moves.reach(body.id)
    owners = [one for one in near if moves.before[one].blocks(body)]
    obstacles = [moves.before[one].rect for one in owners] + solids(moves.space, area)
    as_fast = abs(dx - end.vx) <= 1.0 and abs(dy - end.vy) <= 1.0
    level = dy == 0 and body.vy == 0.0
    flew = not (body.grounded or end.grounded) and (end.vy != 0.0 or level)
    straight = (flew and as_fast) or (dx == 0 and body.vx == 0.0 and body.belt == 0.0)
    # Level through the air until something stopped it, with nothing to stand on and step up from.
    glided = flew and level and all(body.rise_to(one) != 0 for one in obstacles)
    for index, rect in enumerate(obstacles):
        too_high = body.rise_to(rect) > body.step
        # Having waited for a body, it slices the rest of its move anew, and so may stray twice.
        waited = index < len(owners) and moves.before[owners[index]].is_body and dx != 0 and dy != 0
        cut = (straight or (glided and too_high)) and cuts(body.rect, dx, dy, rect, STRAY * i64(waited))
        if cut or (level and _walls_off(body, dx, rect, obstacles)):
            owner = owners[index : index + 1]
            what = f"entity {owner[0]}" if owner else f"a tile at {rect.corner()}"
            detail = f"going from {body.rect.corner()} to {end.rect.corner()}, it passed through {what}"
            found.append(Breach("Swept", [entity, *owner], detail))
    slowed = flew and not as_fast and body.belt == 0.0 and body.parent is None
    if slowed and not near and not has_floors(moves.space, area) and not moves.is_character(entity):
        detail = f"in the open it moved {dx, dy}, though its velocity makes {end.vx, end.vy}"
        found.append(Breach("Swept", [entity], detail))


def carried(moves: Moves) -> list[Breach]:
    """A stack with nothing in its way moves exactly as its base does."""
    found = []
    riders: dict[int, list[int]] = {}
    for entity, thing in moves.before.items():
        if thing.parent is not None:
            riders.setdefault(thing.parent, []).append(entity)
    for base in riders:
        thing, move = moves.before[base], moves.of(base)
        if thing.is_body != moves.bodies_move or move == (0, 0):
            continue
        if thing.parent is not None and moves.before[thing.parent].is_body:
            continue
        stack = list(riders[base])
        for rider in stack:  # grows as it goes
            stack.extend(riders.get(rider, []))
        members = set(stack)
        if moves.is_free(base) and all(_has_way(moves, rider, base, members) for rider in stack):
            for rider in stack:
                if moves.of(rider) != move:
                    detail = f"entity {base} moved {move}, but its rider moved {moves.of(rider)}"
                    found.append(Breach("Carried", [rider, base], detail))
    return found


def _has_way(moves: Moves, rider: int, base: int, stack: set[int]) -> bool:
    thing, move = moves.before[rider], moves.of(base)
    if thing.parent is None or not (
        moves.space.top_down or thing.rise_to(moves.before[thing.parent].rect) == 0
    ):
        return False  # it hangs from a ledge
    if not (
        moves.space.top_down or thing.rect.moved(0, thing.down).overlaps(moves.before[thing.parent].rect)
    ):
        return False  # it has slipped off, round a corner
    area = thing.rect.joined(thing.rect.moved(move[0], move[1])).grown(1)
    start, aim = moves.before[base].rect, moves.after[base].aim
    if aim is not None:
        area = area.joined(thing.rect.moved(aim.left - start.left, aim.top - start.top).grown(1))
    if moves.bodies_move:
        if not _is_passive(moves, rider):
            return False
        if moves.before[base].grounded:
            area = area.grown(min(moves.before[base].step * magnitude(move[0]), FAR))
    for other in moves.index.within(area):
        one = moves.after[other]
        in_step = one.aim is None and one.timing == moves.after[base].timing
        escort = not one.is_body and moves.of(other) == move and in_step
        if other != base and other not in stack and not escort:
            return False
    return moves.is_free(rider) and not has_floors(moves.space, area)


def _is_passive(moves: Moves, entity: int) -> bool:
    """Whether a body had no motion of its own."""
    for one in [moves.before[entity], moves.after[entity]]:
        held = not one.in_zone and one.drift_y == 0.0 if moves.space.top_down else one.grounded
        if one.vx != 0.0 or one.vy != 0.0 or one.belt != 0.0 or not held:
            return False
    return not moves.is_character(entity)


def _rests(moves: Moves, entity: int) -> bool:
    return moves.of(entity) == (0, 0) and moves.is_free(entity) and _is_passive(moves, entity)


def _walls_off(body: Sighting, dx: i64, wall: Extent, obstacles: list[Extent]) -> bool:
    """Whether a level floor led a walker straight to something too high to step onto, and it went on."""
    start = body.rect
    if not cuts(start, dx, 0, wall) or body.rise_to(wall) <= body.step:
        return False
    approach = start.joined(start.moved(wall.left - start.right if dx > 0 else wall.right - start.left, 0))
    floored = int(approach.left)
    for left, right in sorted(
        [(int(one.left), int(one.right)) for one in obstacles if body.rise_to(one) == 0]
    ):
        if left <= floored:
            floored = max(floored, right)
    return floored >= int(approach.right) and not any(one.overlaps(approach) for one in obstacles)
