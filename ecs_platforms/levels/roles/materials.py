"""Water, ice, mud and springs, as the editor names them."""

from .._model import Labeled, Layer
from .._values import number
from .words import ACTORS, ART, is_remark, marked_role, settings, title

WATER = "water"
SURFACE_FIELDS = ("friction", "bounce", "spring")

Material = tuple[tuple[str, float], ...]  # values for a tile's fields, or for WATER

_ICE, _MUD = 0.1, 3.0
_SPRING = 30  # tiles a second, which throws the player about seven tiles up
_WORDS = {
    WATER: {"water", "swim", "swimmable", "pool"},
    "ice": {"ice", "icy", "slippery"},
    "mud": {"mud", "muddy", "sticky"},
    "spring": {"spring", "springboard", "trampoline", "jumppad", "bouncepad", "bouncer"},
}


def material_of(layer: Layer, labels: list[Labeled], tile_height: float) -> Material:
    """Return what a tile or an object is made of. Its own word wins over its layer's."""
    if layer.derived or title(layer, *layer.groups) & ART:
        return ()
    for group in (labels, [layer, *layer.groups]):
        stated = settings(*group)
        named = title(*group).union(name.removeprefix("is") for name, one in stated.items() if one is True)
        if is_remark(*group) or named & ACTORS or marked_role(*group) not in (None, "one_way"):
            return ()  # such as ice spikes
        kinds = [kind for kind, known in _WORDS.items() if named & known]
        if WATER in kinds:
            return ((WATER, 1.0),)
        usual = {
            "ice": ("friction", _ICE),
            "mud": ("friction", _MUD),
            "spring": ("spring", _SPRING * tile_height),
        }
        found = dict(usual[kind] for kind in kinds)
        for name in SURFACE_FIELDS:
            if not isinstance(stated.get(name, True), bool):
                found[name] = number(name, stated[name])
        if found:
            return tuple(sorted(found.items()))
    return ()
