"""The game's components, its map, and all that stands on that as it begins."""

from dataclasses import dataclass, field
from pathlib import Path

from ecs_platforms import (
    AABB,
    Action,
    Anchor,
    Animation,
    Body,
    Character,
    Clip,
    Facing,
    Icon,
    Kinematic,
    Light,
    Position,
    Script,
    Sensor,
    Sprite,
    Text,
    Tile,
    TileMap,
    Tint,
    World,
)

ASSETS = Path(__file__).parent.parent / "assets"
MAP = """
    TTTTTTTTTTTTTTTTTTTTTTTTTT
    TT..+...+..TTTTT..+...+.TT
    T.g....,...T.*.T.....g...T
    T...+...+..T...T..+...+..T
    T.,........TTbTT.,.......T
    T..+..g.+...:::...+..+.,.T
    TT.....,.....:....g.....TT
    T============G===========T
    T.,..........:.......,.$.T
    T.RRR..RRR..l:.E...RRRR..T
    T.wDw..wDw...:.....wDww..T
    T..:.,..:....:.,..l.:S...T
    T..::::::::::::::::::....T
    T.$....,....l:.......~~~.T
    T...T........@..,...~~~~.T
    TT.,..$......:.....$.~~.TT
    TTTTTTTTTTTTTTTTTTTTTTTTTT
"""
FLOORS = {**dict.fromkeys(".gb*El$S", 0), ",": 1, **dict.fromkeys(":G@", 2)}  # their pictures in the sheet
WALLS: dict[str, int | list[int]] = {"T": 3, "=": 4, "+": 5, "R": 6, "w": 7, "D": 8, "~": [9, 10]}
GATE, BRAMBLES, LAMP, SWORD = ((16 * number, 0, 16, 16) for number in (0, 1, 2, 5))  # in things.png
CLIPS = {
    f"{state}_{way}": Clip([4 * row + step for step in steps])
    for state, steps in (("idle", [0]), ("run", range(4)))
    for row, way in enumerate(("down", "up", "right"))
}
CREAM, GOLD, INK = "#fff4d6", "#ffd453", "#1d1530"
MOST_HEARTS = 3
KEYS = "Arrows: walk   Space: talk   X: sword   Mouse: sling\nBackspace: rewind   Esc: menu"
TALK = Action.repeat([Action.wait_for_press("jump"), Action.signal("talk")])


@dataclass
class Hero:
    hearts: int = MOST_HEARTS
    coins: int = 0
    bag: list[str] = field(default_factory=list)
    errand: str = "none"  # then "taken", and at last "done"


@dataclass
class Villager:
    name: str


@dataclass
class Pickup:
    name: str


@dataclass
class Health:
    points: int


@dataclass
class Gate:
    pass


@dataclass
class Ghost:
    pass


@dataclass
class Weapon:
    pass


@dataclass
class Shows:
    """Marks the part of the HUD that shows one field of the `Hero`."""

    what: str


CLASSES = [Hero, Villager, Pickup, Health, Gate, Ghost, Weapon, Shows]


def spots(mark: str, inset: int = 0) -> list[Position]:
    """Return the top-left of each cell that has a mark, moved in by some pixels."""
    cells = [(x, y) for y, line in enumerate(MAP.split()) for x, one in enumerate(line) if one == mark]
    return [Position(16 * x + inset, 16 * y + inset) for x, y in cells]


def paint_map(world: World) -> None:
    world.scenery.folder = ASSETS
    world.scenery.add_tiles("village.png", {**FLOORS, **WALLS}, MAP)


def person(mark: str, image: str) -> list[object]:
    return [*spots(mark, 3), AABB(10, 10), Facing(0, 1), Sprite(image=image), Animation((16, 16), CLIPS)]


def thing(area: tuple[int, ...]) -> Sprite:
    return Sprite(image="things.png", area=area)


def populate() -> World:
    legend = dict.fromkeys(FLOORS, Tile.EMPTY) | dict.fromkeys(WALLS, Tile.SOLID)
    world = World(TileMap.from_text(MAP, legend=legend), top_down=True)
    world.spawn(*person("@", "girl.png"), Character(run_speed=80), Light(28), Hero(), Script([TALK]))
    world.spawn(*person("E", "elder.png"), Body(), Villager("elder"))
    world.spawn(*person("S", "smith.png"), Body(), Villager("smith"))
    world.spawn(*spots("G"), AABB(16, 16), Kinematic(), thing(GATE), Gate())
    world.spawn(*spots("b"), AABB(16, 16), Body(), thing(BRAMBLES), Health(2))
    flame = Sprite(image="things.png"), Animation((16, 16), {"burn": Clip([3, 4], 5)}), Light(40)
    world.spawn(*spots("*"), AABB(16, 16), Sensor(), Pickup("ember"), *flame)
    for spot in spots("$", 2):
        coin = Sprite(image="coin.png"), Animation((12, 12), {"spin": Clip(range(6), 10)})
        world.spawn(spot, AABB(12, 12), Sensor(), Pickup("coin"), *coin)
    for spot in spots("l"):
        world.spawn(spot, AABB(16, 16), thing(LAMP), Light(44))
    world.spawn(Tint("#39427f", 0))

    hearts = Icon(
        "heart.png", area=(0, 0, 12, 12), empty=(24, 0, 12, 12), most=MOST_HEARTS, count=MOST_HEARTS
    )
    world.spawn(Anchor(), Position(4, 4), hearts, Shows("hearts"))
    coins = Icon("coin.png", area=(0, 0, 12, 12)), Text(0, color=CREAM, shadow=INK)
    world.spawn(Anchor("top right"), Position(-4, 4), *coins, Shows("coins"))
    hint = Text(f"The elder is waiting for you.\n{KEYS}", color=CREAM, shadow=INK, align="center")
    world.spawn(Anchor("bottom"), Position(0, -4), hint, Script([Action.wait_for("talk"), Action.despawn()]))
    return world
