"""Moves that users' code makes at once."""
