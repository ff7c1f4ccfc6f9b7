"""Small Tiled maps, written as the tests need them."""

import base64
import struct

SHEET = '<image source="ground.png" width="102" height="68"/>'
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def tag(element, inside="", /, **attributes):
    listed = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{element}{listed}>{inside}</{element}>"


def tileset(inside="", image=SHEET, **more):
    usual = {"firstgid": 1, "name": "art", "tilewidth": 32, "tileheight": 32, "margin": 1, "spacing": 2}
    return tag("tileset", image + inside, **usual | {"tilecount": 6, "columns": 3} | more)


def csv(*cells):
    return tag("data", ",".join(map(str, cells)), encoding="csv")


def packed(cells, method, pack):
    text = base64.b64encode(pack(struct.pack(f"<{len(cells)}I", *cells))).decode()
    return tag("data", text, encoding="base64", compression=method)


def layer(data, **more):
    return tag("layer", data, **{"name": "Ground", "width": 4, "height": 2} | more)


def objects(*inside, name="Things", **more):
    return tag("objectgroup", "".join(inside), name=name, **more)


def tmx(*inside, **more):
    usual = {"version": "1.10", "orientation": "orthogonal", "width": 4, "height": 2}
    return tag("map", "".join(inside), **usual | {"tilewidth": 32, "tileheight": 32} | more)
