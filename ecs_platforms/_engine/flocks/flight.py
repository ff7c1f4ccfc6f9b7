"""Moving boids. Whatever their rules ask, they never enter a solid."""

from ...components.events import Stuck
from ..collision.box import DOWN, LEFT, RIGHT, UP
from ..core.neighbor_grid import wrapped
from .birds import Bird
from .embodied import launch
from .obstacles import Obstacles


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
