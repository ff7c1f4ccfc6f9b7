"""Three Lights, a whole game for one or two players: stomp, swing and swim to three lighthouses.

The world needs no window. `parts` has its data, `levels` builds it, and `creatures` and `things` have its
rules. `scenes` and `effects` make a game of it, and only watch the world.
"""

from pathlib import Path
from typing import Any

from ecs_platforms import World

from .levels import build

__all__ = ["build", "play"]


def play(
    world: World,
    *,
    ticks: int | None = None,
    screenshot: Path | None = None,
    save_file: Path | None = None,
    **options: Any,
) -> None:
    """Open the title, with `world` running behind it. The other options are those of `display.Window`."""
    from ecs_platforms import display

    from .scenes import WINDOW, Game, usual_file

    with display.Window(**{**WINDOW, **options}) as window:
        Game(window, world, save_file or usual_file()).show_title(fade=0)
        window.play(ticks=ticks, screenshot=screenshot)
