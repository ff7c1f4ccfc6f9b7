"""A hash of a state, which is the same in every process and build."""

import struct
from hashlib import blake2b
from typing import Any, Final

from ...components._grid import Grid
from ...components.tile import Tile
from ..collision.box_states import HIDDEN, READ_HIDDEN
from .entity_state import EntityState
from .freezing import NO_HOMES, Freezer, class_of
from .wording import WHOLE_TRUTH, Wording
from .world_state import State

PACK_WORDS: Final[Any] = struct.Struct("<625I").pack


def digest(state: State, grid: Grid, wording: Wording) -> str:
    """Hash a state. `grid` holds its cells, and knows their hash."""
    _, words, gaussian = state.random
    hasher = blake2b(PACK_WORDS(*words), digest_size=16)
    setting = [
        wording.text(one) for one in (state.now, state.gravity, state.tick_rate, state.next_id, gaussian)
    ]
    layout = ",".join([str(size) for size in grid.layout()])
    lines = [f"[{','.join(setting)},[{layout}],b{grid.content_hash().hex()}]"]
    if state.top_down:
        lines.append("top_down")
    for entity in state.entities:
        if not wording.whole:
            lines.append(entity_line(entity, wording))
            continue
        if entity.line is None:
            entity.line = entity_line(entity, wording)
        lines.append(entity.line)
    for event in state.events:
        lines.append(wording.component(class_of(event), event))
    if grid.has_own_tiles and wording.attributes:
        own = {id(shape): shape for shape in grid.cells if type(shape.tile) is not Tile}
        texts = {key: tile_text(shape.tile) for key, shape in own.items()}
        lines += [f"{index}={texts[id(shape)]}" for index, shape in enumerate(grid.cells) if id(shape) in own]
    hasher.update("\n".join(lines).encode("utf-8", "surrogatepass"))
    return hasher.hexdigest()


def tile_text(tile: Tile) -> str:
    return WHOLE_TRUTH.text(Freezer(NO_HOMES).component(tile, None))


def entity_line(entity: EntityState, wording: Wording) -> str:
    parts = [wording.component(entity.kinds[index], frozen) for index, frozen in enumerate(entity.parts())]
    parts.sort()
    if entity.box is not None:
        values: tuple[Any, ...] = READ_HIDDEN(entity.box)
        for index, prefix in enumerate(PREFIXES):
            if values[index]:
                parts.append(prefix + wording.text(values[index]))
    return f"{entity.id}:{','.join(parts)}"


PREFIXES: Final[list[str]] = [f"{name}=" for name in HIDDEN]
