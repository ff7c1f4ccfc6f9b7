"""Stages, rosters, change notices, numbers and checks."""
