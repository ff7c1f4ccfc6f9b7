"""All that reads what earlier releases stored. Nothing here may change what it gives for an old file."""

__all__: list[str] = []
