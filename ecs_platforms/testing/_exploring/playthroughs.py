"""A run from a game's start, which can be played again, recorded and filmed."""

import os
import shlex
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...components.controls import Controls
from ...headless import Recording
from ...headless._recording import kinds_of, reborn, steer
from ...search.moves import Route, controls_of, length
from ...world import World
from ...world._world import internals
from .actions import is_loose

FOLDER = "findings"


@dataclass(frozen=True)
class Source:
    """Where runs begin."""

    build: Callable[[], World]
    players: tuple[int, ...]
    level: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # that the level was loaded with
    name: str | None = None  # as the command line knows `build`
    stem: str | None = None  # of the files that are left
    seed: int = 0  # that the command line built the game with

    def __call__(self) -> World:
        return self.build()

    def controls(self, route: Route, player: int) -> list[Controls]:
        if player not in self.players:
            raise ValueError(f"entity {player!r} is not one of the players, {self.players}")
        return controls_of(route, self.players.index(player))

    def recording(self, route: Route, crashes: bool = False) -> Recording:
        """With `crashes`, the last tick may raise. A replay of the recording then meets the same error."""
        world = self.build()
        recording = Recording(world, players=self.players, level=self.level, options=self.options)
        ticks = self._ticks(route)
        for controls in ticks[: len(ticks) - crashes]:
            recording.record(world, controls)
        if crashes and ticks:
            with suppress(Exception):
                recording.record(world, ticks[-1])
        return recording

    def save(self, route: Route, path: str | os.PathLike[str], crashes: bool = False) -> None:
        if Path(path).suffix.lower() == ".gif":
            self._film(route, path, max(length(route) - crashes, 0))
        else:
            self.recording(route, crashes).save(path)

    def leave(self, route: Route, kind: str, folder: str | os.PathLike[str], crashes: bool = False) -> Path:
        """Write a recording that is named by how it goes, so that another run never replaces it."""
        recording = self.recording(route, crashes)
        digest = next((step.digest for step in reversed(recording._steps) if step.digest), "start")
        stem = self.stem or (
            self.level.stem if self.level else (name_of(self.build) or "game").split(":")[-1]
        )
        path = Path(folder) / f"{stem}-{kind}-{digest}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        recording.save(path)
        return path

    def command(self, path: Path) -> str:
        """Return the command that shows a recording."""
        name = None if self.level else self.name or name_of(self.build) or "MODULE:FUNCTION"
        game = ["--game", name] if name else []
        seed = ["--seed", str(self.seed)] if self.seed else []
        return shlex.join(["ecs-platforms", "replay", str(path), *game, *seed, "--window"])

    def _ticks(self, route: Route) -> list[tuple[Controls, ...]]:
        return list(zip(*(self.controls(route, player) for player in self.players), strict=True))

    def _film(self, route: Route, path: str | os.PathLike[str], ticks: int) -> None:
        from ...display.pictures.screenshots import save_replay

        world, coming = self.build(), iter(self._ticks(route))
        players, first_new = self.players, internals(world).context.ids.coming
        kinds = kinds_of(world, players)

        def step() -> None:
            nonlocal players
            players = reborn(world, players, kinds, first_new)
            for player, controls in zip(players, next(coming), strict=True):
                steer(world, player, controls)
            world.step()

        save_replay(world, path, self.players[0], ticks, step)


def name_of(build: object) -> str | None:
    """Return `module:function`, or `file.py:function`, if the command line could find it by that."""
    module, name = sys.modules.get(getattr(build, "__module__", "")), getattr(build, "__qualname__", "")
    if module is None or getattr(module, name, None) is not build:
        return None
    packaged = (Path(getattr(module, "__file__", None) or ".").parent / "__init__.py").exists()
    if module.__name__ != "__main__" and (packaged or not is_loose(module.__name__)):
        return f"{module.__name__}:{name}"
    if getattr(module, "__file__", None) is None:
        return None
    file = Path(str(module.__file__)).absolute()
    return f"{file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file}:{name}"
