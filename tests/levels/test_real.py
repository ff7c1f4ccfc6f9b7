"""Levels that other people made."""

import json

import pytest

from ecs_platforms import (
    AABB,
    Character,
    Contacts,
    Controls,
    Kinematic,
    Mount,
    Position,
    Tile,
    Velocity,
    load_level,
)

ARCADE = "arcade/tiled_maps/map_with_ladders.json"
PIRATE = "super-pirate-world/data/levels/1.tmx"
PHASER = "phaser-hadley/post-5/assets/tilemaps/level.json"


def start(levels, name):
    world = load_level(levels / "tiled" / name).build()
    [(player, _)] = world.query(Character)
    return world, player


def test_descriptions_match_the_reference(levels):
    for name, expected in json.loads((levels / "tiled" / "expected.json").read_text()).items():
        facts = load_level(levels / "tiled" / name).describe()
        assert set(expected.pop("ground_layers")) <= set(facts.pop("roles")["solid"]), name
        assert facts == expected, name


def test_every_ldtk_project_builds(levels):
    projects = sorted((levels / "ldtk").rglob("*.ldtk"))
    assert projects
    for path in projects:
        assert load_level(path).build().query(Character), path


@pytest.mark.parametrize(
    "name", [ARCADE, PIRATE, PHASER, "melonjs/map/map1.tmx", "sticker-knight/sandbox.tmx"]
)
def test_the_player_spawns_and_stands(levels, name):
    world, player = start(levels, name)
    world.step(120)
    contacts = world.get(player, Contacts)
    assert (contacts.bottom, contacts.stuck) == (True, False)


@pytest.mark.parametrize("name", [ARCADE, PHASER])
def test_the_player_climbs_every_slope(levels, name):
    world, player = start(levels, name)
    tiles, box, size = world.tiles, world.get(player, AABB), world.tiles.tile_height
    climbed = 0
    for column, row in ((x, y) for x in range(tiles.columns) for y in range(tiles.rows)):
        outline = {point for polygon in tiles[column, row].solid for point in polygon}
        for slope, heading in ((Tile.SLOPE_UP, 1), (Tile.SLOPE_DOWN, -1)):
            if outline == set(slope.solid[0]):
                foot = column * size - box.width + 2 if heading > 0 else (column + 1) * size - 2
                world.teleport(player, foot, (row + 1) * size - box.height - 2)
                world.get(player, Controls).x = heading
                # At a run, since some slopes start over a drop.
                world.get(player, Velocity).x = heading * world.get(player, Character).run_speed
                feet = []
                for _ in range(20):
                    world.step()
                    feet.append(world.get(player, Position).y + box.height)
                assert min(feet) <= row * size, (column, row)
                climbed += 1
    assert climbed


@pytest.mark.parametrize("name", [ARCADE, PIRATE])
def test_the_lift_moves_and_carries(levels, name):
    world, player = start(levels, name)
    [(lift, (_, place))] = world.query(Kinematic, Position)
    world.step(120)
    world.teleport(player, place.x + 10, place.y - world.get(player, AABB).height)
    rider, visited = world.get(player, Position), set()
    for _ in range(600):
        world.step()
        assert (world.get(player, Mount).parent, rider.x - place.x) == (lift, 10)
        visited.add((place.x, place.y))
    assert len(visited) > 200
