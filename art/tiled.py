"""Writing the tileset, and Tiled maps that use it."""

from random import Random
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from backdrops import HEIGHT, SKY, WIDTH
from paint import ASSETS
from pygame import Surface
from sprites import all_sprites
from tiles import BOTTOM, LEFT, RIGHT, TOP, all_tiles

SHEET_COLUMNS = 8
TILES, SPRITES = all_tiles(), all_sprites()
SHAPES = {
    "rise": "0,16 16,0 16,16",
    "fall": "0,0 16,16 0,16",
    "spikes": "2,10 14,10 14,16 2,16",
    "waves": "0,12 16,12 16,16 0,16",
}
CLASSES = {"plank": "one-way", "ladder": "ladder", "spikes": "hazard", "waves": "hazard"}

Cells = dict[tuple[int, int], str]


def with_edges(cells: Cells, rows: int) -> Cells:
    """Choose the tile of earth or stone that suits each cell's neighbors."""
    return {cell: _edged(cells, *cell, rows) for cell in cells}


def _edged(cells: Cells, column: int, row: int, rows: int) -> str:
    name, above = cells[column, row], cells.get((column, row - 1))
    if name in SHAPES:
        return name
    if above in SHAPES:
        return f"under {above}"
    around = {TOP: (0, -1), LEFT: (-1, 0), RIGHT: (1, 0), BOTTOM: (0, 1)}
    sides = sum(
        side
        for side, (right, down) in around.items()
        if (column + right, row + down) not in cells and column + right >= 0 and row + down < rows
    )
    if name == "earth":
        sides &= ~BOTTOM  # it has no underside
    inner = "soil" if name == "earth" else "brick"
    return f"{name}{sides}" if sides else f"{inner}{Random(column * rows + row).randrange(4)}"


def add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def describe_sheet(tileset: Element, name: str, size: tuple[int, int], count: int, columns: int) -> None:
    stated = {
        "name": name,
        "tilewidth": size[0],
        "tileheight": size[1],
        "tilecount": count,
        "columns": columns,
    }
    tileset.attrib.update({key: str(value) for key, value in stated.items()})
    add(
        tileset, "image", source=f"{name}.png", width=size[0] * columns, height=size[1] * -(-count // columns)
    )


def write(root: Element, name: str) -> None:
    ElementTree.indent(root, " ")
    (ASSETS / name).write_bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n")


def write_tileset() -> None:
    root = Element("tileset", version="1.8")
    describe_sheet(root, "tiles", (16, 16), len(TILES), SHEET_COLUMNS)
    for index, name in enumerate(TILES):
        if name in SHAPES or name in CLASSES:
            tile = add(root, "tile", id=index, **({"type": CLASSES[name]} if name in CLASSES else {}))
            if name in SHAPES:
                add(add(add(tile, "objectgroup"), "object", id=1, x=0, y=0), "polygon", points=SHAPES[name])
    write(root, "tiles.tsx")


class Map:
    """Builds the TMX file from back to front. Places are in tiles."""

    def __init__(self, columns: int, rows: int, sprites: dict[str, list[Surface]] = SPRITES) -> None:
        self.columns, self.rows, self.sprites = columns, rows, sprites
        self.root = add(
            Element("file"), "map", version=1.8, orientation="orthogonal", width=columns, height=rows
        )
        self.root.attrib.update(tilewidth="16", tileheight="16", backgroundcolor=SKY[0])
        self.root.attrib.update(parallaxoriginx="213", parallaxoriginy="120")
        add(self.root, "tileset", firstgid=1, source="tiles.tsx")
        self.first_ids: dict[str, int] = {}
        self.layers = self.objects = 0
        first = 1 + len(TILES) + -len(TILES) % SHEET_COLUMNS
        for name, frames in sprites.items():
            tileset = add(self.root, "tileset", firstgid=first)
            describe_sheet(tileset, name, frames[0].size, len(frames), len(frames))
            self.first_ids[name], first = first, first + len(frames)

    def layer(self, tag: str, name: str, **attributes: object) -> Element:
        self.layers += 1
        self.root.set("nextlayerid", str(self.layers + 1))
        self.latest = add(self.root, tag, id=self.layers, name=name, **attributes)
        return self.latest

    def backdrop(self, name: str, **attributes: object) -> None:
        layer = self.layer("imagelayer", name.title(), **attributes)
        add(layer, "image", source=f"{name}.png", width=WIDTH, height=HEIGHT)

    def tiles(self, name: str, cells: Cells) -> None:
        ids = {tile: index + 1 for index, tile in enumerate(TILES)} | {"": 0}
        rows = [
            ",".join(str(ids[cells.get((x, y), "")]) for x in range(self.columns)) for y in range(self.rows)
        ]
        data = add(self.layer("layer", name, width=self.columns, height=self.rows), "data", encoding="csv")
        data.text = "\n" + ",\n".join(rows) + "\n"

    def place(self, column: float, row: float, **attributes: object) -> Element:
        self.objects += 1
        self.root.set("nextobjectid", str(self.objects + 1))
        return add(
            self.latest, "object", id=self.objects, x=round(column * 16), y=round(row * 16), **attributes
        )

    def put(
        self, name: str, column: float, row: float, frame: int = 0, **properties: float | Element
    ) -> Element:
        """Stand a sprite with its bottom center on a point."""
        width, height = self.sprites[name][0].size
        gid = self.first_ids[name] + frame
        thing = self.place(column - width / 32, row, type=name, gid=gid, width=width, height=height)
        listed = add(thing, "properties") if properties else thing
        for key, value in properties.items():
            if isinstance(value, Element):
                add(listed, "property", name=key, type="object", value=value.get("id"))
            else:
                add(listed, "property", name=key, type="float", value=value)
        return thing

    def route(self, column: float, row: float, right: float, down: float) -> Element:
        line = self.place(column, row, type="route")
        add(line, "polyline", points=f"0,0 {right * 16:g},{down * 16:g}")
        return line

    def write(self, name: str) -> None:
        write(self.root, name)
