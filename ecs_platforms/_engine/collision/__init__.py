"""Boxes and tiles: what is near, how far a box can go, and what it touches."""
