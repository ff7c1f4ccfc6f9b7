"""`python art/new_game.py` makes the tiles, the sound and the level that `ecs-platforms new` writes."""

import struct
import wave
from pathlib import Path

import pygame
from paint import CREAM, EARTH, GOLD, GRASS, RED, WOOD, boxes, canvas

TEMPLATE = Path(__file__).parent.parent / "ecs_platforms" / "cli" / "template"
SIDE, RATE = 16, 11025
GIDS = {"grass": 1, "#": 2, "-": 3, "^": 4, "o": 5, "F": 6}
MAP = """
    ........................................
    ........................................
    ........................................
    ........................................
    ........................o...............
    .......................---..............
    ..........o.........o................F..
    .........---.......###........o.....####
    ..P..o.............###...........#######
    ##############..######^^^^####..########
    ##############..##############..########
    ##############..##############..########
""".split()  # noqa: SIM905 - it is a picture


def paint_tiles():
    grass, earth, plank, spikes, coin, flag = tiles = [canvas(SIDE, SIDE) for _ in GIDS]
    for tile in (grass, earth):
        tile.fill(EARTH[2])
        boxes(tile, EARTH[1], (2, 9, 3, 2), (10, 13, 3, 1))
        boxes(tile, EARTH[3], (11, 7, 2, 1))
    boxes(grass, GRASS[2], (0, 0, 16, 3), (2, 3, 4, 1), (10, 3, 4, 1))
    boxes(grass, GRASS[3], (0, 0, 16, 1))
    boxes(plank, WOOD[2], (0, 0, 16, 4))
    boxes(plank, WOOD[1], (0, 4, 16, 1), (15, 0, 1, 4))
    for left in (0, 8):
        pygame.draw.polygon(spikes, RED[1], [(left, 15), (left + 3, 2), (left + 4, 2), (left + 7, 15)])
    pygame.draw.circle(coin, GOLD[1], (8, 8), 5)
    pygame.draw.circle(coin, GOLD[2], (8, 8), 3)
    boxes(flag, CREAM, (3, 0, 1, 16))
    pygame.draw.polygon(flag, RED[2], [(4, 0), (14, 4), (4, 8)])
    sheet = canvas(SIDE * len(tiles), SIDE)
    sheet.fblits([(tile, (SIDE * index, 0)) for index, tile in enumerate(tiles)])
    pygame.image.save(sheet, TEMPLATE / "tiles.png")


def synthesize_coin():
    """Two rising notes of a square wave, which die away."""
    count = RATE // 4
    samples = [
        round(
            (1 if at * (880 if at < count // 4 else 1320) / RATE % 1 < 0.5 else -1) * 5000 * (1 - at / count)
        )
        for at in range(count)
    ]
    with wave.open(str(TEMPLATE / "coin.wav"), "wb") as file:
        file.setparams((1, 2, RATE, count, "NONE", ""))
        file.writeframes(struct.pack(f"<{count}h", *samples))


def layer(number, name, letter):
    def gid(column, row):
        if MAP[row][column] != letter:
            return 0
        return GIDS["grass" if letter == "#" and MAP[row - 1][column] != "#" else letter]

    rows = [",".join(str(gid(column, row)) for column in range(len(MAP[0]))) for row in range(len(MAP))]
    head = f' <layer id="{number}" name="{name}" width="{len(MAP[0])}" height="{len(MAP)}">'
    return [head, '  <data encoding="csv">', ",\n".join(rows), "</data>", " </layer>"]


def write_level():
    objects = []
    for row, line in enumerate(MAP):
        for column, letter in enumerate(line):
            head, x, y = f'  <object id="{len(objects) + 1}"', column * SIDE, (row + 1) * SIDE
            if letter == "P":
                objects.append(f'{head} name="player" x="{x + SIDE // 2}" y="{y}"><point/></object>')
            elif letter in "oF":
                tile = f'type="{"coin" if letter == "o" else "flag"}" gid="{GIDS[letter]}"'
                objects.append(f'{head} {tile} x="{x}" y="{y}" width="{SIDE}" height="{SIDE}"/>')
    size = f'tilewidth="{SIDE}" tileheight="{SIDE}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{len(MAP[0])}"'
        f' height="{len(MAP)}" {size} infinite="0" nextlayerid="5" nextobjectid="{len(objects) + 1}">',
        f' <tileset firstgid="1" name="tiles" {size} tilecount="{len(GIDS)}" columns="{len(GIDS)}">',
        f'  <image source="tiles.png" width="{SIDE * len(GIDS)}" height="{SIDE}"/>',
        " </tileset>",
        *layer(1, "Ground", "#"),
        *layer(2, "One-way", "-"),
        *layer(3, "Spikes", "^"),
        ' <objectgroup id="4" name="Things">',
        *objects,
        " </objectgroup>",
        "</map>\n",
    ]
    (TEMPLATE / "level.tmx").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    paint_tiles()
    synthesize_coin()
    write_level()
