"""Characters act on their controls."""

from ._base import System


class ControlSystem(System):
    """Fills in the `Controls` of each `Character` that has a `Walk`, and then acts on all controls.

    Reads: Controls, Walk, Contacts, the tiles.
    Writes: Velocity, Character, Controls, Walk, and Position at a ladder, a ledge or a corner.
    """

    _step = "control"
