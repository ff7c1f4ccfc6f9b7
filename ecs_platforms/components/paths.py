"""Following a path of nodes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _checks
from .nodes import PathNode, Repeat


@dataclass(slots=True)
class PathFollow:
    """Moves any entity but a body along `nodes`, after teleporting it to the starting one.

    Reversed, `ONCE` starts on the last node, `LOOP` runs backwards from the first, and `PING_PONG`
    is unchanged. `stopped` pauses, and a new `speed` keeps the progress made.
    """

    nodes: Sequence[PathNode]
    speed: float  # px/s
    repeat: Repeat = Repeat.PING_PONG
    reverse: Any = field(default=False, kw_only=True)
    stopped: Any = field(default=False, kw_only=True)

    node: int = field(default=0, init=False)  # the node that it is on, or left last
    finished: bool = field(default=False, init=False)

    _started: bool = field(default=False, init=False, repr=False)
    _next: int = field(default=-1, init=False, repr=False)  # where the leg ends; -1 while waiting
    _heading: int = field(default=1, init=False, repr=False)  # of a ping-pong
    # The clock of the present wait or leg, in ticks: whole ones, and those left over from the last.
    _ticks: float = field(default=0.0, init=False, repr=False)
    _left_over: float = field(default=0.0, init=False, repr=False)
    _span: float = field(default=0.0, init=False, repr=False)

    def __post_init__(self) -> None:
        self._check()

    def reset(self) -> None:
        """Go back to the starting node, by a teleport at the coming tick."""
        self._started = False
        self.finished = False

    def _check(self) -> None:
        nodes: tuple[Any, ...] = tuple(self.nodes)
        if len(nodes) < 2:
            raise ValueError(f"PathFollow.nodes needs at least two nodes, got {len(nodes)}")
        for node in nodes:
            if not isinstance(node, PathNode):
                raise TypeError(f"PathFollow.nodes must hold PathNode(x, y) values, got {node!r}")
        _checks.positive("PathFollow.speed", self.speed)
        repeat: Any = self.repeat
        if not isinstance(repeat, Repeat):
            raise TypeError(f"PathFollow.repeat must be a Repeat, such as Repeat.LOOP, got {repeat!r}")
        places = {(node.x, node.y) for node in nodes}
        if repeat is not Repeat.ONCE and len(places) == 1 and not any(node.delay for node in nodes):
            raise ValueError(
                f"PathFollow.nodes are all at {places.pop()} with no delay, so a cycle takes no time"
            )
        self.nodes = nodes  # a tuple, so that an edit in place cannot go unnoticed
