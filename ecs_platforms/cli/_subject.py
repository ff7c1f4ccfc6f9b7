"""What a command works on: a level's file, or a game that the user names as `module:function`.

Nothing but such a name makes a command import code.
"""

import importlib
import inspect
import re
import sys
from collections.abc import Callable
from functools import cached_property, partial, wraps
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from ..levels import Level, LevelError, load_level
from ..search.actions import Actions
from ..search.driver import verdict_on
from ..search.game import Builder
from ..world import World
from ..world._players import players_of
from ._options import Refusal, check_outputs, read_point, reporting

_NAME = re.compile(r"(?P<module>.+\.py|\w+(\.\w+)*):(?P<attribute>(?!\d)\w+)")
_LAYER_ROLES = ("solid", "one-way", "ladder", "hazard", "coin", "goal", "moving-platform")


class Subject:
    """`options` are those of `load_level`. A game takes none, but for a `goal` in a command that searches."""

    def __init__(self, path: Path, options: dict[str, Any]) -> None:
        self.path, self.options = path, options
        self.is_game = _NAME.fullmatch(str(path)) is not None and not path.exists()
        self.module: ModuleType | None = None  # a game's, once it has been built

    @cached_property
    def level(self) -> Level:
        with reporting(LevelError):
            return load_level(self.path, **self.options)

    @cached_property
    def seeded(self) -> Callable[[int], World]:
        """The function that returns a new world for a seed."""
        if not self.is_game:
            return self.level.build
        for option in self.options:
            raise Refusal(
                f"--{option.replace('_', '-')} is for a level's file, and {self.path} is a function"
            )
        self.module, function = _find(str(self.path), None)
        return partial(_build, function)

    def build(self, seed: int = 0) -> World:
        seeded = self.seeded
        if not self.is_game:
            return seeded(seed)
        try:
            return seeded(seed)
        except Exception as error:
            raise Refusal(f"{self.path} failed:\n{verdict_on(error).details.rstrip()}") from None

    def for_search(self, seed: int = 0) -> tuple[Builder, Any]:
        """Return its builder and its goal. For a game, `--goal` names a function or a class of event."""
        if not self.is_game:
            build = partial(self.level.build, seed)
            return Builder(build, self.path.stem, level=self.path, options=self.options), self.level.goal
        goal, *more = self.options.pop("goal", [None])
        if more:
            raise Refusal("a game has one --goal, which names a function")
        self.build(seed)  # so that a fault in it gets a plain message
        assert self.module is not None
        stem = self.module.__name__.rpartition(".")[2]
        flags = ("--game", str(self.path), *(("--seed", str(seed)) if seed else ()))
        return Builder(partial(self.seeded, seed), stem, flags), self.find(goal)

    def find(self, name: str | None) -> Any:
        """Return `module:function`, or what has a bare name in the game's own module."""
        return None if name is None else _find(name, self.module)[1]

    def actions(self, given: tuple[str, ...] | None, seed: int = 0) -> tuple[str, ...]:
        """Return those given, or else those that a game shows at its start."""
        if given is not None or not self.is_game:
            return given or ()
        world = self.build(seed)
        with reporting(ValueError):
            return Actions.learnt_from(world, players_of(world)).check()


def _read_spawn(context: click.Context, option: click.Parameter, text: str | None) -> object:
    return read_point(context, option, text) if text and "," in text else text


def _option(name: str, help: str, **settings: Any) -> click.Option:
    return click.Option(name.split(), help=help, **settings)


_names = partial(_option, metavar="NAME", multiple=True)
_flag = partial(_option, is_flag=True, default=None)
_NAMING = "Name a {} layer, object, value or tile:ID, in place of the guess; +NAME adds to it."
_LEVEL_OPTIONS = (
    _option("--level level_name", "Choose a level of an LDtk project or a Tiled world.", metavar="NAME"),
    *(_names(f"--{role}", _NAMING.format(role)) for role in _LAYER_ROLES),
    _names("--decoration", "Name what has no role, whatever the guess."),
    _flag("--materials", "Have water, ice, mud and springs act as they are named."),
    _flag("--top-down", "See the level from above, with no gravity."),
    _option("--spawn", "Put the player's feet here, or at this object.", metavar="X,Y", callback=_read_spawn),
    _option("--player-scale", "Multiply the player's size and speeds.", metavar="N", type=float),
)


def subject_command(command: Callable[..., None]) -> click.Command:
    """Make a command that takes LEVEL and the options of a level, and gets them as a `Subject`."""

    @click.command(params=[click.Argument(["level"], type=click.Path(path_type=Path)), *_LEVEL_OPTIONS])
    @wraps(command)
    def with_subject(level: Path, **arguments: Any) -> None:
        check_outputs(level)
        given = {str(option.name): arguments.pop(str(option.name)) for option in _LEVEL_OPTIONS}
        given["level"] = given.pop("level_name")
        options = {name: value for name, value in given.items() if value not in (None, ())}
        command(Subject(level, options), **arguments)

    return with_subject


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
        raise Refusal(f"importing {name} failed:\n{verdict_on(error).details.rstrip()}") from None
    if file is not None and Path(module.__file__ or "").resolve() != file:
        raise Refusal(f"{name} has the name of another module, {dotted}: rename it")
    return module
