"""Drawing entities: their sprites and their text."""

__all__: list[str] = []
