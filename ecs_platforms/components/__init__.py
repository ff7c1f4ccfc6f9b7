"""Plain data: components, events and the tile map. Import them from `ecs_platforms`."""

__all__: list[str] = []  # which file holds what is not public
