"""Plain data: components, events and the tile map. Import them from `ecs_platforms`."""

from ._types import make_sequences, publish_types
from .motion import Position, Velocity

__all__: list[str] = []  # which file holds what is not public

publish_types(
    *("animations", "bodies", "characters", "flocks", "interface"),
    *("items", "motion", "paths", "sprites", "walking"),
)
make_sequences(Position, Velocity)
