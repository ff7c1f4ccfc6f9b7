"""The temporary files that writes go through, and clearing away those that a killed write left.

A target's drafts have numbered names, so they are found without listing the folder. A write holds a lock
on its draft, which the system lets go when the process ends, however it ends.
"""

import hashlib
import itertools
import os
import re
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_ALWAYS_TRIED = 16  # numbers, since a write that ends well leaves a gap among them
_CLOSING_TIME = 60  # s: Windows must close a draft a moment before it renames it
_RANDOM_NAME = re.compile(r"\.[0-9a-f]{16}\.tmp")  # as release 0.1.0 named them, with no lock
_RANDOM_NAME_AGE = 24 * 3600  # s without a write, after which such a draft counts as abandoned
_MOST_LISTED = 1000  # of a folder's entries, in the search for those


def draft_path(target: Path, number: int) -> Path:
    name = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]  # the target's own may be too long
    return target.with_name(f".{name}.{number}.ecs-draft")


def new_draft(target: Path) -> BinaryIO:
    """Return an empty draft, which is safe from `clear_abandoned` until it is closed."""
    number = 0
    while True:
        try:
            file = draft_path(target, number).open("xb")
        except FileExistsError:
            number += 1
            continue
        if sys.platform != "win32":
            with suppress(OSError):  # on a disk without locks, nothing is cleared either
                fcntl.flock(file, fcntl.LOCK_EX)
        if is_at(os.fstat(file.fileno()), Path(file.name)):
            return file
        file.close()  # it was cleared in the moment before the lock


def is_at(status: os.stat_result, path: Path) -> bool:
    """Tell whether a name still stands for a file, as the next write uses it again."""
    try:
        return os.path.samestat(status, path.lstat())
    except FileNotFoundError:
        return False


def clear_abandoned(target: Path) -> None:
    """Remove what killed writes left. A draft that cannot be removed must not fail this write."""
    for number in itertools.count():
        draft = draft_path(target, number)
        if os.path.lexists(draft):
            with suppress(OSError):
                _remove_unless_held(draft)
        elif number >= _ALWAYS_TRIED:
            break
    with suppress(OSError), os.scandir(target.parent) as entries:
        for entry in itertools.islice(entries, _MOST_LISTED):
            if _RANDOM_NAME.fullmatch(entry.name) and entry.name != target.name:
                with suppress(OSError):
                    _remove_if_older(Path(entry), _RANDOM_NAME_AGE)


def _remove_unless_held(draft: Path) -> None:
    if sys.platform == "win32":  # which refuses to remove an open file
        _remove_if_older(draft, _CLOSING_TIME)
    elif stat.S_ISREG(draft.lstat().st_mode):
        # NFS locks only what is open for writing, but the draft of a read-only file is read-only too.
        with draft.open("r+b" if os.access(draft, os.W_OK) else "rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if is_at(os.fstat(file.fileno()), draft):
                draft.unlink()


def _remove_if_older(draft: Path, seconds: float) -> None:
    status = draft.lstat()
    if stat.S_ISREG(status.st_mode) and time.time() - status.st_mtime > seconds:
        draft.unlink()
