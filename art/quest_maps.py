"""Turning the sketches of Three Lights into Tiled maps."""

import json
from random import Random

from paint import ASSETS
from quest_sketches import GROTTO, KEEP, MEADOW, SIGNS
from quest_sprites import NIGHT, quest_sprites
from tiled import SPRITES, Cells, Map, add, with_edges

ROWS = 20
GROUND = {"#": "earth", "%": "stone", "/": "rise", "\\": "fall"}
FITTINGS = {"-": "plank", "^": "spikes"}
PLANTS = {"T": "tree", "t": "bush", "*": "crystal"}
STANDING = {"P": "hero", "L": "lantern", "G": "lighthouse", "c": "crate", "S": "spring", "D": "door"}
STANDING |= {"s": "slime", "u": "hedgehog", "K": "king"}
FLOATING = {"o": "coin", "h": "heart"}
SWIMMING_OR_FLYING = {"b": "bat", "f": "fish"}
# Each level's backdrops with their parallax, the tint of the distant land, and that of the ground.
LOOKS = {
    MEADOW: ({"sky": 0.0, "clouds": 0.08, "peaks": 0.15, "ridge": 0.3, "forest": 0.5}, "#ffffff", "#ffffff"),
    GROTTO: ({"cavern": 0.0, "columns": 0.2, "dripstones": 0.45}, "#ffffff", "#b0e0ff"),
    KEEP: ({"night": 0.0, "peaks": 0.15, "ridge": 0.3, "forest": 0.5}, "#4878c0", "#d8e0ff"),
}


def stretches(sketch: str) -> list[Cells]:
    """Return the letters of each stretch, by their cells in the whole map."""
    result, left = [], 0
    for text in sketch.split("\n\n"):
        rows = text.split()
        if len({len(row) for row in rows}) != 1:
            raise ValueError(f"these rows differ in length:\n{text}")
        top = ROWS - len(rows)
        result.append({(left + x, top + y): one for y, row in enumerate(rows) for x, one in enumerate(row)})
        left += len(rows[0])
    return result


def chosen(letters: Cells, names: dict[str, str]) -> Cells:
    return {cell: names[letter] for cell, letter in letters.items() if letter in names}


def walls(letters: Cells) -> Cells:
    """What stands beside a piece of wall has wall behind it too."""
    cells = [
        (x, y)
        for (x, y), one in letters.items()
        if ":" in (one, letters.get((x + 1, y), "") * (one in "cXoD"))
    ]
    return dict.fromkeys(cells, "wall")


def add_moving_things(level: Map, letters: Cells) -> None:
    for (x, y), name in chosen(letters, SWIMMING_OR_FLYING).items():
        level.put(name, x + 0.5, y + 1, route=level.route(x - 1.5, y + 0.5, 4, 0))
    for x, y in chosen(letters, {"=": "lift"}):
        [(end, _)] = chosen(letters, {"+": "end"})
        level.put("lift", x + 0.5, y + 0.5, route=level.route(x + 0.5, y + 0.25, end - x, 0))


def add_water(level: Map, letters: Cells) -> None:
    """A stretch has one pool: the box around all of its water."""
    if cells := chosen(letters, {"~": "water"}):
        columns, rows = zip(*cells, strict=True)
        width, height = max(columns) + 1 - min(columns), max(rows) + 1 - min(rows)
        level.place(min(columns), min(rows) + 0.25, type="water", width=width * 16, height=height * 16 - 4)


def write_map(name: str, sketch: str) -> None:
    parts, (backdrops, far_tint, near_tint) = stretches(sketch), LOOKS[sketch]
    letters = {cell: letter for part in parts for cell, letter in part.items()}
    level, random = Map(max(letters)[0] + 1, ROWS, SPRITES | quest_sprites()), Random(1)
    if sketch == KEEP:
        level.root.set("backgroundcolor", NIGHT)
    for picture, factor in backdrops.items():
        tint = far_tint if factor else "#ffffff"
        level.backdrop(picture, parallaxx=factor, parallaxy=0.5 + factor / 2, repeatx=1, tintcolor=tint)
    level.layer("objectgroup", "Plants")
    for (x, y), plant in chosen(letters, PLANTS).items():
        level.put(plant, x + 0.5, y + 1, x % 2)
    level.tiles("Background", walls(letters))
    level.layer("objectgroup", "Behind")
    for x, y in chosen(letters, {"X": "crusher"}):
        level.put("crusher", x + 1, y + 1.5, route=level.route(x + 1, y + 0.5, 0, 2.5))
    for part in parts:
        add_water(level, part)
    ground = with_edges(chosen(letters, GROUND), ROWS)
    level.tiles("Terrain", ground | chosen(letters, FITTINGS))
    level.latest.set("tintcolor", near_tint)
    lawns = [(x, y - 1) for (x, y), tile in ground.items() if tile in ("earth1", "earth3", "earth5")]
    level.tiles("Details", {cell: f"tuft{random.randrange(4)}" for cell in lawns if random.random() < 0.6})
    level.layer("objectgroup", "Things")
    for names, drop in ((STANDING, 1), (FLOATING, 0.875)):
        for (x, y), thing in chosen(letters, names).items():
            level.put(thing, x + 0.5, y + drop)
    for part in parts:
        add_moving_things(level, part)
    for (x, y), words in chosen(letters, dict(zip("123456789", SIGNS[sketch], strict=False))).items():
        sign = level.place(x - 2, y, type="sign")
        add(add(sign, "properties"), "property", name="words", value=words)
    level.write(name)


def write_project() -> None:
    """List every class, so that Tiled offers them, and a level that lacks one of them loads quietly."""
    names = [*(STANDING | FLOATING | SWIMMING_OR_FLYING).values(), "lift", "crusher", "water", "sign"]
    classes = [
        {"id": number, "name": name, "type": "class", "useAs": ["object"], "members": []}
        for number, name in enumerate(names, 1)
    ]
    text = json.dumps({"folders": ["."], "propertyTypes": classes}, indent=1)
    (ASSETS / "demos.tiled-project").write_text(text + "\n", encoding="utf-8")


def write_maps() -> None:
    write_project()
    for number, sketch in enumerate((MEADOW, GROTTO, KEEP), 1):
        write_map(f"quest{number}.tmx", sketch)
