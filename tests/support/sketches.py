"""Levels of 16 px cells, drawn as text."""

import json

from maps import csv, tag
from PIL import Image

COLORS = [(200, 0, 0), (0, 200, 0), (0, 0, 200), (200, 200, 0)]
FLOOR = {5: "1111111111"}


def sheet(path, count=4):
    image = Image.new("RGB", (16 * count, 16))
    for index, color in enumerate(COLORS[:count]):
        image.paste(color, (16 * index, 0, 16 * index + 16, 16))
    image.save(path)


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    pairs = {name: one if isinstance(one, tuple) else (kinds[type(one)], one) for name, one in values.items()}
    return tag("properties", "".join(tag("property", name=n, type=k, value=v) for n, (k, v) in pairs.items()))


def digits(rows, width=10, height=6):
    lines = [rows.get(row, "").ljust(width, ".") for row in range(height)]
    return [int(mark.replace(".", "0")) for line in lines for mark in line]


def cells(name, rows, inside="", width=10, height=6, **more):
    return tag(
        "layer", inside + csv(*digits(rows, width, height)), name=name, width=width, height=height, **more
    )


def box(column, row, columns=1, rows=1, inside="", **more):
    place = {
        "x": 16 * column,
        "y": 16 * (row + ("gid" in more) * rows),
        "width": 16 * columns,
        "height": 16 * rows,
    }
    return tag("object", inside, **place | more)


def things(name, *inside, **more):
    return tag("objectgroup", "".join(inside), name=name, **more)


def write_map(path, *layers, tiles="", image="art.png", width=10, height=6, count=4):
    if not (path.parent / "art.png").exists():
        sheet(path.parent / "art.png")
    size = {"tilewidth": 16, "tileheight": 16}
    source = tag("image", source=image, width=16 * count, height=16)
    art = tag("tileset", source + tiles, firstgid=1, name="art", tilecount=count, columns=count, **size)
    path.write_text(
        tag("map", art + "".join(layers), width=width, height=height, backgroundcolor="#000", **size)
    )
    return path


def entity(name, column, row, columns=1, rows=1, **more):
    place = {"px": [16 * column, 16 * row], "width": 16 * columns, "height": 16 * rows, "__pivot": [0, 0]}
    return {"__identifier": name, "iid": f"{name}{column}", **place, **more}


def room(name, x, y, rows, *entities, **more):
    size = {"__cWid": 10, "__cHei": 6, "__gridSize": 16}
    layers = [
        {
            "__identifier": "Things",
            "__type": "Entities",
            "layerDefUid": 1,
            **size,
            "entityInstances": entities,
        },
        {"__identifier": "Map", "__type": "IntGrid", "layerDefUid": 2, **size, "intGridCsv": digits(rows)},
    ]
    place = {"worldX": x, "worldY": y, "pxWid": 160, "pxHei": 96}
    return {"identifier": name, "iid": f"iid-{name}", **place, "layerInstances": layers, **more}


def write_project(path, *rooms, values=("wall", "ladder", "spikes", "Water"), layout="Free", **defs):
    grid = {"uid": 2, "intGridValues": [{"value": n, "identifier": one} for n, one in enumerate(values, 1)]}
    defs = {"layers": [{"uid": 1}, grid], **defs}
    path.write_text(
        json.dumps({"jsonVersion": "1.5.3", "worldLayout": layout, "defs": defs, "levels": rooms})
    )
    return path


def pixel(drawn, x, y):
    """Return a color of a world, or of a renderer that is kept from frame to frame."""
    import pygame

    from ecs_platforms.display import RenderSystem

    surface = pygame.Surface((160, 96), 0, 32)
    (drawn if isinstance(drawn, RenderSystem) else RenderSystem(drawn)).draw(surface)
    return tuple(surface.get_at((x, y)))[:3]
