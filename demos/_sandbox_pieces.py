"""The clones and platforms that the sandbox makes."""

from ecs_platforms import AABB, Body, Kinematic, Position, Respawn, Sprite, WallFollow, World

MIDDLE = (312, 128)
CLONE_COLORS = ("#ffd166", "#8be0c8", "#c9a7ff", "#ff9ecb")


def add_clone(world: World, x: float, y: float, size: AABB) -> int:
    return world.spawn(
        Position(x, y),
        AABB(size.width, size.height),
        Body(pushable=True),
        Respawn(*MIDDLE),
        Sprite(color=CLONE_COLORS[len(world.query(Body)) % len(CLONE_COLORS)]),
    )


def add_platform(world: World, x: float, y: float) -> int:
    return world.spawn(Position(x, y), AABB(48, 8), Kinematic(), WallFollow(50), Sprite(color="#e2b276"))
