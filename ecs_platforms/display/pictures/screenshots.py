"""Forwards to the module that replaces it."""

from .._pictures import save_replay

__all__ = ["save_replay"]
