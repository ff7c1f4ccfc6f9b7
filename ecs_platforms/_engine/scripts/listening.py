"""Finding the chains that wait for an event, at a cost that does not grow with those that wait for others."""

from typing import Any, Final, final

from ...components.actions import Action
from ...components.characters import DOWN, JUMP, UP, Controls
from ...components.events import Event, Pressed, Signal
from ...components.interface import Text
from ..collision.space import Space
from ..core.focus import choices_by_player
from ..core.stage import NO_COMPONENTS
from .runs import NO_KEYS, Key, Run, Runner
from .tweens import known_name

PRESS: Final = "ecs.Pressed"
ANYONES: Final = {"ecs.Signal", "ecs.Chosen", PRESS}  # our other events are about the entity itself
JUMPS: Final = "jump"
BUTTONS: Final = {JUMPS: JUMP, "up": UP, "down": DOWN}  # these make no `Pressed`


def is_press(action: Action) -> bool:
    return action.kind == PRESS


def _key_of(runner: Runner, action: Action) -> Key:
    is_own = action.kind.startswith("ecs.") and action.kind not in ANYONES
    return action.kind, action.name, action.entity or (int(runner.entity) if is_own else 0)


@final
class Listeners:
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        # By a class's name, and then by an event's name and entity.
        self._waiting: Final[dict[str, dict[Any, dict[Runner, None]]]] = {}
        self._for_buttons = 0  # how many wait for one
        self._about: Final[dict[int, dict[Runner, None]]] = {}  # by the entity whose events they wait for
        self._lost: Final[set[int]] = set()  # those of these entities that may have gone

    def any(self) -> bool:
        return len(self._waiting) > 0

    def file(self, runner: Runner) -> None:
        keys = NO_KEYS
        for run in runner.runs:
            if run.listens():
                keys = list({_key_of(runner, one.action): None for one in runner.runs if one.listens()})
                break
        if keys is not runner.keys and keys != runner.keys:
            self.forget(runner)
            runner.keys = keys
            for kind, name, entity in keys:
                self._waiting.setdefault(kind, {}).setdefault((name, entity), {})[runner] = None
                self._for_buttons += kind == PRESS and name in BUTTONS
                if entity != 0:
                    self._about.setdefault(entity, {})[runner] = None
                    self.notice(entity)

    def notice(self, entity: Any) -> None:
        """Learn that an entity may have gone."""
        if len(self._about) > 0 and entity in self._about and entity not in self.space.changes.entries:
            self._lost.add(entity)

    def restored(self) -> None:
        self._lost.update(self._about)

    def forget(self, runner: Runner) -> None:
        for kind, name, entity in runner.keys:
            of_kind = self._waiting[kind]
            del of_kind[name, entity][runner]
            self._for_buttons -= kind == PRESS and name in BUTTONS
            if len(of_kind[name, entity]) == 0:
                del of_kind[name, entity]
            if len(of_kind) == 0:
                del self._waiting[kind]
            if entity in self._about:
                self._about[entity].pop(runner, None)
                if len(self._about[entity]) == 0:
                    del self._about[entity]
        runner.keys = NO_KEYS

    def hearing(self, events: list[Event], ends_tick: bool) -> list[tuple[Runner, Run, int]]:
        """Return each run that one of these events is for, once, with the entity of the first.

        As a tick ends, those that wait for an entity which has gone come too, with 0.
        """
        found: dict[Run, tuple[Runner, Run, int]] = {}
        said: set[Key] = set()
        for event in events:
            about: Any = event
            for kind in type(event).__mro__:
                if known_name(kind) in self._waiting:
                    name = about.name if kind is Signal else about.action if kind is Pressed else ""
                    self._collect((known_name(kind), str(name), int(about.entity)), said, found)
        if ends_tick and self._for_buttons > 0:
            for player in self.space.changes.select((Controls,), ()).ids:
                controls: Controls | None = self.space.entities[player].get(Controls)
                if controls is not None and controls._pushed != 0:
                    for name, bit in BUTTONS.items():
                        if controls._pushed & bit:
                            self._collect((PRESS, name, player), said, found)
        if ends_tick and len(self._lost) > 0:
            self._collect_orphans(found)
        return list(found.values())

    def _collect_orphans(self, found: dict[Run, tuple[Runner, Run, int]]) -> None:
        lost = [entity for entity in sorted(self._lost) if entity not in self.space.changes.entries]
        self._lost.clear()
        for entity in lost:
            for runner in list(self._about.get(entity, ())):
                if runner.read():
                    self.file(runner)
                for run in runner.runs:
                    if run.listens() and run.action.entity == entity:
                        found.setdefault(run, (runner, run, 0))

    def _collect(self, event: Key, said: set[Key], found: dict[Run, tuple[Runner, Run, int]]) -> None:
        kind, name, source = event
        if event in said:
            return
        said.add(event)
        hearers: list[tuple[Runner, Run]] = []
        for key in [event, (kind, name, 0), (kind, "", source), (kind, "", 0)]:
            for runner in list(self._waiting.get(kind, {}).get((key[1], key[2]), ())):
                if runner.read():  # a path that was reset
                    self.file(runner)
                if kind != PRESS or self._takes_press(runner, source, key[2] != 0):
                    for run in runner.runs:
                        if run.listens() and _key_of(runner, run.action) == key:
                            hearers.append((runner, run))
        if kind == PRESS and len(hearers) > 0:  # one that works a dialogue must not start another
            lines = [one for one in hearers if self.line_of(one[0], one[1]) is not None]
            choosers = choices_by_player(self.space.changes, self.space.entities)
            if len(lines) > 0 or (name in BUTTONS and source in choosers):
                hearers = lines
        for runner, run in hearers:
            found.setdefault(run, (runner, run, source))

    def line_of(self, runner: Runner, run: Run) -> Text | None:
        """Return the text that a press is awaited for."""
        text: Text | None = self.space.entities.get(run.speaker() or int(runner.entity), NO_COMPONENTS).get(
            Text
        )
        return text

    def has_line(self) -> bool:
        """Whether a line of dialogue waits for any player's jump."""
        for runner in self._waiting.get(PRESS, {}).get((JUMPS, 0), ()):
            for run in runner.runs:
                if run.listens() and is_press(run.action) and self.line_of(runner, run) is not None:
                    return True
        return False

    def _takes_press(self, runner: Runner, player: int, is_named: bool) -> bool:
        """One that is paused takes none, and a player's own script takes only that player's."""
        entity = int(runner.entity)
        is_for_it = is_named or player == entity or Controls not in self.space.entities[entity]
        return is_for_it and not self.space.waits(entity)
