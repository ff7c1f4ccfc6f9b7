"""Forwards to the module that replaces it."""

from .._pictures import png_of

__all__ = ["png_of"]
