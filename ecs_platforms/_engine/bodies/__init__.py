"""Bodies fall, move and respawn."""
