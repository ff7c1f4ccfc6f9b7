"""The roles, the words that authors use for them, and what a name, a class or a property says with those."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from .._model import ClassValue, Labeled, MapLayer, MapObject, ObjectLayer, TileKind, plain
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

    def final(self) -> "Decision":
        """Decoration and the player's start come to having no role."""
        return self._replace(role=None) if self.role in (NONE, SPAWN) else self


UNKNOWN = Decision(None)
BESIDE_GROUND = Decision(ONE_WAY, "it is called a platform, beside other ground")
BY_NAME = "its name or class says so"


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
def _main_words(text: str) -> frozenset[str]:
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
    roles = (role for role, known in keywords.items() if found & known and plain(role) not in denied)
    return next(roles, None)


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


def _is_harmful(*labels: Labeled) -> bool:
    """Whether a tile or an object is called something that hurts, and nothing more."""
    names = [text for label in labels for text in (label.name, label.kind)]
    return any(said and said <= _HARMFUL | SOLE_WORDS[HAZARD] for said in map(_main_words, names))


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


def by_keyword(role: str, *labels: Labeled) -> Decision:
    """Return a role that `keyword_role` found, and say whether a name or a property gave it."""
    if keyword_role(*(Labeled(name=label.name, kind=label.kind) for label in labels)) == role:
        return Decision(role, BY_NAME)
    return Decision(role, "a property says so", Evidence.PROPERTY)


def by_solid_property(solid: bool, role: str = SOLID) -> Decision:
    reason = f"a property says that it is {'' if solid else 'not '}solid"
    return Decision(role if solid else None, reason, Evidence.PROPERTY)


def layer_decision(layer: MapLayer, has_terrain: bool) -> Decision:
    if layer.derived:
        return Decision(None, "the editor drew it")
    for label in layer.labels:
        named, stated = words_of(label), solid_property(label)
        whose = "its name" if label is layer else "its group's name"
        if role := role_property(label):
            return Decision(role, "its role property says so", Evidence.PROPERTY).final()
        if stated is None and named & ART:
            return Decision(None, f"{whose} is that of decoration")
        marked = keyword_role(label)
        if marked and not (stated is False and marked == ONE_WAY) and not (stated and marked in PICKUPS):
            return by_keyword(marked, label)
        if stated is not None:
            return by_solid_property(stated)
        if named & MOVERS and isinstance(layer, ObjectLayer) and not named & {"object", "enemie", "enemy"}:
            return Decision(MOVING, f"{whose} says so")
        ground = named & (GROUND - {"ground"} if "foreground" in named else GROUND)
        if (ground or "platform" in named) and (is_note(label) or is_for_others(named)):
            return Decision(None, f"{whose} is about something other than the player's ground")
        if ground and not named & {"nocollision", "nonsolid", "backwall"}:
            return Decision(SOLID, f"{whose} is that of ground")
        if "platform" in named:
            return BESIDE_GROUND if has_terrain else Decision(SOLID, f"{whose} is that of ground")
    about = _main_words(layer.name) - {"block", "box"}
    hinted = next((role for role, known in SOLE_WORDS.items() if about and about <= known), None)
    return Decision(hinted, "its name says so") if hinted else UNKNOWN


def object_hint(obj: MapObject) -> str | None:
    """Return what an object's name suggests, where its layer has no role."""
    named, stated = words_of(*obj.labels), properties_of(*obj.labels)
    if named & ART or is_note(*obj.labels):
        return None
    if words(obj.kind) & GROUND and not obj.tile and not is_for_others(words(obj.kind)):
        return SOLID
    if plain(obj.kind) == "platform" and obj.form in ("rectangle", "tile") and "platform" not in stated:
        return SOLID
    said = _main_words(obj.name)
    if said and said <= GROUND | {"platform"} and not obj.tile and "platform" not in stated:
        return None if is_for_others(named) else SOLID
    if ("trigger" in named and "to" in stated) or plain(obj.name or obj.kind) in ("end", "win"):
        return GOAL if flag(stated.get(GOAL, True)) else None  # the first is melonJS's way to the next level
    hinted = HAZARD if _is_harmful(*obj.labels) else keyword_role(*obj.labels, keywords=WEAK_WORDS)
    return None if hinted == COIN and named & {"key", "door"} else hinted


def tile_hint(tile: TileKind, inherited: str | None) -> Decision | None:
    """Return what a tile's class or properties suggest, where they have no keyword."""
    harms = (name for name, value in properties_of(tile).items() if flag(value) or value == "")
    if any(name.removeprefix("is").removesuffix("s") in SOLE_WORDS[HAZARD] for name in harms):
        return Decision(HAZARD, "a property says so", Evidence.PROPERTY)
    if inherited is None and _is_harmful(tile):
        return Decision(HAZARD, BY_NAME)
    if inherited == SOLID and not solid_property(tile) and ART.intersection(map(plain, flags_of(tile))):
        return Decision(None, "a property says that it is decoration", Evidence.PROPERTY)
    return None


def tile_collides(tile: TileKind, inherited: str | None) -> bool | None:
    """A tile's `collides` counts only in a solid layer, since the same tile also serves as decoration."""
    counts = inherited == SOLID or properties_of(tile).keys() & {"solid", "bodytype"}
    return solid_property(tile) if counts else None


def moves(obj: MapObject, inherited: str | None) -> bool:
    stated, named = properties_of(*obj.labels), words_of(*obj.labels)
    if keyword_role(*obj.labels) in (HAZARD, *PICKUPS) or not flag(stated.get("platform", True)):
        return False
    is_marked = flag(stated.get("platform"))
    is_platform = is_marked or "platform" in named | words_of(obj.layer) or inherited == SOLID
    is_mover = inherited == MOVING or bool(named & MOVERS and not named & {"enemy", "saw"})
    if "changex" in stated or "changey" in stated or obj.route:
        return is_platform or is_mover
    if obj.form == "tile" or is_note(*obj.labels):
        return False
    is_range = is_marked and obj.form == "rectangle" and inherited is None
    return is_mover or is_range or (is_platform and "speed" in stated)


def find_start_marker(objects: Sequence[MapObject]) -> MapObject | None:
    """Take an object that is named as the start, or else one in such a layer, or else such a zone."""
    named = [obj for obj in objects if is_spawn(*obj.labels, zones=True) and _is_players(obj)]
    named.sort(key=_start_rank)
    layers = set(filter(_is_start_layer, {obj.layer for obj in objects}))
    unnamed = (obj for obj in objects if obj.layer in layers and not words_of(obj))
    return next(chain((obj for obj in named if is_spawn(*obj.labels)), unnamed, named), None)


def _start_rank(obj: MapObject) -> tuple[bool, bool, bool, int]:
    """A property comes first, then an object that is named as the player, then one in a layer that is."""
    is_stated = role_property(*obj.labels) == SPAWN or properties_of(*obj.labels).get("spawn") is True
    named = words_of(*obj.labels) | words(class_property(*obj.labels))
    return not is_stated, not named & HEROES, not words_of(obj.layer) & HEROES, obj.id


def _is_players(obj: MapObject) -> bool:
    """A "spawn" in a layer of enemies is an enemy's."""
    if not all(_start_rank(obj)[:2]):  # a property or its own name says so
        return True
    context = words_of(*obj.layer.labels)
    if context & HEROES or ("start" in words_of(*obj.labels) and not context & {"path", "patrol"}):
        return not is_note(obj.layer)
    return not (context & NOT_PLAYER - {"item", "coin"} or is_note(obj.layer))


def _is_start_layer(layer: MapLayer) -> bool:
    """A layer of several objects must speak of the start and of nothing else, as "meteor spawns" does not."""
    is_clear = len(layer.objects) == 1 or _main_words(layer.name) <= STARTS or words_of(layer) & HEROES
    return bool(is_clear) and is_spawn(layer)
