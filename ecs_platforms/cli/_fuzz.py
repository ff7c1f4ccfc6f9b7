"""`ecs-platforms fuzz`."""

import json
from pathlib import Path
from typing import Any

import click

from ..headless import Recording
from ..testing._fuzzing import explore
from ._errors import reporting
from ._options import json_option, level_options, open_level, overrides_of


@click.command()
@level_options
@click.option("--runs", type=click.IntRange(min=1), default=20, metavar="N", help="Play N times (20).")
@click.option("--ticks", type=click.IntRange(min=1), default=600, metavar="N", help="Ticks in a run (600).")
@click.option("--seed", type=int, default=0, help="Seed the inputs and the world.")
@click.option("--allow-falls", is_flag=True, help="The level has pits: do not report falling out of it.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="findings",
    help="The folder for recordings (findings).",
)
@json_option
def fuzz(
    runs: int, ticks: int, seed: int, allow_falls: bool, out: Path, as_json: bool, **source: Any
) -> None:
    """Play LEVEL with random inputs, and record broken laws, stuck players and escapes."""
    level = open_level(**source)
    found = []
    with reporting(OSError, ValueError):
        for finding in explore(lambda: level.build(seed), runs, ticks, seed, allow_falls):
            recording = Recording(
                level.build(seed), finding.controls, level=level.path, options=overrides_of(source)
            )
            out.mkdir(parents=True, exist_ok=True)
            # Named by its outcome, so that another finding never replaces it.
            path = out / f"{level.path.stem}-{finding.kind}-{recording._ticks[-1].digest}.json"
            recording.save(path)
            found.append(
                {"kind": finding.kind, "tick": len(recording), "message": finding.message, "file": str(path)}
            )
            if not as_json:
                click.echo(f"{finding.kind}: {finding.message}\n  {path}")
    if as_json:
        click.echo(json.dumps({"runs": runs, "ticks": ticks, "seed": seed, "findings": found}))
    else:
        click.echo(f"Found {len(found) or 'nothing'} in {runs} runs of up to {ticks} ticks.")
    if found:
        raise SystemExit(1)
