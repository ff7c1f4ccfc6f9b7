"""Which components go together, and which come along, by the features' records."""

from typing import Final, final

from ...components._notices import INTERPRETED
from ...components.bodies import Kinematic
from ...components.motion import Position, Velocity
from .checks import make_floats, named
from .stage import Check, Components, Kinds, Stage

NONE: Final[Kinds] = ()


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
        self.checks: Final[list[Check]] = []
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
                self.checks.append(feature.check)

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

    def complete(self, entity: int, components: Components, tick_rate: float) -> None:
        """Add to `components` what they bring along, or raise if they could make no entity in any world."""
        kinds = list(components)
        for kind in kinds:  # grows as it goes
            for other in self.brings.get(kind, NONE):
                if other not in components:
                    components[other] = Position(0.0, 0.0) if other is Position else other()
                    kinds.append(other)
        for kind in kinds:
            for other in self.excludes.get(kind, NONE):
                if other in components:
                    fault = f"{kind.__name__} cannot go together with {other.__name__}"
                    raise ValueError(named(entity, fault))
        for kind in kinds:
            for other in self.needs.get(kind, NONE):
                if other not in components:
                    fault = f"{kind.__name__} needs {other.__name__}, which is missing"
                    raise ValueError(named(entity, fault))
        if INTERPRETED:
            make_floats(entity, components)
        for check in self.checks:
            check(entity, components, tick_rate)
