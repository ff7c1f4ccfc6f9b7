"""`python art/crowd_pictures.py` illustrates the pages on path search, walking, crowds and flocks."""

import itertools
import math
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "benchmarks"))

from crowd_scenes import SIDES, finish, leave_on_arrival, room_with_a_door, walker  # noqa: E402

from ecs_platforms import (  # noqa: E402
    AABB,
    Body,
    Flock,
    Position,
    Sprite,
    Tile,
    TileMap,
    World,
    display,
    find_path,
    reachable,
    spawn_boids,
)

COLORS = ("#ff9d6b", "#7dc8ff", "#8be0c8", "#ffe08a")
WIDTHS = (1, 2, 3, 4, 5, 6)


def stage(text, **options):
    world = World(TileMap.from_text(text, **options), top_down=True, seed=1)
    world.scenery.background = (22, 24, 38, 255)
    return world


def view(world):
    _, _, width, height = world.tiles.bounds
    return {"size": (width, height), "camera": display.Camera(center=(width / 2, height / 2), zoom=1)}


def film(world, name, ticks):
    display.save_animation(world, ROOT / "docs" / f"{name}.gif", ticks=ticks, **view(world))


def path_search():
    rows = [
        "." * 8 + ("#" if row < 6 else ".") + "." * 8 + ("~~~~~" if row > 2 else ".....") + "." * 8
        for row in range(9)
    ]
    world = stage("\n".join(rows), legend={"~": Tile(cost=5)})
    for (x, y), cost in reachable(world.tiles, (2, 1), math.inf).items():
        color = (40, 110, 70) if rows[y][x] == "~" else (round(30 + cost * 2), 50, round(150 - cost * 2))
        world.spawn(Position(16 * x, 16 * y), AABB(15, 15), Sprite(color=color))
    for x, y in find_path(world.tiles, (2, 1), (27, 7)):
        world.spawn(Position(16 * x + 4, 16 * y + 4), AABB(7, 7), Sprite(color=COLORS[3], z=1))
    display.save_picture(world, ROOT / "docs" / "path-search.png", **view(world))


def walking():
    world = stage("\n".join("." * 17 + ("##" if row > 4 else "..") + "." * 11 for row in range(9)))
    options = {"avoid": False, "body": False}
    walker(world, (1, 8), (28, 8), 110, extras=[Sprite(color=COLORS[0])], **options)
    prey = walker(world, (1, 8), (28, 7), 110, extras=[Sprite(color=COLORS[1])], any_angle=True, **options)
    walker(world, (0, 0), prey, 95, extras=[Sprite(color=COLORS[2])], any_angle=True, **options)
    film(world, "walking", 320)


def crowds():
    hall = ["#" + "." * 13 + ("." if row in (3, 4) else "#") + "." * 14 + "#" for row in range(8)]
    world = stage(
        "\n".join(["#" * 30, "#" * 13 + "." + "#" * 16, "#" + "." * 28 + "#", "#" * 30, *hall, "#" * 30])
    )
    leave_on_arrival(world)
    for number in range(2):
        walker(world, (1 + number, 2), (28, 2), 110, extras=[Sprite(color=COLORS[0])])
        walker(world, (28 - number, 2), (1, 2), 130, extras=[Sprite(color=COLORS[1])])
    for cell in world.random.sample(list(itertools.product(range(1, 12), range(4, 12))), 44):
        speed, side = world.random.uniform(70, 130), world.random.randrange(8, 15)
        walker(
            world,
            cell,
            [(28, row) for row in range(4, 12)],
            speed,
            side=side,
            extras=[Sprite(color=COLORS[2])],
        )
    film(world, "crowds", 480)


def flocks():
    world = stage("\n".join("." * 14 + ("##" if 3 < row < 7 else "..") + "." * 14 for row in range(11)))
    flock = world.spawn(Flock(radius=36, max_speed=90, wrap=(480, 176)))
    spawn_boids(
        world, flock, 70, components=lambda: [AABB(8, 8), Body(), Sprite(color=world.random.choice(COLORS))]
    )
    world.step(120)
    film(world, "flocks", 180)


def flow(width, side):
    """Return the walkers a second that leave by a door."""
    ticks = sorted(
        end.tick
        for end in finish(room_with_a_door(400, width, side, room=24), 20_000).values()
        if end.reached
    )
    assert len(ticks) == 400
    return 320 / (ticks[360] - ticks[40]) * 60


def door_flow():
    def at(width, rate):
        return 60 + 76 * (width - 1), round(220 - 10 * rate, 1)

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="480" height="264"',
        'font-family="sans-serif" font-size="12">',
        '<rect width="480" height="264" fill="white"/>',
        '<text x="250" y="256" text-anchor="middle">Width of the door, in cells</text>',
        '<text transform="translate(16 120) rotate(-90)" text-anchor="middle">Walkers a second</text>',
    ]
    for rate in range(0, 21, 5):
        y = at(1, rate)[1]
        parts.append(
            f'<path d="M50 {y}H450" stroke="#ddd"/><text x="44" y="{y + 4}" text-anchor="end">{rate}</text>'
        )
    parts += [f'<text x="{at(width, 0)[0]}" y="238" text-anchor="middle">{width}</text>' for width in WIDTHS]
    for number, (side, color) in enumerate(
        zip(SIDES, ("#d1603d", "#2a7fd1", "#2a9d6f", "#9b59b6"), strict=True)
    ):
        rates = [flow(width, side) for width in WIDTHS]
        print(side, *(f"{rate:.1f}" for rate in rates))
        points = " ".join("{},{}".format(*at(*point)) for point in zip(WIDTHS, rates, strict=True))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>')
        parts.append(f'<text x="390" y="{168 + 15 * number}" fill="{color}">{side}</text>')
    (ROOT / "docs" / "door-flow.svg").write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    for picture in (path_search, walking, crowds, flocks, door_flow):
        if picture.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            picture()
