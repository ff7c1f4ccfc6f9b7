"""The one import of pygame: quiet, and checked to be pygame-ce."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # standard output may be carrying JSON

import pygame

__all__ = ["DisplayError", "pygame"]


class DisplayError(RuntimeError):
    """A window cannot be opened, or pygame-ce is not the pygame that is installed."""


if not getattr(pygame, "IS_CE", False):
    raise DisplayError(
        "plain pygame has overwritten pygame-ce, which ecs_platforms needs: "
        "run `pip uninstall pygame`, then `pip install --force-reinstall pygame-ce`"
    )
