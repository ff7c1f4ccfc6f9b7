"""Paint the game's art and lay out its Tiled map: `python art/make.py` rewrites them in demos/assets."""

from random import Random
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from backdrops import HEIGHT, SKY, WIDTH, all_backdrops
from paint import ASSETS, save
from sprites import all_sprites
from tiles import BOTTOM, LEFT, RIGHT, TOP, all_tiles

COLUMNS, ROWS, SHEET_COLUMNS = 100, 20, 8
TILES, SPRITES = all_tiles(), all_sprites()
PARALLAX = {"sky": 0.0, "clouds": 0.08, "peaks": 0.15, "ridge": 0.3, "forest": 0.5}
SHAPES = {
    "rise": "0,16 16,0 16,16",
    "fall": "0,0 16,16 0,16",
    "spikes": "2,10 14,10 14,16 2,16",
    "waves": "0,12 16,12 16,16 0,16",
}
CLASSES = {"plank": "one-way", "ladder": "ladder", "spikes": "hazard", "waves": "hazard"}
COINS = [
    *[(6.5, 15), (8.3, 13.5), (11, 10), (12, 10), (13, 10), (18, 12.5), (19, 11.8), (20, 12.5)],
    *[(27, 15), (28.5, 15), (30, 15), (42.7, 12), (52.5, 11), (53.5, 11), (59, 11)],
    *[(51, 5), (53, 5), (55, 5), (71, 8.2), (76, 8.2), (78, 9), (83, 7), (84.5, 7), (86, 7)],
]

Cells = dict[tuple[int, int], str]


def block(name: str, left: int, right: int, top: int, bottom: int = ROWS) -> Cells:
    return {(column, row): name for column in range(left, right) for row in range(top, bottom)}


def terrain() -> Cells:
    cells: Cells = {}
    for left, right, top in ((0, 1, 11), (1, 24, 16), (9, 15, 15), (10, 14, 14), (33, 44, 16), (81, 96, 8)):
        cells |= block("earth", left, right, top)
    cells |= {(8, 15): "rise", (9, 14): "rise", (14, 14): "fall", (15, 15): "fall"}
    cells |= block("stone", 44, 70, 12) | block("stone", 49, 61, 6, 8) | block("stone", 64, 67, 1, 9)
    edged = {cell: with_edges(cells, *cell) for cell in cells}
    return edged | block("plank", 11, 14, 11, 12) | block("plank", 72, 75, 12, 13)


def with_edges(cells: Cells, column: int, row: int) -> str:
    name, above = cells[column, row], cells.get((column, row - 1))
    if name in SHAPES:
        return name
    if above in SHAPES:
        return f"under {above}"
    around = {TOP: (0, -1), LEFT: (-1, 0), RIGHT: (1, 0), BOTTOM: (0, 1)}
    sides = sum(
        side
        for side, (right, down) in around.items()
        if (column + right, row + down) not in cells and column + right >= 0 and row + down < ROWS
    )
    inner = "soil" if name == "earth" else "brick"
    return f"{name}{sides}" if sides else f"{inner}{Random(column * ROWS + row).randrange(4)}"


def background() -> Cells:
    cells = block("wall", 49, 61, 8, 12) | block("wall", 64, 67, 9, 12) | block("fence", 1, 4, 15, 16)
    cells |= {(column, 9): "window" for column in (53, 58)} | block("fence", 92, 96, 7, 8)
    cells |= block("merlon", 49, 56, 5, 6) | block("merlon", 64, 67, 0, 1)
    for column, top, bottom in ((11, 11, 14), (13, 11, 14), (72, 12, 15), (74, 12, 15)):
        cells |= block("post", column, column + 1, top, bottom)
    return cells


def details(ground: Cells) -> Cells:
    random = Random(2)
    lawns = [cell for cell, name in ground.items() if name in ("earth1", "earth3", "earth5")]
    cells = {
        (column, row - 1): f"tuft{random.randrange(4)}" for column, row in lawns if random.random() < 0.7
    }
    cells |= dict.fromkeys(
        [(45, 13), (49, 8), (52, 7), (57, 13), (60, 8), (64, 2), (66, 5), (68, 13)], "vine"
    )
    return cells | {(65, 3): "window"} | block("spikes", 18, 21, 15, 16) | block("ladder", 61, 62, 6, 12)


def sea() -> Cells:
    cells: Cells = {}
    for left, right, top in ((24, 33, 17), (70, 81, 14), (96, COLUMNS, 14)):
        for depth, name in enumerate(("waves", "water", "deep")):
            cells |= block(name, left, right, top + depth)
    return cells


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

    def __init__(self) -> None:
        self.root = add(
            Element("file"), "map", version=1.8, orientation="orthogonal", width=COLUMNS, height=ROWS
        )
        self.root.attrib.update(tilewidth="16", tileheight="16", backgroundcolor=SKY[0])
        self.root.attrib.update(parallaxoriginx="213", parallaxoriginy="120")
        add(self.root, "tileset", firstgid=1, source="tiles.tsx")
        self.first_ids: dict[str, int] = {}
        self.layers = self.objects = 0
        first = 1 + len(TILES) + -len(TILES) % SHEET_COLUMNS
        for name, frames in SPRITES.items():
            tileset = add(self.root, "tileset", firstgid=first)
            describe_sheet(tileset, name, frames[0].size, len(frames), len(frames))
            self.first_ids[name], first = first, first + len(frames)

    def layer(self, tag: str, name: str, **attributes: object) -> Element:
        self.layers += 1
        self.root.set("nextlayerid", str(self.layers + 1))
        self.latest = add(self.root, tag, id=self.layers, name=name, **attributes)
        return self.latest

    def tiles(self, name: str, cells: Cells) -> None:
        ids = {tile: index + 1 for index, tile in enumerate(TILES)} | {"": 0}
        rows = [",".join(str(ids[cells.get((x, y), "")]) for x in range(COLUMNS)) for y in range(ROWS)]
        data = add(self.layer("layer", name, width=COLUMNS, height=ROWS), "data", encoding="csv")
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
        width, height = SPRITES[name][0].size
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


def write_map() -> None:
    level, ground = Map(), terrain()
    for name, factor in PARALLAX.items():
        layer = level.layer(
            "imagelayer", name.title(), parallaxx=factor, parallaxy=0.5 + factor / 2, repeatx=1
        )
        add(layer, "image", source=f"{name}.png", width=WIDTH, height=HEIGHT)
    level.layer("objectgroup", "Trees")
    for index, (column, row) in enumerate(((2.5, 16), (22, 16), (37, 16), (41.5, 16), (83.5, 8), (94, 8))):
        level.put("tree", column, row, index % 2)
    for index, (column, row) in enumerate(((6.5, 16), (12.5, 14), (17, 16), (39.5, 16), (86, 8))):
        level.put("bush", column, row, index % 2)
    level.tiles("Background", background())
    level.layer("objectgroup", "Machines")
    level.put("lift", 25.5, 16.5, route=level.route(25.5, 16.25, 6, 0), speed=64)
    level.put("lift", 78.5, 13, route=level.route(78.5, 12.75, 0, -4.5), speed=56)
    for column, delay in ((51, 0.7), (56, 0.9)):
        level.put("crusher", column, 9.5, route=level.route(column, 8.5, 0, 2.5), delay=delay)
    door = level.put("door", 65.5, 12, route=level.route(65.5, 10.5, 0, -2.75))
    level.put("switch", 57.5, 6, door=door)
    for column, row in ((34.5, 16), (46.5, 12), (68.5, 12)):
        level.put("lantern", column, row)
    level.put("lighthouse", 89.5, 8)
    level.tiles("Terrain", ground)
    level.tiles("Details", details(ground))
    level.layer("objectgroup", "Things")
    for column, row in COINS:
        level.put("coin", column + 0.5, row + 0.5)
    for column, row in ((39.5, 16), (63, 12), (63, 11)):
        level.put("crate", column, row)
    level.put("hero", 4.5, 16)
    level.tiles("Foreground", sea())
    write(level.root, "game.tmx")


if __name__ == "__main__":
    save("tiles", list(TILES.values()), SHEET_COLUMNS)
    for name, frames in (SPRITES | {name: [picture] for name, picture in all_backdrops().items()}).items():
        save(name, frames)
    write_tileset()
    write_map()
