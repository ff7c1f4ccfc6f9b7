"""Judging the laws from a tick's moves, and where they left things. `testing.check_laws` calls these."""
