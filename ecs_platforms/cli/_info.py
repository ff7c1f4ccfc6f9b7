"""`ecs-platforms info`."""

import json
from typing import Any

import click

from ._options import json_option, level_options, open_level


@click.command()
@level_options
@json_option
def info(as_json: bool, **source: Any) -> None:
    """Show what LEVEL holds, and the role given to each part."""
    facts = open_level(**source).describe()
    if as_json:
        click.echo(json.dumps(facts))
        return
    roles = facts["roles"]
    spawn, coins, goals, scale = (roles.pop(key) for key in ("spawn", "coins", "goals", "player_scale"))
    values = roles.pop("values", {})
    roles["coin"] = [f"{coins} in {', '.join(roles['coin'])}"] if coins else []
    roles["goal"] = ["{width} x {height} at {x}, {y} ({source})".format(**goal) for goal in goals]
    if values:
        roles["values"] = [f"{name} ({role or 'none'})" for name, role in values.items()]
    lines = {
        **({"level": facts["level"], "levels": ", ".join(facts["levels"])} if "level" in facts else {}),
        "size": "{width} x {height} tiles of {tile_width} x {tile_height} px".format(**facts),
        "tile layers": ", ".join(f"{name} ({count})" for name, count in facts["layers"].items()),
        "objects": str(facts["objects"]),
        **{role.replace("_", " "): ", ".join(names) for role, names in roles.items()},
        "spawn": "{x}, {y} ({source})".format(**spawn),
        "player scale": f"{scale:g}",
    }
    for name, text in lines.items():
        click.echo(f"{name:<18}{text or 'none'}")
