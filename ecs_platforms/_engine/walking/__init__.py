"""Walkers go from cell to cell."""
