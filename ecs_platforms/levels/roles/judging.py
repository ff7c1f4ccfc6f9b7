"""The order in which evidence is weighed: choices and marks, then names, then shapes."""

from collections.abc import Collection, Sequence

from .._model import Layout, MapObject
from .assignment import Roles
from .choices import Choice
from .goals import find_goal
from .outlines import find_fences, find_slopes
from .unclaimed import Solids
from .walls import find_walls
from .weighing import drop_art, thin_platforms
from .words import GOAL, ONE_WAY, SOLID


def judge(
    layout: Layout, choices: Sequence[Choice], claimed: Collection[MapObject], top_down: bool = False
) -> Roles:
    roles = Roles(layout, choices, claimed)
    if SOLID not in roles.replaced and top_down:
        find_walls(roles)
    elif SOLID not in roles.replaced:
        drop_art(roles)
        Solids(roles).find()
        find_slopes(roles)
        if ONE_WAY not in roles.replaced:
            thin_platforms(roles)
    find_fences(roles)
    if GOAL not in roles.replaced:
        find_goal(roles)
    return roles
