"""`python art/make.py` makes the art, the Tiled maps and the sound of the demos, in demos/assets."""

import companion_map
import quest_maps
import sounds
import village
from backdrops import all_backdrops
from paint import save
from quest_sprites import quest_backdrops, quest_sprites
from tiled import SHEET_COLUMNS, SPRITES, TILES, write_tileset

if __name__ == "__main__":
    save("tiles", list(TILES.values()), SHEET_COLUMNS)
    for name, frames in (SPRITES | quest_sprites()).items():
        save(name, frames)
    for name, picture in (all_backdrops() | quest_backdrops()).items():
        save(name, [picture])
    village.save_all()
    write_tileset()
    companion_map.write_map()
    quest_maps.write_maps()
    sounds.write_sounds()
