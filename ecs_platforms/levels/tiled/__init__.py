"""Reading Tiled's maps, tilesets and templates into a `Layout`.

The readers on PyPI misread some real maps without a word, so the format is read here.
"""

__all__: list[str] = []
