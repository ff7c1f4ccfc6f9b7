"""The interpreted build's stand-in for typed fields. The compiled build does not use it."""

from typing import Final, final

from mypy_extensions import i64

from ...components._notices import Linked
from .changes import Changes
from .checks import float_fields, make_floats
from .roster import Record, Roster, Watchlist
from .stage import Components, Stage


@final
class Loose(Record):
    def __init__(self, entity: i64, components: Components, noticed: "Watchlist[Loose]") -> None:
        self.entity = entity
        self.components: Final = {kind: part for kind, part in components.items() if float_fields(kind)}
        self.silent = not all(isinstance(part, Linked) for part in self.components.values())
        self.noticed: Final = noticed

    def notice(self) -> None:
        self.noticed.wake(self)


@final
class Floats(Stage):
    """Turns what users write to float fields into floats."""

    def __init__(self, changes: Changes) -> None:
        self.changes: Final = changes
        self.all: Final[Roster[Loose]] = Roster()
        self.noticed: Final[Watchlist[Loose]] = Watchlist()

    def bind(self, entity: int, components: Components) -> None:
        self.noticed.drop(self.all.drop(entity))
        if len(components) > 0:
            record = Loose(entity, components, self.noticed)
            self.all.put(record)
            self.changes.subscribe(entity, record)

    def catch_up(self) -> None:
        noticed = self.noticed.ordered()
        for record in noticed:
            make_floats(record.entity, record.components)
        for record in noticed:
            record.awake = record.silent
        self.noticed.keep([record for record in noticed if record.awake])
