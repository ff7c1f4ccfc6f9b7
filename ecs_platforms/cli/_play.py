"""`play`: a level or a game in a window, from room to room, and from one saving of a level to the next."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from .. import AABB, Entered, Position, Sprite, World
from ..headless import Recording
from ..levels import LevelError, Rooms
from ..levels._files import files_used
from ..levels._rooms import OneRoom
from ..levels.assembly.placement import Placement
from ..levels.roles.words import COIN, GOAL
from ..world._players import default_player
from ._options import (
    HEADLESS_TICKS,
    Refusal,
    action_option,
    drawing,
    output_option,
    reporting,
    screenshot_option,
    seed_option,
    ticks_option,
)
from ._runs import run_headless
from ._subject import Subject, subject_command

if TYPE_CHECKING:
    from ..display import Frame, Window

ACTION_KEYS = "xcvbnm"  # for a game's own actions, unless its module has `KEYS`
POLL_SECONDS = 0.2

Step = Callable[[], object]


@subject_command
@ticks_option
@screenshot_option
@seed_option
@output_option("--record", help="Write a recording, for `replay`.")
@click.option("--watch", is_flag=True, help="Reload the level whenever it is saved.")
@action_option
def play(
    subject: Subject,
    ticks: int | None,
    screenshot: Path | None,
    seed: int,
    record: Path | None,
    watch: bool,
    actions: tuple[str, ...] | None,
) -> None:
    """Play LEVEL or MODULE:FUNCTION in a window. Backspace rewinds."""
    if watch and subject.is_game:
        raise Refusal("--watch reloads a level's file, and cannot reload a function")
    if watch and record:
        raise Refusal("--watch cannot be combined with --record: a recording is of one level")
    with files_used() as files, drawing():  # a room's files are read only as it is entered
        from .. import display

        reopen = partial(_open_rooms, subject, seed, alone=record is not None)
        rooms = OneWorld(subject.build(seed)) if subject.is_game else reopen()
        windowed = display.has_display()
        if not windowed and ticks is None and screenshot is None:
            raise Refusal("there is no display to play on; give --ticks or --screenshot to run headless")
        if not windowed and watch:
            raise Refusal("--watch needs a display to play on")
        keys = _keys(subject, seed, actions) if windowed else None
        with _recorded(subject, rooms.world, record) as step:
            playing = Playing(rooms, step, Watcher(files, reopen) if watch else None)
            if windowed:
                with display.Window(title=subject.path.name, keys=keys) as window:
                    playing.show(window)
                    window.play(ticks=ticks, screenshot=screenshot)
            else:
                click.echo("There is no display, so it runs headless.")
                twin = partial(rooms.level.build if isinstance(rooms, Rooms) else subject.build, seed)
                playing.run_headless(HEADLESS_TICKS if ticks is None else ticks, screenshot, twin)


def _open_rooms(subject: Subject, seed: int, alone: bool) -> Rooms:
    """Open the level with those around it, and say what looks wrong."""
    path, options = subject.path, subject.options
    with reporting(LevelError):
        try:
            rooms = (OneRoom if alone else Rooms)(path, seed=seed, **options)
        except LevelError as error:
            rooms = OneRoom(path, seed=seed, **options)
            click.echo(f"Warning: only {rooms.name} can be played: {error}", err=True)
        if alone and rooms.level.neighbors:
            click.echo(f"A recording is of one level, so the player keeps to {rooms.name}.", err=True)
        if (
            "level" not in options
            and rooms.name != (first := rooms.names[0])
            and path.suffix.lower() != ".ldtkl"
        ):
            click.echo(f"{first} is empty, so this is {rooms.name}. --level chooses another.", err=True)
        for warning in rooms._warnings():
            click.echo(f"Warning: {warning}", err=True)
    return rooms


def _keys(subject: Subject, seed: int, actions: tuple[str, ...] | None) -> Any:
    keys = getattr(subject.module, "KEYS", None)
    if keys is None or actions is not None:
        keys = dict(zip(subject.actions(actions, seed), ACTION_KEYS, strict=False))
        for action, key in keys.items():
            click.echo(f"{key.upper()}: {action}")
    return keys


@contextmanager
def _recorded(subject: Subject, world: World, path: Path | None) -> Iterator[Step | None]:
    """With a `path`, yield what records a tick. They are written there, after Ctrl-C or a crash too."""
    if path is None:
        yield None
        return
    recording = Recording(world, level=None if subject.is_game else subject.path, options=subject.options)
    try:
        yield partial(recording.record, world)
        recording.cut(world)  # it may have ended on a rewind
    finally:
        recording.save(path)
        click.echo(f"Wrote {path.absolute()}")


@dataclass
class OneWorld:
    """A game, with as much of `Rooms` as playing needs."""

    world: World
    name: str = ""
    _pickups: dict[int, str] = field(default_factory=dict)

    @property
    def player(self) -> int | None:
        return default_player(self.world)

    def step(self) -> None:
        self.world.step()


class Playing:
    """With `step`, the player keeps to one room."""

    def __init__(self, rooms: Rooms | OneWorld, step: Step | None, watcher: "Watcher | None") -> None:
        self._rooms, self._step, self._watcher = rooms, step, watcher
        self._scores: dict[World, Score] = {}
        self._next_poll = 0.0

    def run_headless(self, ticks: int, screenshot: Path | None, twin: Callable[[], World]) -> None:
        for _ in range(ticks):
            self._tick()
        if screenshot:
            is_film = screenshot.suffix.lower() == ".gif"  # which does its own stepping
            run_headless(twin() if is_film else self._rooms.world, ticks if is_film else 0, screenshot)
            click.echo(f"Wrote {screenshot.absolute()}")

    def show(self, window: "Window") -> None:
        """Show the room that the player is in."""
        rooms, world = self._rooms, self._rooms.world
        score = self._scores[world] = self._scores.get(world) or Score(world, rooms._pickups)

        def step() -> None:
            score.step(self._tick)
            if rooms.world is not world:
                self.show(window)

        def on_frame(frame: "Frame") -> None:
            if text := score.text():
                frame.write(text, 12, 12, color="gold")
            if self._watcher is not None and self._watcher.problem:
                frame.write("Not reloaded: the terminal says why", 12, 36, color="tomato")
            if self._reload():
                self.show(window)

        window.show(world, player=rooms.player, rewind=True, step=step, on_frame=on_frame)

    def _tick(self) -> None:
        name = self._rooms.name
        (self._step or self._rooms.step)()
        if self._rooms.name != name:
            click.echo(f"Entered {self._rooms.name}")

    def _reload(self) -> bool:
        if self._watcher is None or not isinstance(self._rooms, Rooms) or monotonic() < self._next_poll:
            return False
        self._next_poll = monotonic() + POLL_SECONDS
        if (rooms := self._watcher.poll(self._rooms)) is not None:
            self._rooms, self._scores = rooms, {}
        return rooms is not None


class Watcher:
    """Loads a level again when it is saved. `files` are those that loading has used, and it may gain more."""

    def __init__(self, files: set[Path], load: Callable[[], Rooms]) -> None:
        self.problem = ""
        self._files, self._load = files, load
        self._loaded = self._seen = self._stamps()

    def poll(self, old: Rooms) -> Rooms | None:
        """Return the new rooms once their files have changed, have stopped changing, and can be used."""
        before, self._seen = self._seen, self._stamps()
        self._loaded = self._seen | self._loaded  # a file's first stamp is no change
        if self._seen != before or self._seen == self._loaded:
            return None
        self._loaded = self._seen
        try:
            new = self._load()
            _keep_place(old, new)
        except (Refusal, LevelError) as error:
            self.problem = str(error)
            click.echo(f"Not reloaded: {error}", err=True)
            return None
        self.problem = ""
        click.echo(f"Reloaded {new.level.path}")
        return new

    def _stamps(self) -> dict[Path, tuple[int, int] | None]:
        stamps: dict[Path, tuple[int, int] | None] = dict.fromkeys(self._files)
        for file in stamps:
            with suppress(OSError, ValueError):
                status = file.stat()
                stamps[file] = status.st_mtime_ns, status.st_size
        return stamps


def _keep_place(old: Rooms, new: Rooms) -> None:
    """Take the new player to the old one's room, and to its place if that is free."""
    if old.name != new.name and old.name in new.names:
        new.enter(old.name)
    was, place = old.world.get(old.player, Position), new.world.get(new.player, Position)
    box, x, y = new.world.get(new.player, AABB), round(was.x), round(was.y)
    if Placement(new.world.tiles, (int(box.width), int(box.height))).has_room(x, y):
        place.x, place.y = x, y


class Score:
    """Collects coins in the picture alone. A recording replays without handlers, so a tick sees them all."""

    def __init__(self, world: World, pickups: Mapping[int, str]) -> None:
        self._world, self._pickups = world, pickups
        # Each coin, and whether the level shows it.
        self._coins = {coin: world.get(coin, Sprite).visible for coin in pickups if pickups[coin] == COIN}
        self._touched: dict[int, int] = {}  # the tick, so that a rewind can take it back
        world.on(Entered, self._touch)

    def step(self, step: Step) -> None:
        self._show_taken_coins(True)
        step()
        self._show_taken_coins(False)

    def text(self) -> str:
        """Catch up with any rewind, and return what to tell the player."""
        self._show_taken_coins(True)
        self._touched = {one: tick for one, tick in self._touched.items() if tick <= self._world.tick}
        self._show_taken_coins(False)
        coins = f"Coins {len(self._touched.keys() & self._coins)}/{len(self._coins)}" if self._coins else ""
        return f"{coins}  {'Goal!' if self._at_goal() else ''}".strip()

    def _at_goal(self) -> bool:
        return any(self._pickups[one] == GOAL for one in self._touched)

    def _touch(self, event: Entered) -> None:
        if self._pickups.get(event.entity) == GOAL and not self._at_goal():
            click.echo(f"Reached the goal at tick {event.tick}.")
        if event.entity in self._pickups:
            self._touched.setdefault(event.entity, event.tick)

    def _show_taken_coins(self, shown: bool) -> None:
        for coin in self._touched.keys() & self._coins:
            self._world.get(coin, Sprite).visible = shown and self._coins[coin]
