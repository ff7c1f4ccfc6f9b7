"""`python art/make.py` paints the demos' art and lays out their Tiled maps, in demos/assets."""

import companion_map
import game_map
from backdrops import all_backdrops
from paint import save
from tiled import SHEET_COLUMNS, SPRITES, TILES, write_tileset

if __name__ == "__main__":
    save("tiles", list(TILES.values()), SHEET_COLUMNS)
    for name, frames in SPRITES.items():
        save(name, frames)
    for name, picture in all_backdrops().items():
        save(name, [picture])
    write_tileset()
    game_map.write_map()
    companion_map.write_map()
