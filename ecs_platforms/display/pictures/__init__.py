"""Pictures and animations of a world, as files."""

__all__: list[str] = []
