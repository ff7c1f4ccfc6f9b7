"""Forwards to the module that replaces it."""

from .._window import unattended

__all__ = ["unattended"]
