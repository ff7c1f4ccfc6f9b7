"""`demo`, `new` and `info`: the commands to begin with."""

import json
import os
import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from .. import demos
from ._options import (
    HEADLESS_TICKS,
    Refusal,
    drawing,
    json_option,
    output_option,
    reporting,
    screenshot_option,
    ticks_option,
)
from ._subject import Subject, subject_command

TEMPLATE = Path(__file__).with_name("template")


@click.command()
@click.argument("name", required=False)
@click.option("--list", "only_list", is_flag=True, help="List the demos.")
@ticks_option
@screenshot_option
def demo(name: str | None, only_list: bool, ticks: int | None, screenshot: Path | None) -> None:
    """Start a demo. Without a display, write a picture of it."""
    if only_list:
        for known in demos.NAMES:
            summary = (demos.load(known).__doc__ or "").partition("\n")[0]
            click.echo(f"{known:<14}{summary}")
        return
    name = name or demos.NAMES[0]
    with reporting(ValueError):
        module = demos.load(name)
    with drawing():
        from .. import display
        from ..display._window import unattended

        world = module.build()
        if display.has_display():
            module.play(world, ticks=ticks, screenshot=screenshot)
            return
        click.echo("There is no display, so the demo runs headless.")
        picture = screenshot or Path(f"ecs-platforms-{name}.png")
        os.environ["SDL_VIDEODRIVER"] = "dummy"  # always there, unlike the one asked for
        with unattended():  # through the demo's own `play`, for its camera and whatever it draws
            module.play(world, ticks=HEADLESS_TICKS if ticks is None else ticks, screenshot=picture)
        click.echo(f"Wrote {picture.absolute()}")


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


@subject_command
@json_option
@output_option("--picture", help="Draw the roles over the level's art, as a PNG.")
def info(subject: Subject, as_json: bool, picture: Path | None) -> None:
    """Show what LEVEL holds, the role given to each part and why, and what looks wrong."""
    level = subject.level
    facts = level.describe()
    if picture:
        with drawing():
            from ..display._overlays import save_roles

            save_roles(level.build(), picture, level._marks())
    if as_json:
        click.echo(json.dumps(facts))
        return
    roles = facts["roles"]
    reasons, unused, warnings = (roles.pop(key) for key in ("reasons", "unused", "warnings"))
    for name, text in _summary(facts, level.neighbors).items():
        click.echo(f"{name:<18}{text or 'none'}")
    _list("Why", [f"{_counted(part)} is {part['role']}: {part['reason']}" for part in reasons])
    _list("No role", [f"{_counted(part)}: {part['reason']}" for part in unused])
    _list("Warnings", warnings)
    if picture:
        click.echo(f"\nWrote {picture.absolute()}")


def _summary(facts: dict[str, Any], neighbors: list[str]) -> dict[str, str]:
    roles = facts["roles"]
    spawn, coins, goals, scale = (roles.pop(key) for key in ("spawn", "coins", "goals", "player_scale"))
    values = roles.pop("values", {})
    roles["coin"] = [f"{coins} in {', '.join(roles['coin'])}"] if coins else []
    roles["goal"] = ["{width} x {height} at {x}, {y} ({source})".format(**goal) for goal in goals]
    if values:
        roles["values"] = [f"{name} ({role or 'none'})" for name, role in values.items()]
    return {
        **({"level": facts["level"], "levels": ", ".join(facts["levels"])} if "level" in facts else {}),
        **({"neighbors": ", ".join(neighbors)} if neighbors else {}),
        "size": "{width} x {height} tiles of {tile_width} x {tile_height} px".format(**facts),
        "tile layers": ", ".join(f"{name} ({count})" for name, count in facts["layers"].items()),
        "objects": str(facts["objects"]),
        **{role.replace("_", " "): ", ".join(names) for role, names in roles.items()},
        "spawn": "{x}, {y} ({source})".format(**spawn),
        "player scale": f"{scale:g}",
    }


def _counted(part: dict[str, Any]) -> str:
    return f"{part['part'] or 'a layer without a name'} ({part['count']})"


def _list(heading: str, lines: list[str]) -> None:
    if lines:
        click.echo("\n  ".join([f"\n{heading}", *lines]))
