"""Boids that have a `Body`. The flock only sets their velocity, and they move as all bodies do."""

import math

from mypy_extensions import i64

from ..collision.box import DOWN, LEFT, RIGHT, UP, Box, collide, overlaps
from ..collision.placing import Placing
from ..collision.space import ALONE, Space
from ..core.neighbor_grid import wrapped
from ..core.numbers import nearest
from .birds import Bird
from .obstacles import Obstacles


def launch(bird: Bird, box: Box, obstacles: Obstacles, wrap_x: float, wrap_y: float) -> None:
    """Ready a body for its move. It turns from a wall that it is about to meet, which would stop it dead."""
    space, velocity = obstacles.space, bird.velocity
    box.wake()
    box.active = True
    if wrap_x > 0.0 and not (0.0 <= box.synced_x < wrap_x and 0.0 <= box.synced_y < wrap_y):
        _wrap(bird, box, obstacles, wrap_x, wrap_y)
    if _meets_wall(space, box, RIGHT if velocity.x > 0.0 else LEFT, velocity.x):
        velocity.x = -velocity.x
    if _meets_wall(space, box, DOWN if velocity.y > 0.0 else UP, velocity.y):
        velocity.y = -velocity.y


def _meets_wall(space: Space, box: Box, way: i64, speed: float) -> bool:
    if speed == 0.0:
        return False
    distance: i64 = math.ceil(abs(speed) / space.tick_rate)
    if space.room(box, way, distance, space.floors(box), ALONE) == distance:
        return False
    blocker = space.blocker
    if blocker is None or not blocker.is_body:
        return True
    # One that is on its way will have made room. One that is not counts as a wall, unless it can be shoved.
    along = blocker.velocity.x if way < DOWN else blocker.velocity.y
    return along == 0.0 and not blocker.pushable and not blocker.driven


def _wrap(bird: Bird, box: Box, obstacles: Obstacles, wrap_x: float, wrap_y: float) -> None:
    """Put a body on the far side of its torus, or turn it back while there is no room there."""
    space, velocity = obstacles.space, bird.velocity
    x, y = wrapped(box.synced_x, wrap_x), wrapped(box.synced_y, wrap_y)
    left, top = nearest(x), nearest(y)
    right, bottom = left + box.width, top + box.height
    obstacles.asker = bird.entity
    free = obstacles.is_free(left, top, right, bottom)
    for other in space.broad.bodies_in(left, top, right, bottom):
        free = free and (
            other is box or not (overlaps(other, left, top, right, bottom) and collide(box, other))
        )
    if free:
        placing: Placing = space.part(Placing)
        placing.put(box, x, y)
        placing.settle()
        return
    if x != box.synced_x:
        velocity.x = math.copysign(velocity.x, x - box.synced_x)
    if y != box.synced_y:
        velocity.y = math.copysign(velocity.y, y - box.synced_y)
