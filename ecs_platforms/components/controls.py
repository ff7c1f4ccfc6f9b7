"""What a player asks for."""

from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class Controls:
    """What a player asks for this tick. A keyboard, a replay or a planner fills it in."""

    x: float = 0.0  # -1 left to 1 right
    y: float = 0.0  # -1 up to 1 down: climbs ladders, and down drops through a one-way floor
    jump: Any = False  # true for as long as the button is held
