"""`solve`, `explore` and `fuzz`: the commands that search."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..search import exploring, fuzzing, solving
from ..search.game import Builder
from ..search.moves import route_of
from ..search.replays import FOLDER, Replay
from ..search.results import Exploration, Finding
from ..search.solving import Solution
from ..search.tree import MEMORY
from ..world._players import Input, find_player
from ._options import (
    Refusal,
    action_option,
    cluster_at,
    drawing,
    json_option,
    output_option,
    read_point,
    reporting,
    scheduler_option,
)
from ._subject import Subject, subject_command

folder_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=FOLDER,
    help=f"The folder for recordings ({FOLDER}).",
)
lost_option = click.option(
    "--lost", metavar="FUNCTION", help="It is true of the world when the game is over."
)
invariant_option = click.option(
    "--invariant", metavar="FUNCTION", help="It must be true of the world after every tick."
)


@subject_command
@click.option("--to", metavar="X,Y", callback=read_point, help="Go to this pixel, not to the level's goal.")
@output_option("--out", help="The recording to write (LEVEL-route.json).")
@output_option("--picture", help="Draw the route in a .png or a .gif.")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Give up after N ticks ({solving.BUDGET:,}; with a --goal function, {exploring.LONGEST:,}).",
)
@json_option
@action_option
def solve(
    subject: Subject,
    to: tuple[float, float] | None,
    out: Path | None,
    picture: Path | None,
    budget: int | None,
    as_json: bool,
    actions: tuple[str, ...] | None,
) -> None:
    """Search for a route to the goal of LEVEL, or of the game that MODULE:FUNCTION builds, and record it.

    For a game, --goal names a function of the world, or a class of event.
    """
    build, goal = subject.for_search()
    if (goal := to or goal) is None:
        how = ", or name a function with --goal" if subject.is_game else ""
        raise Refusal(f"{subject.path} has no goal: say where to go with --to X,Y{how}")
    if picture and picture.suffix.lower() not in (".png", ".gif"):
        raise Refusal(f"--picture must end in .png or .gif, got {str(picture)!r}")
    with reporting(OSError, TypeError, ValueError):
        world = build()
        player = find_player(world)
        if callable(goal):
            solution, draw = _explored(build, goal, budget, actions)
        else:
            with exploring.progress_bar(True, budget := budget or solving.BUDGET) as progress:
                solution = solving.solve(world, goal, budget=budget, progress=progress, actions=actions)
            draw = partial(_draw_route, build, goal, solution)
        replay = Replay(build, (player,), route_of((Input.of(one),) for one in solution.controls))
        if solution.solved:
            replay.recording().save(out := out or Path(f"{build.stem}-route.json"))
        else:
            out, picture = None, picture or Path(f"{build.stem}-explored.png")
    if picture:
        with drawing():
            (replay.save if solution.solved and picture.suffix.lower() == ".gif" else draw)(picture)
    if as_json:
        facts = {"outcome": solution.outcome, "steps": solution.steps, "recording": out, "picture": picture}
        click.echo(json.dumps(_win(solution) | facts, default=str))
    elif solution.solved:
        click.echo(f"Found a route of {len(solution.controls):,} ticks.")
        click.echo("\n".join(f"Wrote {path}" for path in (out, picture) if path))
    else:
        advice = " Try a larger --budget." if solution.outcome == "out of budget" else ""
        click.echo(f"{solution._why_not()}{advice}\n{picture} shows where it could get to.")
    if not solution.solved:
        raise SystemExit(1)


def _explored(
    build: Builder, goal: Any, budget: int | None, actions: tuple[str, ...] | None
) -> tuple[Solution, Callable[[Path], None]]:
    result = exploring.explore(build, goal=goal, actions=actions, budget=budget, thorough=False, laws=False)
    for finding in result.findings:
        click.echo(f"Warning: {finding}", err=True)
    solution = Solution("solved" if result.solved else "out of budget", result.ticks, result.controls, [], [])
    return solution, result.draw


def _draw_route(build: Builder, goal: Sequence[float], solution: Solution, path: Path) -> None:
    from ..display._overlays import save_route

    save_route(build(), path, goal, solution.trail, [] if solution.solved else solution.explored)


@subject_command
@click.option("--to", metavar="X,Y", callback=read_point, help="The goal is to get to this pixel.")
@invariant_option
@lost_option
@click.option("--key", metavar="FUNCTION", help="States for which it returns equal values count as one.")
@click.option("--player", "players", type=int, multiple=True, metavar="ID", help="Steer it. Repeatable.")
@action_option
@click.option("--seed", type=int, default=0, help="Seed the search and the world.")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Search for N ticks ({exploring.BUDGET:,}, or until a win up to {exploring.LONGEST:,}).",
)
@click.option(
    "--escape",
    type=click.IntRange(min=0),
    default=exploring.ESCAPE,
    metavar="N",
    help=f"Give up on a trap after N fruitless ticks ({exploring.ESCAPE:,}).",
)
@click.option("--memory", type=float, default=MEMORY, metavar="MB", help=f"For states ({MEMORY}).")
@click.option("--workers", type=click.IntRange(min=0), metavar="N", help="Search from N seeds at once.")
@scheduler_option
@folder_option
@output_option("--picture", help="Draw what it saw in a .png (OUT/NAME-explored.png).")
@click.option("--gif", is_flag=True, help="Write an animation beside each recording.")
@json_option
def explore(
    subject: Subject,
    to: tuple[float, float] | None,
    players: tuple[int, ...],
    scheduler: str | None,
    out: Path,
    picture: Path | None,
    gif: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Search LEVEL, or the game that MODULE:FUNCTION builds, for a win, faults and traps.

    For a game, --goal names a function of the world, or a class of event.
    """
    build, goal = subject.for_search(options["seed"])
    options |= {name: subject.find(options[name]) for name in ("invariant", "lost", "key")}
    if picture and picture.suffix.lower() != ".png":
        raise Refusal(f"--picture must end in .png, got {str(picture)!r}")
    with reporting(ImportError, OSError, TypeError, ValueError):
        out.mkdir(parents=True, exist_ok=True)  # before the search, which a bad name would waste
        with cluster_at(scheduler) as executor:
            result = exploring.explore(
                build, goal=to or goal, players=players or None, executor=executor, **options
            )
    picture = picture or out / f"{build.stem}-explored.png"
    with drawing():
        win = _save(result._replay, out, "win", gif) if result.solved else None
        saved = [(one, _save(one._replay, out, one.kind, gif)) for one in result.findings]
        result.draw(picture)
    if as_json:
        facts = {
            "steps": result.ticks,
            "states": result.states,
            "unreached": result.unreached,
            "actions": result.actions,
        }
        files = {"recording": win, "picture": picture, "findings": _entries(saved)}
        click.echo(json.dumps(_win(result) | facts | files, default=str))
    else:
        click.echo(result._summary())
        if win:
            click.echo(f"  {result._replay.how_to_watch(win)}")
        _show(saved)
        click.echo(f"{picture} shows where it got to.")
    if result._failed():
        raise SystemExit(1)


@subject_command
@click.option("--runs", type=click.IntRange(min=1), default=20, metavar="N", help="Play N times (20).")
@click.option("--ticks", type=click.IntRange(min=1), default=600, metavar="N", help="Ticks in a run (600).")
@click.option("--seed", type=int, default=0, help="Seed the inputs and the world.")
@click.option("--allow-falls", is_flag=True, help="The level has pits: do not report falling out of it.")
@invariant_option
@lost_option
@action_option
@folder_option
@json_option
def fuzz(
    subject: Subject, runs: int, ticks: int, seed: int, out: Path, as_json: bool, **options: Any
) -> None:
    """Play LEVEL or MODULE:FUNCTION at random, and record broken laws, trapped players and escapes."""
    build, goal = subject.for_search(seed)
    options |= {name: subject.find(options[name]) for name in ("invariant", "lost")}
    with reporting(OSError, TypeError, ValueError):
        findings = fuzzing.fuzz(build, runs=runs, ticks=ticks, seed=seed, goal=goal, **options)
        saved = [(one, one._replay.save_in(out, one.kind)) for one in findings]
    if as_json:
        click.echo(json.dumps({"runs": runs, "ticks": ticks, "seed": seed, "findings": _entries(saved)}))
    else:
        _show(saved)
        click.echo(f"Found {len(findings) or 'nothing'} in {runs} runs of up to {ticks} ticks.")
    if findings:
        raise SystemExit(1)


def _save(replay: Replay, folder: Path, kind: str, gif: bool) -> Path:
    path = replay.save_in(folder, kind)
    if gif:
        replay.save(path.with_suffix(".gif"))
    return path


def _win(result: Solution | Exploration) -> dict[str, object]:
    return {"solved": result.solved, "ticks": len(result.controls) if result.solved else None}


def _entries(saved: list[tuple[Finding, Path]]) -> list[dict[str, object]]:
    return [
        {"kind": one.kind, "tick": len(one.controls), "message": one.message, "file": str(path)}
        for one, path in saved
    ]


def _show(saved: list[tuple[Finding, Path]]) -> None:
    for finding, path in saved:
        click.echo(f"{finding}\n  {finding._replay.how_to_watch(path)}")
