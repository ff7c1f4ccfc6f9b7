"""Boids steer and fly."""

from ._base import System


class FlockSystem(System):
    """Steers every `Boid` from the same earlier state, and then moves them all.

    Reads: Flock, Boid, Position, Velocity, the platforms and the tiles.
    Writes: Boid, Position, Velocity.
    """

    _step = "flock"
