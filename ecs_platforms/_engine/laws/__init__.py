"""Judging the laws from where things stood before and after a step. `testing.check_laws` calls these."""
