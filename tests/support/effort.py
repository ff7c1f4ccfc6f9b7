"""Measuring work without a clock."""

import sys

import pytest

import ecs_platforms

counts_lines = pytest.mark.skipif(ecs_platforms.COMPILED, reason="compiled lines cannot be counted")


def lines_run_by(work):
    count, before = 0, sys.gettrace()

    def note(frame, event, argument):
        nonlocal count
        count += 1
        return note

    sys.settrace(note)
    try:
        work()
    finally:
        sys.settrace(before)
    return count
