"""The points of a tick at which attachments catch up with their parents."""

from typing import ClassVar, Final, final

from ...components.attachments import Attach
from ...components.bodies import Body
from ...components.flocks import Boid
from ...components.items import Rigid
from ...components.motion import Position
from ...components.paths import PathFollow
from ...components.platforms import WallFollow
from ...components.walking import Walk
from ..collision.contacts import update_contacts
from ..collision.intake import Intake
from ..collision.reporting import deliver_reports
from ..collision.space import Space
from ..core.stage import Feature, Stage
from ..platforms.aiming import departures
from ..platforms.carrying import Carrying
from ..platforms.crushing import Crushing
from ..platforms.halting import Halting
from .family import Family


@final
class AimingAttachments(Stage):
    """Before the carry: an attached platform moves together with the platform that it is attached to."""

    feature: ClassVar[Feature | None] = Feature(
        components=(Attach,),
        brings={Attach: (Position,)},
        excludes={Attach: (Body, PathFollow, Walk, Boid, Rigid, WallFollow)},
        tags=(Attach,),
        drivers=(Attach,),
    )

    def __init__(self, space: Space) -> None:
        self.family: Final[Family] = space.part(Family)

    def run(self) -> None:
        if self.family.has_platforms:
            self.family.follow(True)


@final
class Attachments(Stage):
    """Before the sensors look: each is where its parent has got to."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.family: Final[Family] = space.part(Family)
        self.intake: Final[Intake] = space.part(Intake)
        self.carrying: Final[Carrying] = space.part(Carrying)
        self.halting: Final[Halting] = space.part(Halting)
        self.crushing: Final[Crushing] = space.part(Crushing)

    def run(self) -> None:
        self.catch_up_with_parents(False)

    def catch_up_with_parents(self, after_items: bool) -> None:
        family = self.family
        if len(family.links.items) == 0:
            return
        family.follow(False)
        if not family.has_platforms:
            return
        if self.space.disturbed:  # a platform has changed sides, perhaps into a body
            self.intake.settle()
            family.follow(False)
        if family.is_behind(True):  # their parents are bodies or items, or have halted
            family.follow(True)
            if after_items:
                self.carrying.move_late()
            else:
                self.carrying.dispatch(departures(self.space, True))
            self.halting.run()
            self.crushing.run()
            family.free_bearers()
            update_contacts(self.space, False)
            deliver_reports(self.space)
            family.follow(False)


@final
class LastAttachments(Stage):
    """At the end, for the parents that have respawned or tumbled since, or that a user's system has moved."""

    def __init__(self, space: Space) -> None:
        self.attachments: Final[Attachments] = space.part(Attachments)

    def run(self) -> None:
        self.attachments.catch_up_with_parents(True)
