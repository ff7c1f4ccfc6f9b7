"""`ecs-platforms play`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from ..headless import Recording
from ..levels import Level
from ..world import World
from ._errors import Refusal, drawing
from ._options import level_options, open_level, overrides_of, screenshot_option, seed_option, ticks_option
from ._outputs import check_apart, output_option
from ._score import Score
from ._stepping import HEADLESS_TICKS, run_headless
from ._watch import Watcher, keep_place

if TYPE_CHECKING:
    from ..display import Frame

_POLL_SECONDS = 0.2


@click.command()
@level_options
@ticks_option
@screenshot_option
@seed_option
@output_option("--record", help="Write a recording, for `replay`.")
@click.option("--watch", is_flag=True, help="Reload the level whenever it is saved.")
def play(
    watch: bool, ticks: int | None, screenshot: Path | None, seed: int, record: Path | None, **source: Any
) -> None:
    """Play LEVEL, a Tiled map or an LDtk project, in a window. Backspace rewinds."""
    if watch and record:
        raise Refusal("--watch cannot be combined with --record: a recording is of one level")
    check_apart(source["level"], screenshot=screenshot, record=record)
    watcher = Watcher(source["level"], partial(open_level, **source)) if watch else None
    level = open_level(**source)
    with drawing():
        from .. import display

        windowed = display.has_display()
        if not windowed and ticks is None and screenshot is None:
            raise Refusal("there is no display to play on; give --ticks or --screenshot to run headless")
        if not windowed and watch:
            raise Refusal("--watch needs a display to play on")
        world, prizes = level._build(seed)
        with _recorded(world, record, level.path, overrides_of(source)) as step:
            if windowed:
                _Window(level.path.name, seed, ticks, screenshot, watcher).play(world, prizes, step)
                return
            click.echo("There is no display, so the level runs headless.")
            ticks = HEADLESS_TICKS if ticks is None else ticks
            if record or not screenshot:
                for _ in range(ticks):
                    step()
            if screenshot:  # of a twin, because an animation does its own stepping
                run_headless(level.build(seed), ticks, screenshot)
                click.echo(f"Wrote {screenshot.absolute()}")


@contextmanager
def _recorded(
    world: World, path: Path | None, level: Path, options: dict[str, Any]
) -> Iterator[Callable[[], object]]:
    """Yield what runs a tick. With a `path`, the ticks are written there, after Ctrl-C or a crash too."""
    if path is None:
        yield world.step
        return
    recording = Recording(world, level=level, options=options)
    try:
        yield partial(recording.record, world)
        recording.cut(world)  # it may have ended on a rewind
    finally:
        recording.save(path)
        click.echo(f"Wrote {path.absolute()}")


@dataclass
class _Window:
    """Plays a world and, when watching, each one that replaces it."""

    title: str
    seed: int
    ticks: int | None
    screenshot: Path | None
    watcher: Watcher | None
    _next_poll: float = 0.0
    _reloaded: Level | None = None

    def play(self, world: World, prizes: dict[int, str], step: Callable[[], object]) -> None:
        from .. import display
        from ..display._arguments import DEFAULT_SIZE
        from ..display.window.video import screen, video

        size: tuple[int, int] = DEFAULT_SIZE
        with video():  # so that the window stays open between worlds
            while True:
                score = Score(world, prizes)
                display.run(
                    world,
                    title=self.title,
                    size=size,
                    ticks=self.ticks,
                    screenshot=self.screenshot,
                    rewind=True,
                    step=partial(score.step, step),
                    on_frame=partial(self._on_frame, score),
                )
                level, self._reloaded = self._reloaded, None
                if level is None:
                    return
                self.ticks = None if self.ticks is None else max(0, self.ticks - world.tick)
                old, (world, prizes) = world, level._build(self.seed)
                keep_place(old, world)
                step, size = world.step, screen().size
                click.echo(f"Reloaded {level.path}")

    def _on_frame(self, score: Score, frame: "Frame") -> None:
        if text := score.text():
            frame.write(text, 12, 12, color="gold")
        if self.watcher is None or self._reloaded:
            return
        if self.watcher.problem:
            frame.write("Not reloaded: the terminal says why", 12, 36, color="tomato")
        if monotonic() >= self._next_poll:
            self._next_poll = monotonic() + _POLL_SECONDS
            self._reloaded = self.watcher.poll()
            if self._reloaded:
                frame.quit()
