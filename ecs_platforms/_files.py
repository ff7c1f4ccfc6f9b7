"""Writing files so that a failure leaves the old one whole."""

import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    if Path(path).exists() and not Path(path).is_file():  # a device or a pipe must not be replaced
        Path(path).write_bytes(data)
        return
    # Not `tempfile`: its files ignore the umask, and removing its folders can turn Ctrl-C into an OSError.
    draft = Path(path).resolve().with_name(f".{os.urandom(16).hex()}.tmp")
    mode = 0o600 if Path(path).exists() else 0o666  # the old file may be private
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, Path(path))
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):  # name their file, not the draft
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def put_in_place(finished: Path, path: Path) -> None:
    """Give a file the name and the permissions of another, or of what that links to."""
    with suppress(OSError):  # there is no old file, or the disk keeps no permissions
        shutil.copymode(path, finished)
    finished.replace(path.resolve())
