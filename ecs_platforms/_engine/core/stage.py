"""What a feature is made of: one record of its names and rules, and its stages."""

from collections.abc import Callable
from typing import Any, ClassVar, final

from mypy_extensions import mypyc_attr

Kinds = tuple[type, ...]
Components = dict[type, Any]
# Is given an entity, its components and the tick rate, and raises if they cannot run.
Check = Callable[[int, Components, float], None]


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
    """One job of a feature. It keeps records of the entities that concern it, and may run in the tick."""

    feature: ClassVar[Feature | None] = None

    def admit(self, entity: int, components: Components) -> None:
        """Raise if an entity does not suit this world. It is not yet bound."""

    def bind(self, entity: int, components: Components) -> None:
        """Take in a new entity, or one whose set of components changed."""

    def unbind(self, entity: int) -> None:
        """Forget a despawned entity."""

    def before_tick(self) -> None:
        """Run once a tick, before anything moves."""

    def catch_up(self) -> None:
        """Take in the writes that there was notice of, at a cost that follows their number."""

    def check(self) -> None:
        """Check the components that give no notice."""

    def begin(self) -> None:
        """Learn that all writes are taken in."""

    def run(self) -> None:
        """Do this stage's part of the tick."""

    def is_late(self) -> bool:
        """Whether a user's system has left work that must be done before the tick ends."""
        return False

    def run_late(self) -> None:
        """Do this stage's part of that work."""

    def before_copy(self) -> None:
        """Learn that a snapshot or a save is about to be taken."""

    def restored(self) -> None:
        """Drop whatever was derived from components, any of which may have been overwritten."""

    def teleported(self, entity: int) -> None:
        """Learn that an entity changed place without traveling."""

    def validate(self) -> None:
        """Work out every cache from scratch, and raise `CacheError` at one that differs. For tests."""


class CacheError(Exception):
    """The engine's own bookkeeping is wrong."""


def require(holds: bool, entity: int, what: str) -> None:
    if not holds:
        raise CacheError(f"entity {entity}: {what}")
