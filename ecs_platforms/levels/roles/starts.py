"""Which object says where the player starts."""

from collections.abc import Callable, Sequence

from .._model import MapObject, ObjectLayer
from .verdicts import Verdict
from .words import (
    NOT_PLAYER,
    SPAWN,
    is_only_spawn,
    is_remark,
    is_spawn,
    settings,
    sources,
    stated_kind,
    stated_role,
    title,
    words,
)

Placed = tuple[ObjectLayer, MapObject]

_HEROES = {"player", "hero"}


def find_marker(placed: Sequence[Placed], given: Callable[..., Verdict | None] | None) -> Placed | None:
    """With `given`, an option has named the object."""
    objects = [pair for pair in placed if pair[1].form != "text"]
    if given is not None:
        verdicts = ((pair, given(*sources(pair[1]))) for pair in objects)
        return next((pair for pair, verdict in verdicts if verdict and verdict.role == SPAWN), None)
    named = [pair for pair in objects if is_spawn(*sources(pair[1]), zones=True) and _is_the_players(*pair)]
    points = [pair for pair in named if is_spawn(*sources(pair[1]))]
    if points:
        return min(points, key=_rank)
    layers = {layer for layer, _ in objects}
    starts = {s for s in layers if is_spawn(s) and (len(s.objects) == 1 or is_only_spawn(s) or not s.name)}
    unnamed = (pair for pair in objects if pair[0] in starts and not title(pair[1]))
    return next(unnamed, None) or min(named, key=_rank, default=None)


def _said(obj: MapObject) -> frozenset[str]:
    return title(*sources(obj)) | words(stated_kind(*sources(obj)))


def _is_stated(obj: MapObject) -> bool:
    return stated_role(*sources(obj)) == SPAWN or settings(*sources(obj)).get("spawn") is True


def _is_the_players(layer: ObjectLayer, obj: MapObject) -> bool:
    """A "spawn" in a layer of enemies is an enemy's."""
    if _is_stated(obj) or _said(obj) & _HEROES:
        return True
    context = title(layer, *layer.groups)
    if context & _HEROES or ("start" in title(*sources(obj)) and not context & {"path", "patrol"}):
        return not is_remark(layer)
    return not (context & NOT_PLAYER - {"item", "coin"} or is_remark(layer))


def _rank(pair: Placed) -> tuple[bool, bool, bool, int]:
    layer, obj = pair
    return not _is_stated(obj), not _said(obj) & _HEROES, not title(layer) & _HEROES, obj.id
