"""Platforms with a velocity find where it takes them."""

from ._base import System


class KinematicSystem(System):
    """Sweeps each `Kinematic` that has a `Velocity` against the tiles, and steers `WallFollow`."""

    def process(self, dt: float) -> None:
        self._simulation.platforms.run()
