"""The levels of one file, and where each lies among the others."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ._model import Layout
from .roles.words import plain


@dataclass(frozen=True, slots=True, eq=False)
class Room:
    name: str
    aliases: tuple[str, ...] = ()
    box: tuple[int, int, int, int] | None = None  # among the others; None if it has no place
    plane: object = None  # only rooms of one world and one depth can meet

    def touches(self, other: "Room") -> bool:
        """Whether the two share a corner, or more."""
        return min(self._shared(other)) >= 0

    def adjoins(self, other: "Room") -> bool:
        """Whether the two share an edge, or more."""
        return self.touches(other) and max(self._shared(other)) > 0

    def overlaps(self, other: "Room") -> bool:
        return min(self._shared(other)) > 0

    def _shared(self, other: "Room") -> tuple[int, int]:
        """Return the width and the height that they have in common. A gap is negative."""
        if other is self or self.box is None or other.box is None or self.plane != other.plane:
            return -1, -1
        (x, y, width, height), (u, v, across, down) = self.box, other.box
        return min(x + width, u + across) - max(x, u), min(y + height, v + down) - max(y, v)


class Atlas(ABC):
    """An LDtk project, a Tiled world, or a Tiled map that stands alone."""

    rooms: Sequence[Room]

    @abstractmethod
    def read(self, room: Room) -> Layout: ...

    @abstractmethod
    def check_whole(self) -> None:
        """Hold all of the rooms together to the limits of one level."""

    def first(self) -> Room:
        return self.rooms[0]

    def with_start(self) -> Room | None:
        """Return a room that marks the player's start, if that can be told without reading them all."""
        return None

    def choose(self, wanted: str | int | None) -> Room:
        """Return the room with that name, alias or index."""
        if wanted is None:
            return self.first()
        text = str(wanted)
        if isinstance(wanted, str):
            for simplified in (str, plain):
                for room in self.rooms:
                    if simplified(text) in map(simplified, (room.name, *room.aliases)):
                        return room
        if text.isdecimal() and int(text) < len(self.rooms):
            return self.rooms[int(text)]
        raise ValueError(f"there is no level {wanted!r}; the levels are {', '.join(self.names())}")

    def names(self) -> list[str]:
        return [room.name for room in self.rooms]

    def neighbors(self, room: Room) -> list[Room]:
        return [other for other in self.rooms if room.adjoins(other)]
