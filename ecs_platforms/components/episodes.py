"""What an environment keeps in a level's world, so that a snapshot of the world holds it."""

from dataclasses import dataclass

from . import _checks


@dataclass(slots=True)
class LevelProgress:
    """On the player: how far it has come in this episode."""

    rightmost: float
    noise: int = 0  # unused, but older saves hold it, and the digests of their recordings

    def _check_progress(self) -> None:
        _checks.coordinate("LevelProgress.rightmost", self.rightmost)


@dataclass(slots=True)
class LevelGoal:
    """Marks the goals of a level in `Level-v1`, so that an observer can tell them from coins."""
