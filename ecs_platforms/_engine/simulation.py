"""The engine of one world: its stages, in the order that it is given, and the entities that they know."""

import dataclasses
from typing import Any, Final, final

from ..components._grid import Grid
from ..components._notices import INTERPRETED, holders
from ..components.events import Event
from ..components.motion import Position, Vector, Velocity
from .collision.intake import Intake
from .collision.space import Space
from .core.changes import Changes
from .core.composition import Catalog
from .core.floats import Floats
from .core.stage import Components, Feature, Stage
from .core.turns import Turns


@final
class Order:
    """The steps of a tick, each with the classes of its stages, and the sum of their features' records."""

    def __init__(self, steps: dict[str, tuple[Any, ...]], others: tuple[Feature, ...]) -> None:
        self.steps: Final = steps
        kinds = [Intake, *[kind for step in steps.values() for kind in step]]
        self.catalog: Final = Catalog(
            [*[kind.feature for kind in kinds if kind.feature is not None], *others]
        )


@final
class Step:
    """Stages that run one after another, with no user's code between them."""

    def __init__(self, changes: Changes, stages: list[Stage]) -> None:
        self.stages: Final = stages
        self._changes: Final = changes
        self._turns = Turns(stages, "run")

    def run(self) -> None:
        turn = self._turns.first()
        while turn is not None:
            turn.stage.run()
            self._changes.epoch += 1
            turn = turn.next

    def replace(self, old: Stage, new: Stage) -> None:
        self.stages[self.stages.index(old)] = new
        self._turns = Turns(self.stages, "run")

    def insert(self, new: Stage, before: Stage) -> None:
        self.stages.insert(self.stages.index(before), new)
        self._turns = Turns(self.stages, "run")


@final
class Simulation:
    def __init__(
        self, entities: dict[int, Components], order: Order, grid: Grid, gravity: float, tick_rate: float
    ) -> None:
        self.order: Final = order
        self.under_way = 0  # the tick that has begun to move things, until it has ended
        self._start(Space(entities, order.catalog, grid, gravity, tick_rate))

    def renew(self) -> None:
        """Start again with new stages that know no entity, as the old ones may have been left half done."""
        old = self.space
        old.changes.close()
        self._start(Space(old.entities, old.catalog, old.grid, old.gravity, old.tick_rate))

    def _start(self, space: Space) -> None:
        space.order = self.order
        self.space = space
        self._before_tick = Turns(space.stages, "before_tick")
        self._catch_up = Turns(space.stages, "catch_up")
        self._check = Turns(space.stages, "check")
        self._begin = Turns(space.stages, "begin")
        self._late = Turns(space.stages, "is_late")
        if INTERPRETED:
            space.stages.append(Floats(space.changes))
        self.intake: Intake = space.part(Intake)  # before the stages that look up its boxes
        self.placing = self.intake.placing
        self.steps = {
            name: Step(space.changes, [space.part(kind) for kind in kinds])
            for name, kinds in self.order.steps.items()
        }
        self.whole_tick = Step(space.changes, [one for step in self.steps.values() for one in step.stages])
        self._owners: dict[int, int] = {}  # of personal components, by their identity

    def only(self, kinds: list[type]) -> Step:
        """Return some of the tick's stages, in its order."""
        return Step(self.space.changes, [stage for stage in self.whole_tick.stages if type(stage) in kinds])

    def admit(self, entity: int, components: Components) -> None:
        """Add to `components` what they bring along, or raise if they cannot make an entity of this world."""
        catalog = self.space.catalog
        catalog.complete(entity, components, self.space.tick_rate)
        if len(self._owners) > 0:
            for kind in catalog.personal:
                owner = self._owners.get(id(components[kind]), entity) if kind in components else entity
                if owner != entity and kind in catalog.tags:
                    components[kind] = dataclasses.replace(components[kind])
                elif owner != entity:
                    raise ValueError(
                        f"entity {entity}: this {kind.__name__} is entity {owner}'s; each needs its own"
                    )
        for kind in (Position, Velocity):
            vector = components.get(kind)
            if isinstance(vector, Vector) and vector._link is not None and catalog.moves(components):
                self._refuse_sharing(entity, vector)
        for stage in self.space.stages:
            stage.admit(entity, components)

    def _refuse_sharing(self, entity: int, vector: Vector) -> None:
        kind = type(vector)
        for other in holders(vector, self.space.changes.inbox):
            theirs = self.space.entities.get(other, {})
            if other != entity and theirs.get(kind) is vector and self.space.catalog.moves(theirs):
                raise ValueError(
                    f"entity {entity}: this {kind.__name__} is entity {other}'s too, and both move; "
                    "give each its own"
                )

    def bind(self, entity: Any) -> None:
        """Tell every stage of an entity that is new, or has other components."""
        space = self.space
        components = space.entities[entity]
        self._disown(entity)
        entry = space.changes.enter(entity, components)
        entry.roams = space.catalog.is_driven(components)
        for kind in space.catalog.personal:
            if kind in components:
                self._owners[id(components[kind])] = entity
        for stage in space.stages:
            stage.bind(entity, components)

    def unbind(self, entity: int) -> None:
        self._disown(entity)
        self.space.changes.leave(entity)
        for stage in self.space.stages:
            stage.unbind(entity)

    def is_bound(self, entity: int) -> bool:
        """Whether the stages know an entity by just the components that it has."""
        entry, components = self.space.changes.entries.get(entity), self.space.entities[entity]
        if entry is None or len(entry.parts) != len(components):
            return False
        index = 0
        for kind, component in components.items():
            if entry.kinds[index] is not kind or entry.parts[index] is not component:
                return False
            index += 1  # noqa: SIM113 - `enumerate` of pairs is slow
        return True

    def _disown(self, entity: int) -> None:
        entry = self.space.changes.entries.get(entity) if len(self._owners) > 0 else None
        if entry is not None:
            for component in entry.parts:
                if self._owners.get(id(component)) == entity:
                    del self._owners[id(component)]

    def catch_up(self) -> None:
        """Take in what users' code has written to boxes and tiles, at a cost that follows its amount."""
        self._read_notices()
        self.intake.read_writes()
        self.intake.settle()

    def take_in(self, may_sleep: bool = False) -> None:
        """Check and apply all that users' code has written to components and tiles."""
        self._read_notices()
        turn = self._check.first()
        while turn is not None:
            turn.stage.check()
            turn = self._check.after(turn)
        self.intake.read_writes()
        self.intake.look_over(may_sleep)
        self.intake.settle()
        self.space.changes.deliver()
        turn = self._begin.first()
        while turn is not None:
            turn.stage.begin()
            turn = self._begin.after(turn)

    def _read_notices(self) -> None:
        self.space.changes.deliver()
        turn = self._catch_up.first()
        while turn is not None:
            turn.stage.catch_up()
            turn = self._catch_up.after(turn)

    def begin_tick(self) -> None:
        self.space.changes.deliver()
        turn = self._before_tick.first()
        while turn is not None:
            turn.stage.before_tick()
            turn = self._before_tick.after(turn)
        self.take_in(True)
        self.space.agenda.horizon += 1
        self.under_way = self.space.now

    def end_tick(self) -> None:
        self.space.now, self.under_way = self.under_way + 1, 0

    def run_tick(self, entities: Any) -> list[Event]:
        """Run a whole tick that has no users' systems in it, and return its events, to be read at once."""
        space = self.space
        self.begin_tick()
        self.whole_tick.run()
        if len(space.spent) > 0:
            entities.remove_spent()
        self.end_tick()
        events = space.events
        if len(events) > 0:
            space.events = []
        return events

    def make_lawful(self) -> None:
        """Mend what users' systems have done since the built-in ones moved things, before the tick ends."""
        try:
            if not self._is_late():
                return
            self.take_in()
        except (ValueError, TypeError):
            return  # the next tick reports a bad value, before anything moves
        for stage in self.whole_tick.stages:
            stage.run_late()
            self.space.changes.epoch += 1

    def _is_late(self) -> bool:
        """This goes by values alone, since which notices were given depends on history and on the build."""
        self.space.changes.deliver()
        if self.space.old_rules is not None:
            return bool(self.space.old_rules.is_late())
        self.intake.read_writes()
        turn = self._late.first()
        while turn is not None:
            if turn.stage.is_late():
                return True
            turn = self._late.after(turn)
        return False

    def before_copy(self) -> None:
        for stage in self.space.stages:
            stage.before_copy()

    def restored(self, tiles_unread: bool) -> None:
        space = self.space
        space.spent = []
        if tiles_unread:
            self.intake.grid_version = -1
        space.changes.epoch += 1
        space.changes.deliver()
        for stage in space.stages:
            stage.restored()

    def set_top_down(self, top_down: bool) -> None:
        """Choose the view. Only a restore changes it, and that goes on to write every box's state."""
        space = self.space
        if top_down != space.top_down:
            space.top_down = top_down
            for entry in list(space.changes.in_order().values()):
                self.bind(entry.id)
            for box in space.platforms.items + space.bodies.items:
                box.notice()

    def replace_grid(self, grid: Grid) -> None:
        """Take a new grid. Its version passes the old one's with an empty log, so caches start afresh."""
        grid.version, grid.log = self.space.grid.version + 1, []
        self.space.grid = grid

    def validate(self) -> None:
        """Work out every cache from scratch, and raise `CacheError` at one that differs. For tests."""
        self.space.changes.deliver()
        for stage in self.space.stages:
            stage.validate()
