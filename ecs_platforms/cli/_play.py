"""`ecs-platforms play`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from ..headless import Recording
from ..levels import Level
from ..world import World
from ._score import Score
from ._shared import (
    HEADLESS_TICKS,
    Refusal,
    _check_folder,
    drawing,
    level_options,
    open_level,
    overrides_of,
    screenshot_option,
    seed_option,
    step_and_record,
    ticks_option,
)
from ._watch import Watcher, keep_place

if TYPE_CHECKING:
    from ..display import Frame

_POLL_SECONDS = 0.2


@click.command()
@level_options
@ticks_option
@screenshot_option
@seed_option
@click.option(
    "--record",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_folder,
    help="Write a recording, for `replay`.",
)
@click.option("--watch", is_flag=True, help="Reload the level whenever it is saved.")
def play(
    watch: bool, ticks: int | None, screenshot: Path | None, seed: int, record: Path | None, **source: Any
) -> None:
    """Play LEVEL, a Tiled map or an LDtk project, in a window. Backspace rewinds."""
    if watch and record:
        raise Refusal("--watch cannot be combined with --record: a recording is of one level")
    watcher = Watcher(source["level"], partial(open_level, **source)) if watch else None
    level = open_level(**source)
    if record and record.exists() and record.samefile(level.path):
        raise Refusal(f"--record would overwrite the level, {record}")
    with drawing():
        from .. import display

        world, prizes = level._build(seed)
        if not display.has_display() and ticks is None and screenshot is None:
            raise Refusal("there is no display to play on; give --ticks or --screenshot to run headless")
        if watcher and not display.has_display():
            raise Refusal("--watch needs a display to play on")
        recording = Recording(world, level=level.path, options=overrides_of(source))
        try:
            if display.has_display():
                step = partial(recording.record, world) if record else world.step
                _Window(level.path.name, seed, ticks, screenshot, watcher).play(world, prizes, step)
                if record:
                    recording.cut(world)  # it may have ended on a rewind
                return
            click.echo("There is no display, so the level runs headless.")
            ticks = HEADLESS_TICKS if ticks is None else ticks
            for _ in range(ticks if record else 0):
                recording.record(world)
            if screenshot or not record:
                step_and_record(level.build(seed) if record else world, ticks, screenshot)
            if screenshot:
                click.echo(f"Wrote {screenshot.absolute()}")
        finally:  # also after Ctrl-C or a crash
            if record:
                recording.save(record)
                click.echo(f"Wrote {record.absolute()}")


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
        from ..display._screenshots import DEFAULT_SIZE
        from ..display._video import screen, video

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
