"""Recordings of versions 1 and 2, turned into version 3 and checked as they always were."""

import itertools

from ...._engine.state.forms import form_of
from ..._history import History
from ..content import Content
from ..names import Directory
from .digest_text import UNHASHED, Fields, Text


def migrated_recording(content: Content, version: int) -> Content:
    """Its saves stay as they are, since only their classes can migrate them."""
    if version == 1:
        content = {
            **content,
            "players": [content["player"]],
            "ticks": [[digest, [x, y, jump]] for x, y, jump, digest in content["ticks"]],
            "fields": _fields_in(content["start"]),
            "fields_complete": False,
            "keyframes": [],
        }
    first = content["start"]["tick"]
    return {
        **content,
        "start": [2, content["start"]],
        "keyframes": [[one["tick"] - first, 2, one] for one in content["keyframes"]],
        "fields": {},
        "jumps": [],
        "handovers": [],
        "old": {
            "ticks": len(content["ticks"]),
            "fields": content["fields"],
            "complete": content["fields_complete"],
        },
    }


def _fields_in(content: Content) -> Fields:
    found: Fields = {}
    queue = [content["entities"], content["events"]]
    for data in queue:  # grows as it goes
        if isinstance(data, dict) and data.get("is") == "object":
            found[data["class"]] = list({*found.get(data["class"], ()), *data["value"]})
        queue += data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return {name: fields for name, fields in found.items() if not name.startswith("ecs.")}


class OldDigests:
    """Checks the first `ticks` of a recording. Fields that users' classes have since gained do not count."""

    MOST_SUSPECTS = 12

    def __init__(self, ticks: int, fields: Fields, complete: bool) -> None:
        self.ticks, self.complete = int(ticks), bool(complete)  # version 1 saw no attributes but fields
        self.fields = {str(name): list(map(str, names)) for name, names in fields.items()}
        self._texts = [Text(self.fields, self.complete), Text(None, True)]

    def stored(self) -> Content:
        return {"ticks": self.ticks, "fields": self.fields, "complete": self.complete}

    def seen_fields(self) -> Fields:
        """Return those of each class that its keyframes hold and its digests saw."""
        ours = {name: form_of(Directory(()).find({"class": name})).fields for name in UNHASHED}
        return self.fields | {name: [one for one in ours[name] if one not in UNHASHED[name]] for name in ours}

    def match(self, history: History, digest: str, search: bool) -> bool:
        if any(text.digest(history).startswith(digest) for text in self._texts):
            return True
        if self.complete or not search:
            return False
        # Version 1 lists only the classes of its start. Of any other, one or two fields may be new.
        unlisted = {name: fields for name, fields in self._texts[1].met.items() if name not in self.fields}
        suspects = [(name, field) for name, fields in unlisted.items() for field in reversed(fields)]
        for new in itertools.combinations_with_replacement(suspects[: self.MOST_SUSPECTS], 2):
            guess = {name: [one for one in unlisted[name] if (name, one) not in new] for name, _ in new}
            if Text({**self.fields, **guess}, False).digest(history).startswith(digest):
                self.fields.update(guess)
                self._texts[0] = Text(self.fields, False)
                return True
        return False
