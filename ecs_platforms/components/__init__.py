"""Plain data: components, events and the tile map. Import them from `ecs_platforms`."""

from ._types import publish_types

__all__: list[str] = []  # which file holds what is not public

publish_types(
    "animations", "bodies", "characters", "flocks", "items", "motion", "paths", "sprites", "walking"
)
