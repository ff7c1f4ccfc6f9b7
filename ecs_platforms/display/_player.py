"""Finding the entity that the keys drive and the camera follows."""

from ..components.character import Controls
from ..world import World


def choose_player(world: World, player: int | None) -> int | None:
    """Return `player`, or else the first entity with `Controls`, if there is one."""
    if player is None:
        return next((entity for entity, _ in world.query(Controls)), None)
    if not hasattr(player, "__index__"):
        raise TypeError(f"player must be an entity's id, got {player!r}")
    return int(player)
