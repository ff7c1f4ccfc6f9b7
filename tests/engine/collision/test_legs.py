"""Every kind of move is cut into legs in the same way."""

from hypothesis import given
from hypothesis import strategies as st

from ecs_platforms._engine.collision.box import DOWN, LEFT, RIGHT, UP, offset
from ecs_platforms._engine.collision.space import SLICE, leg, slices_for


def legs(dx, dy, y_first):
    slices = slices_for(dx, dy)
    return [leg(dx, dy, y_first, index, slices) for index in range(2 * slices)]


def test_legs_take_turns_between_the_axes():
    assert legs(9, -4, False) == [(RIGHT, 4), (UP, 2), (RIGHT, 5), (UP, 2)]
    assert legs(-9, 4, True) == [(DOWN, 2), (LEFT, 4), (DOWN, 2), (LEFT, 5)]


@given(st.integers(-300, 300), st.integers(-300, 300), st.booleans())
def test_legs_make_the_whole_move_and_keep_to_its_line(dx, dy, y_first):
    x = y = 0
    for way, distance in legs(dx, dy, y_first):
        across, down = offset(way, distance)
        x, y = x + across, y + down
        assert abs(x * dy - y * dx) <= (SLICE + 1) * max(abs(dx), abs(dy))
    assert (x, y) == (dx, dy)
