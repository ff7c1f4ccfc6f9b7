"""A tactics board with hills: see how far a move reaches, walk there, and mind the mines.

The path search is in `_tactics_moves.py`. The mouse and the markers are in `_tactics_board.py`.
"""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import esper

from ecs_platforms import (
    Animation,
    Clip,
    Elevation,
    Facing,
    Position,
    Sprite,
    Tile,
    TileMap,
    TileVisited,
    Timer,
    TimerFinished,
    Walk,
    World,
)

from ._tactics_moves import STOREY, Cell, Scout, board, cell_of, center, send

LEVEL = """
    11122222211..111
    1112222221...111
    111)222221...1^1
    .111111A11......
    .>111111.....##.
    ....1^1...~~..#.
    =======..~~~~...
    ......==..~~..11
    .##....=====.>11
    .#...~~.......11
"""
LEGEND = {
    "1": Tile(height=STOREY),
    "2": Tile(height=2 * STOREY),
    ">": Tile(height=STOREY / 2, ramp=(STOREY, 0)),
    "^": Tile(height=STOREY / 2, ramp=(0, -STOREY)),
    ")": Tile(height=1.5 * STOREY, ramp=(STOREY, 0)),
    "A": Tile(height=1.5 * STOREY, ramp=(0, -STOREY)),
    "~": Tile(cost=3),
    "=": Tile(cost=0.5),
}
START = (2, 6)
COINS = ((5, 0), (14, 0), (15, 8), (10, 6), (0, 9))
MINES = ((8, 8), (6, 1), (12, 3), (3, 4))
CRATER_COST = 6.0
SOLE = (0, -5)  # lifts a picture so that its feet are near the cell's center


@dataclass(slots=True)
class Coin:
    pass


@dataclass(slots=True)
class Mine:
    pass


class Posing(esper.Processor):
    """Turns the scout the way it walks, and moves its legs."""

    def process(self, dt: float) -> None:
        for scout, (facing, sprite, animation) in esper.get_components(Facing, Sprite, Animation):
            walk = esper.try_component(scout, Walk)
            animation.playing = "run" if walk and walk.current_speed else "idle"
            if facing.x:
                sprite.flip_x = facing.x < 0


def build() -> World:
    world = World(TileMap.from_text(LEVEL, (24, 18), legend=LEGEND))
    world.scenery.folder = Path(__file__).parent / "assets"
    world.scenery.background = (29, 34, 56, 255)
    poses = Animation((16, 16), {"idle": Clip([0, 1], fps=2), "run": Clip([3, 4, 5], fps=12)})
    place(world, START, Scout(), Facing(), Sprite(image="hero.png", offset=SOLE, z=1), poses)
    for cell in COINS:
        spin = Animation((12, 12), {"spin": Clip(range(6), fps=10)})
        place(world, cell, Coin(), Sprite(image="coin.png", offset=SOLE), spin)
    for cell in MINES:
        place(world, cell, Mine())
    world.add_system(Posing())
    world.on(TileVisited, partial(on_visit, world))
    world.on(TimerFinished, lambda event: world.despawn(event.entity))
    return world


def place(world: World, cell: Cell, *components: object) -> int:
    x, y = center(board(world), cell)
    return world.spawn(Position(x, y), Elevation(board(world).height_at(x, y)), *components)


def on_visit(world: World, event: TileVisited) -> None:
    scout, cell = world.get(event.entity, Scout), event.cell
    for coin, _ in world.query(Coin):
        if cell_of(world, coin) == cell:
            world.despawn(coin)
            scout.coins += 1
    for mine, _ in world.query(Mine):
        if cell_of(world, mine) == cell:
            world.despawn(mine)
            scout.blasts += 1
            explode(world, cell)
            send(world, event.entity, cell)  # the move ends in the crater


def explode(world: World, cell: Cell) -> None:
    tiles = board(world)
    tiles[cell] = replace(tiles[cell], cost=CRATER_COST)
    x, y = center(tiles, cell)
    burst = Animation((24, 24), {"burst": Clip(range(5), fps=10, loop=False)})
    flash = Sprite(image="spark.png", size=(72, 72), z=2)
    world.spawn(Position(x, y - tiles.height_at(x, y)), flash, burst, Timer(0.5))


def play(world: World, **options: Any) -> None:
    from ecs_platforms import display

    from ._tactics_board import Board

    x, y, width, height = board(world).bounds
    camera = display.Camera(bounds=(x, y - 2 * STOREY, width, height + 4 * STOREY))
    usual = {"title": "Tactics", "camera": camera, "on_frame": Board(world, len(COINS)).update}
    display.run(world, **{**usual, **options})
