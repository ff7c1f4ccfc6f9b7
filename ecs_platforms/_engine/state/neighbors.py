"""What a restore knows of the other worlds: how many of them hold each object."""

import enum
import gc
from collections.abc import Callable, Iterable
from typing import Any, Final, final

from ...components._notices import Linked
from ...components.animations import Animation
from .forms import form_of
from .freezing import Twins, is_atom
from .world_state import State

HOLDERS: Final[dict[int, int]] = {}  # how many worlds may hold each object, by its identity


@final
class Neighbors:
    def __init__(self, confirm: Callable[[Any], bool], look_again: Callable[[], None]) -> None:
        self.confirm: Final = (
            confirm  # whether another world really holds an object, which is dear to find out
        )
        self.look_again: Final = look_again  # lists the worlds in whose containers anything may have been put
        self.counted: Final[set[int]] = set()  # this world's part of `HOLDERS`, which outlives it for a while
        self.twins: Twins = {}  # from the last restore that needed any
        self.twinned: State | None = None  # which keeps those identities in use
        self._held: Final[list[Any]] = []  # likewise

    def hold(self, components: Iterable[Any]) -> None:
        """Our components that give notice know their own worlds, and few hold anything that changes."""
        queue = [one for one in components if not isinstance(one, Linked) or type(one) is Animation]
        for value in queue:  # grows as it goes
            if is_atom(value):
                continue
            form, key = form_of(type(value)), id(value)
            if form.storable and key not in self.counted and (gc.is_tracked(value) or not form.immutable):
                HOLDERS[key] = HOLDERS.get(key, 0) + 1
                self.counted.add(key)
                self._held.append(value)
                if form.base is not enum.Enum:
                    queue += gc.get_referents(value)

    def let_go(self) -> None:
        uncount(self.counted)
        self._held.clear()

    def may_be_lent(self, value: Any) -> bool:
        key = id(value)
        return HOLDERS.get(key, 0) > int(key in self.counted)


def uncount(counted: set[int]) -> None:
    while len(counted) > 0:
        key = counted.pop()
        others = HOLDERS.pop(key, 1) - 1
        if others > 0:
            HOLDERS[key] = others
