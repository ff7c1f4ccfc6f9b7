"""Moving boids. Whatever their rules ask, they never enter a solid.

Of one that has a `Body` only the velocity is set, and it moves as any body does.
"""

import math

from mypy_extensions import i64

from ...components.events import Stuck
from ..collision.box import DOWN, LEFT, RIGHT, UP, Box, collide, overlaps
from ..collision.placing import Placing
from ..collision.space import ALONE, Space
from ..core.neighbor_grid import wrapped
from ..core.numbers import nearest
from .obstacles import Obstacles
from .table import Bird


def fly(bird: Bird, obstacles: Obstacles, wrap_x: float, wrap_y: float) -> None:
    """Move a boid by its velocity. It bounces off what it hits, so that it cannot cling to a wall."""
    box = bird.box
    if box is not None:
        launch(bird, box, obstacles, wrap_x, wrap_y)
        return
    position, velocity, rate = bird.position, bird.velocity, obstacles.space.tick_rate
    dx, dy = velocity.x / rate, velocity.y / rate
    old_x, old_y = position.x, position.y
    if obstacles.none:
        position.x += dx
        position.y += dy
    else:
        obstacles.asker = bird.entity
        left, top, right, bottom = bird.pixels()
        span = float(right - left + bottom - top) + abs(dx) + abs(dy)
        if float(obstacles.clearance(left, top)) > span and len(obstacles.platforms_near(left, top)) == 0:
            position.x += dx
            position.y += dy
        elif escape(bird, obstacles):
            old_x, old_y = position.x, position.y
            if not _slide(bird, obstacles, dx, 0.0):
                velocity.x = -velocity.x
            if not _slide(bird, obstacles, 0.0, dy):
                velocity.y = -velocity.y
        else:
            return
    bird.boid._stuck = False
    if wrap_x > 0.0 and not (0.0 <= position.x < wrap_x and 0.0 <= position.y < wrap_y):
        position.x, position.y = wrapped(position.x, wrap_x), wrapped(position.y, wrap_y)
        left, top, right, bottom = bird.pixels()
        if obstacles.is_free(left, top, right, bottom):
            obstacles.space.announce_teleport(int(bird.entity))
        else:
            position.x, position.y = old_x, old_y
            velocity.x, velocity.y = -velocity.x, -velocity.y


def escape(bird: Bird, obstacles: Obstacles) -> bool:
    """Get a boid out of any solid that it is in. If it cannot, report it once and return False."""
    obstacles.asker = bird.entity
    left, top, right, bottom = bird.pixels()
    if obstacles.is_free(left, top, right, bottom):
        return True
    dx, dy = obstacles.way_out(left, top, right, bottom)
    trapped = dx == 0 and dy == 0
    if trapped and not bird.boid._stuck:
        obstacles.space.emit(Stuck, bird.entity)
    bird.boid._stuck = trapped
    # From its pixel's corner, since adding to a fraction could round it into the next pixel.
    if dx != 0:
        bird.position.x = float(left + dx if dx > 0 else right + dx) - (0.0 if dx > 0 else bird.size.width)
    if dy != 0:
        bird.position.y = float(top + dy if dy > 0 else bottom + dy) - (0.0 if dy > 0 else bird.size.height)
    return not trapped


def _slide(bird: Bird, obstacles: Obstacles, dx: float, dy: float) -> bool:
    """Move along one axis if the whole way is free."""
    position = bird.position
    old_x, old_y = position.x, position.y
    left, top, right, bottom = bird.pixels()
    position.x += dx
    position.y += dy
    new_left, new_top, new_right, new_bottom = bird.pixels()
    way, needed = RIGHT, new_right - right
    if dx < 0.0:
        way, needed = LEFT, left - new_left
    elif dy > 0.0:
        way, needed = DOWN, new_bottom - bottom
    elif dy < 0.0:
        way, needed = UP, top - new_top
    if (
        needed == 0
        or obstacles.room(left, top, right, bottom, way, needed, obstacles.platforms_near(left, top))
        == needed
    ):
        return True
    position.x, position.y = old_x, old_y
    return False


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
