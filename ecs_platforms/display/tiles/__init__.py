"""Drawing the tile map and the scenery."""

__all__: list[str] = []
