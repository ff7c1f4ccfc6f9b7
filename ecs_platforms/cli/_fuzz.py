"""`ecs-platforms fuzz`."""

import json
from pathlib import Path
from typing import Any

import click

from .. import testing
from ._errors import reporting
from ._findings import folder_option, leave, show
from ._games import open_subject
from ._options import json_option, level_options


@click.command()
@level_options
@click.option("--runs", type=click.IntRange(min=1), default=20, metavar="N", help="Play N times (20).")
@click.option("--ticks", type=click.IntRange(min=1), default=600, metavar="N", help="Ticks in a run (600).")
@click.option("--seed", type=int, default=0, help="Seed the inputs and the world.")
@click.option("--allow-falls", is_flag=True, help="The level has pits: do not report falling out of it.")
@click.option("--invariant", metavar="FUNCTION", help="It must be true of the world after every tick.")
@folder_option
@json_option
def fuzz(
    runs: int,
    ticks: int,
    seed: int,
    allow_falls: bool,
    invariant: str | None,
    out: Path,
    as_json: bool,
    **source: Any,
) -> None:
    """Play LEVEL or MODULE:FUNCTION at random, and record broken laws, trapped players and escapes."""
    subject = open_subject(source, seed)
    with reporting(OSError, TypeError, ValueError):
        findings = testing.fuzz(
            subject.source,
            runs=runs,
            ticks=ticks,
            seed=seed,
            allow_falls=allow_falls,
            invariant=subject.function(invariant),
            goal=subject.goal,
        )
        entries = [leave(finding, out) for finding in findings]
    if as_json:
        click.echo(json.dumps({"runs": runs, "ticks": ticks, "seed": seed, "findings": entries}))
    else:
        show(findings, entries)
        click.echo(f"Found {len(findings) or 'nothing'} in {runs} runs of up to {ticks} ticks.")
    if findings:
        raise SystemExit(1)
