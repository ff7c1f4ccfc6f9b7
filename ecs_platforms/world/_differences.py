"""Saying how two states differ. It goes by the text that digests hash, so the two always agree."""

import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .._engine.state.digests import entity_line, tile_text
from .._engine.state.entity_state import EntityState
from .._engine.state.forms import UNSET
from .._engine.state.freezing import Node, class_of, opened
from .._engine.state.thawing import thaw
from .._engine.state.wording import WHOLE_TRUTH, Wording
from .._engine.state.world_state import State
from ..components._grid import Cells, no_grid
from ..components.bodies import Body
from ..components.tile import Tile

MOST_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Difference:
    """One value that two worlds disagree on.

    `field` is None where only one has the component, and `entity` where it is the world's own or its map's.
    """

    entity: int | None
    component: str
    field: str | None
    ours: Any
    theirs: Any

    def __str__(self) -> str:
        where = self.component if self.field is None else f"{self.component}.{self.field}"
        whose = "" if self.entity is None else f"entity {self.entity}: "
        return f"{whose}{where} is {_SHORT.repr(self.ours)}, against {_SHORT.repr(self.theirs)}"


_SHORT = reprlib.Repr()
_SHORT.maxother = _SHORT.maxstring = 100


def listed(found: Sequence[Difference]) -> str:
    """Return the first few, a line each."""
    more = [f"and {len(found) - MOST_SHOWN} more"] if len(found) > MOST_SHOWN else []
    return "\n".join(f"  {line}" for line in [*found[:MOST_SHOWN], *more])


def differences(ours: State, theirs: State, wording: Wording = WHOLE_TRUTH) -> list[Difference]:
    mine, others = ({one.id: one for one in state.entities} for state in (ours, theirs))
    found = [
        difference
        for entity in sorted(mine.keys() | others.keys())
        if mine.get(entity) is not others.get(entity)
        for difference in _of_entity(entity, mine.get(entity), others.get(entity), wording)
    ]
    return [*found, *_of_tiles(ours.cells, theirs.cells), *_of_world(ours, theirs, wording)]


def _of_entity(
    entity: int, ours: EntityState | None, theirs: EntityState | None, wording: Wording
) -> list[Difference]:
    if ours is not None and theirs is not None and entity_line(ours, wording) == entity_line(theirs, wording):
        return []
    mine, others = _components(ours, wording), _components(theirs, wording)
    found = []
    for key in {**mine, **others}:
        (text, one), (other_text, other) = mine.get(key, ("", None)), others.get(key, ("", None))
        if text != other_text:
            whole = [Difference(entity, key[0], None, _live(one), _live(other))]
            found += list(_of_fields(entity, one, other, wording)) or whole
    if ours is None or theirs is None:
        return found or [Difference(entity, "World", "exists", ours is not None, theirs is not None)]
    if not found and ours.box is not None and theirs.box is not None:  # else these would only echo the above
        hidden, name = theirs.box.hidden(), "Body" if Body in ours.kinds else "Kinematic"
        found = [
            Difference(entity, name, f"_{field}", value, hidden[field])
            for field, value in ours.box.hidden().items()
            if wording.text(value) != wording.text(hidden[field])
        ]
    return found


def _components(entity: EntityState | None, wording: Wording) -> dict[tuple[str, int], tuple[str, Any]]:
    """Return each one's text and value, by its class's name and a count among those of that name."""
    found: dict[tuple[str, int], tuple[str, Any]] = {}
    for kind, frozen in zip(entity.kinds, entity.parts(), strict=True) if entity else ():
        name = class_of(frozen).__name__
        found[name, sum(known == name for known, _ in found)] = wording.component(kind, frozen), frozen
    return found


def _of_fields(entity: int, ours: Any, theirs: Any, wording: Wording) -> Iterator[Difference]:
    one, other = opened(ours), opened(theirs)
    if isinstance(one, Node) and isinstance(other, Node):
        mine, others = (
            {**dict(zip(n.form.fields, n.items, strict=False)), **(n.attributes or {})} for n in (one, other)
        )
        for name in {**mine, **others}:
            pair = mine.get(name, UNSET), others.get(name, UNSET)
            if wording.knows(one.form, name) and wording.text(pair[0]) != wording.text(pair[1]):
                yield Difference(entity, one.form.name, name, *map(_live, pair))


def _of_tiles(ours: Cells | None, theirs: Cells | None) -> Iterator[Difference]:
    ours, theirs = (no_grid().copy_cells() if cells is None else cells for cells in (ours, theirs))
    if ours.layout != theirs.layout:
        yield Difference(None, "TileMap", "layout", ours.layout, theirs.layout)
        return
    columns, _, _, _, first_column, first_row = ours.layout
    same_base = ours.base is theirs.base
    for index in sorted(ours.edits.keys() | theirs.edits.keys()) if same_base else range(len(ours.base)):
        one, other = ours.at(index), theirs.at(index)
        plain = type(one.tile) is Tile is type(other.tile)
        if one is not other and (
            one.key != other.key or not (plain or tile_text(one.tile) == tile_text(other.tile))
        ):
            cell = f"{index % columns + first_column}, {index // columns + first_row}"
            yield Difference(None, "TileMap", f"tiles[{cell}]", one.tile, other.tile)


def _of_world(ours: State, theirs: State, wording: Wording) -> Iterator[Difference]:
    for field, one, other in (
        ("tick", ours.now - 1, theirs.now - 1),
        ("gravity", ours.gravity, theirs.gravity),
        ("top_down", ours.top_down, theirs.top_down),
        ("tick_rate", ours.tick_rate, theirs.tick_rate),
        ("next_id", ours.next_id, theirs.next_id),
        ("random", ours.random, theirs.random),
    ):
        if one != other:
            yield Difference(None, "World", field, one, other)
    texts = [
        [wording.component(class_of(event), event) for event in state.events] for state in (ours, theirs)
    ]
    if texts[0] != texts[1]:
        yield Difference(
            None, "World", "events", *([_live(e) for e in state.events] for state in (ours, theirs))
        )


def _live(frozen: Any) -> Any:
    return None if frozen is UNSET else thaw(frozen, {})
