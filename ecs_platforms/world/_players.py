"""Who the players are, and what one of them asks for in a tick."""

from typing import NamedTuple

from ..components import _checks
from ..components.controls import Controls
from ..components.walking import Walk
from ._world import World


class Input(NamedTuple):
    """The fields of one player's `Controls` in one tick."""

    x: float = 0.0
    y: float = 0.0
    jump: bool = False
    held: tuple[str, ...] = ()


def players_of(world: World) -> list[int]:
    """Return the entities with `Controls`. One with a `Walk` is steered by it, and counts only if all are."""
    return [entity for entity, _ in world.query(Controls, without=Walk) or world.query(Controls)]


def default_player(world: World) -> int | None:
    return next(iter(players_of(world)), None)


def find_player(world: World, player: int | None = None) -> int:
    """Return `player`, or else the default one. Raise if there is no such entity with `Controls`."""
    _checks.not_a_flag("player", player)
    found = default_player(world) if player is None else player
    if found is None:
        raise ValueError("no entity has Controls, so there is no player to steer")
    if not world.has(found, Controls):
        raise ValueError(f"entity {player!r} has no Controls")
    return int(found)
