"""Small levels that each need one skill, and their twins that lack the means."""

import shutil
from pathlib import Path

from ecs_platforms import (
    AABB,
    Character,
    Easing,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Tile,
    TileMap,
    World,
)


def level(text, goal, means, *platforms):
    """Return the world, its player and the goal. With the means, `o` is a ladder and `=` one-way."""
    legend = {
        "o": Tile.LADDER if means else Tile.EMPTY,
        "=": Tile.ONE_WAY if means else Tile.SOLID,
        "@": Tile.EMPTY,
    }
    world = World(TileMap.from_text(text, legend=legend))
    row, line = next((row, line) for row, line in enumerate(text.split()) if "@" in line)
    player = world.spawn(Position(16 * line.index("@") + 2, 16 * row), AABB(12, 16), Character())
    for size, nodes, speed in platforms:
        world.spawn(AABB(*size), Kinematic(), PathFollow(nodes, speed))
    return world, player, goal


def between(*points, delay=0.3):
    return [PathNode(x, y, delay=delay) for x, y in points]


CHASM = """
    ##############################
    #............................#
    #............................#
    #............................#
    #............................#
    #............................#
    #@...........................#
    ####......................####
    ####^^^^^^^^^^^^^^^^^^^^^^####
    ##############################
"""
SHAFT = "\n".join(
    [
        "#" * 14,
        "#............#",
        "#............#",
        "#.......{}#####",
        *["#.......{}....#"] * 10,
        "#@......{}....#",
        "#" * 14,
    ]
)


def gap(means=True):
    return level(CHASM, (27, 6), means, *[((32, 8), between((380, 112), (68, 112)), 70)] * means)


def transfer(means=True):
    first, second = (
        ((32, 8), between((200, 112), (68, 112)), 60),
        ((32, 8), between((380, 100), (250, 100)), 47),
    )
    return level(CHASM, (27, 6), means, first, *[second] * means)


def lift(means=True):
    return level(
        SHAFT.format(*"." * 12), (11, 2), means, *[((32, 8), between((100, 60), (100, 232)), 50)] * means
    )


def ladder(means=True):
    return level(SHAFT.format(*"o" * 12), (11, 2), means)


def crusher(means=True):
    """The twin's crusher never rises far enough to let anyone under."""
    text = "####################\n########....########\n#@.................#\n####################"
    nodes = [
        PathNode(128, 16 if means else 22, delay=0.8, easing=Easing.QUADRATIC, duration_scale=0.3),
        PathNode(128, 32, delay=1),
    ]
    return level(text, (17, 2), means, ((64, 16), nodes[::-1], 20))


def drop(means=True):
    return level("########\n#@.....#\n####==##\n#......#\n#......#\n########", (1, 4), means)


SKILLS = [gap, transfer, lift, ladder, crusher, drop]


def center(cell):
    return 16 * cell[0] + 8, 16 * cell[1] + 8


def hill_with_goal(folder, x=260):
    """Copy hill.tmx into a folder, with a goal on the ground, and return its path."""
    shutil.copytree(Path(__file__).parents[1] / "data", folder, dirs_exist_ok=True)
    path = folder / "hill.tmx"
    goal = f'<object id="2" name="Goal" x="{x}" y="96" width="20" height="32"/></objectgroup>'
    path.write_text(path.read_text().replace("</objectgroup>", goal))
    return path
