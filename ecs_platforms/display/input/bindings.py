"""Forwards to the module that replaces it."""

from .._bindings import MAX_PLAYERS

__all__ = ["MAX_PLAYERS"]
