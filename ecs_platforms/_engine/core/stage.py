"""What a feature is made of: one record of its names and rules, and its stages."""

from collections.abc import Callable
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64, mypyc_attr

Kinds = tuple[type, ...]
Components = dict[type, Any]
# Is given an entity, its components and the tick rate, and raises if they cannot run.
Check = Callable[[int, Components, float], None]

NO_COMPONENTS: Final[Components] = {}  # never written


@final
class Feature:
    """The record from which the engine derives all its lists of classes."""

    def __init__(
        self,
        *,
        components: Kinds = (),
        events: Kinds = (),
        values: Kinds = (),
        brings: dict[type, Kinds] | None = None,
        needs: dict[type, Kinds] | None = None,
        excludes: dict[type, Kinds] | None = None,
        personal: Kinds = (),
        tags: Kinds = (),
        drivers: Kinds = (),
        check: Check | None = None,
    ) -> None:
        self.components = components
        self.events = events
        self.values = values  # the other classes that a save may hold
        self.brings: dict[type, Kinds] = brings or {}  # added where they are missing
        self.needs: dict[type, Kinds] = needs or {}
        self.excludes: dict[type, Kinds] = excludes or {}
        self.personal = personal  # these hold one entity's running state, so a second use is refused
        self.tags = tags  # so do these, but they look like mere tags, so a second use is copied
        self.drivers = drivers  # these decide where an entity goes, in place of its velocity
        self.check = check


@mypyc_attr(allow_interpreted_subclasses=True)
class Stage:
    """One job of a feature. It keeps records of the entities that concern it, and a system may run it."""

    feature: ClassVar[Feature | None] = None
    # If it names any classes, the stage is dormant, and costs nothing, until an entity has had one of them.
    concerns: ClassVar[Kinds] = ()

    # `admit` and `bind` hear only of entities that have, or have just lost, one of these or of `concerns`.
    # Users' own components come and go unheard, unless `object` is here.
    binds: ClassVar[Kinds] = ()

    dormant: bool = False
    bit: i64 = 0  # stands for it in `Archetype.stages`

    def admit(self, entity: int, components: Components) -> None:
        """Raise if an entity does not suit this world. It is not yet bound."""

    def bind(self, entity: int, components: Components) -> None:
        """Take in an entity's present components. One that is despawned has none."""

    def before_tick(self) -> None:
        """Run once a tick, before users' writes are taken in."""

    def check(self) -> None:
        """Raise at a bad value that users' code has written."""

    def run(self) -> None:
        """Do this stage's part of the tick."""

    def teleported(self, entity: int) -> None:
        """Learn that an entity changed place without traveling."""

    def restored(self) -> None:
        """Drop whatever was derived from components, any of which may have been overwritten."""

    def validate(self) -> None:
        """Work out every cache from scratch, and raise `CacheError` at one that differs. For tests."""


@final
class Call:
    def __init__(self, stage: Stage) -> None:
        self.stage: Final = stage
        self.bit: Final = stage.bit
        self.next: Call | None = None


class CallList:
    """The stages that define one hook, and are not dormant. It may grow during a walk along it.

    It is linked, since compiled code checks the class of each item that it takes from a plain list,
    which costs more than most stages' whole call.
    """

    def __init__(self, hook: str) -> None:
        self.first: Call | None = None
        self._hook: Final = hook
        self._calls: Final[list[Call]] = []

    def wants(self, stage: Stage) -> bool:
        return getattr(type(stage), self._hook) is not getattr(Stage, self._hook)

    def offer(self, stage: Stage) -> None:
        if self.wants(stage):
            self._calls.append(Call(stage))
            self.link()

    def link(self) -> None:
        self.first = None
        for call in reversed(self._calls):
            call.next = self.first
            if not call.stage.dormant:
                self.first = call


class CacheError(Exception):
    """The engine's own bookkeeping is wrong."""


def require(holds: bool, entity: int, what: str) -> None:
    if not holds:
        raise CacheError(f"entity {entity}: {what}")
