"""`ecs-platforms solve`."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from .. import World
from ..headless import Recording, Solution, _solver
from ..headless._recording import steer
from ..headless._trace import each_tick
from ._errors import Refusal, drawing, reporting
from ._options import json_option, level_options, open_level, overrides_of, read_point
from ._outputs import check_apart, output_option


@click.command()
@level_options
@click.option("--to", metavar="X,Y", callback=read_point, help="Go to this pixel, not to the level's goal.")
@output_option("--out", help="The recording to write (LEVEL-route.json).")
@output_option("--picture", help="Draw the route in a .png or a .gif.")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    default=_solver.BUDGET,
    metavar="N",
    help=f"Give up after simulating N ticks ({_solver.BUDGET:,}).",
)
@json_option
def solve(
    to: tuple[float, float] | None,
    out: Path | None,
    picture: Path | None,
    budget: int,
    as_json: bool,
    **source: Any,
) -> None:
    """Search for a route to the goal of LEVEL, and record it."""
    level = open_level(**source)
    target = to or level.goal
    if target is None:
        raise Refusal(f"{level.path} has no goal: say where to go with --to X,Y")
    out = out or Path(f"{level.path.stem}-route.json")
    if picture and picture.suffix.lower() not in (".png", ".gif"):
        raise Refusal(f"--picture must end in .png or .gif, got {str(picture)!r}")
    check_apart(level.path, out=out, picture=picture)
    with reporting(OSError, ValueError):
        solution = _search(level.build(), target, budget)
        if solution.solved:
            options = overrides_of(source)
            recording = Recording(level.build(), solution.controls, level=level.path, options=options)
            recording.save(out)
        else:
            picture = picture or Path(f"{level.path.stem}-explored.png")
    if picture and solution.solved and picture.suffix.lower() == ".gif":
        _film(level.build(), recording, picture)
    elif picture:
        with drawing():
            from ..display.pictures.routes import save_route

            explored = [] if solution.solved else solution.explored
            save_route(level.build(), picture, target, solution.trail, explored)
    _report(solution, out if solution.solved else None, picture, as_json)
    if not solution.solved:
        raise SystemExit(1)


def _search(world: World, target: Sequence[float], budget: int) -> Solution:
    hidden = not sys.stderr.isatty()
    with click.progressbar(
        length=budget, label="Budget spent", show_eta=False, hidden=hidden, file=sys.stderr
    ) as bar:
        return _solver.solve(world, target, budget=budget, progress=lambda steps: bar.update(steps - bar.pos))


def _film(world: World, recording: Recording, path: Path) -> None:
    route = recording.controls

    def press(tick: int) -> None:
        if tick < len(route):
            steer(world, recording.player, route[tick])

    with drawing(), each_tick(world, press):
        from ..display import save_animation

        save_animation(world, path, ticks=len(route), player=recording.player)


def _report(solution: Solution, out: Path | None, picture: Path | None, as_json: bool) -> None:
    if as_json:
        facts = {
            "solved": solution.solved,
            "ticks": len(solution.controls) if solution.solved else None,
            "outcome": solution.outcome,
            "steps": solution.steps,
            "recording": out and str(out),
            "picture": picture and str(picture),
        }
        click.echo(json.dumps(facts))
    elif solution.solved:
        click.echo(f"Found a route of {len(solution.controls):,} ticks.")
        click.echo("\n".join(f"Wrote {path}" for path in (out, picture) if path))
    else:
        advice = " Try a larger --budget." if solution.outcome == "out of budget" else ""
        click.echo(f"{_solver.describe_failure(solution)}{advice}\n{picture} shows where it could get to.")
