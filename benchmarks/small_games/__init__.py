"""Small games to try `testing.explore` on.

Each has `build(flaw=None)`, the goal `won` and the invariant `sound`. Its `FLAWS` name the versions that
have a planted fault, each with the kind of finding that should show it.
"""

from . import crates, guard, keys, lifts, maze

GAMES = {"keys": keys, "lifts": lifts, "crates": crates, "guard": guard, "maze": maze}
