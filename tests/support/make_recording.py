"""Writes the recording fixture. Once its format version is released, the file must never change."""

from pathlib import Path

from ecs_platforms import AABB, Character, Controls, Kinematic, PathFollow, PathNode, Position, TileMap, World
from ecs_platforms.headless import Recording

FIXTURE = Path(__file__).parents[1] / "data" / "recording-1.json"
CONTROLS = [Controls(1, 0, 20 <= tick < 30) for tick in range(60)]


def scene():
    world = World(TileMap.from_text("#......#\n#......#\n#..../##\n########"))
    world.spawn(AABB(16, 4), Kinematic(), PathFollow([PathNode(16, 4), PathNode(60, 4)], 50))
    world.spawn(Position(20, 30), AABB(10, 14), Character())
    return world


if __name__ == "__main__":
    Recording(scene(), CONTROLS).save(FIXTURE)
