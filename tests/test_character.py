import pytest
from cast import field, hero, place

from ecs_platforms import Character, Controls, Tile


@pytest.mark.parametrize(("wall", "cleared"), [(3, True), (4, False)])
def test_the_defaults_clear_three_tiles_and_not_four(wall, cleared):
    world = field(cells={(5, 9 - row): Tile.SOLID for row in range(wall)})
    player = world.spawn(*hero(16, 144), Character())
    for tick in range(200):
        world.add(player, Controls(x=1, jump=tick % 50 > 5))
        world.step()
    assert (place(world, player)[0] > 96) == cleared
