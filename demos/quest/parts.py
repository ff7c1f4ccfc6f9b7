"""The game's components and events. All of its state is in these, so it can be saved and searched."""

from dataclasses import dataclass, field
from pathlib import Path

from ecs_platforms import AABB, Event, LevelObject, Position, World

ASSETS = Path(__file__).parent.parent / "assets"
HERO, ENEMY, SOLID = 1, 2, 4  # collision layers: heroes and enemies bump only into what is solid
HEARTS_EACH = 3
UNUSED = {"state": False}  # for a field that only games which 0.2.0 saved still hold


@dataclass
class Quest:
    """How the game stands. The players share their hearts and coins."""

    level: int = 0
    players: int = 1
    hearts: int = HEARTS_EACH
    coins: int = 0
    earlier_seconds: float = 0.0  # spent on the levels before this one
    lit: bool = False  # this level's lighthouse

    @property
    def most_hearts(self) -> int:
        return HEARTS_EACH * self.players


@dataclass
class Hero:
    safe_ticks: int = field(default=0, metadata=UNUSED)
    was: str = "idle"  # its `Character.state` in the tick before


@dataclass
class Sword:
    hero: int


@dataclass
class Health:
    """A sword takes a point of it."""

    points: int = 1
    safe_ticks: int = field(default=0, metadata=UNUSED)


@dataclass
class Enemy:
    spiky: bool = False  # it cannot be stomped


@dataclass
class Patrol:
    home: float  # the x that it stays near
    speed: float  # px/s, negative to the left


@dataclass
class King:
    rest_ticks: int = 30  # until his next hop


@dataclass
class Pickup:
    coins: int = 0
    hearts: int = 0


@dataclass
class Crate:
    pass


@dataclass
class Gate:
    pass


@dataclass
class Spring:
    pass


@dataclass
class Lantern:
    pass


@dataclass
class Lighthouse:
    pass


@dataclass
class Hud:
    shows: str


@dataclass
class Happened(Event):
    """Something to see and hear. It has a place of its own, because its entity may be gone."""

    what: str
    x: float
    y: float


def announce(world: World, what: str, entity: int) -> None:
    world.emit(Happened(entity, what, *world.center(entity)))


def quest_of(world: World) -> Quest:
    return world.get(world.single(Quest), Quest)


def heroes_of(world: World) -> list[int]:
    return [hero for hero, _ in world.query(Hero)]


def standing(obj: LevelObject, width: float, height: float) -> tuple[Position, AABB]:
    """Return a box of this size that stands where the map's object does."""
    x, y, across, down = obj.box
    return Position(x + (across - width) // 2, y + down - height), AABB(width, height)


def route(obj: LevelObject, width: float, height: float) -> list[tuple[float, float]]:
    """Return the top-left corners that put a box's center on the line that the object refers to."""
    return [(x - width / 2, y - height / 2) for x, y in obj.properties["route"].points]
