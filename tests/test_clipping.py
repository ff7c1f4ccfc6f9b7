"""The one clipper, through both of its users. Digests depend on each corner and on their order."""

from ecs_platforms._engine.rigid.solver.ground import clipped
from ecs_platforms.levels._geometry import between


def test_an_outline_is_cut_between_two_lines():
    ramp = (0.0, 3.0), (3.0, 0.0), (3.0, 3.0)
    assert between(ramp, 0, 1, 2) == ((1, 2), (2, 1), (2, 3), (1, 3))
    assert between(ramp, 1, 0, 3) == ramp
    assert between(ramp, 1, 4, 5) == ()


def test_a_piece_is_cut_to_its_cell_with_no_corner_twice():
    assert clipped([(-8.0, 16.0), (16.0, -8.0), (16.0, 16.0)], 16, 16) == [
        (0, 8),
        (8, 0),
        (16, 0),
        (16, 16),
        (0, 16),
    ]
    assert len(clipped([(9.0, -3.0), (9.0, 9.0), (0.1, 0.0)], 16, 16)) == 3
    assert clipped([(16.0, 0.0), (20.0, 0.0), (16.0, 9.0)], 16, 16) == []
