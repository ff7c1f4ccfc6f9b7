"""What the debug keys show."""

__all__: list[str] = []
