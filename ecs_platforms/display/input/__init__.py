"""Keys and gamepads."""

__all__: list[str] = []
