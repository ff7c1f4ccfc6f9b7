"""Timers count ticks."""
