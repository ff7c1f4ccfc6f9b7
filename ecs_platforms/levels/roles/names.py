"""What a layer's or an object's own names and properties say, before any shape is looked at."""

from .._model import Labeled, Layer, MapObject, ObjectLayer, TileKind
from .._values import flag
from .verdicts import UNKNOWN, Verdict, Weight
from .words import (
    ACTORS,
    AREAS,
    ART,
    BARE_HINTS,
    COIN,
    GOAL,
    GROUND,
    HAZARD,
    HINTS,
    MOVERS,
    MOVING,
    NONE,
    ONE_WAY,
    PRIZES,
    SOLID,
    SPAWN,
    is_peril,
    is_remark,
    marked_role,
    plain,
    settings,
    sources,
    stated_role,
    stated_solid,
    subject,
    switches,
    title,
    words,
)

BESIDE_GROUND = Verdict(ONE_WAY, "it is called a platform, beside other ground")
LIKELIEST = Verdict(SOLID, "it is the likeliest ground, though not named as such", Weight.SHAPE)
BY_ITS_TILES = Verdict(SOLID, "its tiles have a property that says so", Weight.MARK)


def marking(role: str | None, *labels: Labeled) -> Verdict:
    """Return a role that `marked_role` found, and say whether a name or a property gave it."""
    names = [Labeled(name=label.name, kind=label.kind) for label in labels]
    if marked_role(*names) == role:
        return Verdict(role, "its name or class says so")
    return Verdict(role, "a property says so", Weight.MARK)


def stating(solid: bool, role: str = SOLID) -> Verdict:
    return Verdict(
        role if solid else None, f"a property says that it is {'' if solid else 'not '}solid", Weight.MARK
    )


def layer_verdict(layer: Layer, has_terrain: bool) -> Verdict:
    for label in (layer, *layer.groups):
        named, stated = title(label), stated_solid(label)
        whose = "its name" if label is layer else "its group's name"
        if role := stated_role(label):
            return Verdict(None if role in (NONE, SPAWN) else role, "its role property says so", Weight.MARK)
        if stated is None and named & ART:
            return Verdict(None, f"{whose} is that of decoration")
        marked = marked_role(label)
        if marked and not (stated is False and marked == ONE_WAY) and not (stated and marked in PRIZES):
            return marking(marked, label)
        if stated is not None:
            return stating(stated)
        if named & MOVERS and isinstance(layer, ObjectLayer) and not named & {"object", "enemie", "enemy"}:
            return Verdict(MOVING, f"{whose} says so")
        ground = named & (GROUND - {"ground"} if "foreground" in named else GROUND)
        if (ground or "platform" in named) and (is_remark(label) or is_for_others(named)):
            return Verdict(None, f"{whose} is about something other than the player's ground")
        if ground and not named & {"nocollision", "nonsolid", "backwall"}:
            return Verdict(SOLID, f"{whose} is that of ground")
        if "platform" in named:
            return BESIDE_GROUND if has_terrain else Verdict(SOLID, f"{whose} is that of ground")
    about = subject(layer.name) - {"block", "box"}
    hinted = next((role for role, known in BARE_HINTS.items() if about and about <= known), None)
    return Verdict(hinted, "its name says so") if hinted else UNKNOWN


def is_for_others(named: frozenset[str]) -> bool:
    """Such as the walls that turn enemies round, or that hold the camera."""
    return bool(named & (ACTORS | AREAS - {"water"})) and not named & {"player", "and", "boss"}


def hint(obj: MapObject) -> str | None:
    """Return what an object's name suggests, where its layer has no role."""
    labels = sources(obj)
    named, stated = title(*labels), settings(*labels)
    if named & ART or is_remark(*labels):
        return None
    if words(obj.kind) & GROUND and obj.placed_tile is None and not is_for_others(words(obj.kind)):
        return SOLID
    if plain(obj.kind) == "platform" and obj.form in ("rectangle", "tile") and "platform" not in stated:
        return SOLID
    said = subject(obj.name)
    if said and said <= GROUND | {"platform"} and obj.placed_tile is None and "platform" not in stated:
        return None if is_for_others(named) else SOLID
    if ("trigger" in named and "to" in stated) or plain(obj.name or obj.kind) in ("end", "win"):
        return GOAL if flag(stated.get(GOAL, True)) else None  # the first is melonJS's way to the next level
    hinted = HAZARD if is_peril(*labels) else marked_role(*labels, marks=HINTS)
    return None if hinted == COIN and named & {"key", "door"} else hinted


def tile_hint(tile: TileKind, inherited: str | None) -> Verdict | None:
    """Return what a tile's class or properties suggest, where they mark no role."""
    harms = (name for name, value in settings(tile).items() if flag(value) or value == "")
    if any(name.removeprefix("is").removesuffix("s") in BARE_HINTS[HAZARD] for name in harms):
        return Verdict(HAZARD, "a property says so", Weight.MARK)
    if inherited is None and is_peril(tile):
        return Verdict(HAZARD, "its name or class says so")
    if inherited == SOLID and not stated_solid(tile) and ART.intersection(map(plain, switches(tile))):
        return Verdict(None, "a property says that it is decoration", Weight.MARK)
    return None


def tile_solid(tile: TileKind, inherited: str | None) -> bool | None:
    """A tile's `collides` counts only in a solid layer, since the same tile also serves as decoration."""
    if not tile.properties:
        return None
    counts = inherited == SOLID or settings(tile).keys() & {"solid", "bodytype"}
    return stated_solid(tile) if counts else None


def moves(layer: ObjectLayer, obj: MapObject, inherited: str | None) -> bool:
    labels = sources(obj)
    stated, named = settings(*labels), title(*labels)
    if marked_role(*labels) in (HAZARD, *PRIZES) or not flag(stated.get("platform", True)):
        return False
    is_platform = flag(stated.get("platform")) or "platform" in named | title(layer) or inherited == SOLID
    is_mover = inherited == MOVING or bool(named & MOVERS and not named & {"enemy", "saw"})
    if "changex" in stated or "changey" in stated or obj.route:
        return is_platform or is_mover
    if obj.form == "tile" or is_remark(*labels):
        return False
    return (
        is_mover
        or (is_platform and "speed" in stated)
        or (obj.form == "rectangle" and inherited is None and flag(stated.get("platform")))
    )
