"""Forwards to the module that replaces it."""

from .._overlays import Trails, save_chart, save_roles, save_route

__all__ = ["Trails", "save_chart", "save_roles", "save_route"]
