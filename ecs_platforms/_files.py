"""Writing files so that a failure leaves the old one whole."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    if Path(path).exists() and not Path(path).is_file():  # a device or a pipe must not be replaced
        Path(path).write_bytes(data)
        return
    beside = Path(path).resolve().parent
    try:
        # A folder, since `tempfile` would make a file private, whatever the umask says.
        with tempfile.TemporaryDirectory(prefix=".", suffix=".tmp", dir=beside) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            put_in_place(draft, Path(path))
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None  # name theirs, not the draft


def put_in_place(finished: Path, path: Path) -> None:
    """Give a file the name and the permissions of another, or of what that links to."""
    with suppress(OSError):  # there is no old file, or the disk keeps no permissions
        shutil.copymode(path, finished)
    finished.replace(path.resolve())
