"""What an author meant by a layout's names, classes and properties."""

__all__: list[str] = []
