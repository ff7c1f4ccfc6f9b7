"""Which components go together, and which come along, by the features' records."""

from collections.abc import Iterable
from typing import Any, Final, final

from ...components._notices import INTERPRETED
from ...components.bodies import ContactFlags, Contacts, Kinematic, Mount
from ...components.motion import Position, Vector, Velocity
from .checks import make_floats, named
from .stage import Check, Components, Kinds, Stage

NONE: Final[Kinds] = ()


@final
class Recipe:
    """What the features say of one list of our classes."""

    def __init__(self, given: list[type], catalog: "Catalog") -> None:
        kinds = given.copy()
        for kind in kinds:  # grows as it goes
            kinds += [other for other in catalog.brings.get(kind, NONE) if other not in kinds]
        self.is_empty: Final = len(given) == 0
        self.brought: Final = kinds[len(given) :]
        self.fault: Final = _fault_of(kinds, catalog)
        self.checks: Final = [check for about, check in catalog.checks if any(one in kinds for one in about)]
        self.personal: Final = [kind for kind in catalog.personal if kind in given]
        self.driven: Final = any(kind in given for kind in catalog.drivers)

    def complete(self, entity: int, components: Components, tick_rate: float) -> None:
        """Add to `components` what they bring along, or raise if they could make no entity in any world."""
        for kind in self.brought:
            components[kind] = _blank(kind)
        if len(self.fault) > 0:
            raise ValueError(named(entity, self.fault))
        if INTERPRETED:
            make_floats(entity, components)
        for check in self.checks:
            check(entity, components, tick_rate)


@final
class Catalog:
    def __init__(self, stages: list[type[Stage]]) -> None:
        self.stages: Final = stages  # in the order of the tick
        self.classes: Final[list[type]] = []
        self.brings: Final[dict[type, Kinds]] = {}
        self.needs: Final[dict[type, Kinds]] = {}
        self.excludes: Final[dict[type, Kinds]] = {}
        self.personal: Final[list[type]] = []
        self.tags: Final[list[type]] = []
        self.drivers: Final[list[type]] = []
        self.checks: Final[list[tuple[Kinds, Check]]] = []
        for feature in dict.fromkeys([stage.feature for stage in stages]):
            if feature is None:
                continue
            self.classes.extend(feature.components + feature.events + feature.values)
            self.brings.update(feature.brings)
            self.needs.update(feature.needs)
            self.excludes.update(feature.excludes)
            self.personal.extend(feature.personal + feature.tags)
            self.tags.extend(feature.tags)
            self.drivers.extend(feature.drivers)
            if feature.check is not None:
                self.checks.append((feature.components, feature.check))
        self.known: Final = set(self.classes)
        self._recipes: Final[dict[Kinds, Recipe]] = {}

    def recipe_for(self, kinds: Iterable[type]) -> Recipe:
        ours = [kind for kind in kinds if kind in self.known]
        key = tuple(ours)
        if key not in self._recipes:
            self._recipes[key] = Recipe(ours, self)
        return self._recipes[key]

    def is_driven(self, components: Components) -> bool:
        """Whether something other than its velocity decides where an entity goes."""
        for kind in self.drivers:  # noqa: SIM110 - a generator would cost an allocation
            if kind in components:
                return True
        return False

    def moves(self, components: Components) -> bool:
        """Whether the engine may write an entity's `Position`."""
        if Position not in components:
            return False
        return Velocity in components or Kinematic in components or self.is_driven(components)


def _fault_of(kinds: list[type], catalog: Catalog) -> str:
    for kind in kinds:
        for other in catalog.excludes.get(kind, NONE):
            if other in kinds:
                return f"{kind.__name__} cannot go together with {other.__name__}"
    for kind in kinds:
        for other in catalog.needs.get(kind, NONE):
            if other not in kinds:
                return f"{kind.__name__} needs {other.__name__}, which is missing"
    return ""


def _blank(kind: Any) -> Any:
    """Make a component with its defaults. A dataclass's `__init__` would cost a body more than all else."""
    if kind is Position or kind is Velocity:
        vector: Vector = kind.__new__(kind)
        vector.x = vector.y = 0.0
        return vector
    if kind is Contacts:
        flags: ContactFlags = kind.__new__(kind)
        flags.left = flags.left_tile = flags.left_entity = flags.right = flags.right_tile = False
        flags.right_entity = flags.top = flags.top_tile = flags.top_entity = flags.bottom = False
        flags.bottom_tile = flags.bottom_entity = flags.crushed = flags.stuck = flags.hazard = False
        return flags
    if kind is Mount:
        mount: Mount = kind.__new__(kind)
        mount.parent = None
        return mount
    return kind()
