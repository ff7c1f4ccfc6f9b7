"""Forwards to the modules that replace it."""
