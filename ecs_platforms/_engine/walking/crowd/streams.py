"""Walkers that meet a stream coming the other way keep to the right, and close up into files.

Without that, each side packs the whole mouth of a passage, and they get through one at a time.
"""

from typing import Final

from mypy_extensions import i64

from ...search.cells import step_x, step_y
from .guidance import Guidance
from .members import MOVING, Member

BEARING_STEPS: Final = 8  # of its way, by which a walker's direction is judged
WARY: Final = 1.0  # s for which it keeps to the right after hearing of one that comes the other way


def are_opposed(guidance: Guidance, a: Member, b: Member) -> bool:
    if a.party is b.party:
        return False
    a_x, a_y = _bearing(guidance, a)
    b_x, b_y = _bearing(guidance, b)
    return a_x * b_x + a_y * b_y < 0


def _bearing(guidance: Guidance, member: Member) -> tuple[i64, i64]:
    node, first = member.node, int(member.state.stance == MOVING)
    for step in range(first, first + BEARING_STEPS):
        onward = guidance.ahead(member, node, step)
        if onward < 0:
            break
        node = onward
    here, there = member.graph.cells[member.node], member.graph.cells[node]
    return there.x - here.x, there.y - here.y


def is_wary(guidance: Guidance, member: Member) -> bool:
    space, met = guidance.router.space, member.state.opposed
    return met > 0 and float(space.now - met) < WARY * space.tick_rate


def is_to_the_left(heading: i64, dx: i64, dy: i64) -> bool:
    return step_x(heading) * dy < step_y(heading) * dx
