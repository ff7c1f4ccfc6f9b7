"""Things that go wherever another goes."""

from dataclasses import dataclass, field

from . import _checks
from ._notices import Watched
from ._types import Loose


@dataclass(slots=True)
class Attach(Watched):
    """Keeps its `Position` at its parent's plus (x, y), and is despawned with its parent."""

    parent: Loose[int]
    x: float = 0.0
    y: float = 0.0
    mirror: Loose[bool] = field(default=False, kw_only=True)  # it changes sides as its parent turns

    facing: int = field(default=1, init=False)  # -1 while it is mirrored, and else 1
    _upside_down: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        self._check()

    def _check(self) -> None:
        _checks.entity_id("Attach.parent", self.parent)
        _checks.coordinate("Attach.x", self.x)
        _checks.coordinate("Attach.y", self.y)
