"""The stage of the tick that keeps components and pymunk agreed.

All state is in the components. What pymunk remembers besides, such as last step's impulses, cannot
be copied, so a run that is copied forgets it too.
"""

from typing import Any

from .._engine.mirrors import is_written, written_or_held
from .._engine.roster import Watcher
from .._engine.space import Space
from ..components.rigid import Grab, Rigid
from .hand import Hand
from .item import Item, check_named
from .pile import Pile, exact_place


class Rigids(Watcher):
    def __init__(self, space: Space) -> None:
        self.space = space
        self.items: dict[int, Item] = {}
        self._homes: tuple[Pile, Hand] | None = None
        self._written: dict[int, Item] = {}  # those whose bodies are out of date
        self._ghosts: dict[int, Item] = {}
        self._gone: list[Item] = []
        self._starts: dict[int, tuple[float, float]] = {}  # where the platforms began this tick

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Rigid not in components:
            self.unbind(entity)
            return
        if entity in self.items:
            self.items[entity].take(components)
        else:
            self.items[entity] = Item(entity, components)
        item = self._written[entity] = self.items[entity]
        if Grab in components:
            item.rigid._ghost, item.rigid._still = True, 0

    def unbind(self, entity: int) -> None:
        item = self.items.pop(entity, None)
        self._written.pop(entity, None)
        if item is not None and item.body is not None:
            self._gone.append(item)

    def restored(self) -> None:
        """Drop all of pymunk's objects. The next tick builds them anew, in id order."""
        self._homes = None
        for item in self.items.values():
            item.forget()
        self._written = dict(self.items)
        self._ghosts, self._gone, self._starts = {}, [], {}

    def before_copy(self) -> None:
        """Make this run go on exactly as a copy of its components would."""
        self.restored()

    def before_tick(self) -> None:
        if self.items:
            self._starts = {box.entity: exact_place(box) for box in self.space.platforms.items}

    def teleported(self, entity: int) -> None:
        if entity in self.items:
            self._written[entity] = self.items[entity]
        box = self.space.platforms.get(entity)
        if box is not None and self.items:
            self._starts[entity] = exact_place(box)

    def check(self) -> None:
        """Find and check what users' code has written, changing nothing."""
        for item in written_or_held(self.items):
            if is_written(item):
                item.check(self.space.tick_rate)
                self._written[item.entity] = item
            if item.grab is not None:
                check_named(item.entity, item.grab)

    def run(self) -> None:
        if not self.items:
            if self._homes is not None:
                self.restored()
            return
        if self._homes is None:
            pile = Pile(self.space)
            self._homes = (pile, Hand(pile))
        pile, hand = self._homes
        for item in self._gone:
            self._take_out(item, pile, hand)
        if pile.is_empty() and not all(item.rigid._ghost for item in self._written.values()):
            pile = hand.pile = Pile(self.space)  # as new as it would be if no ghost had kept it going
            self._homes = (pile, hand)
        for entity in sorted(self._written):
            self._update(self._written[entity], pile, hand)
        self._written, self._gone = {}, []
        pile.step(self._starts)
        for _, item in sorted(self._ghosts.items()):
            if item.body is not None:
                hand.move(item, item.body)

    def _update(self, item: Item, pile: Pile, hand: Hand) -> None:
        home = hand if item.rigid._ghost else pile
        item.shape = item.rigid.shape
        body = item.body
        if body is None or item.make_up() != item.built_from or item.shape != item.built_shape:
            self._take_out(item, pile, hand)
            body = item.build()
            home.add(item, body)
            home.place(item, body)
            if item.is_ghost:
                self._ghosts[item.entity] = item
        elif item.motion() != item.shown:
            item.rigid._still = 0
            home.place(item, body)

    def _take_out(self, item: Item, pile: Pile, hand: Hand) -> None:
        if item.body is not None:
            (hand if item.is_ghost else pile).remove(item, item.body)
            self._ghosts.pop(item.entity, None)
