"""Followers keep time along their paths."""
