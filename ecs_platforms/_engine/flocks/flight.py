"""Moving boids. Whatever their rules ask, they never enter a solid.

Of one that has a `Body` only the velocity is set, and it moves as any body does.
"""

import math

from mypy_extensions import i64

from ...components._numbers import nearest
from ...components.events import Stuck
from ..collision.box import DOWN, LEFT, RIGHT, UP, Box, collide, overlaps
from ..collision.placing import Placing
from ..collision.space import ALONE, Space
from ..core.neighbor_grid import wrapped
from .obstacles import Obstacles
from .table import Agent


def fly(agent: Agent, obstacles: Obstacles, wrap_x: float, wrap_y: float) -> None:
    """Move a boid by its velocity. It bounces off what it hits, so that it cannot cling to a wall."""
    box = agent.box
    if box is not None:
        _launch(agent, box, obstacles, wrap_x, wrap_y)
        return
    position, velocity, rate = agent.position, agent.velocity, obstacles.space.tick_rate
    dx, dy = velocity.x / rate, velocity.y / rate
    old_x, old_y = position.x, position.y
    if obstacles.none:
        position.x += dx
        position.y += dy
    else:
        obstacles.asker = agent.entity
        left, top, right, bottom = agent.pixels()
        span = float(right - left + bottom - top) + abs(dx) + abs(dy)
        if float(obstacles.clearance(left, top)) > span and len(obstacles.platforms_near(left, top)) == 0:
            position.x += dx
            position.y += dy
        elif escape(agent, obstacles):
            old_x, old_y = position.x, position.y
            if not _slide(agent, obstacles, dx, 0.0):
                velocity.x = -velocity.x
            if not _slide(agent, obstacles, 0.0, dy):
                velocity.y = -velocity.y
        else:
            return
    agent.boid._stuck = False
    if wrap_x > 0.0 and not (0.0 <= position.x < wrap_x and 0.0 <= position.y < wrap_y):
        position.x, position.y = wrapped(position.x, wrap_x), wrapped(position.y, wrap_y)
        left, top, right, bottom = agent.pixels()
        if obstacles.is_free(left, top, right, bottom):
            obstacles.space.announce_teleport(int(agent.entity))
        else:
            position.x, position.y = old_x, old_y
            velocity.x, velocity.y = -velocity.x, -velocity.y


def escape(agent: Agent, obstacles: Obstacles) -> bool:
    """Get a boid out of any solid that it is in. If it cannot, report it once and return False."""
    obstacles.asker = agent.entity
    left, top, right, bottom = agent.pixels()
    if obstacles.is_free(left, top, right, bottom):
        return True
    dx, dy = obstacles.way_out(left, top, right, bottom)
    trapped = dx == 0 and dy == 0
    if trapped and not agent.boid._stuck:
        obstacles.space.emit(Stuck, agent.entity)
    agent.boid._stuck = trapped
    # From its pixel's corner, since adding to a fraction could round it into the next pixel.
    if dx != 0:
        agent.position.x = float(left + dx if dx > 0 else right + dx) - (0.0 if dx > 0 else agent.size.width)
    if dy != 0:
        agent.position.y = float(top + dy if dy > 0 else bottom + dy) - (0.0 if dy > 0 else agent.size.height)
    return not trapped


def _slide(agent: Agent, obstacles: Obstacles, dx: float, dy: float) -> bool:
    """Move along one axis if the whole way is free."""
    position = agent.position
    old_x, old_y = position.x, position.y
    left, top, right, bottom = agent.pixels()
    position.x += dx
    position.y += dy
    new_left, new_top, new_right, new_bottom = agent.pixels()
    way, needed = RIGHT, new_right - right
    if dx < 0.0:
        way, needed = LEFT, left - new_left
    elif dy > 0.0:
        way, needed = DOWN, new_bottom - bottom
    elif dy < 0.0:
        way, needed = UP, top - new_top
    if needed == 0 or obstacles.room(left, top, right, bottom, way, needed) == needed:
        return True
    position.x, position.y = old_x, old_y
    return False


def _launch(agent: Agent, box: Box, obstacles: Obstacles, wrap_x: float, wrap_y: float) -> None:
    """Ready a body for its move. It turns from a wall that it is about to meet, which would stop it dead."""
    space, velocity = obstacles.space, agent.velocity
    box.wake()
    box.active = True
    if wrap_x > 0.0 and not (0.0 <= box.synced_x < wrap_x and 0.0 <= box.synced_y < wrap_y):
        _wrap(agent, box, obstacles, wrap_x, wrap_y)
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


def _wrap(agent: Agent, box: Box, obstacles: Obstacles, wrap_x: float, wrap_y: float) -> None:
    """Put a body on the far side of its torus, or turn it back while there is no room there."""
    space, velocity = obstacles.space, agent.velocity
    x, y = wrapped(box.synced_x, wrap_x), wrapped(box.synced_y, wrap_y)
    left, top = nearest(x), nearest(y)
    right, bottom = left + box.width, top + box.height
    obstacles.asker = agent.entity
    bodies = [other for other in space.broad.bodies_in(left, top, right, bottom) if other is not box]
    taken = any(overlaps(other, left, top, right, bottom) and collide(box, other) for other in bodies)
    if not taken and obstacles.is_free(left, top, right, bottom):
        placing: Placing = space.part(Placing)
        placing.put(box, x, y)
        placing.settle()
        return
    if x != box.synced_x:
        velocity.x = math.copysign(velocity.x, x - box.synced_x)
    if y != box.synced_y:
        velocity.y = math.copysign(velocity.y, y - box.synced_y)
