"""What paths are made of, and report."""

from typing import Final

from ...components.events import NodeArrived, NodeLeft, PathFinished, Signal
from ...components.motion import Position
from ...components.nodes import Action, Easing, PathNode, Repeat
from ...components.paths import PathFollow
from ..core.checks import check_named, named
from ..core.numbers import length
from ..core.stage import Components, Feature

MAX_NODES_A_TICK: Final = 100_000  # each is reported, so more would look like a hang


def check_path(entity: int, follow: PathFollow, tick_rate: float) -> None:
    check_named(entity, follow)
    if follow.repeat is Repeat.ONCE:
        return
    seconds = 0.0
    previous = follow.nodes[0]
    for node in follow.nodes:
        scale = min(node.duration_scale, previous.duration_scale)
        seconds += node.delay + length(node.x - previous.x, node.y - previous.y) / float(follow.speed) * scale
        previous = node
    if seconds * tick_rate * MAX_NODES_A_TICK < len(follow.nodes):
        raise ValueError(
            named(
                entity,
                f"PathFollow.speed {follow.speed!r} makes a cycle take next to no time ({seconds:.3g} s)",
            )
        )


def _check(entity: int, components: Components, tick_rate: float) -> None:
    if PathFollow in components:
        check_path(entity, components[PathFollow], tick_rate)


PATHS: Final = Feature(
    components=(PathFollow,),
    events=(NodeArrived, NodeLeft, PathFinished, Signal),
    values=(PathNode, Action, Easing, Repeat),
    brings={PathFollow: (Position,)},
    personal=(PathFollow,),
    drivers=(PathFollow,),
    check=_check,
)
