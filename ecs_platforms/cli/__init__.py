"""The `ecs-platforms` command."""

import io
import sys

import click

from .. import COMPILED, __version__
from ._basics import demo, info, new
from ._options import plain_warnings
from ._play import play
from ._runs import replay, run, sweep
from ._searches import explore, fuzz, solve

__all__ = ["main"]

_BUILD = (
    "compiled)"
    if COMPILED
    else "interpreted)\nFor full speed, install it with a C compiler present, without -e."
)


@click.group(
    commands=[demo, new, play, replay, solve, explore, fuzz, run, sweep, info],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message=f"ecs-platforms %(version)s ({_BUILD}")
@click.pass_context
def main(context: click.Context) -> None:
    """Play, run and inspect 2D platform levels."""
    context.with_resource(plain_warnings())
    if isinstance(sys.stdout, io.TextIOWrapper):  # a level's names may be outside the console's code page
        sys.stdout.reconfigure(errors="backslashreplace")
