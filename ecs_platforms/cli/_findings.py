"""Writing findings to a folder, and telling of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..testing import Finding
from ..testing._exploring.playthroughs import FOLDER

folder_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=FOLDER,
    help=f"The folder for recordings ({FOLDER}).",
)


def leave(finding: Finding, folder: Path, gif: bool = False) -> dict[str, Any]:
    """Write its recording, and return its entry in a JSON report."""
    path = finding._leave(folder)
    if gif:
        finding.save(path.with_suffix(".gif"))
    return {
        "kind": finding.kind,
        "tick": len(finding.controls),
        "message": finding.message,
        "file": str(path),
    }


def show(findings: Sequence[Finding], entries: Sequence[dict[str, Any]]) -> None:
    for finding, entry in zip(findings, entries, strict=True):
        click.echo(finding._told(Path(entry["file"])))
