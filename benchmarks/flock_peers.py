"""Cohesion, alignment and separation on a torus, in NumPy with SciPy and in numba.

Both take arrays of places and velocities and move them on by a tick. They do a little less than a
`Flock`: cohesion is not smoothed, turns are not limited, and nothing is solid.
"""

import math

import numba
import numpy as np
from scipy.spatial import cKDTree

RADIUS, MAX_SPEED, DT = 24.0, 90.0, 1 / 60
COHESION, ALIGNMENT, SEPARATION = 1.0, 1.0, 2.0
GAIN = 3 * MAX_SPEED * DT
CLOSENESS = 4 / RADIUS**2  # boids push each other within half the radius


def numpy_step(places, velocities, side):
    size = len(places)
    tree = cKDTree(places, boxsize=side, balanced_tree=False, compact_nodes=False)
    one, other = tree.query_pairs(RADIUS, output_type="ndarray").T.copy()
    x, y = places.T.copy()
    dx, dy = x[other] - x[one], y[other] - y[one]
    dx -= side * np.rint(dx / side)
    dy -= side * np.rint(dy / side)
    ratio = (dx * dx + dy * dy) * CLOSENESS
    push = np.maximum(1 - ratio, 0) / (ratio + 0.01)
    count = np.maximum(np.bincount(one, minlength=size) + np.bincount(other, minlength=size), 1)
    vx, vy = velocities.T.copy()
    speed = np.maximum(np.sqrt(vx * vx + vy * vy), 1e-9)

    def opposed(values):
        return np.bincount(one, values, size) - np.bincount(other, values, size)

    def shared(values):
        return np.bincount(one, values[other], size) + np.bincount(other, values[one], size)

    for weight, ask_x, ask_y in (
        (COHESION, opposed(dx) / (count * RADIUS), opposed(dy) / (count * RADIUS)),
        (ALIGNMENT, shared(vx / speed) / count, shared(vy / speed) / count),
        (SEPARATION, opposed(dx * push) * (-2 / RADIUS), opposed(dy * push) * (-2 / RADIUS)),
    ):
        scale = weight * GAIN / np.sqrt(np.maximum(ask_x * ask_x + ask_y * ask_y, 1))
        vx += ask_x * scale
        vy += ask_y * scale
    scale = MAX_SPEED / np.maximum(np.sqrt(vx * vx + vy * vy), MAX_SPEED)
    velocities[:, 0], velocities[:, 1] = vx * scale, vy * scale
    places += velocities * DT
    places %= side


@numba.njit(fastmath=True)
def _limited(x, y, weight):
    scale = weight / math.sqrt(max(x * x + y * y, 1.0))
    return x * scale, y * scale


@numba.njit(fastmath=True)
def _sorted_by_cell(places, velocities, side, across):
    """Counting sort: return each cell's start, and each slot's boid, place and heading."""
    size = len(places)
    cells, starts = np.empty(size, np.int64), np.zeros(across * across + 1, np.int64)
    for boid in range(size):
        column = min(int(places[boid, 0] * across / side), across - 1)
        cells[boid] = min(int(places[boid, 1] * across / side), across - 1) * across + column
        starts[cells[boid] + 1] += 1
    starts = np.cumsum(starts)
    free, boids, slots = starts.copy(), np.empty(size, np.int64), np.empty((size, 4))
    for boid in range(size):
        slot = free[cells[boid]]
        free[cells[boid]] += 1
        vx, vy = velocities[boid, 0], velocities[boid, 1]
        speed = max(math.sqrt(vx * vx + vy * vy), 1e-9)
        boids[slot] = boid
        slots[slot, 0], slots[slot, 1] = places[boid, 0], places[boid, 1]
        slots[slot, 2], slots[slot, 3] = vx / speed, vy / speed
    return starts, cells, boids, slots


@numba.njit(fastmath=True)
def numba_step(places, velocities, side):
    across = int(side / RADIUS)
    starts, cells, boids, slots = _sorted_by_cell(places, velocities, side, across)
    for slot, boid in enumerate(boids):
        home_row, home_column = divmod(cells[boid], across)
        count = offset_x = offset_y = along_x = along_y = push_x = push_y = 0.0
        for row in range(home_row - 1, home_row + 2):
            row_lap = -1 if row < 0 else int(row == across)
            for column in range(home_column - 1, home_column + 2):
                column_lap = -1 if column < 0 else int(column == across)
                x, y = slots[slot, 0] - column_lap * side, slots[slot, 1] - row_lap * side
                cell = (row - row_lap * across) * across + column - column_lap * across
                for other in range(starts[cell], starts[cell + 1]):
                    dx, dy = slots[other, 0] - x, slots[other, 1] - y
                    square = dx * dx + dy * dy
                    if square < RADIUS * RADIUS and other != slot:
                        count += 1
                        offset_x += dx
                        offset_y += dy
                        along_x += slots[other, 2]
                        along_y += slots[other, 3]
                        ratio = square * CLOSENESS
                        push = max(1 - ratio, 0.0) / (ratio + 0.01)
                        push_x -= dx * push
                        push_y -= dy * push
        count = max(count, 1.0)
        cohere = _limited(offset_x / (count * RADIUS), offset_y / (count * RADIUS), COHESION)
        align = _limited(along_x / count, along_y / count, ALIGNMENT)
        part = _limited(push_x * 2 / RADIUS, push_y * 2 / RADIUS, SEPARATION)
        vx = velocities[boid, 0] + (cohere[0] + align[0] + part[0]) * GAIN
        vy = velocities[boid, 1] + (cohere[1] + align[1] + part[1]) * GAIN
        vx, vy = _limited(vx / MAX_SPEED, vy / MAX_SPEED, MAX_SPEED)
        velocities[boid, 0], velocities[boid, 1] = vx, vy
        places[boid, 0] = (places[boid, 0] + vx * DT) % side
        places[boid, 1] = (places[boid, 1] + vy * DT) % side
