"""Working each `Choice` by its player's controls, and typing each `Text`. Both go on in a pause."""

from typing import ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.characters import DOWN, UP, Character, Controls
from ...components.events import Chosen
from ...components.interface import Anchor, Bar, Choice, Icon, Panel, Text, is_constant
from ...components.motion import Position
from ...components.sprites import Sprite
from ..collision.space import Space
from ..core.checks import check_named, named
from ..core.focus import choices_by_player
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import NO_COMPONENTS, Components, Feature, Kinds, Stage


@final
class Listed(Record):
    def __init__(self, entity: i64, choice: Choice, written: "Watchlist[Listed]") -> None:
        self.entity = entity
        self.choice: Final = choice
        self.written: Final = written

    def notice(self) -> None:
        self.written.wake(self)


@final
class Choosing(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Choice, Panel, Bar, Icon, Anchor),
        events=(Chosen,),
        brings=dict.fromkeys((Choice, Panel, Bar, Icon, Anchor), (Position,)),
        excludes={Anchor: (Sprite,)},
        tags=(Choice,),
    )
    concerns: ClassVar[Kinds] = (Choice,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.lists: Final[Roster[Listed]] = Roster()
        self._written: Final[Watchlist[Listed]] = Watchlist()

    def admit(self, entity: int, components: Components) -> None:
        choice: Choice | None = components.get(Choice)
        known = self.lists.get(entity)
        if choice is None or choice.player is None or (known is not None and known.choice is choice):
            return
        parts = (
            components if choice.player == entity else self.space.entities.get(choice.player, NO_COMPONENTS)
        )
        if Controls not in parts:
            raise ValueError(named(entity, f"Choice.player is {choice.player}, which has no Controls"))

    def bind(self, entity: int, components: Components) -> None:
        self._written.drop(self.lists.drop(entity))
        if Choice in components:
            listed = Listed(entity, components[Choice], self._written)
            self.lists.put(listed)
            self.space.changes.subscribe(entity, listed)

    def check(self) -> None:
        written = self._written.ordered()
        if len(written) > 0:
            for listed in written:
                check_named(listed.entity, listed.choice)
            self.space.changes.deliver()  # the check has written them too
            self._written.rest()

    def run(self) -> None:
        if len(self.lists.items) > 0:
            highest = max([listed.choice._rank for listed in self.lists.items])
            for listed in self.lists.items:
                if listed.choice._rank == 0:
                    listed.choice._rank = highest + 1
            for player, entity in choices_by_player(self.space.changes, self.space.entities).items():
                parts = self.space.entities.get(player, NO_COMPONENTS)
                if Controls in parts:
                    self._work(entity, self.space.entities[entity][Choice], parts)

    def _work(self, entity: int, choice: Choice, player: Components) -> None:
        controls: Controls = player[Controls]
        pointed, last = controls.row, len(choice.options) - 1
        if controls._has_new_jump() and Character in player:
            player[Character]._jump_held = True  # a press that chooses is no jump
        if pointed is not None:
            if pointed > last or pointed in choice.disabled:
                return
            if pointed != choice.selected:
                choice.selected = int(pointed)
        elif controls._pushed & (UP | DOWN):
            choice.selected = choice._next(1 if controls._pushed & DOWN else -1)
        if controls._has_new_jump() and choice.selected not in choice.disabled:
            self.space.emit(Chosen, entity).index = choice.selected


@final
class Typist(Record):
    def __init__(self, entity: i64, text: Text, typing: "Watchlist[Typist]") -> None:
        self.entity = entity
        self.text: Final = text
        self.typing: Final = typing

    def notice(self) -> None:
        if self.text.speed != 0.0:
            self.typing.wake(self)

    def is_idle(self) -> bool:
        return self.text.speed == 0.0 or (self.text.finished and is_constant(self.text.text))


@final
class Typing(Stage):
    concerns: ClassVar[Kinds] = (Text,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self._typists: Final[Roster[Typist]] = Roster()
        self._typing: Final[Watchlist[Typist]] = Watchlist()

    def bind(self, entity: int, components: Components) -> None:
        self._typing.drop(self._typists.drop(entity))
        if Text in components:
            typist = Typist(entity, components[Text], self._typing)
            self._typists.put(typist)
            self.space.changes.subscribe(entity, typist)

    def check(self) -> None:
        for typist in self._typing.ordered():
            if not 0.0 <= typist.text.speed <= _checks.LIMIT:
                _checks.amount(named(typist.entity, "Text.speed"), typist.text.speed)

    def run(self) -> None:
        typing = self._typing.ordered()
        if len(typing) == 0:
            return
        for text in {id(typist.text): typist.text for typist in typing}.values():  # several may share one
            if not text.finished:
                words = str(text.text)
                typed = text._typed if text._typing == words else 0.0
                text._typing, text._typed = (
                    words,
                    min(typed + text.speed / self.space.tick_rate, float(len(words))),
                )
        self._typing.rest()
