"""Path search on the cells of a tile map."""
