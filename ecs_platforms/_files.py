"""Writing files so that a failure leaves the old one whole."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ._drafts import clear_abandoned, is_at, new_draft


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    with open_atomically(path) as file:
        file.write(data)


@contextmanager
def open_atomically(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a draft, which takes the place of `path` if the block ends well."""
    if Path(path).exists() and not Path(path).is_file():  # a device or a pipe must not be replaced
        with Path(path).open("wb") as file:
            yield file
        return
    target = Path(path).resolve()  # through a link, so that the link survives
    clear_abandoned(target)
    draft = None
    try:
        with new_draft(target) as file:
            draft, status = Path(file.name), os.fstat(file.fileno())
            try:
                with suppress(OSError):  # there is no old file, or the disk keeps no permissions
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
                _let_go(file)
                draft.replace(target)
            except BaseException:
                with suppress(OSError):
                    _let_go(file)
                if is_at(status, draft):
                    draft.unlink()
                raise
    except OSError as error:
        if error.errno is None or (draft and error.filename not in (None, os.fspath(draft))):
            raise  # about some other file
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None  # name theirs, not the draft


def put_in_place(finished: Path, path: Path) -> None:
    """Give a file the name and the permissions of another, or of what that links to."""
    with suppress(OSError):  # there is no old file, or the disk keeps no permissions
        shutil.copymode(path, finished)
    finished.replace(path.resolve())


def _let_go(file: BinaryIO) -> None:
    """Windows cannot rename or remove an open file. Elsewhere a draft stays open, and so locked."""
    if sys.platform == "win32":
        file.close()
