"""Measuring work without a clock."""

import sys

import pytest

import ecs_platforms

counts_calls = pytest.mark.skipif(ecs_platforms.COMPILED, reason="compiled calls cannot be counted")


def calls_in(work):
    count = 0

    def note(frame, event, argument):
        nonlocal count
        count += event == "call"

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count
