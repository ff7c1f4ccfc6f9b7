"""The `ecs-platforms` command."""

import io
import sys

import click

from .. import COMPILED, __version__
from ._demo import demo
from ._errors import plain_warnings
from ._explore import explore
from ._fuzz import fuzz
from ._info import info
from ._new import new
from ._play import play
from ._replay import replay
from ._run import run
from ._solve import solve
from ._sweep import sweep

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
