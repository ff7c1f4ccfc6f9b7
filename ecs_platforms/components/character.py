"""A platformer's hero, and the controls that drive it."""

from dataclasses import dataclass, field
from typing import Any

from . import _checks


@dataclass(slots=True)
class Controls:
    """What a player asks for this tick. A keyboard, a replay or a planner fills it in."""

    x: float = 0.0  # -1 left to 1 right
    y: float = 0.0  # -1 up to 1 down; down drops through a one-way floor
    jump: Any = False  # true for as long as the button is held


@dataclass(slots=True, kw_only=True)
class Character:
    """Runs and jumps as its `Controls` ask. The defaults suit 16 px tiles."""

    run_speed: float = 120.0  # px/s
    jump_height: float = 56.0  # px: over a wall of three tiles, not four
    time_to_peak: float | None = None  # s; gives it a gravity of its own, in place of the world's

    _jump_held: bool = field(default=False, init=False, repr=False)
    _down_held: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        self._check()

    def _check(self) -> None:
        _checks.not_negative("Character.run_speed", self.run_speed)
        _checks.not_negative("Character.jump_height", self.jump_height)
        if self.time_to_peak is not None:
            _checks.positive("Character.time_to_peak", self.time_to_peak)

    @staticmethod
    def for_tiles(tile_size: float, **tuning: Any) -> "Character":
        """Return a character that crosses `tile_size` tiles as the default one crosses 16 px ones."""
        scale = _checks.positive("tile_size", tile_size) / 16.0
        scaled = {"run_speed": 120.0 * scale, "jump_height": 56.0 * scale, "time_to_peak": 0.35}
        return Character(**{**scaled, **tuning})
