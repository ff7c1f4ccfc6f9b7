"""What an environment keeps in a level's world, so that a snapshot of the world holds it."""

from dataclasses import dataclass
from typing import Final

from mypy_extensions import i64

from . import _checks

NOISE_MASK: Final[i64] = (1 << 31) - 1


@dataclass(slots=True)
class LevelProgress:
    """On the player: how far it has come in this episode."""

    rightmost: float
    noise: int = 0  # the state of the generator that makes actions stick

    def _check_progress(self) -> None:
        _checks.coordinate("LevelProgress.rightmost", self.rightmost)
        if not 0 <= self.noise < 1 << 31:
            raise ValueError(f"LevelProgress.noise must be from 0 to 2**31 - 1, got {self.noise!r}")


@dataclass(slots=True)
class LevelGoal:
    """Marks the goals of a level in `Level-v1`, so that an observer can tell them from coins."""
