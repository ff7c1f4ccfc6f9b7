"""Turning a layout and its roles into tiles, entities and scenery."""

__all__: list[str] = []
