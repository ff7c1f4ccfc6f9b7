"""Reading Tiled's maps, tilesets and templates into a `Layout`."""

__all__: list[str] = []
