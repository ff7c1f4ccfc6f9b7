"""`run`, `replay` and `sweep`: the commands that play without a person."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from .. import AABB, Contacts, Event, Position, World
from .._engine.core.checks import is_ours
from .._engine.state.forms import form_of
from ..headless import Recording, run_batch, trace
from ..headless._tables import TableFormat
from ..headless._trials import PARAMETERS, game_trial, trial_of
from ..levels import load_level
from ..world._players import default_player
from ..world._snapshots import listed
from ..world._world import internals
from ._options import (
    Refusal,
    action_option,
    cluster_at,
    drawing,
    json_option,
    output_option,
    reporting,
    scheduler_option,
    screenshot_option,
    seed_option,
)
from ._subject import Subject, subject_command


@subject_command
@click.option("--ticks", type=click.IntRange(min=0), default=600, metavar="N", help="Run N ticks (600).")
@screenshot_option
@output_option("--trace", "trace_file", help="Write positions and events to a .csv or .jsonl file.")
@output_option("--trails", help="Write a PNG of the paths over the level.")
@seed_option
@json_option
def run(
    subject: Subject,
    ticks: int,
    screenshot: Path | None,
    trace_file: Path | None,
    trails: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Simulate LEVEL or MODULE:FUNCTION without a window, and report how it ends."""
    with reporting(OSError, ValueError), ExitStack() as outputs:
        world = subject.build(seed)
        player = default_player(world)
        if trails:
            outputs.enter_context(_drawing_trails(world, trails))
        if trace_file:
            outputs.enter_context(trace(world, trace_file))
        events = run_headless(world, ticks, screenshot)
    _report(world, player, events, as_json)


@contextmanager
def _drawing_trails(world: World, path: Path) -> Iterator[None]:
    with drawing():
        from ..display._overlays import Trails

        trails = Trails(world)
        trails.note()
        world.add_system(trails.note)
        yield
        trails.save(path)


def run_headless(world: World, ticks: int, screenshot: Path | None) -> Counter[str]:
    """Step the world, write the screenshot if one is wanted, and count the events."""
    if screenshot and screenshot.suffix.lower() == ".gif":
        with drawing():
            from ..display import save_animation

            return _count_by_name(save_animation(world, screenshot, ticks=ticks))
    events = _count_by_name(event for _ in range(ticks) for event in world.step())
    if screenshot:
        with drawing():
            from ..display import save_picture

            save_picture(world, screenshot)
    return events


def _count_by_name(events: Iterable[Event]) -> Counter[str]:
    return Counter(type(event).__name__ for event in events)


def _report(world: World, player: int | None, events: Counter[str], as_json: bool, **more: object) -> None:
    """A game may have no player, or may have lost it."""
    state = None
    if player is not None and world.has(player, AABB):
        place, box = world.get(player, Position), world.get(player, AABB)
        grounded = world.has(player, Contacts) and world.get(player, Contacts).bottom
        state = {"x": place.x, "y": place.y, "width": box.width, "height": box.height, "grounded": grounded}
    if as_json:
        facts = {"ticks": world.tick, "digest": world.digest(), "events": events, "player": state}
        click.echo(json.dumps(facts | more))
        return
    click.echo(f"ticks   {world.tick}\ndigest  {world.digest()}")
    click.echo(f"events  {', '.join(f'{name} {count}' for name, count in events.items()) or 'none'}")
    if state is not None:
        click.echo(f"player  {state['x']:.0f}, {state['y']:.0f}, {'grounded' if grounded else 'in the air'}")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--game", metavar="MODULE:FUNCTION", help="Replay it under the rules of the game that this builds."
)
@click.option("--seed", type=int, default=0, help="Build that game with this seed.")
@click.option("--window", is_flag=True, help="Watch it. Backspace rewinds.")
@json_option
def replay(file: Path, game: str | None, seed: int, window: bool, as_json: bool) -> None:
    """Run the recording in FILE again, and report the first tick at which it differs."""
    with reporting(OSError, ValueError):
        recording = Recording.load(file)
        world = _start_of(recording, game, seed)
        if not game and not (world.has(recording.player, AABB) and world.has(recording.player, Contacts)):
            raise Refusal(f"{file}: its player, entity {recording.player}, is not a body")
    events: Counter[str] = Counter()
    differs_at: int | None = None
    compared_at: int | None = None
    furthest = 0

    def step() -> None:
        nonlocal differs_at, compared_at, furthest
        happened, same = recording._play(world)
        if recording._done > furthest:  # else it was counted before a rewind
            furthest = recording._done
            events.update(_count_by_name(happened))
        if not same and differs_at is None:
            differs_at = world.tick
        if recording.differences and compared_at is None:
            compared_at = world.tick

    if window:
        with drawing():
            from .. import display
            from ..display._bindings import MAX_PLAYERS

            if not display.has_display():
                raise Refusal("there is no display to watch on; leave out --window to run headless")
            _add_art(world, recording)
            display.run(
                world,
                players=recording.players[:MAX_PLAYERS],
                title=file.name,
                ticks=len(recording),
                rewind=True,
                step=step,
            )
    else:
        with reporting(ValueError):
            for _ in range(len(recording)):
                step()
    _report(world, recording.player, events, as_json, differs_at=differs_at)
    if differs_at is not None:
        click.echo(f"The replay first differs from the recording at tick {differs_at}.", err=True)
        if recording.differences:
            click.echo(f"At tick {compared_at}, the replay's value comes first:", err=True)
            click.echo(listed(recording.differences), err=True)
        raise SystemExit(1)


def _start_of(recording: Recording, game: str | None, seed: int) -> World:
    """Return a recording's first state: given a game's name, in a world that has its systems and handlers."""
    if game is None:
        try:
            return recording.build()
        except ValueError as error:
            raise Refusal(
                f"{error}\nIf it is of your own game, name that with --game MODULE:FUNCTION."
            ) from None
    subject = Subject(Path(game), {})
    if not subject.is_game:
        raise Refusal(f"expected module:function or file.py:function, got {game!r}")
    world = subject.build(seed)
    parts = internals(world)
    named = [one for one in vars(subject.module).values() if isinstance(one, type)]
    present = dict.fromkeys(kind for components in parts.context.entities.values() for kind in components)
    classes = [one for one in (*present, *named) if not is_ours(one)]
    with reporting(TypeError):
        start = recording.build(components=[one for one in classes if form_of(one).storable])
        parts.history.restore(internals(start).history.state(), own_map=True)
    return world


def _add_art(world: World, recording: Recording) -> None:
    if recording.level is not None:
        try:
            world.scenery = load_level(recording.level, **recording.options).build().scenery
        except (OSError, TypeError, ValueError) as error:
            click.echo(f"Drawing plain tiles, without the level's art: {error}", err=True)


def _read_seeds(context: click.Context, option: click.Parameter, text: str) -> range:
    try:
        seeds = range(*map(int, text.split(":", 1)))
    except ValueError:
        seeds = range(0)
    if not seeds:
        raise click.BadParameter(f"expected a count such as 10, or a range such as 10:20, got {text!r}")
    return seeds


def _read_grid(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
    grid = {}
    for text in texts:
        name, _, listed = text.partition("=")
        if name not in PARAMETERS:
            raise click.BadParameter(f"there is no parameter {name!r}; choose from {', '.join(PARAMETERS)}")
        if name in grid:
            raise click.BadParameter(f"{name} is given twice")
        try:
            grid[name] = [_read_value(value) for value in listed.split(",")]
        except ValueError:
            raise click.BadParameter(f"expected {name}=A,B,... in numbers, true, false or null") from None
    return grid


def _read_value(text: str) -> float | None:
    word = text.strip().lower()
    if word in ("true", "false", "null") or word.isdecimal():
        value: float | None = json.loads(word)
        return value
    return float(word)


@subject_command
@click.option("--seeds", default="10", metavar="N|A:B", callback=_read_seeds, help="Seeds from 0 or A (10).")
@click.option(
    "--set",
    "grid",
    multiple=True,
    metavar="NAME=A,B",
    callback=_read_grid,
    help="Try each value. Repeatable.",
)
@click.option("--ticks", type=click.IntRange(min=0), default=600, metavar="N", help="Ticks a run (600).")
@output_option("--out", help="Write, or resume, a .csv or .jsonl table.")
@click.option("--workers", type=click.IntRange(min=0), metavar="N", help="Use N processes (one a core).")
@scheduler_option
@action_option
def sweep(
    subject: Subject,
    seeds: range,
    grid: dict[str, Any],
    ticks: int,
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    actions: tuple[str, ...] | None,
) -> None:
    """Play LEVEL or MODULE:FUNCTION with random controls, for many seeds and settings, into one table."""
    if scheduler and workers is not None:
        raise Refusal("give either --scheduler or --workers, not both")
    try:
        with reporting(ImportError, OSError, ValueError):
            if subject.is_game:
                trial = game_trial(subject.seeded, ticks, subject.actions(actions))
            else:
                trial = trial_of(subject.build(), ticks)
            with cluster_at(scheduler) as executor:
                rows = run_batch(trial, seeds=seeds, grid=grid, executor=executor, workers=workers, out=out)
    except KeyboardInterrupt:
        click.echo(f"Stopped. The same command resumes from {out}." if out else "Stopped.", err=True)
        raise SystemExit(130) from None
    if out is None:
        table, columns = TableFormat("table.csv"), list(rows[0])
        click.echo(table.header(columns) + b"".join(table.line(columns, row) for row in rows), nl=False)
    errors = [row["error"] for row in rows if row["error"]]
    click.echo(f"{len(rows)} runs, {len(errors)} failed" + (f", in {out}" if out else ""), err=True)
    if errors:
        click.echo(f"The first error: {errors[0]}", err=True)
        raise SystemExit(1)
