"""`ecs-platforms solve`."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from .. import Character, World
from ..headless import Solution, _solver
from ..search.moves import input_of, route_of
from ..testing._exploring import api
from ..testing._exploring.playthroughs import Source
from ..world._players import find_player
from ._errors import Refusal, drawing, reporting
from ._games import open_subject
from ._options import json_option, level_options, read_point
from ._outputs import check_apart, output_option


@click.command()
@level_options
@click.option("--to", metavar="X,Y", callback=read_point, help="Go to this pixel, not to the level's goal.")
@output_option("--out", help="The recording to write (LEVEL-route.json).")
@output_option("--picture", help="Draw the route in a .png or a .gif.")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Give up after simulating N ticks ({_solver.BUDGET:,}; with a --goal function, {api.BUDGET:,}).",
)
@json_option
def solve(
    to: tuple[float, float] | None,
    out: Path | None,
    picture: Path | None,
    budget: int | None,
    as_json: bool,
    **source: Any,
) -> None:
    """Search for a route to the goal of LEVEL, or of the game that MODULE:FUNCTION builds, and record it.

    For a game, --goal names a function of the world, or a class of event.
    """
    subject = open_subject(source)
    target = to or subject.goal
    if target is None:
        how = "" if subject.module is None else ", or name a function with --goal"
        raise Refusal(f"{source['level']} has no goal: say where to go with --to X,Y{how}")
    out = out or Path(f"{subject.stem}-route.json")
    if picture and picture.suffix.lower() not in (".png", ".gif"):
        raise Refusal(f"--picture must end in .png or .gif, got {str(picture)!r}")
    check_apart(source["level"], out=out, picture=picture)
    with reporting(OSError, TypeError, ValueError):
        world = subject.source.build()
        runs = replace(subject.source, players=(find_player(world),))
        if callable(target) or not world.has(runs.players[0], Character):
            solution, draw = _explore(runs, target, budget)
        else:
            solution = _search(world, runs.players[0], target, budget or _solver.BUDGET)
            draw = partial(_draw, runs, target, solution)
        route = route_of((input_of(controls),) for controls in solution.controls)
        if solution.solved:
            runs.recording(route).save(out)
        else:
            picture = picture or Path(f"{subject.stem}-explored.png")
    if picture:
        with drawing():
            if solution.solved and picture.suffix.lower() == ".gif":
                runs.save(route, picture)
            else:
                draw(picture)
    _report(solution, out if solution.solved else None, picture, as_json)
    if not solution.solved:
        raise SystemExit(1)


def _search(world: World, player: int, target: Sequence[float], budget: int) -> Solution:
    hidden = not sys.stderr.isatty()
    with click.progressbar(
        length=budget, label="Budget spent", show_eta=False, hidden=hidden, file=sys.stderr
    ) as bar:
        return _solver.solve(
            world, target, player=player, budget=budget, progress=lambda steps: bar.update(steps - bar.pos)
        )


def _explore(runs: Source, goal: Any, budget: int | None) -> tuple[Solution, Callable[[Path], None]]:
    result = api.explore(runs, goal=goal, budget=budget or api.BUDGET, thorough=False, laws=False)
    for finding in result.findings:
        click.echo(f"Warning: {finding}", err=True)
    solution = Solution("solved" if result.solved else "out of budget", result.ticks, result.controls, [], [])
    return solution, result.draw


def _draw(runs: Source, target: Sequence[float], solution: Solution, path: Path) -> None:
    from ..display.pictures.overlays import save_route

    save_route(runs.build(), path, target, solution.trail, [] if solution.solved else solution.explored)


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
