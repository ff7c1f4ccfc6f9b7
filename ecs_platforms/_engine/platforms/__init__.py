"""Platforms move, carry and crush."""
