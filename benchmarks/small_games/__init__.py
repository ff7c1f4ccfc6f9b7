"""Small games to try `testing.explore` on.

Each has `build(flaw=None)` and the goal `won`, and some have an invariant, `sound`. Its `FLAWS` name the
versions that have a planted fault, each with the kind of finding that should show it.
"""

from importlib import import_module

TUNED_ON = (
    "keys",
    "lifts",
    "crates",
    "guard",
    "maze",
    "shop",
    "gallery",
    "race",
    "drop",
    "dash",
    "warehouse",
)
SET_ASIDE = ("dungeon", "jetpack", "ferryman")
GAMES = {name: import_module(f"{__name__}.{name}") for name in TUNED_ON + SET_ASIDE}
