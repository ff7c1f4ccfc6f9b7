"""What a tick reports."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Event:
    """Something that happened to `entity`. Subclass it for your own; `World.emit` fills in `tick`."""

    entity: int
    tick: int = field(default=0, kw_only=True)


@dataclass(slots=True)
class NodeArrived(Event):
    """A follower reached node `index`. Being placed on the starting node does not count."""

    index: int


@dataclass(slots=True)
class NodeLeft(Event):
    """A follower's wait at node `index` ended."""

    index: int


@dataclass(slots=True)
class PathFinished(Event):
    """A follower reached the end of a `Repeat.ONCE` path."""


@dataclass(slots=True)
class Landed(Event):
    """A body that was in the air touches the ground."""


@dataclass(slots=True)
class Collided(Event):
    """A body with `report` began to touch the box `other`, or else the tile in `cell`."""

    other: int | None
    cell: tuple[int, int] | None
    normal: tuple[float, float]  # along an axis, from that thing to the body
    speed: float  # px/s at which they closed
    true_normal: tuple[float, float] = field(default=(0.0, 0.0), kw_only=True, compare=False)  # of a slope


@dataclass(slots=True)
class Halted(Event):
    """A platform with `halt` stopped, because the body `by` had no room to give way."""

    by: int


@dataclass(slots=True)
class Mounted(Event):
    """A body began to ride `parent`. Being spawned on it does not count."""

    parent: int


@dataclass(slots=True)
class Dismounted(Event):
    """A body stopped riding `parent`, which may be gone."""

    parent: int


@dataclass(slots=True)
class Crushed(Event):
    """Platform `by` began to push a body further than there is room."""

    by: int


@dataclass(slots=True)
class Stuck(Event):
    """A body was placed inside something, with no way out within its own size."""


@dataclass(slots=True)
class Entered(Event):
    """`other` began to overlap the sensor `entity`, or passed through it."""

    other: int


@dataclass(slots=True)
class Exited(Event):
    """`other` left the sensor `entity`, or is gone."""

    other: int


@dataclass(slots=True)
class HazardTouched(Event):
    """A body began to touch hazards, or passed through them. `by` is the `Hazard`, or None for tiles."""

    by: int | None = field(default=None, kw_only=True)


@dataclass(slots=True)
class FellOut(Event):
    """A body fell below the bottom of the map."""


@dataclass(slots=True)
class Signal(Event):
    """The time came for an `Action.signal`, or for one of a `Clip`'s `signals`."""

    name: str


@dataclass(slots=True)
class ClipFinished(Event):
    """An `Animation` with `report` played the clip `name` to its end."""

    name: str


@dataclass(slots=True)
class TimerFinished(Event):
    """A `Timer` ran out."""


@dataclass(slots=True)
class TileVisited(Event):
    """A walker reached the center of `cell`. The starting cell does not count."""

    cell: tuple[int, int]


@dataclass(slots=True)
class WalkFinished(Event):
    """A walk ended, at its goal if `reached`. Its `Walk` is gone already."""

    reached: bool


@dataclass(slots=True)
class Pressed(Event):
    """`action` is in the entity's `Controls.held`, and was not in the tick before."""

    action: str


@dataclass(slots=True)
class Released(Event):
    """`action` has left the entity's `Controls.held`."""

    action: str


@dataclass(slots=True)
class Chosen(Event):
    """The player chose the row `index` of the entity's `Choice`."""

    index: int
