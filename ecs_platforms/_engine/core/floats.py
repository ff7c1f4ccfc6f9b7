"""In the interpreted build, turning what users write to float fields into floats, as compiled fields do."""

from typing import Final, final

from mypy_extensions import i64

from ...components._notices import Linked
from .changes import Changes
from .checks import float_fields, make_floats
from .roster import Record, Roster, Watchlist
from .stage import Components, Stage


@final
class FloatRecord(Record):
    def __init__(self, entity: i64, components: Components, noticed: "Watchlist[FloatRecord]") -> None:
        self.entity = entity
        self.components: Final = {kind: part for kind, part in components.items() if float_fields(kind)}
        self.gives_notice = all(isinstance(part, Linked) for part in self.components.values())
        self.noticed: Final = noticed

    def notice(self) -> None:
        self.noticed.wake(self)

    def is_idle(self) -> bool:
        return self.gives_notice


@final
class Floats(Stage):
    def __init__(self, changes: Changes) -> None:
        self.changes: Final = changes
        self.all: Final[Roster[FloatRecord]] = Roster()
        self.noticed: Final[Watchlist[FloatRecord]] = Watchlist()

    def bind(self, entity: int, components: Components) -> None:
        self.noticed.drop(self.all.drop(entity))
        if len(components) > 0:
            record = FloatRecord(entity, components, self.noticed)
            self.all.put(record)
            self.changes.subscribe(entity, record)

    def catch_up(self) -> None:
        for record in self.noticed.ordered():
            make_floats(record.entity, record.components)
        self.noticed.rest()
