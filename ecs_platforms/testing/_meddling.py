"""Systems that write to a world as a game's own might. They keep no state, so a restore undoes it all."""

from hypothesis import strategies as st

from .. import AABB, Body, Contacts, Hazard, Kinematic, Position, Tile, World
from ..systems import TICK

places = st.integers(0, len(TICK)) | st.just(len(TICK))
actions = st.sampled_from(
    ["nudge", "nudge", "write", "teleport", "spawn", "despawn", "move", "resize", "tile"]
)
SPAWNED = Body, Body, Kinematic, Hazard


def add_system(world: World, place: int, action: str, index: int, a: float, b: float) -> None:
    """`place` counts the built-in systems that run before it."""

    def meddle(world: World) -> None:
        boxes, turn = world.query(Contacts, Position), world.tick + index
        entity, (_, position) = boxes[index % len(boxes)]
        beside = boxes[turn % len(boxes)][1][1]
        x, y = round(beside.x) + turn % 7 - 3, round(beside.y) + turn % 5 - 2
        if action == "nudge":  # over 61, a fraction is never exactly a half
            position.x += max(-480, min(a, 480)) / 61
            position.y += max(-480, min(b, 480)) / 61
        elif action == "move" and world.has(entity, Body):
            world.move(entity, a / 60, b / 60)
        elif turn % 3:
            return
        elif action == "write":
            position.x, position.y = x + 0.25, y
        elif action == "teleport":
            world.teleport(entity, x, y, riders=a > b)
        elif action == "spawn" and len(boxes) < 24:
            world.spawn(Position(x, y), AABB(1 + turn % 9, 1 + turn % 7), SPAWNED[turn // 3 % 4]())
        elif action == "despawn" and len(world.query(Body)) > 1:
            world.despawn(entity)
        elif action == "resize":
            world.add(entity, AABB(1 + turn % 11, 1 + turn % 8))
        elif action == "tile" and (cell := world.tiles.cell_at(x, y)) in world.tiles:
            world.tiles[cell] = Tile.SOLID if turn % 2 else Tile.EMPTY

    world.add_system(meddle, before=TICK[place] if place < len(TICK) else None)
