"""Sound effects and music."""

__all__: list[str] = []
