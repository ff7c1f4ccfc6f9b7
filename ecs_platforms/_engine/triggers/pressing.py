"""Noting what is new in each `Controls`, and reporting the changes in its `held`."""

from typing import Any, ClassVar, final

from mypy_extensions import i64

from ...components.characters import Controls, action_names
from ...components.events import Pressed, Released
from ..collision.space import Space
from ..core.checks import check_named, named
from ..core.roster import Record, Roster
from ..core.stage import Components, Feature, Kinds, Stage


@final
class ControlsRecord(Record):
    def __init__(self, entity: i64, controls: Controls) -> None:
        self.entity = entity
        self.controls = controls
        self.before = 0  # its buttons that were down in the last tick


@final
class Pressing(Stage):
    feature: ClassVar[Feature | None] = Feature(components=(Controls,), events=(Pressed, Released))
    concerns: ClassVar[Kinds] = (Controls,)

    def __init__(self, space: Space) -> None:
        self.space = space
        self.holders: Roster[ControlsRecord] = Roster()

    def bind(self, entity: int, components: Components) -> None:
        if Controls not in components:
            self.holders.drop(entity)
            return
        controls: Controls = components[Controls]
        known = self.holders.get(entity)
        # Replacing the component is just another way to write it, so what was reported carries over.
        old = controls if known is None else known.controls
        differs = (
            old._reported != controls._reported
            or old._down != controls._down
            or old._pushed != controls._pushed
        )
        if differs and not self._in_use(controls):
            controls._reported, controls._down, controls._pushed = old._reported, old._down, old._pushed
        self.holders.put(ControlsRecord(entity, controls))

    def check(self) -> None:
        for holder in self.holders.items:
            controls = holder.controls
            if (
                controls.held is not controls._reported
                or controls.aim is not None
                or controls.row is not None
            ):
                check_named(holder.entity, controls)

    def run(self) -> None:
        changes: list[tuple[Controls, Any]] = []
        for holder in self.holders.items:
            controls = holder.controls
            holder.before = controls._down
            if controls.held is not controls._reported:
                held = action_names(named(holder.entity, "Controls.held"), controls.held)
                self._report(holder.entity, controls._reported, held)
                changes.append((controls, held))
        for holder in self.holders.items:  # only now, as several entities may share one
            controls = holder.controls
            controls._down = controls._buttons()
            controls._pushed = controls._down & ~holder.before
        for controls, held in changes:
            controls._reported = held

    def _report(self, entity: i64, before: Any, now: Any) -> None:
        for action in before:
            if action not in now:
                self.space.emit(Released, entity).action = action
        for action in now:
            if action not in before:
                self.space.emit(Pressed, entity).action = action

    def _in_use(self, controls: Controls) -> bool:
        for holder in self.holders.items:  # noqa: SIM110 - a generator would cost an allocation
            if holder.controls is controls:
                return True
        return False
