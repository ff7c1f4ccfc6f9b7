"""Which fields users' classes had when a recording was made, so that its digests can be made again."""

from typing import Any

from .forms import OBJECT, RECORD
from .freezing import Node
from .world_state import State


def note_fields(state: State, last: State | None, fields: dict[str, list[str]]) -> None:
    """Add the fields and attributes that a state holds, by their classes' names. `last` is noted already."""
    known = set() if last is None else {id(entity) for entity in last.entities}
    queue: list[Any] = [
        part for entity in state.entities if id(entity) not in known for part in entity.parts()
    ]
    queue.extend(state.events)
    for node in queue:  # grows as it goes
        if not isinstance(node, Node):
            continue
        form = node.form
        names = [*form.fields, *getattr(form.kind, "_fields", ()), *(node.attributes or ())]
        if not form.ours and (len(names) > 0 or form.shape == RECORD or form.shape == OBJECT):
            noted = fields.setdefault(form.name, [])
            noted.extend([name for name in names if name not in noted])
        if not node.flat:
            queue.extend(node.items)
        if node.attributes is not None:
            queue.extend(node.attributes.values())
