"""A state as JSON, and back. docs/saving.md describes the format."""

__all__: list[str] = []
