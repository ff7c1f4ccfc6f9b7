"""Ctrl-C at a chosen line of the library."""

import itertools
import linecache
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import ecs_platforms

PACKAGE = str(Path(ecs_platforms.__file__).parent)
UNREACHABLE = re.compile(r"^\s*(with |try:)")


@contextmanager
def ctrl_c_at(line, file="", *, under=PACKAGE):
    """Count only the lines of the files in that folder whose names end so."""
    count, before = itertools.count(), sys.gettrace()

    def trace(frame, event, _):
        name = frame.f_code.co_filename
        # No real signal lands as Python leaves a `with` or passes a `try`, where no handler would see it.
        ours = name.startswith(under) and not UNREACHABLE.search(linecache.getline(name, frame.f_lineno))
        if ours and name.endswith(file) and event == "line" and next(count) == line:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)
