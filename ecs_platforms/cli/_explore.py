"""`ecs-platforms explore`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from ..headless._workers import dask_executor
from ..testing import Exploration
from ..testing._exploring import api
from ._errors import Refusal, drawing, reporting
from ._findings import folder_option, leave, show
from ._games import open_subject
from ._options import json_option, level_options, read_point
from ._outputs import check_apart, output_option


@click.command()
@level_options
@click.option("--to", metavar="X,Y", callback=read_point, help="The goal is to get to this pixel.")
@click.option("--invariant", metavar="FUNCTION", help="It must be true of the world after every tick.")
@click.option("--lost", metavar="FUNCTION", help="It is true of the world when the game is over.")
@click.option("--key", metavar="FUNCTION", help="States for which it returns equal values count as one.")
@click.option("--player", "players", type=int, multiple=True, metavar="ID", help="Steer it. Repeatable.")
@click.option("--action", "actions", multiple=True, metavar="NAME", help="Try this action. Repeatable.")
@click.option("--seed", type=int, default=0, help="Seed the search and the world.")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    default=api.BUDGET,
    metavar="N",
    help=f"Search for N ticks ({api.BUDGET:,}).",
)
@click.option(
    "--escape",
    type=click.IntRange(min=0),
    default=api.ESCAPE,
    metavar="N",
    help=f"Report a soft lock after N fruitless ticks ({api.ESCAPE:,}).",
)
@click.option("--memory", type=float, default=api.MEMORY, metavar="MB", help=f"For states ({api.MEMORY}).")
@click.option("--workers", type=click.IntRange(min=0), metavar="N", help="Use N processes, or N Dask tasks.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@folder_option
@output_option("--picture", help="Draw what it saw in a .png (OUT/NAME-explored.png).")
@click.option("--gif", is_flag=True, help="Write an animation beside each recording.")
@json_option
def explore(
    to: tuple[float, float] | None,
    invariant: str | None,
    lost: str | None,
    key: str | None,
    players: tuple[int, ...],
    actions: tuple[str, ...],
    seed: int,
    budget: int,
    escape: int,
    memory: float,
    workers: int | None,
    scheduler: str | None,
    out: Path,
    picture: Path | None,
    gif: bool,
    as_json: bool,
    **source: Any,
) -> None:
    """Search LEVEL, or the game that MODULE:FUNCTION builds, for a win, faults and traps.

    For a game, --goal names a function of the world, or a class of event.
    """
    subject = open_subject(source, seed)
    if picture and picture.suffix.lower() != ".png":
        raise Refusal(f"--picture must end in .png, got {str(picture)!r}")
    check_apart(source["level"], picture=picture)
    with reporting(ImportError, OSError, TypeError, ValueError):
        out.mkdir(parents=True, exist_ok=True)  # before the search, which a bad name would waste
        with dask_executor(scheduler) if scheduler else nullcontext() as executor:
            result = api.explore(
                subject.source,
                goal=to or subject.goal,
                invariant=subject.function(invariant),
                lost=subject.function(lost),
                key=subject.function(key),
                players=players or None,
                actions=actions or None,
                seed=seed,
                budget=budget,
                escape=escape,
                memory=memory,
                workers=workers,
                executor=executor,
            )
    picture = picture or out / f"{subject.stem}-explored.png"
    with drawing():
        win = result._source.leave(result._route, "win", out) if result.solved else None
        if win and gif:
            result.save(win.with_suffix(".gif"))
        files = [leave(finding, out, gif) for finding in result.findings]
        result.draw(picture)
    if as_json:
        click.echo(
            json.dumps(
                {**_facts(result), "recording": win and str(win), "picture": str(picture), "findings": files}
            )
        )
    else:
        click.echo(result._summary())
        if win:
            click.echo(f"  Watch it with: {result._source.command(win)}")
        show(result.findings, files)
        if result.unreached:
            click.echo(f"Never reached: entities {', '.join(map(str, result.unreached[:20]))}.")
        click.echo(f"{picture} shows where it got to.")
    if result.findings or (result._has_goal and not result.solved):
        raise SystemExit(1)


def _facts(result: Exploration) -> dict[str, object]:
    return {
        "solved": result.solved,
        "ticks": len(result.controls) if result.solved else None,
        "steps": result.ticks,
        "states": result.states,
        "unreached": result.unreached,
    }
