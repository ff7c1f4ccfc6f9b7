"""The words that authors use, and what a name, a class or a property says with them."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from .._model import Labeled, Layer, MapObject, Members, TileKind
from .._values import flag

SOLID, ONE_WAY, LADDER, HAZARD, MOVING = "solid", "one_way", "ladder", "hazard", "moving_platform"
COIN, GOAL, SPAWN, NONE = "coin", "goal", "spawn", "none"
TERRAIN = (SOLID, ONE_WAY, LADDER, HAZARD)
PRIZES = (COIN, GOAL)


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


MARKS = {  # the first role to match wins
    LADDER: _set("ladder climbable"),
    HAZARD: _set(
        "hazard spike lava lethal deadly death kill killzone deathzone donttouch danger acid saw bomb"
    ),
    ONE_WAY: _set("oneway onewayplatform semisolid jumpthrough jumpthru passthrough dropthrough"),
    COIN: _set("coin gem collectible collectable pickup"),
    GOAL: _set("goal exit finish levelend endlevel nextlevel endzone victory"),
}
HINTS = {  # these name scenery too, so they count only for an object that has no other role
    HAZARD: _set("trap"),
    COIN: _set("diamond gold silver star cherry fruit loot treasure money"),
    GOAL: _set("flag flagpole"),
}
BARE_HINTS = {  # these count in a name that says nothing more
    HAZARD: _set("trap damage hurt harm thorn dead"),
    COIN: _set("diamond cherry cherrie fruit loot treasure"),
}
_PERILS = _set("fire flame mine blade")  # likewise, but a layer with such a name is as often scenery
WAYS_OUT = _set("door doorway portal flag flagpole trophy end final win")  # the goal, where nothing else is
_OPENERS = _set("key switch button lever")
WAYS_IN = _set("entrance entry start")
LOCKS = _OPENERS | WAYS_IN | _set("lock locked activator activater")
COLLIDERS = _set("collision collider collide collidable solid blocked blocking hitbox")
GROUND = COLLIDERS - _set("collide collidable blocked blocking hitbox") | _set("ground terrain wall floor")
OBSTACLES = _set("brick block blocker obstacle barrier pipe boulder")
MATERIALS = GROUND | _set("dirt stone rock brick block earth metal steel concrete")
ACTORS = _set("enemy enemie mob monster npc boss ai")
AREAS = _set("trigger sensor checkpoint camera water")  # these are passed through, wherever they are drawn
UNSOLID = ACTORS | AREAS | _set("zone area region room bound spawn spawner item secret door path patrol")
REMARKS = _set("text label sign hint dialog dialogue message tutorial note comment sound music light ui")
LOOKS = _set("back behind fake secret visual graphic art prop scenery overlay")
FLUIDS = _set("water air empty sky void liquid trigger zone nonsolid nocollision")
ART = _set("background backdrop bg decor decoration deco detail parallax shadow")
MOVERS = _set("moving movingplatform lift elevator")
_FILLERS = _set("layer object obj tile zone area point position pos location entity entitie level")
_SPAWN = _set("player spawn start begin hero spawnpoint playerstart playerspawn startpoint startposition")
NOT_PLAYER = ACTORS | _set("item coin camera platform path patrol")
_NOT_PRIZE = _set("sign block box spawner counter checkpoint start")
_SOLID_FLAGS = ("solid", "issolid", "collides", "collide", "collidable", "collision", "blocked")
_KIND_KEYS = _set("type class role kind entitytype objecttype tiletype trigger")  # their values are classes
_NEGATIONS = _set("no non not")
_GLUED = re.compile(r"(?<=...)(?=(?:block|brick|platform|spike|ladder|coin|flag|collision|collider)s?$)")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Drop case, accents and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text.casefold())))


@lru_cache(maxsize=4096)
def words(text: str) -> frozenset[str]:
    """Return the singular words in a name that it does not negate, and each pair joined, as in "one-way"."""
    parts = _split(text)
    meant = [part for before, part in pairwise(["", *parts]) if before not in _NEGATIONS]
    found = (*meant, *map("".join, pairwise(parts)), plain(text))
    return frozenset(word if word == "boss" else word.removesuffix("s") for word in found) - {""}


def _split(text: str) -> list[str]:
    letters = (one for one in unicodedata.normalize("NFD", text) if not unicodedata.combining(one))
    parts = [part.lower() for part in _WORD.findall("".join(letters).replace("'", "").replace("\u2019", ""))]
    return [word for part in parts for word in _GLUED.split(part)]


def head(text: str) -> str:
    """The last word says what a thing is: an "item block" is a block, and a "spike hint" a hint."""
    return "".join(_split(text)[-1:]).removesuffix("s")


@lru_cache(maxsize=4096)
def _is_remark(text: str) -> bool:
    return head(text) in REMARKS


@lru_cache(maxsize=4096)
def subject(text: str) -> frozenset[str]:
    """Return the words of a name, less those that any name may have."""
    return frozenset(word.removesuffix("s") for word in _split(text)) - _FILLERS


def is_only_spawn(label: Labeled) -> bool:
    """Whether a name speaks of a start and of nothing else, as "meteor spawns" does not."""
    return subject(label.name) <= _SPAWN or bool(title(label) & {"player", "hero"})


def is_remark(*labels: Labeled) -> bool:
    return any(_is_remark(label.name) or _is_remark(label.kind) for label in labels)


_ROLES = {plain(role): role for role in (*TERRAIN, *PRIZES, MOVING, SPAWN, NONE)}


def settings(*labels: Labeled) -> dict[str, object]:
    """Return properties by their plain names. Earlier labels win."""
    found = {}
    for label in labels[::-1]:
        for name, value in label.properties.items():
            found[plain(name)] = value
    return found


def sources(obj: MapObject) -> list[Labeled]:
    """A tile object inherits its tile's class and properties."""
    return [obj, obj.placed_tile.tile] if obj.placed_tile else [obj]


def title(*labels: Labeled) -> frozenset[str]:
    """Return the words in names and classes."""
    found: frozenset[str] = frozenset()
    for label in labels:
        if label.name or label.kind:
            found |= words(label.name) | words(label.kind)
    return found


def class_of(obj: MapObject) -> str:
    return next((source.kind for source in sources(obj) if source.kind), "")


def called(obj: MapObject) -> str:
    """Return what kind of thing an object is. Old maps say so in a property such as `type`."""
    return class_of(obj) or obj.name or stated_kind(*sources(obj))


def stated_kind(*labels: Labeled) -> str:
    stated = (value for name, value in settings(*labels).items() if name in _KIND_KEYS and name != "role")
    return next((value for value in stated if isinstance(value, str)), "")


def _is_bare_tag(label: Labeled, value: object) -> bool:
    """Many games ask only whether a property is there. On a thing with a name, it is a blank to fill in."""
    return value == "" and (
        isinstance(label, TileKind) or not (isinstance(label, MapObject) and title(label))
    )


def switches(*labels: Labeled) -> list[str]:
    """Return the names of the properties that are true, or that serve as tags."""
    return [
        name
        for label in labels
        for name, value in label.properties.items()
        if value == {}
        or (isinstance(value, str | bool) and str(value).lower() in ("true", "yes"))
        or (isinstance(value, Members) and value.bare)
        or _is_bare_tag(label, value)
    ]


def is_peril(*labels: Labeled) -> bool:
    """Whether a tile or an object is called something that hurts, and nothing more."""
    names = [text for label in labels for text in (label.name, label.kind)]
    return any(said and said <= _PERILS | BARE_HINTS[HAZARD] for said in map(subject, names))


def stated_role(*labels: Labeled) -> str | None:
    """Return what a `role` property says outright, which may be `NONE`."""
    value = settings(*labels).get("role")
    return _ROLES.get(plain(value)) if isinstance(value, str) else None


@lru_cache(maxsize=4096)
def _claims(text: str) -> frozenset[str]:
    """An "exit key" and an "open exit" trigger are not the goal, nor is a "pig with bomb" a bomb."""
    if "with" in (parts := _split(text))[1:]:
        text = " ".join(parts[: parts.index("with")])
    works_it = head(text) in _OPENERS or parts[:1] == ["open"]
    return words(text) - MARKS[GOAL] if works_it else words(text)


def marked_role(*labels: Labeled, marks: dict[str, frozenset[str]] = MARKS) -> str | None:
    """Return the role, other than solid, that a name, a class or a true property gives."""
    names = [] if is_remark(*labels) else [text for label in labels for text in (label.name, label.kind)]
    found, denied = frozenset[str]().union(*map(_claims, names + switches(*labels))), set()
    for label in labels:
        for name, value in label.properties.items():
            text = str(value).lower() if isinstance(value, str | int) else ""
            if plain(name) in _KIND_KEYS and isinstance(value, str):
                found |= _claims(value)
            elif text == "1":  # `coins=1` is a count
                found |= words(name) - marks[COIN]
            elif text == "false":
                denied.add(plain(name).removeprefix("is"))
    if not found:
        return None
    if found & _NOT_PRIZE:
        denied.update(PRIZES)
    return next((role for role, known in marks.items() if found & known and plain(role) not in denied), None)


def stated_solid(*labels: Labeled) -> bool | None:
    """Return what the properties say outright, if anything."""
    if not (stated := settings(*labels)):
        return None
    if "bodytype" in stated:
        return plain(str(stated["bodytype"])) == "static"
    tags = set(map(plain, switches(*labels)))
    found = (name for name in _SOLID_FLAGS if name in stated)
    return next((flag(stated[name]) or (stated[name] == "" and name in tags) for name in found), None)


def is_spawn(*labels: Labeled, zones: bool = False) -> bool:
    """A zone is more often where something happens than where the player starts."""
    if role := stated_role(*labels):
        return role == SPAWN
    if isinstance(stated := settings(*labels).get("spawn"), bool):
        return stated
    named = title(*labels) | words(stated_kind(*labels))
    if not named and not isinstance(labels[0], Layer):  # as in `player=yes`
        named = frozenset(map(plain, switches(*labels)))
    if not named & _SPAWN or named & (NOT_PLAYER | MARKS[HAZARD] | MARKS[GOAL]) or is_remark(*labels):
        return False
    return "zone" not in named or (zones and bool(named & {"start", "spawn"}))
