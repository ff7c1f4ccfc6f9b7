"""A whole state as the content of a save, and back."""

import itertools
from collections import Counter, defaultdict
from functools import partial
from typing import Any

from ..._engine.state.contents import Unstorable
from ..._engine.state.freezing import Freezer
from ..._engine.state.rows import BOX, HoldsCode, Reader, Writer
from ..._engine.state.thawing import explain
from ..._engine.state.world_state import Globals, State, capture_detached, describe, origins, refuse_views
from ...components import _checks
from ...components._grid import Cells
from ...components._shapes import Shape
from ...components.tile import Tile
from ...components.tilemap import TileMap
from .classes import ClassRegistry, entry_of, full_name, saved_class

Content = dict[str, Any]


def common_keys(states: list[State]) -> dict[int, int]:
    """Number the objects that several states hold, by their identity."""
    counts = Counter(id(one.live) for state in states for one in state.graph.handles if not one.linked)
    return {identity: key for key, identity in enumerate(one for one in counts if counts[one] > 1)}


def encode(state: State, classes: list[type] | None = None, common: dict[int, int] | None = None) -> Content:
    """`classes` is filled with those that the content names. `common` is from `common_keys`."""
    refuse_views(state)
    settings, writer, tile_writer = state.globals, Writer(), Writer()
    try:
        writer.add_graph(state.graph)
        entities = writer.entities(state)
    except HoldsCode as error:
        place = describe(origins(state).get(error.handle, ("?", "a value", "")))
        raise TypeError(
            f"{place} {error.problem}, and a save holds no code. "
            "Give it a class, or a function that only makes plain data"
        ) from None
    content = {
        "tick": settings.now - 1,
        "tick_rate": settings.tick_rate,
        "gravity": settings.gravity,
        "top_down": settings.top_down,
        "next_id": settings.next_id,
        "random": writer.item(settings.random),
        "box": BOX,
        "entities": entities,
        "events": [writer.item(event) for event in settings.events],
        "undelivered": [writer.item(event) for event in settings.undelivered],
        "handlers": settings.handlers,
        "tiles": None if settings.cells is None else _encode_tiles(settings.cells, tile_writer),
    }
    if settings.pause or settings.paused_ticks:
        content["pause"] = [settings.pause, settings.paused_ticks]
    if common:
        content["common"] = writer.rows_of(common)
    kinds = list({schema.kind: None for one in (writer, tile_writer) for schema in one.schemas})
    twice = named_twice(writer, tile_writer)
    for table, one in ((content, writer), (content["tiles"] or {}, tile_writer)):
        table.update(table_of(one, twice))
    if classes is not None:
        classes += [kind for kind in kinds if kind.__module__.partition(".")[0] not in ("builtins", "numpy")]
    return content


def table_of(writer: Writer, twice: set[str]) -> Content:
    """Return the rows and their classes, of which those named in `twice` get their full names."""
    classes = [
        entry_of(schema) | ({"from": full_name(schema.kind)} if schema.form.name in twice else {})
        for schema in writer.schemas
    ]
    return {"rows": writer.rows, "classes": classes}


def named_twice(*writers: Writer) -> set[str]:
    by_name = defaultdict(set)
    for writer in writers:
        for schema in writer.schemas:
            if "." not in schema.form.name:
                by_name[schema.form.name].add(schema.kind)
    for name, kinds in by_name.items():
        if len({full_name(kind) for kind in kinds}) < len(kinds):
            raise TypeError(f"two different classes are named {name}, and a save could not tell them apart")
    return {name for name, kinds in by_name.items() if len(kinds) > 1}


def reader_of(table: Content, registry: ClassRegistry) -> Reader:
    return Reader(table["rows"], partial(saved_class, table["classes"], registry))


def decode(
    content: Content, registry: ClassRegistry, freezer: Freezer, common: dict[int, Any] | None = None
) -> State:
    """Read the structure, into new objects that `freezer` follows. `check_state` judges the values.

    `common` gathers, by key, the objects that the worlds of one file share.
    """
    gravity, top_down = _checks.finite("gravity", content["gravity"]), content["top_down"]
    if type(top_down) is not bool or (top_down and gravity != 0.0):
        raise ValueError(f"top_down is {top_down!r:.80}, with a gravity of {gravity}")
    if not set(content["box"]) <= set(BOX) or not all(type(name) is str for name in content["handlers"]):
        raise ValueError("a box's field or a handler has a wrong name")
    rate = _checks.positive("tick_rate", content["tick_rate"])
    now, next_id = _count("tick", content["tick"], 0) + 1, _count("next_id", content["next_id"], 1)
    settings, reader = Globals(now, gravity, rate, top_down, next_id), reader_of(content, registry)
    pause, paused_ticks = content.get("pause", (0, 0))
    settings.pause, settings.paused_ticks = _count("pause", pause, -1), _count("pause", paused_ticks, 0)
    if paused_ticks >= now:
        raise ValueError(f"it was paused for {paused_ticks} of its {now - 1} ticks")
    if common is not None:
        keys = content.get("common", [])
        for row, key in keys:
            if key in common:
                reader.adopt(row, common[key])
        common.update({key: reader.value([row]) for row, key in keys})
    settings.cells = None if content["tiles"] is None else _decode_tiles(content["tiles"], registry)
    settings.random, settings.handlers = reader.value(content["random"]), list(content["handlers"])
    if not hasattr(settings.random, "random"):
        raise TypeError(f"random is {settings.random!r:.80}")
    settings.events = [reader.value(event) for event in content["events"]]
    settings.undelivered = [reader.value(event) for event in content["undelivered"]]

    def kind_of(number: int) -> Any:
        return registry.find(content["classes"][number], or_base=True)

    entities = [reader.entity(record, content["box"], kind_of, freezer) for record in content["entities"]]
    for last, entity in itertools.pairwise([0, *(one.id for one in entities), next_id]):
        if entity <= last:
            raise ValueError(f"entity {last} is out of order, or beyond next_id")
    return capture_detached(settings, entities, freezer)


def _count(name: str, value: Any, least: int) -> int:
    if type(value) is not int or not least <= value < 1 << 60:
        raise ValueError(f"{name} is {value!r}")
    return value


def runs_of(cells: Cells) -> tuple[list[Tile], list[int]]:
    """Return a map's palette, and its cells as pairs of a place in that and a count."""
    shapes = list(cells.base)
    for index, shape in cells.edits.items():
        shapes[index] = shape
    palette: dict[Shape, int] = {}
    runs = []
    for shape, run in itertools.groupby(shapes):
        runs += [palette.setdefault(shape, len(palette)), len(list(run))]
    return [shape.tile for shape in palette], runs


def _encode_tiles(cells: Cells, writer: Writer) -> Content:
    (tiles, runs), layout = runs_of(cells), list(cells.layout)
    try:
        palette = [writer.value(tile) for tile in tiles]
    except Unstorable as error:
        raise TypeError(explain(error, "a tile")) from None
    geometry = {"size": layout[:2], "tile_size": layout[2:4], "origin": layout[4:]}
    return {**geometry, "palette": palette, "runs": runs}


def _decode_tiles(data: Content, registry: ClassRegistry) -> Cells:
    columns, rows = _checks.pair("size", data["size"])
    kinds, lengths = data["runs"][::2], [_count("a run", length, 1) for length in data["runs"][1::2]]
    if sum(lengths) != _count("size", columns, 0) * _count("size", rows, 0):
        raise ValueError(f"the map has {sum(lengths)} cells, not {columns} by {rows}")
    tiles = TileMap(columns, rows, data["tile_size"], origin=data["origin"])
    reader = reader_of(data, registry)
    palette = [reader.value(tile) for tile in data["palette"]]
    for tile in palette:
        if not isinstance(tile, Tile):
            raise TypeError(f"the palette holds a {type(tile).__name__}")
        Tile.__post_init__(tile)
    cells: list[Tile] = []
    for kind, length in zip(kinds, lengths, strict=True):
        cells += [palette[_count("a run's tile", kind, 0)]] * length
    tiles._grid.fill(cells)
    return tiles._grid.copy_cells()
