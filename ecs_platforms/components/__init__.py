"""Plain data: components, events and the tile map."""
