"""A world as the content of a save, and back. docs/saving.md describes the format."""

import itertools
import os
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from .._documents import SaveError
from .._engine.composition import complete
from .._engine.copying import Unstorable, explain, overwrite
from .._engine.memos import Memo, write_hidden
from .._engine.state import reindex
from ..components import _checks
from ..components.events import Event
from ..components.tile import Tile
from ..components.tilemap import TileMap
from ._history import History
from ._values import Decoder, Encoder, UnknownClass

VERSION = 1

W = TypeVar("W", bound=History)


def encode(world: History) -> dict[str, Any]:
    """Return all of a world's state as data that JSON can hold."""
    simulation, encoder = world._simulation, Encoder()
    space = simulation.space
    with world:
        world._prepare_to_copy("save")
        next_id = world._context.next_id()
    entities, events, entity = [], [], 0
    try:
        for entity in sorted(simulation.bound):
            # What a load would refuse must not replace a good file.
            complete(entity, dict(simulation.entities[entity]), simulation, loading=True)
            record = {
                "id": entity,
                "components": [encoder.component(one) for one in simulation.entities[entity].values()],
            }
            box = space.box_of(entity)
            if box is not None:
                record["box"] = {name: encoder.value(value) for name, value in Memo(box).hidden().items()}
            entities.append(record)
        for event in space.events:
            entity = event.entity
            events.append(encoder.component(event))
    except (Unstorable, RecursionError) as error:
        raise explain(entity, error) from None
    _, words, gaussian = world.random.getstate()
    return {
        "tick": space.now - 1,
        "tick_rate": space.tick_rate,
        "gravity": space.gravity,
        "next_id": next_id,
        "random": {"words": list(words), "gaussian": gaussian},
        "tiles": None if world._tiles is None else _encode_tiles(world._tiles, encoder),
        "entities": entities,
        "events": events,
    }


def decode(
    make: Callable[..., W], content: Any, components: Iterable[type], source: str | os.PathLike[str]
) -> W:
    """Return the world of `encode`'s result, or raise a `SaveError` that names `source`."""
    decoder = Decoder(components)
    try:
        tiles = None if content["tiles"] is None else _decode_tiles(content["tiles"], decoder)
        world = make(tiles, gravity=content["gravity"], tick_rate=content["tick_rate"])
        with world:
            _fill(world, content, decoder)
    except UnknownClass as error:
        raise SaveError(f"{source}: {error}") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise SaveError(f"{source}: corrupt: {type(error).__name__}: {error!s:.200}") from None
    return world


def _fill(world: History, content: Any, decoder: Decoder) -> None:
    simulation = world._simulation
    space = simulation.space
    next_id = _count("next_id", content["next_id"], 1)
    for record in content["entities"]:
        entity = _count("id", record["id"], 1)
        if entity >= next_id or entity in simulation.bound:
            raise ValueError(f"entity {entity} is repeated, or beyond next_id")
        parts = {type(part): part for part in decoder.value(record["components"])}
        complete(entity, parts, simulation, loading=True)
        world._install(entity, parts)
    # Binding places and starts things, so the saved values are written once more.
    for record in content["entities"]:
        for part in decoder.value(record["components"]):
            overwrite(simulation.entities[record["id"]][type(part)], part)
        box = space.box_of(record["id"])
        if box is not None:
            write_hidden(box, space, {name: decoder.value(value) for name, value in record["box"].items()})
    space.now = _count("tick", content["tick"], 0) + 1
    space.events = decoder.value(content["events"])
    if not all(isinstance(event, Event) for event in space.events):
        raise TypeError("events holds something else")
    space.disturbed = True
    reindex(simulation)
    world.random.setstate((3, tuple(content["random"]["words"]), content["random"]["gaussian"]))
    world._context.set_next_id(next_id)
    world._context.accept()


def _count(name: str, value: Any, least: int) -> int:
    if type(value) is not int or not least <= value < 1 << 60:
        raise ValueError(f"{name} is {value!r}")
    return value


def _encode_tiles(tiles: TileMap, encoder: Encoder) -> dict[str, Any]:
    palette: dict[Any, int] = {}
    runs = []
    for shape, run in itertools.groupby(tiles._grid.cells):
        runs += [palette.setdefault(shape, len(palette)), len(list(run))]
    return {
        "size": [tiles.columns, tiles.rows],
        "tile_size": [tiles.tile_width, tiles.tile_height],
        "origin": list(tiles.origin),
        "palette": [encoder.value(shape.tile) for shape in palette],
        "runs": runs,
    }


def _decode_tiles(data: Any, decoder: Decoder) -> TileMap:
    tiles = TileMap(*_checks.pair("size", data["size"]), data["tile_size"], origin=data["origin"])
    palette = [Tile(**vars(tile)) for tile in decoder.value(data["palette"])]
    kinds, lengths = data["runs"][::2], [_count("a run", length, 1) for length in data["runs"][1::2]]
    if sum(lengths) != tiles.columns * tiles.rows:
        raise ValueError(f"the map has {sum(lengths)} cells, not {tiles.columns} by {tiles.rows}")
    cells: list[Tile] = []
    for kind, length in zip(kinds, lengths, strict=True):
        cells += [palette[kind]] * length
    tiles._grid.fill(cells)
    return tiles
