"""The roles, the words that authors use for them, and what a name, a class or a property says with those."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .._model import ClassValue, Labeled, MapLayer, MapObject, plain
from .._values import flag

SOLID, ONE_WAY, LADDER, HAZARD, MOVING = "solid", "one_way", "ladder", "hazard", "moving_platform"
COIN, GOAL, SPAWN, NONE = "coin", "goal", "spawn", "none"
TERRAIN = (SOLID, ONE_WAY, LADDER, HAZARD)
PICKUPS = (COIN, GOAL)
_ROLES = {plain(role): role for role in (*TERRAIN, *PICKUPS, MOVING, SPAWN, NONE)}


class Evidence(IntEnum):
    """What a role rests on, from the weakest up."""

    SHAPE = 0
    NAME = 1
    PROPERTY = 2
    OPTION = 3  # or the settings file


class Decision(NamedTuple):
    role: str | None
    reason: str = ""
    evidence: Evidence = Evidence.NAME


UNKNOWN = Decision(None)


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


KEYWORDS = {  # the first role to match wins
    LADDER: _set("ladder climbable"),
    HAZARD: _set(
        "hazard spike lava lethal deadly death kill killzone deathzone donttouch danger acid saw bomb"
    ),
    ONE_WAY: _set("oneway onewayplatform semisolid jumpthrough jumpthru passthrough dropthrough"),
    COIN: _set("coin gem collectible collectable pickup"),
    GOAL: _set("goal exit finish levelend endlevel nextlevel endzone victory"),
}
WEAK_WORDS = {  # these name scenery too, so they count only for an object that has no other role
    HAZARD: _set("trap"),
    COIN: _set("diamond gold silver star cherry fruit loot treasure money"),
    GOAL: _set("flag flagpole"),
}
SOLE_WORDS = {  # these count in a name that says nothing more
    HAZARD: _set("trap damage hurt harm thorn dead"),
    COIN: _set("diamond cherry cherrie fruit loot treasure"),
}
_HARMFUL = _set("fire flame mine blade")  # likewise, but a layer with such a name is as often scenery
EXITS = _set("door doorway portal flag flagpole trophy end final win")  # the goal, where nothing else is
_OPENERS = _set("key switch button lever")
ENTRANCES = _set("entrance entry start")
LOCKS = _OPENERS | ENTRANCES | _set("lock locked activator activater")
COLLIDERS = _set("collision collider collide collidable solid blocked blocking hitbox")
GROUND = COLLIDERS - _set("collide collidable blocked blocking hitbox") | _set("ground terrain wall floor")
OBSTACLES = _set("brick block blocker obstacle barrier pipe boulder")
MATERIALS = GROUND | _set("dirt stone rock brick block earth metal steel concrete")
ACTORS = _set("enemy enemie mob monster npc boss ai")
AREAS = _set("trigger sensor checkpoint camera water")  # these are passed through, wherever they are drawn
UNSOLID = ACTORS | AREAS | _set("zone area region room bound spawn spawner item secret door path patrol")
NOTES = _set("text label sign hint dialog dialogue message tutorial note comment sound music light ui")
LOOKS = _set("back behind fake secret visual graphic art prop scenery overlay")
FLUIDS = _set("water air empty sky void liquid trigger zone nonsolid nocollision")
ART = _set("background backdrop bg decor decoration deco detail parallax shadow")
MOVERS = _set("moving movingplatform lift elevator")
_FILLERS = _set("layer object obj tile zone area point position pos location entity entitie level")
STARTS = _set("player spawn start begin hero spawnpoint playerstart playerspawn startpoint startposition")
HEROES = _set("player hero")
NOT_PLAYER = ACTORS | _set("item coin camera platform path patrol")
_NOT_PICKUP = _set("sign block box spawner counter checkpoint start")
_SOLID_FLAGS = ("solid", "issolid", "collides", "collide", "collidable", "collision", "blocked")
_KIND_KEYS = _set("type class role kind entitytype objecttype tiletype trigger")  # their values are classes
_NEGATIONS = _set("no non not")
_GLUED = re.compile(r"(?<=...)(?=(?:block|brick|platform|spike|ladder|coin|flag|collision|collider)s?$)")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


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


@lru_cache(maxsize=4096)
def last_word(text: str) -> str:
    """It says what a thing is: an "item block" is a block, and a "spike hint" a hint."""
    return "".join(_split(text)[-1:]).removesuffix("s")


@lru_cache(maxsize=4096)
def main_words(text: str) -> frozenset[str]:
    """Return the words of a name, less those that any name may have."""
    return frozenset(word.removesuffix("s") for word in _split(text)) - _FILLERS


def words_of(*labels: Labeled) -> frozenset[str]:
    """Return the words in names and classes."""
    found: frozenset[str] = frozenset()
    for label in labels:
        if label.name or label.kind:
            found |= words(label.name) | words(label.kind)
    return found


def properties_of(*labels: Labeled) -> dict[str, object]:
    """Return properties by their plain names. Earlier labels win."""
    return {plain(name): value for label in labels[::-1] for name, value in label.properties.items()}


def flags_of(*labels: Labeled) -> list[str]:
    """Return the names of the properties that are true, or that serve as tags."""
    return [name for label in labels for name, value in label.properties.items() if _is_set(label, value)]


def _is_set(label: Labeled, value: object) -> bool:
    if value == "":  # many games ask only whether it is there; on a named object it is a blank to fill in
        return not (isinstance(label, MapObject) and words_of(label))
    if isinstance(value, ClassValue):
        return value.is_tag
    return value == {} or (isinstance(value, str | bool) and str(value).lower() in ("true", "yes"))


def kind_of(obj: MapObject) -> str:
    """Return what kind of thing an object is."""
    return obj.class_name or obj.name or class_property(*obj.labels)


def class_property(*labels: Labeled) -> str:
    """Old maps give a class in a property such as `type`."""
    stated = (one for name, one in properties_of(*labels).items() if name in _KIND_KEYS and name != "role")
    return next((value for value in stated if isinstance(value, str)), "")


def role_property(*labels: Labeled) -> str | None:
    """Return what a `role` property says outright, which may be `NONE`."""
    value = properties_of(*labels).get("role")
    return _ROLES.get(plain(value)) if isinstance(value, str) else None


def solid_property(*labels: Labeled) -> bool | None:
    """Return what the properties say outright about being solid, if anything."""
    if not (stated := properties_of(*labels)):
        return None
    if "bodytype" in stated:
        return plain(str(stated["bodytype"])) == "static"
    tags = set(map(plain, flags_of(*labels)))
    found = (name for name in _SOLID_FLAGS if name in stated)
    return next((flag(stated[name]) or (stated[name] == "" and name in tags) for name in found), None)


def keyword_role(*labels: Labeled, keywords: dict[str, frozenset[str]] = KEYWORDS) -> str | None:
    """Return the role, other than solid, that a name, a class or a true property gives."""
    names = [] if is_note(*labels) else [text for label in labels for text in (label.name, label.kind)]
    found, denied = frozenset[str]().union(*map(_own_words, names + flags_of(*labels))), set()
    for label in labels:
        for name, value in label.properties.items():
            text = str(value).lower() if isinstance(value, str | int) else ""
            if plain(name) in _KIND_KEYS and isinstance(value, str):
                found |= _own_words(value)
            elif text == "1":  # `coins=1` is a count
                found |= words(name) - keywords[COIN]
            elif text == "false":
                denied.add(plain(name).removeprefix("is"))
    if not found:
        return None
    if found & _NOT_PICKUP:
        denied.update(PICKUPS)
    return next(
        (role for role, known in keywords.items() if found & known and plain(role) not in denied), None
    )


@lru_cache(maxsize=4096)
def _own_words(text: str) -> frozenset[str]:
    """An "exit key" and an "open exit" trigger are not the goal, nor is a "pig with bomb" a bomb."""
    if "with" in (parts := _split(text))[1:]:
        text = " ".join(parts[: parts.index("with")])
    works_it = last_word(text) in _OPENERS or parts[:1] == ["open"]
    return words(text) - KEYWORDS[GOAL] if works_it else words(text)


def is_note(*labels: Labeled) -> bool:
    """Whether something is named as a text, a sign or an effect."""
    return any(last_word(label.name) in NOTES or last_word(label.kind) in NOTES for label in labels)


def is_harmful(*labels: Labeled) -> bool:
    """Whether a tile or an object is called something that hurts, and nothing more."""
    names = [text for label in labels for text in (label.name, label.kind)]
    return any(said and said <= _HARMFUL | SOLE_WORDS[HAZARD] for said in map(main_words, names))


def is_for_others(named: frozenset[str]) -> bool:
    """Such as the walls that turn enemies round, or that hold the camera."""
    return bool(named & (ACTORS | AREAS - {"water"})) and not named & {"player", "and", "boss"}


def is_spawn(*labels: Labeled, zones: bool = False) -> bool:
    """A zone is more often where something happens than where the player starts."""
    if role := role_property(*labels):
        return role == SPAWN
    if isinstance(stated := properties_of(*labels).get("spawn"), bool):
        return stated
    named = words_of(*labels) | words(class_property(*labels))
    if not named and not isinstance(labels[0], MapLayer):  # as in `player=yes`
        named = frozenset(map(plain, flags_of(*labels)))
    if not named & STARTS or named & (NOT_PLAYER | KEYWORDS[HAZARD] | KEYWORDS[GOAL]) or is_note(*labels):
        return False
    return "zone" not in named or (zones and bool(named & {"start", "spawn"}))
