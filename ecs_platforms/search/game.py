"""What a search is told about a game: how to build it, whom to steer, and when it is won or lost."""

import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..components.events import Event
from ..levels import Level
from ..world import World
from ..world._players import find_players
from .actions import Actions, given_names
from .places import Edges, edges_of

Test = Callable[[World], object]
Ending = Test | type[Event]  # a class of event stands for the tick in which one is reported
Build = Callable[[], World] | Level


@dataclass(frozen=True)
class Builder:
    """A function that returns a new world, and what a recording of that world should say about it."""

    build: Callable[[], World]
    stem: str = "game"  # of the files that are written
    flags: tuple[str, ...] = ()  # with which `ecs-platforms replay` builds the game
    level: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # that the level was loaded with

    @classmethod
    def of(cls, build: Build) -> "Builder":
        if isinstance(build, Builder):
            return build
        if isinstance(build, Level):
            return cls(build.build, build.path.stem, level=build.path)
        if not callable(build):
            raise TypeError(
                f"build must be a function that returns a new World, or a Level, got a {type(build).__name__}"
            )
        name = _name_of(build)
        return cls(build, build.__name__ if name else "game", ("--game", name or "MODULE:FUNCTION"))

    def __call__(self) -> World:
        world = self.build()
        if not isinstance(world, World):
            raise TypeError(f"build must return a World, got {world!r:.80}")
        return world


@dataclass(frozen=True)
class Game:
    build: Builder
    players: tuple[int, ...]
    actions: Actions
    goal: Ending | Edges | None = None  # edges are those of a place for the first player to get to
    lost: tuple[Ending, ...] = ()  # any of these ends it
    invariant: Test | None = None
    key: Callable[[World], Hashable] | None = None
    laws: bool = False
    mortal: bool = False  # a death ends the game
    watcher: Callable[[Any], Callable[[], None]] | None = None  # gives a driver one more look after each tick

    @classmethod
    def of(
        cls,
        build: Build,
        *,
        goal: Ending | Sequence[float] | None = None,
        lost: Ending | None = None,
        invariant: Test | None = None,
        key: Callable[[World], Hashable] | None = None,
        players: Iterable[int] | None = None,
        actions: Iterable[str] | None = None,
        laws: bool = False,
    ) -> "Game":
        """Check what a caller has given. This builds the game once, to find its player and its actions."""
        builder = Builder.of(build)
        for name, given in (("invariant", invariant), ("key", key), ("lost", lost)):
            if given is not None and not callable(given):
                raise TypeError(f"{name} must be a function that takes a world, got {given!r:.80}")
        for name, ending in (("goal", goal), ("lost", lost)):
            if isinstance(ending, type) and not issubclass(ending, Event):
                raise TypeError(f"{name} may be a class of event, but {ending.__name__} is not one")
        if not (goal is None or callable(goal) or hasattr(goal, "__len__")):
            raise TypeError(
                f"goal must be a function that takes a world, a point or an area, got {goal!r:.80}"
            )
        target = goal if goal is None or callable(goal) else edges_of("goal", goal)
        world = builder()
        chosen = find_players(world, players)
        known = Actions.learnt_from(world, chosen) if actions is None else Actions(given_names(actions))
        if known.is_hopeless():
            known.check()
        return cls(
            builder, chosen, known, target, () if lost is None else (lost,), invariant, key, bool(laws)
        )


def goal_of(build: object, goal: Any) -> Any:
    """Return `goal`, or else a level's own."""
    return build.goal if goal is None and isinstance(build, Level) else goal


def _name_of(build: object) -> str | None:
    """Return `module:function`, or `file.py:function`, if the command line could find it by that."""
    module, name = sys.modules.get(getattr(build, "__module__", "")), getattr(build, "__qualname__", "")
    if module is None or getattr(module, name, None) is not build:
        return None
    if module.__package__ and module.__name__ != "__main__":
        return f"{module.__name__}:{name}"
    if getattr(module, "__file__", None) is None:
        return None
    file = Path(str(module.__file__)).absolute()
    return f"{file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file}:{name}"
