"""Followers advance along their paths."""

from ._base import System


class PathSystem(System):
    """Puts each `PathFollow` where its time says; a platform goes there at the coming carry."""

    def advance(self) -> None:
        self.simulation.following.run()
