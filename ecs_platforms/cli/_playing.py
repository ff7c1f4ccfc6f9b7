"""Playing in a window: from room to room, and from one saving of the level to the next."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic

import click

from .. import World
from ..display import Frame, Window
from ..levels import LevelError, Rooms
from ._score import Score
from ._watch import Watcher, keep_place

_POLL_SECONDS = 0.2


class Game:
    """With `step`, the player keeps to one room."""

    def __init__(
        self, rooms: Rooms, step: Callable[[], object] | None, watcher: Watcher[Rooms] | None
    ) -> None:
        self._rooms, self._step, self._watcher = rooms, step, watcher
        self._scores: dict[World, Score] = {}
        self._next_poll = 0.0

    def play(self, title: str, ticks: int | None, screenshot: Path | None) -> None:
        with Window(title=title) as self._window:
            self._show()
            self._window.play(ticks=ticks, screenshot=screenshot)

    def _show(self) -> None:
        rooms, world = self._rooms, self._rooms.world
        if world not in self._scores:
            self._scores[world] = Score(world, rooms._prizes)
        step, on_frame = (
            partial(self._tick, self._scores[world]),
            partial(self._on_frame, self._scores[world]),
        )
        self._window.show(world, player=rooms.player, rewind=True, step=step, on_frame=on_frame)

    def _tick(self, score: Score) -> None:
        world = self._rooms.world
        score.step(self._step or self._rooms.step)
        if self._rooms.world is not world:
            click.echo(f"Entered {self._rooms.name}")
            self._show()

    def _on_frame(self, score: Score, frame: Frame) -> None:
        if text := score.text():
            frame.write(text, 12, 12, color="gold")
        if self._watcher is None:
            return
        if self._watcher.problem:
            frame.write("Not reloaded: the terminal says why", 12, 36, color="tomato")
        if monotonic() >= self._next_poll:
            self._next_poll = monotonic() + _POLL_SECONDS
            if reloaded := self._watcher.poll():
                try:
                    self._replace(reloaded)
                except LevelError as error:  # a room is read only as it is entered
                    self._watcher.refuse(str(error))

    def _replace(self, rooms: Rooms) -> None:
        if self._rooms.name != rooms.name and self._rooms.name in rooms.names:
            rooms.enter(self._rooms.name)
        keep_place(self._rooms.world, rooms.world)
        self._rooms, self._scores = rooms, {}
        click.echo(f"Reloaded {rooms.level.path}")
        self._show()
