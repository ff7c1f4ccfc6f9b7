"""What a player asks for."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from ._types import Loose


@dataclass(slots=True)
class Controls:
    """What a player asks for this tick. A keyboard, a replay or a planner fills it in."""

    x: float = 0.0  # -1 left to 1 right
    y: float = 0.0  # -1 up to 1 down: climbs ladders, and down drops through a one-way floor
    jump: Loose[bool] = False  # true for as long as the button is held
    # The names of your own actions that are down.
    held: Loose[Collection[str]] = field(default=(), kw_only=True)

    _reported: Any = field(default=(), init=False, repr=False, compare=False)  # pressed, and not yet released

    def __post_init__(self) -> None:
        self.held = action_names("Controls.held", self.held)

    def _check(self) -> None:
        action_names("Controls.held", self.held)

    def _check_progress(self) -> None:
        if self._reported != action_names("Controls._reported", self._reported):
            raise ValueError(f"Controls._reported must be a sorted tuple, got {self._reported!r:.80}")


def action_names(name: str, held: Any) -> Any:
    """Return some actions as a sorted tuple, in which each stands once."""
    if type(held) is tuple and len(held) == 0:
        return held
    if not isinstance(held, (tuple, list, set, frozenset)):
        raise TypeError(
            f'{name} must be a tuple, list or set of names, such as ("attack",), got {held!r:.80}'
        )
    for action in held:
        if not isinstance(action, str):
            raise TypeError(f"{name} must hold names, which are strings, got {action!r:.80}")
    return tuple(sorted({str.__str__(action) for action in held}))  # a StrEnum's member counts by its value
