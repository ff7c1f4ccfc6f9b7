"""Which `Choice` has each player's presses."""

import math

from ...components.characters import Controls
from ...components.interface import Choice
from ...components.walking import Walk
from .changes import Changes
from .stage import Components


def choices_by_player(changes: Changes, entities: dict[int, Components]) -> dict[int, int]:
    """Return the entity whose `Choice` each player works, which is the newest of that player's."""
    found: dict[int, int] = {}
    ranks = [(entities[one][Choice]._rank or math.inf, one) for one in changes.select((Choice,), ()).ids]
    for _, entity in sorted(ranks):
        player = entities[entity][Choice].player
        if player is None:
            players = changes.select((Controls,), (Walk,)).ids or changes.select((Controls,), ()).ids
            player = players[0] if len(players) > 0 else 0
        found[player] = entity
    return found
