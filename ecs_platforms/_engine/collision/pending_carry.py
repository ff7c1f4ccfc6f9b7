"""Giving riders the carry that they have yet to get, once what held them up has moved on."""

from mypy_extensions import i64

from ..core.numbers import magnitude
from .box import DOWN, LEFT, RIGHT, UP, Box, offset
from .push_group import CARRY, PushGroup


def carry_riders(group: PushGroup) -> None:
    """Give riders their pending carry, as far as there is room."""
    progress = True
    while progress and len(group.pending) > 0:
        progress = False
        waiting, group.pending = group.pending, []
        for rider in waiting:
            progress = _carry(group, rider) or progress
        # Front to back, so that a row of any length needs one more round at most.
        if len(group.pending) > 1:
            group.pending.sort(key=_queue_place)


def drop_pending_carry(group: PushGroup) -> None:
    """An obstacle stops a carry for good."""
    if len(group.pending) > 0:
        for rider in group.pending:
            rider.move.carry_x = rider.move.carry_y = 0
        group.pending = []


def _carry(group: PushGroup, rider: Box) -> bool:
    move, way = rider.move, _way_of(rider)
    distance = magnitude(move.carry_x if way < DOWN else move.carry_y)
    if distance == 0:
        return False
    moved = group.move(rider, way, distance, CARRY)
    dx, dy = offset(way, moved)
    move.carry_x -= dx
    move.carry_y -= dy
    if moved < distance and not group.met_body:
        move.carry_x = move.carry_y = 0
    if move.carry_x != 0 or move.carry_y != 0:
        group.pending.append(rider)
    return moved > 0


def _way_of(rider: Box) -> i64:
    if rider.move.carry_x != 0:
        return RIGHT if rider.move.carry_x > 0 else LEFT
    return DOWN if rider.move.carry_y > 0 else UP


def _queue_place(rider: Box) -> tuple[int, int, int]:
    # From above, rafts go different ways at once, and places along different ways do not compare.
    raft = rider.parent if rider.top_down else None
    return 0 if raft is None else int(raft.entity), int(-rider.edge(_way_of(rider))), int(rider.entity)
