"""Small programs, one idea each. Each has `build() -> World` and `play(world, **options)`."""

import importlib
from types import ModuleType

__all__ = ["NAMES", "load"]

NAMES = (
    "quest",
    "village",
    "platforms",
    "companion",
    "sandbox",
    "tactics",
    "cave",
    "evacuation",
    "stacking",
    "tuning",
    "laws",
)
"""The demos' names, the default one first."""


def load(name: str) -> ModuleType:
    """Return the module of the demo with this name."""
    if name not in NAMES:
        raise ValueError(f"there is no demo named {name!r}: choose from {', '.join(NAMES)}")
    return importlib.import_module(f".{name}", __name__)
