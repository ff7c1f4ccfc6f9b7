"""Sprites are culled, ordered and animated."""
