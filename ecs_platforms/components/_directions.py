"""Clips that are drawn for several directions, as their names tell: "run_left", "Idle Up" or just "down"."""

import re
from typing import Any, Final, final

# The (x, y) that each word stands for.
WORDS: Final = {
    **dict.fromkeys(["right", "east", "side"], (1, 0)),
    **dict.fromkeys(["left", "west"], (-1, 0)),
    **dict.fromkeys(["up", "north"], (0, -1)),
    **dict.fromkeys(["down", "south"], (0, 1)),
}
_WORD: Final = "|".join(WORDS)
_NAME: Final = re.compile(rf"(?:(.*?)[_ -])??({_WORD})(?:[_ -]?({_WORD}))?", re.IGNORECASE)


@final
class Views:
    """The clips that show one motion. A clip with no direction in its name faces right."""

    def __init__(self) -> None:
        self.names: Final[dict[tuple[int, int], str]] = {}
        self.has_left = False
        self.has_up_or_down = False

    def pick(self, x: int, y: int, side: int) -> tuple[str, bool]:
        """Return the clip for a direction, and whether to mirror it. `side` is the way that it last faced."""
        names, side = self.names, x or side
        for across, down in [(x, y), (-x, y), (side, 0), (-side, 0), (side, y), (-side, y)]:
            if (across, down) in names:
                return names[across, down], across == -side
        return next(iter(names.values())), False


def views_of(clips: Any) -> dict[str, Views]:
    """Return the motions that have a clip for more than one direction, or one for a side."""
    found: dict[str, Views] = {}
    spellings: dict[str, None] = {}
    for name in clips:
        match = _NAME.fullmatch(str(name))
        if match is not None:
            (x, y), (more_x, more_y) = WORDS[match[2].lower()], WORDS.get((match[3] or "").lower(), (0, 0))
            spellings[match[1] or ""] = None
            views = found.setdefault((match[1] or "").lower(), Views())
            views.names.setdefault((x or more_x, y or more_y), str(name))
            views.has_left |= (x or more_x) < 0
            views.has_up_or_down |= (y or more_y) != 0
    for motion in spellings:
        if motion in clips:
            found[motion.lower()].names.setdefault((1, 0), motion)
    found = {name: views for name, views in found.items() if len(views.names) > 1 or _has_a_side(views)}
    found |= {motion: found[motion.lower()] for motion in spellings if motion.lower() in found}
    if "walk" in found and "run" not in clips:
        found.setdefault("run", found["walk"])
    return found


def _has_a_side(views: Views) -> bool:
    return any(x != 0 for x, _ in views.names)
