"""Reading LDtk's projects into a `Layout`."""

__all__: list[str] = []
