"""The chains of actions that nodes set off. They count whole ticks."""

from typing import Any

from mypy_extensions import i64

from ...components.events import Signal
from ...components.nodes import Action
from ...components.paths import PathFollow
from ..collision.space import Space
from ..core.numbers import TOLERANCE


def schedule(follow: PathFollow, chains: Any, tick_rate: float) -> None:
    """Queue the actions of a node that a follower reached or left `follow._left_over` ticks ago."""
    pending = list(follow._pending)
    for chain in chains:
        seconds = 0.0
        for action in chain:
            seconds += action.before
            pending.append((seconds * tick_rate - follow._left_over, action))
            seconds += action.after
    follow._pending = tuple(sorted(pending, key=_wait))


def take_due(follow: PathFollow, tick_rate: float) -> list[Action]:
    """Return the actions whose time has come, and bring the others a tick nearer."""
    due = [action for wait, action in follow._pending if wait <= TOLERANCE * tick_rate]
    follow._pending = tuple([(wait - 1.0, action) for wait, action in follow._pending[len(due) :]])
    return due


def _wait(entry: tuple[float, Action]) -> float:
    return entry[0]


def perform(space: Space, owner: i64, action: Action, target: PathFollow | None) -> None:
    if action.verb == "signal":
        space.emit(Signal, owner).name = action.name
    elif target is None:
        return  # it may have been despawned since
    elif action.verb == "reset":
        target.reset()
    elif action.verb != "go_to":
        target.stopped = action.verb == "stop"
    elif action.node < len(target.nodes):
        target.go_to(action.node)
