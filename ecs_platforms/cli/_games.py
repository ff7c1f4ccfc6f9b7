"""Games that the user names as `module:function`. Nothing else makes a command import code."""

import importlib
import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ..search.driver import incident_of
from ..testing._exploring.playthroughs import Source
from ..world import World
from ._errors import Refusal
from ._options import open_level, overrides_of

_NAME = re.compile(r"(?P<module>.+\.py|\w+(\.\w+)*):(?P<attribute>(?!\d)\w+)")


def is_game(level: Path) -> bool:
    return _NAME.fullmatch(str(level)) is not None and not level.exists()


@dataclass(frozen=True)
class NamedGame:
    name: str
    module: ModuleType
    function: Callable[..., World]

    @classmethod
    def open(cls, name: str) -> "NamedGame":
        return cls(name, *_find(name, None))

    def builder(self, seed: int = 0) -> Callable[[], World]:
        return partial(self.seeded(), seed)

    def seeded(self) -> Callable[[int], World]:
        return partial(_build, self.function)

    def build(self, seed: int = 0) -> World:
        try:
            return self.builder(seed)()
        except Exception as error:
            raise Refusal(f"{self.name} failed:\n{incident_of('error', error).details.rstrip()}") from None


def open_game(source: dict[str, Any], *allowed: str) -> NamedGame:
    """`source` has the options of a level, which mean nothing to a game unless they are `allowed`."""
    for option in overrides_of(source).keys() - set(allowed):
        raise Refusal(
            f"--{option.replace('_', '-')} is for a level's file, and {source['level']} is a function"
        )
    return NamedGame.open(str(source["level"]))


@dataclass(frozen=True)
class Subject:
    """A level or a game, for a command that searches it."""

    source: Source
    stem: str  # of the files that are written
    goal: Any = None
    module: ModuleType | None = None

    def function(self, name: str | None) -> Any:
        """Find `module:function`, or a bare name in the game's own module."""
        return None if name is None else _find(name, self.module)[1]


def open_subject(source: dict[str, Any], seed: int = 0) -> Subject:
    """For a game, `--goal` names a function or a class of event."""
    if not is_game(source["level"]):
        level = open_level(**source)
        runs = Source(partial(level.build, seed), (), level.path, overrides_of(source))
        return Subject(runs, level.path.stem, level.goal)
    game, goals = open_game(source, "goal"), source["goal"]
    if len(goals) > 1:
        raise Refusal("a game has one --goal, which names a function")
    game.build(seed)  # so that a fault in it gets a plain message
    goal = _find(goals[0], game.module)[1] if goals else None
    stem = game.module.__name__.rpartition(".")[2]
    runs = Source(game.builder(seed), (), name=game.name, stem=stem, seed=seed)
    return Subject(runs, stem, goal, game.module)


def _build(function: Callable[..., World], seed: int) -> World:
    """A function that has a `seed` parameter is given the seed."""
    world = function(seed=seed) if "seed" in inspect.signature(function).parameters else function()
    if not isinstance(world, World):
        raise TypeError(f"it must return a World, but returned {world!r:.80}")
    return world


def _find(name: str, beside: ModuleType | None) -> tuple[ModuleType, Any]:
    match = _NAME.fullmatch(name)
    if match is not None:
        module, attribute = _import(match["module"]), match["attribute"]
    elif beside is not None and name.isidentifier():
        module, attribute = beside, name
    else:
        raise Refusal(f"expected module:function or file.py:function, got {name!r}")
    found = getattr(module, attribute, None)
    if not callable(found):
        raise Refusal(f"{module.__name__} has no function named {attribute}")
    return module, found


def _import(name: str) -> ModuleType:
    """As `python -m` and `python file.py` do, look first in the present folder, or beside the file."""
    file = Path(name).resolve() if name.endswith(".py") else None
    if file is not None and not file.is_file():
        raise Refusal(f"there is no file {name}")
    folder, dotted = (Path.cwd(), name) if file is None else (file.parent, file.stem)
    while file is not None and (folder / "__init__.py").is_file():
        folder, dotted = folder.parent, f"{folder.name}.{dotted}"
    if sys.path[:1] != [str(folder)]:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(dotted)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{dotted}.".startswith(f"{error.name}."):
            raise Refusal(f"there is no module named {dotted}, here or installed") from None
        raise Refusal(f"importing {name} failed:\n{incident_of('error', error).details.rstrip()}") from None
    if file is not None and Path(module.__file__ or "").resolve() != file:
        raise Refusal(f"{name} has the name of another module, {dotted}: rename it")
    return module
