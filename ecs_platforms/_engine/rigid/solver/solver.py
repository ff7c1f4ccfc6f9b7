"""Keeping components and pymunk agreed.

All state is in the components. What pymunk remembers besides, such as last step's impulses, cannot
be copied: a pickled `Space` diverges, though two built from the same data agree. So a run that is
copied forgets it too. Forgetting it on every tick would topple towers.
"""

from ....components.items import Grab
from ...collision.space import Space
from ...core.stage import Components
from ..links import Influence, Starts, build_of, motion_of
from .hand import Hand
from .pile import Item, Pile


class Solver:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.items: dict[int, Item] = {}
        self._homes: tuple[Pile, Hand] | None = None
        self._written: dict[int, Item] = {}  # those whose bodies are out of date
        self._ghosts: dict[int, Item] = {}
        self._gone: list[Item] = []

    def add(self, entity: int, components: Components) -> Item:
        """Take in a new item, or one that has other components now."""
        if entity in self.items:
            self.items[entity].take(components)
        else:
            self.items[entity] = Item(entity, components)
        item = self._written[entity] = self.items[entity]
        if Grab in components:
            item.rigid._ghost, item.rigid._still = True, 0
        return item

    def remove(self, entity: int) -> None:
        item = self.items.pop(entity)
        self._written.pop(entity, None)
        if item.body is not None:
            self._gone.append(item)

    def update_later(self, item: Item) -> None:
        self._written[item.entity] = item

    def start_afresh(self) -> None:
        """Drop all of pymunk's objects. The next tick builds them anew, in id order."""
        self._homes = None
        for item in self.items.values():
            item.forget()
        self._written = dict(self.items)
        self._ghosts, self._gone = {}, []

    def step(self, starts: Starts, influences: list[Influence]) -> None:
        """Run a tick, in which the platforms come from `starts` to where they are."""
        if not self.items:
            if self._homes is not None:
                self.start_afresh()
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
        pile.step(starts, influences)
        for _, item in sorted(self._ghosts.items()):
            if item.body is not None:
                hand.move(item, item.body)

    def _update(self, item: Item, pile: Pile, hand: Hand) -> None:
        home = hand if item.rigid._ghost else pile
        item.shape = item.rigid.shape
        body = item.body
        if body is None or build_of(item) != item.built_from or item.shape != item.built_shape:
            self._take_out(item, pile, hand)
            body = item.build()
            home.add(item, body)
            home.place(item, body)
            if item.is_ghost:
                self._ghosts[item.entity] = item
        elif motion_of(item) != item.shown:
            item.rigid._still = 0
            home.place(item, body)

    def _take_out(self, item: Item, pile: Pile, hand: Hand) -> None:
        if item.body is not None:
            (hand if item.is_ghost else pile).remove(item, item.body)
            self._ghosts.pop(item.entity, None)
