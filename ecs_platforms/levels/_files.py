"""Finding and reading a level's files."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_used: ContextVar[set[Path] | None] = ContextVar("used", default=None)


@contextmanager
def files_used() -> Iterator[set[Path]]:
    """Yield a set that gains each file that is read or looked for inside, whether loading fails or not."""
    paths: set[Path] = set()
    token = _used.set(paths)
    try:
        yield paths
    finally:
        _used.reset(token)


def use(path: Path) -> Path:
    """Note that the level depends on a file, which need not exist."""
    if (paths := _used.get()) is not None:
        paths.add(path)
    return path
