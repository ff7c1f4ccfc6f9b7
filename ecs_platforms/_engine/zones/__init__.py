"""Zones change how bodies move."""
