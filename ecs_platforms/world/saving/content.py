"""A whole state as the content of a save, and back."""

import itertools
from typing import Any

from ..._engine.collision.box_states import copy_from_hidden
from ..._engine.state.entity_state import EntityState, Makeup, ReferringEntityState
from ..._engine.state.freezing import NO_HOMES, Freezer, class_of
from ..._engine.state.thawing import thaw
from ..._engine.state.world_state import State
from ...components import _checks
from ...components._grid import Cells
from ...components._shapes import Shape
from ...components.bodies import Body
from ...components.platforms import Kinematic
from ...components.tile import Tile
from ...components.tilemap import TileMap
from .decoding import Decoder
from .encoding import Encoder


def encode(state: State, encoder: Encoder) -> dict[str, Any]:
    _, words, gaussian = state.random
    content = {
        "tick": state.now - 1,
        "tick_rate": state.tick_rate,
        "gravity": state.gravity,
        "next_id": state.next_id,
        "random": {"words": list(words), "gaussian": gaussian},
        "tiles": None if state.cells is None else _encode_tiles(state.cells, encoder),
        "entities": [_encode_entity(entity, encoder) for entity in state.entities],
        "shared": [[*later, *first] for later, first in state.shared.items()],
        "events": [encoder.value(event) for event in state.events],
    }
    if state.top_down:
        content["top_down"] = True
    encoder.finish()
    return content


def decode(content: Any, decoder: Decoder) -> State:
    """Read the structure. checking.py judges the values."""
    state = State(
        _count("tick", content["tick"], 0) + 1,
        _checks.finite("gravity", content["gravity"]),
        _checks.positive("tick_rate", content["tick_rate"]),
        None if content["tiles"] is None else _decode_tiles(content["tiles"], decoder),
    )
    top_down = content.get("top_down", False)
    if type(top_down) is not bool or (top_down and state.gravity != 0.0):
        raise ValueError(f"top_down is {top_down!r:.80}, with a gravity of {state.gravity}")
    state.top_down = top_down
    state.next_id = _count("next_id", content["next_id"], 1)
    gaussian = content["random"]["gaussian"]
    state.random = (3, tuple(content["random"]["words"]), gaussian and _checks.finite("gaussian", gaussian))
    state.entities = sorted(
        (_decode_entity(one, decoder) for one in content["entities"]), key=lambda one: one.id
    )
    for last, entity in itertools.pairwise([0, *(one.id for one in state.entities), state.next_id]):
        if entity <= last:
            raise ValueError(f"entity {last} is repeated, or beyond next_id")
    for row in content["shared"]:
        entity, index, first, place = (_count("a shared component", number, 0) for number in row)
        state.shared[entity, index] = (first, place)
    state.events = [decoder.value(event) for event in content["events"]]
    return state


def _encode_entity(entity: EntityState, encoder: Encoder) -> dict[str, Any]:
    components = [
        encoder.value(part) if kind is class_of(part) else encoder.tagged("alias", kind, encoder.value(part))
        for kind, part in zip(entity.kinds, entity.parts(), strict=True)
    ]
    record = {"id": entity.id, "components": components}
    if entity.box is not None:
        record["box"] = {name: encoder.value(value) for name, value in entity.box.hidden().items()}
        record["unsettled"] = entity.box.unsettled
    return record


def _decode_entity(record: Any, decoder: Decoder) -> EntityState:
    entity, parts = _count("id", record["id"], 1), {}
    for data in record["components"]:
        aliased = isinstance(data, dict) and data["is"] == "alias"
        part = decoder.value(data["value"] if aliased else data)
        if part is None or class_of(part) is object:
            raise TypeError(f"entity {entity} has something that is no component")
        parts[decoder.directory.find(data, class_of(part).__mro__) if aliased else class_of(part)] = part
    box = None
    if Body in parts or Kinematic in parts:
        hidden = {name: thaw(decoder.value(data), {}) for name, data in record["box"].items()}
        box = copy_from_hidden(entity, Body in parts, hidden)
        box.unsettled = box.unsettled and bool(record.get("unsettled", True))  # version 1 did not say
    return ReferringEntityState(entity, Makeup(tuple(parts), list(parts.values())), box)


def _count(name: str, value: Any, least: int) -> int:
    if type(value) is not int or not least <= value < 1 << 60:
        raise ValueError(f"{name} is {value!r}")
    return value


def _encode_tiles(cells: Cells, encoder: Encoder) -> dict[str, Any]:
    shapes = list(cells.base)
    for index, shape in cells.edits.items():
        shapes[index] = shape
    palette: dict[Shape, int] = {}
    runs = []
    for shape, run in itertools.groupby(shapes):
        runs += [palette.setdefault(shape, len(palette)), len(list(run))]
    return {
        "size": list(cells.layout[:2]),
        "tile_size": list(cells.layout[2:4]),
        "origin": list(cells.layout[4:]),
        "palette": [encoder.value(Freezer(NO_HOMES).component(shape.tile, None)) for shape in palette],
        "runs": runs,
    }


def _decode_tiles(data: Any, decoder: Decoder) -> Cells:
    columns, rows = _checks.pair("size", data["size"])
    kinds, lengths = data["runs"][::2], [_count("a run", length, 1) for length in data["runs"][1::2]]
    if sum(lengths) != _count("size", columns, 0) * _count("size", rows, 0):
        raise ValueError(f"the map has {sum(lengths)} cells, not {columns} by {rows}")
    tiles = TileMap(columns, rows, data["tile_size"], origin=data["origin"])
    palette = [thaw(decoder.value(tile), {}) for tile in data["palette"]]
    for tile in palette:
        if not isinstance(tile, Tile):
            raise TypeError(f"the palette holds a {type(tile).__name__}")
        Tile.__post_init__(tile)
    cells: list[Tile] = []
    for kind, length in zip(kinds, lengths, strict=True):
        cells += [palette[_count("a run's tile", kind, 0)]] * length
    tiles._grid.fill(cells)
    return tiles._grid.copy_cells()
