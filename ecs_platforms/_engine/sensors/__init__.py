"""Sensors and hazards report."""
