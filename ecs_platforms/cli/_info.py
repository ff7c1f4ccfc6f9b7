"""`ecs-platforms info`."""

import json
from pathlib import Path
from typing import Any

import click

from ._errors import drawing
from ._options import json_option, level_options, open_level
from ._outputs import check_apart, output_option


@click.command()
@level_options
@json_option
@output_option("--picture", help="Draw the roles over the level's art, as a PNG.")
def info(as_json: bool, picture: Path | None, **source: Any) -> None:
    """Show what LEVEL holds, the role given to each part and why, and what looks wrong."""
    check_apart(source["level"], picture=picture)
    level = open_level(**source)
    facts = level.describe()
    if picture:
        with drawing():
            from ..display.pictures.overlays import save_roles

            save_roles(level.build(), picture, level._marks())
    if as_json:
        click.echo(json.dumps(facts))
        return
    roles = facts["roles"]
    reasons, unused, doubts = (roles.pop(key) for key in ("reasons", "unused", "warnings"))
    for name, text in _summary(facts, level.neighbors).items():
        click.echo(f"{name:<18}{text or 'none'}")
    _list("Why", [f"{_counted(part)} is {part['role']}: {part['reason']}" for part in reasons])
    _list("No role", [f"{_counted(part)}: {part['reason']}" for part in unused])
    _list("Warnings", doubts)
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
