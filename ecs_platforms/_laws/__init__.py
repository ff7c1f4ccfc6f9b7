"""Judging the ticks of a world by the laws, for `check_laws` and for the searches."""
