"""What the results and the journal of an old batch know their level by."""

import enum
import itertools
import json
import math
from typing import Any

from ...._engine.state.forms import form_of
from ...._engine.state.world_state import State


def sweep_text(state: State) -> str:
    """Return a level's world as the text by which release 0.2.0 knew a sweep of it."""
    settings, cells = state.globals, state.globals.cells
    assert cells is not None
    _, words, gaussian = settings.random.live.getstate()
    palette: dict[Any, int] = {}
    runs = []
    for shape, run in itertools.groupby(cells.at(index) for index in range(len(cells.base))):
        runs += [palette.setdefault(shape, len(palette)), len(list(run))]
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
        "tiles": {**layout, "palette": [_as_version_2(shape.tile) for shape in palette], "runs": runs},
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
        fields = {name: _as_version_2(getattr(value, name)) for name in form.fields}
        return {"is": "object", "class": form.name, "value": fields}
    return {"is": "float", "value": repr(value)} if isinstance(value, float) and math.isinf(value) else value
