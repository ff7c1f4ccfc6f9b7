"""The window and its loop."""

__all__: list[str] = []
