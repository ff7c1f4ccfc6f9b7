"""Rigid items tumble."""
