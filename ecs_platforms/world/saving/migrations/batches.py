"""Journals of version 1, which knew a batch by its function's name (0.1.0) or by its bytecode (0.2.0)."""

import enum
import hashlib
import json
import math
from functools import partial
from typing import Any

from ...._engine.state.forms import form_of
from ...._engine.state.freezing import Freezer
from ...._engine.state.world_state import State
from ..classes import ClassRegistry
from ..content import decode, runs_of


def is_same_batch(key: object, rows: dict[int, Any], simulate: object, points: list[Any]) -> bool | None:
    """Tell whether a journal is of the batch that is about to run. None means that it may be.

    Only the key of a level's sweep can be worked out again. Other journals show just their rows' inputs.
    """
    if isinstance(simulate, partial) and _name(simulate.func) == "ecs_platforms.headless._trials._trial":
        return key == _sweep_key(*simulate.args, points=points)
    for index, row in rows.items():
        if index >= len(points) or _json(points[index]) != _json({name: row.get(name) for name in points[0]}):
            return False
    return None


def _name(function: object) -> str:
    return f"{getattr(function, '__module__', '')}.{getattr(function, '__name__', '')}"


def _json(data: object) -> str:
    return json.dumps(data, default=lambda array: array.tolist())


def _sweep_key(save: str, ticks: int, *, points: list[Any]) -> str:
    """Release 0.2.0 hashed these words for a partial of its own function, with the seeds and the grid."""
    level = _sweep_text(decode(json.loads(save), ClassRegistry(()), Freezer()))
    inputs = hashlib.sha256(_json(points).encode()).hexdigest()
    words = [
        *("tuple of 2", "partial of 4", "type of 2", "'functools'", "'partial'", "again 1", "tuple of 1"),
        *("function of 2", "'ecs_platforms.headless._trials'", "'_trial'", "tuple of 4", "again 2"),
        *("tuple of 2", ascii(level), hex(ticks), "dict of 0", "None", ascii(inputs)),
    ]
    return hashlib.sha256("".join(f"{len(word)}:{word}" for word in words).encode()).hexdigest()


SINCE = {"ecs.Controls": ("aim", "row", "_down", "_pushed"), "ecs.Character": ("locked",)}  # fields


def _sweep_text(state: State) -> str:
    """Return a level's world as the text by which release 0.2.0 knew a sweep of it."""
    settings, cells = state.globals, state.globals.cells
    assert cells is not None
    _, words, gaussian = settings.random.live.getstate()
    palette, runs = runs_of(cells)
    entities = []
    for entity, motion in zip(state.entities, state.motions, strict=True):
        record = {"id": entity.layout.id, "components": list(map(_as_version_2, entity.layout.parts))}
        if motion.box is not None:
            record["box"] = {name: _as_version_2(value) for name, value in motion.box.hidden().items()}
            record["unsettled"] = motion.box.unsettled
        entities.append(record)
    layout = {"size": cells.layout[:2], "tile_size": cells.layout[2:4], "origin": cells.layout[4:]}
    content = {
        **{"tick": settings.now - 1, "tick_rate": settings.tick_rate, "gravity": settings.gravity},
        **{"next_id": settings.next_id, "random": {"words": words, "gaussian": gaussian}},
        "tiles": {**layout, "palette": list(map(_as_version_2, palette)), "runs": runs},
        **{"entities": entities, "shared": [], "events": []},
    }
    return json.dumps(content | ({"top_down": True} if settings.top_down else {}))


def _as_version_2(value: Any) -> Any:
    """For the few kinds of value that a level makes."""
    form = form_of(type(value))
    if isinstance(value, enum.Enum):
        return {"is": "member", "class": form.name, "value": value.name}
    if isinstance(value, tuple):
        return {"is": "tuple", "value": list(map(_as_version_2, value))}
    if form.sealed:
        fields = {
            name: _as_version_2(getattr(value, name))
            for name in form.fields
            if name not in SINCE.get(form.name, ())
        }
        return {"is": "object", "class": form.name, "value": fields}
    return {"is": "float", "value": repr(value)} if isinstance(value, float) and math.isinf(value) else value
