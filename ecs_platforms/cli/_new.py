"""`ecs-platforms new`."""

import os
import shlex
from contextlib import ExitStack
from pathlib import Path

import click

from ._errors import Refusal, reporting

TEMPLATE = Path(__file__).with_name("template")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def new(folder: Path) -> None:
    """Write a small game into DIR, with a level and tests. No file is ever overwritten."""
    with reporting(OSError, ValueError):
        sources = sorted(path for path in TEMPLATE.iterdir() if path.is_file())
        taken = [source.name for source in sources if os.path.lexists(folder / source.name)]
        if taken:
            raise Refusal(f"{folder} already has {', '.join(taken)}, so nothing was written")
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as undo:  # half a game would block the next try
            for source in sources:
                with (folder / source.name).open("xb") as file:
                    undo.callback((folder / source.name).unlink)
                    file.write(source.read_bytes())
            undo.pop_all()
    quoted = f'"{folder}"' if os.name == "nt" else shlex.quote(str(folder))
    click.echo(f"Wrote {', '.join(source.name for source in sources)}. Next:\n")
    click.echo(f"    cd {quoted}\n    python game.py\n    python -m pytest")
