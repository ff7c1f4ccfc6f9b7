import random

import pygame
import pytest

from ecs_platforms._engine.drawing.art import Art
from ecs_platforms._engine.drawing.draw_list import UNSORTED, DrawList

FEET = {
    "spread": lambda chance: chance.uniform(-50, 700),
    "in rows": lambda chance: float(chance.randrange(4)),
    "bunched": lambda chance: chance.random() if chance.random() < 0.98 else 1e9,
    "partly unsorted": lambda chance: chance.choice((UNSORTED, chance.uniform(0, 99))),
    "all alike": lambda chance: 5.0,
}


@pytest.mark.parametrize("count", [0, 1, 2, 400])
@pytest.mark.parametrize("feet", FEET)
def test_blits_come_by_z_then_by_foot_then_as_they_were_listed(feet, count):
    chance, draw_list, art = random.Random(count), DrawList(), Art(pygame.Surface((1, 1)), 0, 0, 1, 1)
    depths = sorted(float(chance.randrange(3)) for _ in range(count))
    keys = [(z, FEET[feet](chance), index) for index, z in enumerate(depths)]
    for z, foot, index in keys:
        draw_list.add(art, index, 0, z, foot)
    bands = [[corner[0] for _, corner in band] for band in draw_list.bands([1.0], True)]
    assert bands == [[index for z, _, index in sorted(keys) if (z < 1) == behind] for behind in (True, False)]
